import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng.models.generation import Trace
from wenheng.reason.confidence import score_step, score_steps, strength, weakest_step
from wenheng.reason.steps import find_steps

pytestmark = pytest.mark.compiled


@pytest.mark.parametrize(
    "steps",
    [
        [
            "Step 1: Add 2.5 and 3. That is 5.5.\n",
            "Step 2: Double it.\nIt is 11.\n",
            "The answer is 11.",
        ],
        ["Step 1: Add the two. ", "Step 2: Use the sum from step 1. ", "The answer is 11."],
        [
            "We need the whole cost.\n\n",
            "### Step 1: Sum\n- a is 1\n1. b is 2\n\n",
            "**Step 2:** Halve it.",
        ],
        [
            "1. Add the two. It is 5.\n   - as shown here\n",
            "2) Double the sum.\n\n",
            "So it is 10.",
        ],
        [
            "She pays $1.50 to Mr. Li for 3.5 kg. ",
            "He pays $2 at 3 p.m. on Monday. ",
            "Is it fair?",
        ],
        ["She has 3 + 4 = 7 cats\n", "7 * 2 = 14\n", "#### 14"],
        ["We solve for x:\n$$\nx = 1. Y = 2.\n\nz = 3\n$$\n", "Then we are done."],
        [
            "Now expand it all.\n\\begin{align}\na &= 1. B \\\\\nc &= 2\n\\end{align}\n",
            "So a is 1.",
        ],
        ["We have $a. B = 1$ and \\(c! D\\) here. ", "So 5! = 120 it is."],
        ["Run this code.\n```python\nx = 1\n\n# Step 2: no\nprint(x)\n```\n", "It prints the one."],
        ["The sum is a + b\n= 3 + 4\n= 7\n", "Okay. So it is 7."],
        ["第一步：算出 2.5×4=10。这是总数。\n", "第二步，减去 3，得 7。\n", "答案是 7。"],
        ["步骤1：先求总数。\n", "步骤 2：再求差。第一步的结果是6。"],
        ["We solve it:\n$$2x+3=13$$\n", "$$2x=10$$\n", "$$x=5$$"],
        ["x = 5\n", "y = 7\n", "The answer is 7."],
        ["1. She has 16 eggs. ", "2. She eats 3 of them. ", "3. She has 13 left."],
        ["**Step 1** Find the eggs. Count them well.\n", "**Step 2** Sell them."],
        ["<think>Step 1: Add the two.\n\n", "Wait, that is wrong. ", "We should subtract."],
        ["So $ 5! \\cdot 3 = 360 $ and 5! * 3 is too."],
        ["小明有3.5元。", "他花了1.2元，还剩2.3元；", "所以还剩2.3元。"],
        ["（1）先求总数。是10。\n", "（2）再求差。\n", "3、最后检验结果。"],
        ["<think>\nFirst add 2 and 3. ", "Hmm. That gives us 5.\n", "</think>\n\nThe answer is 5."],
        [
            "<think>Step 1: Add the two.\n",
            "Step 2: Check the sum.",
            "</think>It is 5. ",
            "We are now done.",
        ],
    ],
)
def test_a_solution_is_split_into_these_steps(steps):
    text = "".join(steps)
    starts = [span.start for span in find_steps(text)]
    assert [text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)] == steps


def test_a_label_is_no_part_of_a_steps_body():
    text = "<think>\n**Step 1:** Add them up.\n2. not a label here\n第二步：再求差。 \n"
    bodies = [text[span.body : span.end] for span in find_steps(text)]
    assert bodies == ["Add them up.\n2. not a label here", "再求差。"]


PIECES = [
    "Step 1:",
    "2. ",
    "\n",
    " ",
    "We add them. ",
    "好的好的。",
    "$",
    "$$",
    "```",
    "<think>",
    "</think>",
]


@given(st.lists(st.sampled_from([*PIECES, "The answer is 3", ":", "#"])).map("".join) | st.text())
def test_steps_join_up_to_the_text(text):
    spans = find_steps(text)
    assert all(span.start <= span.body <= span.end for span in spans)
    steps = score_steps(Trace(text), spans)
    assert "".join(step.text for step in steps) == (text if text.strip() else "")
    assert all(step.text.strip() for step in steps)


def test_confidence_is_average_plus_transition_less_divergence():
    step = score_step("", [0.9, 0.5, 0.8, 1.0])
    parts = (step.average, step.transition, step.divergence, step.confidence)
    assert parts == pytest.approx((0.8, 0.7333, 0.2980, 1.2353), abs=1e-4)


@given(st.lists(st.floats(0, 1), min_size=1))
def test_confidence_is_always_a_real_number(probabilities):
    assert -1.5 < score_step("", probabilities).confidence <= 2


def test_even_probabilities_do_not_diverge():
    assert score_step("", [0.7] * 5).confidence == pytest.approx(1.4, abs=1e-4)


def test_labels_and_line_ends_are_not_scored():
    tokens = ["Step", " 1", ":", " Add", " them", " up", "\n", "Step", " 2", ":", " Stop", " it"]
    starts = tuple(len("".join(tokens[:i])) for i in range(len(tokens)))
    trace = Trace(
        "".join(tokens), starts, (0.1, 0.1, 0.1, 0.8, 0.8, 0.8, 0.1, 0.1, 0.1, 0.1, 0.6, 0.6)
    )
    steps = score_steps(trace, find_steps(trace.text))
    assert [step.average for step in steps] == pytest.approx([0.8, 0.6])


def test_strength_doubts_numbers_and_false_sums_more_than_wording():
    steps = [
        score_step("Odd words here.", [0.2]),
        score_step("2 + 2 = 4", [0.9], 0.9),
        score_step("4 * 3 = 12", [0.8], 0.2),
    ]
    assert (weakest_step(steps), weakest_step(steps, by=strength)) == (0, 2)
    assert weakest_step([*steps, score_step("12 + 2 = 15", [1.0], 1.0)], by=strength) == 3


def test_the_opening_and_the_answer_are_not_the_weakest_step():
    texts = {
        "Let's think step by step.": 0.1,
        "2 + 2 = 4": 0.9,
        "4 * 2 = 8": 0.6,
        "The answer is 8.": 0.1,
    }
    steps = [score_step(text, [p]) for text, p in texts.items()]
    assert weakest_step(steps) == 2
    assert weakest_step(steps, 3) == 3
    assert weakest_step(steps, 4) is None
