import pytest
from scipy.stats import beta

from tests.scripted import ScriptedBackend
from wenheng import OptionError, Reasoner
from wenheng.models.generation import Tokens
from wenheng.reason.methods.adaptive_sc import is_settled

pytestmark = pytest.mark.compiled
FIRST = "Step 1: Add them to get 5.\nStep 2:~ Double it to get 11.\nThe answer is 11."
REST = " Doubling gives us 10.\nThe answer is 10."


def solve(script, method, continues=True, **settings):
    backend = ScriptedBackend(script, continues)
    return Reasoner(backend, **settings).solve("How many?", "10", method=method), backend.requests


def answers(*values):
    return [f"The answer is {value}" for value in values]


def test_cot_is_one_greedy_solution():
    result, (request,) = solve(answers("$10.00"), "cot")
    assert (result.prediction, result.correct, result.rounds) == ("10", True, 1)
    assert (request.temperature, request.needs_probabilities) == (0, False)


def test_sc_counts_values_not_spellings():
    result, requests = solve(answers(7, "10.0", 7, "ten", "$10"), "sc", samples=5)
    assert (result.prediction, result.chosen, result.tokens) == ("10", 1, Tokens(50, 20, 20))
    assert [request.temperature for request in requests] == [0, 0.7, 0.7, 0.7, 0.7]
    assert len({request.seed for request in requests}) == 5


@pytest.mark.parametrize("method", ["sc", "adaptive-sc", "auto"])
def test_missing_and_cut_off_answers_have_no_vote(method):
    script = [*answers("7…") * 4, *["I give up."] * 4, *answers(10), "No idea at all."]
    result, _ = solve(script, method)
    assert result.prediction == "10"


@pytest.mark.parametrize("method", ["cot", "sc", "adaptive-sc", "auto", "leco", "rci"])
@pytest.mark.parametrize("reply", ["", "I give up on this.", "So far it is 10…"])
def test_no_answer_is_wrong_and_never_agreement(method, reply):
    result, _ = solve(lambda request: reply, method)
    assert (result.prediction, result.correct) == ("", False)
    assert result.rounds == {"cot": 1, "leco": 4, "rci": 4}.get(method, 10)


def test_the_stopping_rule_is_the_beta_rule():
    for leader in range(30):
        for rival in range(leader + 1):
            assert is_settled(leader, rival) == (beta.sf(0.5, leader + 1, rival + 1) >= 0.95)


@pytest.mark.parametrize(("values", "drawn"), [("1111111", 4), ("12111111", 7), ("1212111111", 10)])
def test_adaptive_sc_draws_no_more_than_the_rule_needs(values, drawn):
    result, requests = solve(answers(*values), "adaptive-sc", samples=40)
    assert result.rounds == len(requests) == drawn


def test_auto_stops_at_once_on_a_sound_solution():
    result, _ = solve(["It is 4 + 6 = 10.\nThe answer is 10."], "auto")
    assert (result.prediction, result.rounds) == ("10", 1)


@pytest.mark.parametrize(
    "doubtful",
    ["It is ~4 + 7 = 11.\n~The answer is 11.", "It is 4 + 6 = 11.\nThe answer is 11."],
    ids=["unsure numbers", "a false sum"],
)
def test_auto_prefers_a_sound_solution_to_a_doubtful_one(doubtful):
    sound = "It is 4 + 6 = 10.\nThe answer is 10."
    result, _ = solve([doubtful, sound, sound], "auto")
    assert (result.prediction, result.chosen) == ("10", 1)


def test_auto_doubts_a_solution_that_overlooks_a_given_number():
    backend = ScriptedBackend(lambda request: "It is 4 + 6 = 10.\nThe answer is 10.")
    assert Reasoner(backend).solve("Add 4, 6 and 5.").rounds == 2


def test_auto_does_not_trust_one_solution_without_numbers():
    backend = ScriptedBackend(lambda request: "Step 1: It is wet.\nThe answer is yes.")
    assert Reasoner(backend).solve("Is water wet?").rounds == 3


def test_leco_keeps_the_steps_before_the_weakest_and_samples_the_rest():
    result, requests = solve([FIRST, REST, REST], "leco")
    assert requests[1].prefix.text == "Step 1: Add them to get 5.\nStep 2:"
    assert requests[1].messages == requests[0].messages
    assert requests[1].temperature > 0
    assert requests[1].seed != requests[2].seed
    assert result.solution == requests[1].prefix.text + REST
    assert [(a.answer, a.kept, a.cut) for a in result.attempts] == [
        ("11", 0, 1),
        ("10", 1, 1),
        ("10", 1, None),
    ]
    assert result.attempts[1].steps[0] == result.attempts[0].steps[0]


def test_leco_stops_at_the_round_limit_with_the_last_answer_given():
    result, _ = solve([FIRST, REST, " It is not…"], "leco", rounds=3)
    assert (result.prediction, result.rounds, result.chosen) == ("10", 3, 1)


@pytest.mark.parametrize(("continues", "rethink"), [(False, "auto"), (True, "prompt")])
def test_leco_can_put_the_kept_steps_in_the_prompt(continues, rethink):
    rest = "Step 2: Doubling gives 10.\nThe answer is 10."
    result, requests = solve([FIRST, rest, rest], "leco", continues, rethink=rethink)
    assert not requests[1].prefix.text
    assert requests[1].messages[-1].content.endswith("\nStep 1: Add them to get 5.")
    assert result.solution == "Step 1: Add them to get 5.\n" + rest


@pytest.mark.parametrize(
    ("first", "rest", "start"),
    [
        (FIRST, "Step 1: It is 5.\nThe answer is 10.", ""),
        ("<think>Add them to get 5.\n~So it is 11.</think>11", "<think>Yes.</think>10", ""),
        (
            "<think>Add them to get 5.\n~So it is 11.</think>11",
            "10",
            "<think>Add them to get 5.\n</think>\n",
        ),
    ],
)
def test_a_prompted_model_may_start_afresh_or_not_think(first, rest, start):
    result, _ = solve([first, rest], "leco", False, rounds=2)
    assert (result.solution, result.correct) == (start + rest, True)


def test_leco_cuts_inside_a_think_block():
    first = "<think>\nAdd them to get 5.\n~Double it to get 11.\n</think>\nThe answer is 11."
    rest = "Twice that is 10.\n</think>\nThe answer is 10."
    result, requests = solve([first, rest, rest], "leco")
    assert requests[1].prefix.text == "<think>\nAdd them to get 5.\n"
    assert result.correct


def test_rci_pays_for_its_criticism_and_takes_no_answer_from_it():
    script = [*answers(11), "The answer is 99, I think.", *answers(10), "Fine.", *answers(10)]
    result, requests = solve(script, "rci")
    assert (result.prediction, result.rounds, result.tokens.prompt) == ("10", 3, 50)
    assert [turn.content for turn in requests[2].messages[1::2]] == script[:2]


def test_compared_methods_share_replies_and_each_pays_for_its_own():
    backend = ScriptedBackend(lambda request: "The answer is 10.")
    run = Reasoner(backend).run(["How many?"], ["cot", "SC", "adaptive_sc"])
    assert len(backend.requests) == 10
    assert [result.tokens.generated for result in run.results] == [4, 40, 16]


def test_examples_are_earlier_turns_and_the_instruction_comes_once():
    examples = [{"question": "1 + 1?", "solution": "1 + 1 = 2", "answer": 2}]
    _, (request,) = solve(answers(10), "cot", examples=examples, system="Be brief.")
    system, example, reply, question = request.messages
    assert system == ("system", "Be brief.")
    assert example.content.endswith('"The answer is".\n\n1 + 1?')
    assert (reply.content, question.content) == ("1 + 1 = 2\nThe answer is 2.", "How many?")


def test_a_prompt_of_ones_own_is_used_as_it_is():
    _, (request,) = solve(answers(10), "cot", prompt=r"Q: {question} Use \boxed{}.")
    assert request.messages == (("user", r"Q: How many? Use \boxed{}."),)


def test_a_chinese_question_gets_a_chinese_instruction():
    backend = ScriptedBackend(["答案是三。"])
    assert Reasoner(backend).solve("一加二等于几？", method="cot").prediction == "3"
    assert "答案是" in backend.requests[0].messages[0].content


@pytest.mark.parametrize(
    "settings", [{"temperature": 0}, {"samples": 0}, {"rounds": 1.5}, {"prompt": "no place"}]
)
def test_settings_that_cannot_work_are_refused(settings):
    with pytest.raises(OptionError):
        Reasoner(ScriptedBackend([]), **settings)
