from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng.reason.answers import algebra
from wenheng.reason.answers.numbers import find_numbers, spell
from wenheng.reason.answers.reading import AnswerReader

pytestmark = pytest.mark.compiled
SUM = "Ann works 2 days. How much does she earn?"
CHOICE = "Where?\n(A) a clinic\n(B) bookstore\n(C) 12/25/1937\n(D) 1,500\n(E) I do not know"
POLAR = "Is the moon larger than Mars?"


def read(question, solution):
    answer = AnswerReader(question).read(solution)
    return answer and answer.text


@pytest.mark.parametrize(
    ("solution", "expected"),
    [
        ("The answer is 72, in total.", "72"),
        ("So that makes 72, in total.", "72"),
        ("The answer is $70,000.", "70000"),
        ("The answer is $29.00.", "29"),
        ("The answer is: **-3.50** dollars", "-3.5"),
        ("The answer is −$4", "-4"),
        ("**Answer:** 18 eggs in 3 boxes", "18"),
        ("The final answer is\n\n42", "42"),
        ("### Final Answer\n42 apples", "42"),
        ("3 + 4 = 7\n#### 7", "7"),
        ("The answer is 3 + 4 = 7.", "7"),
        ("The answer is x = -5.", "-5"),
        ("The answer is 6/8.", "0.75"),
        ("The answer is 2/6 of the cake.", "1/3"),
        ("The answer is 1 1/2 hours.", "1.5"),
        ("The answer is 2½.", "2.5"),
        ("The answer is .5", "0.5"),
        ("The answer is 1.5 million.", "1500000"),
        ("The answer is 1.2e3.", "1200"),
        ("The answer is 25 percent.", "25%"),
        ("The answer is 12 cm^2.", "12"),
        ("The answer is 12 m².", "12"),
        ("The answer is 5km.", "5"),
        ("The answer is twenty-one.", "21"),
        ("The answer is two hundred and five dollars.", "205"),
        ("The answer is 3:30 p.m.", "3:30 pm"),
        (r"Thus $\boxed{1{,}000}$ in all, after 3 days.", "1000"),
        (r"\boxed{\dfrac{3}{4}}", "0.75"),
        (r"\boxed{-\frac18}", "-0.125"),
        (r"\boxed{\$18}", "18"),
        (r"\boxed{90^\circ}", "90"),
        (r"\boxed{5 \text{ cm}}", "5"),
        (r"The answer is $\frac{1}{2}$.", "0.5"),
        ("<answer>9</answer>", "9"),
        ("The answer is 4. Wait, no. The answer is 5.", "5"),
        ("She earns $18 in 2 days.", "18"),
        ("She earns **$18** over 16 hours.", "18"),
        ("She earns 9 * 2 = 18 in 16 hours.\nI hope this helps with all 3!", "18"),
        ("She earns 18 dollars.\nThe answer is N.", "18"),
        ("42", "42"),
        ("解答：小明原来有16个苹果。吃了6个。所以还剩10个。", "10"),
        ("答案是10。\n检查答案是否正确：10+6=16。", "10"),
        ("我们应选择减法。所以还剩10个。", "10"),
        ("【答案】10\n【解析】吃了6个。", "10"),
        ("答：2天后还剩10个。", "10"),
        ("所以还剩10个苹果。如果还有其他问题，请告诉我！", "10"),
        ("She makes $18. Would you like me to explain more?", "18"),
        ("The answer is 18.\nTo verify the answer: 18 / 2 = 9 eggs.", "18"),
        ("The answer is 18.\nThis answer is correct because 9 eggs are sold.", "18"),
        ("The answer is 18. The answer is reasonable.", "18"),
        ("To find the answer: first subtract 7.\nSo she makes $18.", "18"),
        ("### ✅ Final Answer\n\n**18**\n\nCheck: 18 / 2 = 9", "18"),
        ("The answer is 18, since 9 × 2 = 18 and 16 - 7 = 9.", "18"),
        ("**Answer:** Janet makes $18 by selling 9 eggs.", "18"),
        ("Thus the result is 18 (9 + 9).", "18"),
        ("**Answer:**\n- **18** dollars", "18"),
        ("The answer is:\n1. She makes 18 dollars.", "18"),
        ("The answer is 18 m/s.", "18"),
        ("The answer is 18!", "18"),
        ("The answer is 9 x 2 + 0 = 18", "18"),
        ("The answer is $70k.", "70000"),
        ("The answer is 70 000.", "70000"),
        ("The answer is two-thirds.", "2/3"),
        ("The answer is minus 5.", "-5"),
        ("答案是五千克。", "5"),
        ("答案是1万2千。", "12000"),
        ("答案是3万5000。", "35000"),
        ("The answer is 01/03/21.", "2021-01-03"),
        ("<think>The answer is 3.</think>The answer is 4.", "4"),
        ("答案是１８。", "18"),
        ("答案：**十八**元", "18"),
        ("答案为一万二。", "12000"),
        ("答案是三千五百万零七。", "35000007"),
        ("答案是两百零五个。", "205"),
        ("答案是负三点一四。", "-3.14"),
        ("答案是三分之二。", "2/3"),
        ("答案是1又1/4。", "1.25"),
        ("答案是百分之二十。", "20%"),
        ("答案是3.5万元。", "35000"),
        ("答案是-8。", "-8"),
        ("答：她2天一共挣了36元。", "36"),
        ("所以她一共挣了九元。", "9"),
        ("所以温度是-5度。", "-5"),
        ("所以她还剩 9 页，一共用了2天。", "9"),
        ("The answer is May 1st, 2021.", "2021-05-01"),
        ("The answer is 05/01/2021.", "2021-05-01"),
        ("答案是2021年5月1日。", "2021-05-01"),
        ("The answer is Paris.", "paris"),
        (r"The answer is $2\sqrt{3}$.", r"2\sqrt{3}"),
        (r"\boxed{(1, -2)}", "(1, -2)"),
        (r"\boxed{x^{2}+1}", "x^{2}+1"),
        ("The answer is 2x + 1.", "2x + 1"),
        (r"So the area is $4\pi$.", r"4\pi"),
    ],
)
def test_an_answer_is_read_by_its_value(solution, expected):
    assert read(SUM, solution) == expected


@pytest.mark.parametrize(
    "solution",
    [
        "",
        "I cannot solve this.",
        "First, 3 * 4 = 12.\nI am not sure how to go on.",
        "Step 1: I need more facts.",
        "The answer is",
        "The answer is unknown.",
        "答案是：无法确定。",
        "<think>The answer is 3.",
        r"\boxed{}",
        "我们一起想一想。",
    ],
)
def test_a_solution_may_have_no_answer(solution):
    assert read(SUM, solution) is None


@pytest.mark.parametrize(
    ("solution", "expected"),
    [
        ("The answer is (B).", "B"),
        ("The answer is **B**.", "B"),
        ("The answer is $B$.", "B"),
        (r"\boxed{\text{(B)}}", "B"),
        ("The answer is b", "B"),
        ("The answer is B) bookstore.", "B"),
        ("The correct option is B, a bookstore.", "B"),
        ("The answer is option E.", "E"),
        ("The answer is A because it is close.", "A"),
        ("The answer is a bookstore.", "B"),
        ("Answer: A bookstore", "B"),
        ("The answer is 12/25/1937.", "C"),
        ("The answer is December 25, 1937.", "C"),
        ("The answer is 1500.", "D"),
        ("答案是B。", "B"),
        ("故选：C", "C"),
        ("The answer is A, C.", "AC"),
        ("答案：CA", "AC"),
        ("B", "B"),
        ("答案：B\n解析：A是诊所，不应选A。", "B"),
        ("The answer is therefore B.", "B"),
        ("So B is the correct answer.", "B"),
        ("I would choose B.", "B"),
        ("The answer is A since they wait.", "A"),
        ("正确的选项是 **B**", "B"),
        ("所以B正确。", "B"),
        ("**B**. They sell them, unlike a clinic.", "B"),
        ("The answer is AB/2700 (A).", "A"),
        ("(B) bookstore\nThey sell books there.", "B"),
        ("Clinics do not. So (B) fits best.", "B"),
        ("The answer is (A) or (B).", None),
        ("The answer is (F).", None),
        ("The answer is a library.", None),
        ("(A) a clinic\n(B) bookstore", None),
    ],
)
def test_a_choice_is_read_by_its_letter_words_or_value(solution, expected):
    assert read(CHOICE, solution) == expected


@pytest.mark.parametrize(
    "question",
    ["Pick: (A) x (B) y", "Pick\nA. x\nB. y", "选择：A．甲 B．乙 C．丙", "Pick\na) x\nb) y"],
)
def test_options_may_be_written_in_many_ways(question):
    assert read(question, "The answer is (B).") == "B"


@pytest.mark.parametrize(
    "question",
    [
        "Tom starts at A. He walks 3 km to B. How far is that?",
        "Class A: 20 pupils. Class B: 30 pupils. Class C: 5 pupils. How many are there in all?",
        "A box holds 11.\n(a) Find the number in 3 boxes.\n(b) Find the number in 5 boxes.",
        "If P(A) = 0.5 and P(B) = 0.2, how many trials are needed?",
    ],
)
def test_lettered_things_are_not_options(question):
    assert read(question, "The answer is 55.") == "55"


@pytest.mark.parametrize(
    ("question", "solution", "expected"),
    [
        (POLAR, "The answer is No.", "no"),
        (POLAR, "The answer is yes it is.", "yes"),
        (POLAR, "No, it is 3,474 km across. Mars is 6,779 km.", "no"),
        (POLAR, "It is 3,474 km across. So, no.", "no"),
        (POLAR, "No one has measured its 2 poles.", None),
        ("月亮比火星大吗？", "答案是不是。", "no"),
        ("月亮比火星大吗？", "答案：是的", "yes"),
        ("月亮比火星大吗？", "不对，月亮更小。", "no"),
        (POLAR, "The answer is probably not.", "no"),
        (POLAR, "It is smaller. Conclusion: No.", "no"),
        ("9是质数吗？", "答：9不是质数。", "no"),
        ("7是质数吗？", "答案是肯定的。", "yes"),
        ("How much, in dollars, does the desk cost?", "So it costs 500.", "500"),
        ("你知道他得了多少分吗？", "所以他得了90分。", "90"),
        ("Can you work out 2 + 2?", "It makes 4.", "4"),
        ("Solve it.", "The answer is no solution.", "no solution"),
    ],
)
def test_yes_and_no(question, solution, expected):
    assert read(question, solution) == expected


@pytest.mark.parametrize(
    ("question", "reference", "stated", "is_right"),
    [
        (SUM, "2,125", "2125.0", True),
        (SUM, "She earns 9 * 2 = <<9*2=18>>18.\n#### 18", "$18", True),
        (SUM, "18", "18.01", False),
        (SUM, "-3", "3", False),
        (SUM, "25", "25%", True),
        (SUM, "25%", "1/4", True),
        (SUM, "25%", "0.25%", False),
        (SUM, "3", "3 million", False),
        ("How much, in millions?", "3", "3 million", True),
        ("还剩多少万元？", "3", "3万元", True),
        (SUM, "1/3", "0.33", False),
        (SUM, "1/3", "0.3333333", True),
        (SUM, "3:30", "3:30 PM", True),
        (SUM, "3:30 am", "3:30 PM", False),
        (SUM, "12/25/1937", "25 December 1937", True),
        ("When, as DD/MM/YYYY?", "03/04/2020", "April 3, 2020", True),
        (CHOICE, "bookstore", "(B)", True),
        (POLAR, "False", "no", True),
        (SUM, "The Nile", "Nile", True),
        (SUM, r"\frac{\sqrt{2}}{2}", r"$\frac{1}{\sqrt{2}}$", True),
        (SUM, r"2\sqrt{3}", "2", False),
        (SUM, "x^2+2x+1", "$(x+1)^2$", True),
        (SUM, "8", "$2^3$", True),
        (SUM, "(1,2)", "(2, 1)", False),
        (SUM, r"[-2,\infty)", r"$[-2, \infty)$", True),
        (SUM, "-2,1", "1, -2", True),
        (SUM, "3+2i", "3", False),
        (SUM, "1/3", r"\boxed{\frac{1}{3} \approx 0.33}", True),
        (SUM, "0.33", r"\boxed{\frac{1}{3} \approx 0.33}", True),
        (SUM, r"\sqrt{2}", r"$\sqrt{2} \approx 1.414$", True),
        (SUM, "3x-2y+z-4=0", r"\boxed{x+y+z=0}", False),
        (SUM, "x^2+y^2=25", r"\boxed{y^2+x^2=25}", True),
        (SUM, "x=2,y=3", r"\boxed{x=7,y=3}", False),
        (SUM, "5", r"\boxed{x=3, x=5}", False),
        (SUM, "5", r"\boxed{5!}", False),
        (SUM, "5", r"\boxed{x ≤ 5}", False),
        (SUM, "2", r"\boxed{2k}", False),
        (SUM, "3ab", "3", False),
        (SUM, r"\sqrt{12}", r"\boxed{2\sqrt{3} \text{ cm}^2}", True),
        (SUM, "5cm", "5", True),
        (SUM, "2", "2 hours 30 minutes", False),
        (SUM, "3", "3 or 4", False),
        (SUM, "3", "3余2", False),
        (SUM, "H2O", "CO2", False),
        (SUM, "Apollo 11", "Gemini 11", False),
        (SUM, "5", "Day 5", True),
        (SUM, "C++", "C#", False),
    ],
)
def test_an_answer_is_set_against_its_reference(question, reference, stated, is_right):
    reader = AnswerReader(question)
    assert reader.reference(reference).agrees(reader.read(f"The answer is {stated}")) == is_right


def test_an_endless_comparison_is_given_up_in_any_thread(monkeypatch):
    assert algebra.are_equal(r"\sqrt{4}", "2")
    with monkeypatch.context() as patch, ThreadPoolExecutor(1) as pool:
        patch.setattr(algebra, "SECONDS_TO_COMPARE", 0.5)
        assert not pool.submit(algebra.are_equal, "9^{9^{9^9}}+1", "(9^{9^9})!").result()
    assert algebra.are_equal(r"\sqrt{9}", "3")


def test_model_output_is_never_run(tmp_path):
    trap = tmp_path / "trap"
    assert not algebra.are_equal(f"__import__('os').mkdir('{trap}')", "x")
    assert not trap.exists()


@given(st.fractions(-(10**9), 10**9, max_denominator=10**6))
def test_a_spelled_number_reads_back(value):
    assert [number.value for number in find_numbers(spell(value))] == [value]


@given(st.integers(1, 9999), st.integers(0, 9999))
def test_chinese_numerals(high, low):
    def group(number):
        digits = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
        return "".join("零一二三四五六七八九"[int(d)] + unit * (d != "0") for d, unit in digits)

    text = f"{group(high).strip('零')}万{group(low).rstrip('零')}"
    assert [number.value for number in find_numbers(text)] == [Fraction(high * 10**4 + low)]


PIECES = [
    *r"$ \boxed{ } \frac 1 0 / . , % - = : 万 点 分之 零 〇 两 (A) ** ² ½ ٣ e99 and".split(),
    " ",
    "\n",
]


@given(st.lists(st.sampled_from([*PIECES, "The answer is ", "one", "ſix", "May"])).map("".join))
def test_any_text_can_be_read(text):
    for question in (SUM, CHOICE, POLAR, text):
        answer = AnswerReader(question).read(text)
        assert answer is None or (answer.text and answer.agrees(answer))
