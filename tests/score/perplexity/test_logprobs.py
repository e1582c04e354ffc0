import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import perplexity_from_logprobs
from wenheng.core.errors import InputError

PROBABILITIES = [0.5, 0.4, 0.3, 0.4, 0.5, 0.6]


@pytest.mark.parametrize(
    ("scale", "function"),
    [("probability", float), ("ln", np.log), ("log2", np.log2), ("log10", np.log10)],
)
def test_the_worked_example_on_every_scale(scale, function):
    result = perplexity_from_logprobs([function(p) for p in PROBABILITIES], scale=scale)
    assert list(result) == ["perplexity"]
    assert result["perplexity"] == pytest.approx(2.2757, abs=5e-5)


@given(st.lists(st.lists(st.floats(-20, 0), min_size=1), min_size=1))
def test_the_corpus_figure_is_weighted_by_tokens(lists):
    joined = [value for values in lists for value in values]
    result = perplexity_from_logprobs(lists)
    assert result["perplexity"] == pytest.approx(math.exp(-np.mean(joined)))
    assert result.segments["perplexity"] == pytest.approx([math.exp(-np.mean(v)) for v in lists])


def test_openai_objects_and_arrays():
    chat = {"content": [{"token": "a", "logprob": -1.0}, {"token": "b", "logprob": -3.0}]}
    echoed = {"tokens": ["Oh", " a", "b"], "token_logprobs": [None, -1.0, -3.0]}
    for given_values in (chat, chat["content"], [chat, echoed], np.array([[-1.0, -3.0]])):
        assert perplexity_from_logprobs(given_values)["perplexity"] == pytest.approx(math.e**2)
    assert perplexity_from_logprobs(echoed, "Oh ab")["bits_per_byte"].details["bytes"] == 3
    assert "bits_per_byte" not in perplexity_from_logprobs([None, -1.0], "Oh a")


def test_texts_give_bits_per_byte_and_per_character():
    result = perplexity_from_logprobs([[-4, -8]], ["天气"], scale="log2")
    assert [result["bits_per_byte"], result["bits_per_character"]] == pytest.approx([2, 6])


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([[-1], [0.5]], {}, r"logprobs\[1\]: 0.5 cannot be a log-probability; .* scale"),
        ([-1], {"scale": "probability"}, "-1 cannot be a probability"),
        ([1.5], {"scale": "probability"}, "1.5 cannot be a probability"),
        ([0], {"scale": "probability"}, "infinite"),
        ([-9999.0], {}, "infinite"),
        ([-1, math.nan], {}, "nan is not a number"),
        ([-1, None, -1], {}, "null is not a number"),
        (["-1"], {}, "not a list"),
        ([[], []], {}, "Nothing to score"),
        ([[-1]], {"texts": ["a", "b"]}, "2 texts but 1"),
    ],
)
def test_what_cannot_be_scored_is_refused(values, options, message):
    with pytest.raises(InputError, match=message):
        perplexity_from_logprobs(values, **options)
