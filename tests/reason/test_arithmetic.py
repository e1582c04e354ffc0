import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng.reason.arithmetic import has_false_equation

pytestmark = pytest.mark.compiled


@pytest.mark.parametrize(
    "step",
    [
        "He had $30 + $6 + $12 = $50 in total.",
        "Alex weighs 4 x 125 - 2 = 502 pounds",
        "It is 25/100 * (500-100) = 125 dollars.",
        "So 1,200 / 7 = 170.",
        "She spent $500 * 20% = $125.",
        r"So \(3 \times 9 = 28\).",
        "So $3 + 9 = 13$.",
        "一共有3×9＝28个。",
        "x = 2 + 2 = 5",
        "**2 + 2 = 5**",
    ],
)
def test_a_false_sum_is_found(step):
    assert has_false_equation(step)


@pytest.mark.parametrize(
    "step",
    [
        *["10 – 2 × 3 = 4", "2 · 3 + 4 = 10", "2＋3×4=14", "17 % 5 + 1 = 3", "6 ÷ 1/2 = 12"],
        *["17 / 5 = 3", "17 / 5 = 4 buses", "2 / 3 = 0.67", "17 ÷ 5 = 3……2", "1 / 0 = 5"],
        *["3 + 6 = 3²", r"5 \times 400 = 2,\!000", "24 + 36 = 12 (2 + 3)", "1000×3=3千"],
        *["15/60 = 25 percent", "15 / 60 = 25 %", "20/80 × 100% = 25", "80 - 25% = 60"],
        *["3 * 50 = $1.50", "$0.25 * 3 = 75 cents", "2 * 30 = 1 hour", "9 + 5 = 2 pm"],
        *["Step 2 - 5 × 3 = 15", r"\sin 30 + 1 = 1.5", "half of 4 + 2 = 4", "3 + 4 = 2 (mod 5)"],
        *["2y + 3 + 4 = 11", "3 + 4 = 2y", "1 1/2 + 1 = 2.5", "2^3 + 1 = 9", "-3 + 5 = 2"],
        *["4 + 5 = 3 boxes * 3", "0900 - 0130 = 0730", "3:15 + 30 = 3:45", "y(2 + 3) = 10"],
    ],
)
def test_doubt_acquits(step):
    assert not has_false_equation(step)


@given(*[st.integers(1, 999)] * 4)
def test_precedence_and_brackets(a, b, c, d):
    value = a + b * (c + d)
    assert not has_false_equation(f"So {a} + {b} * ({c} + {d}) = {value:,}.")
    assert has_false_equation(f"So {a} + {b} * ({c} + {d}) = {value + 1:,}.")


@given(st.text("0123456789+-*/()=.,%$ x"))
def test_any_text_is_judged(text):
    assert has_false_equation(text) in ((True, False) if "=" in text else (False,))
