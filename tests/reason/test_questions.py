import pytest

from wenheng import InputError
from wenheng.reason.questions import Question, read_examples, read_questions

pytestmark = pytest.mark.compiled


@pytest.fixture
def read(tmp_path):
    def read(name, text, reader=read_questions, **options):
        (tmp_path / name).write_bytes(text.encode())
        return reader(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.jsonl", '{"id": "a", "question": "Why?", "answer": 3}\n\n'),
        ("q.json", '[{"ID": "a", "Problem": " Why? ", "Answer": "3", "solution": "So."}]'),
        ("q.csv", "\ufeffMy questions\r\nId;Question;Answer\r\n;;\r\na;Why?;3\r\n"),
        ("q.tsv", "编号\t题目\t答案\na\tWhy?\t3\n"),
        ("piped", '{"id": "a", "input": "Why?", "target": "3"}\n'),
        ("piped", "id,question,answer\na,Why?,3\n"),
    ],
)
def test_a_file_as_people_save_it(read, name, text):
    assert read(name, text) == [Question("a", "Why?", "3")]


def test_plain_text_has_a_question_a_line(read):
    assert read("q.txt", "Why?\n\nHow, then?\n") == [Question(1, "Why?"), Question(2, "How, then?")]


@pytest.mark.parametrize("earlier", [1, 5000])
def test_a_field_may_first_appear_on_the_last_line(read, earlier):
    text = '{"question": "Why?"}\n' * earlier + '{"question": "How?", "answer": 4}'
    assert read("q.jsonl", text)[-1].reference == "4"


def test_zero_is_an_id_and_an_answer(read):
    text = '{"id": 0, "question": "Why?", "answer": 0}\n{"id": 1, "question": "How?"}\n'
    assert read("q.jsonl", text) == [Question(0, "Why?", "0"), Question(1, "How?")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.jsonl", '{"question": "Which?", "choices": ["x", "y"], "answer": 1}'),
        ("q.jsonl", '{"question": "Which?", "options": ["(A) x", "(B) y"], "answer": "B"}'),
        ("q.jsonl", '{"question": "Which?", "choices": {"text": ["x", "y"]}, "answerKey": "B"}'),
        ("q.csv", "question,A,B,answer\nWhich?,x,y,B\n"),
        ("q.csv", "question,A,B,answer\nWhich?,x,y,2\n"),
        ("q.csv", "question,choices,answer\nWhich?,\"['x', 'y']\",1\n"),
        ("q.json", '[{"question": "Which?", "choices": ["x", "y"], "answer": 1}]'),
        ("q.jsonl", '{"question": "Which?", "choices": {"7": "x", "8": "y"}, "answer": 8}\n \n'),
        ("q.jsonl", '{"question": "Which?\\n(A) x\\n(B) y", "choices": ["x", "y"], "answer": 1}'),
    ],
)
def test_options_in_fields_of_their_own_join_the_question(read, name, text):
    assert read(name, text) == [Question(1, "Which?\n(A) x\n(B) y", "B")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,question\na,Why?\na,How?\n", r"line 3: the id a was already used at .*line 2"),
        ("id,question\na,Why?\nb,\n", "line 3: the question is empty"),
        ("id,this,that\na,b,c\n", "Name it with --field"),
        ("question,answer,final_answer\na,b,c\n", "both"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read("q.csv", text)


def test_examples_whose_answer_is_the_worked_solution(read):
    (example,) = read("e.jsonl", '{"question": "Why?", "answer": "1 + 1\\n#### 2"}', read_examples)
    assert example.reply() == "1 + 1\n#### 2"
