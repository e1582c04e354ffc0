import pytest

from wenheng import ExactMatch, TokenF1


@pytest.mark.parametrize(
    ("hyp", "ref", "options", "expected"),
    [
        (" New  York\n", "New York", {}, 1),
        ("new york", "New York", {}, 0),
        ("new york", "New York", {"lowercase": True}, 1),
        ("-5", "5", {}, 0),
        ("NewYork", "New York", {}, 0),
        ("北京。", ["上海", "北京"], {"strip_punct": True}, 1),
        ("ＡＢ１", "AB1", {"nfkc": True}, 1),
        ("The Eiffel Tower!", "eiffel tower", {"tokenize": "squad"}, 1),
        ("", "", {}, 1),
    ],
)
def test_exact_match(hyp, ref, options, expected):
    assert ExactMatch(**options).sentence(hyp, ref) == expected


@pytest.mark.parametrize(
    ("hyp", "ref", "options", "expected"),
    [
        ("in Paris, France", ["Rome", "paris"], {}, 0.5),
        ("北京市", "北京", {}, 0.8),
        ("the cat", "a cat", {}, 0.5),
        ("the cat", "a cat", {"tokenize": "squad"}, 1),
        ("", "", {}, 1),
        ("\n", "", {}, 1),
        ("no", "", {}, 0),
        ("", "yes", {}, 0),
        ("+", "+", {}, 1),
        ("+", "-", {}, 0),
    ],
)
def test_token_f1(hyp, ref, options, expected):
    assert TokenF1(**options).sentence(hyp, ref) == pytest.approx(expected)
