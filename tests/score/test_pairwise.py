import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.strategies import ascii_texts
from wenheng import BLEU, CHRF, ROUGE, TER, InputError
from wenheng.score import pairwise

several = st.lists(ascii_texts, min_size=1, max_size=4)


@pytest.mark.parametrize(
    "metric", [BLEU(), CHRF(word_order=2), ROUGE(2), ROUGE("Lsum"), ROUGE("SU"), TER()], ids=str
)
@given(several, several)
def test_each_cell_is_that_pairs_score(metric, hyps, refs):
    expected = [[metric.sentence(hyp, ref) for ref in refs] for hyp in hyps]
    assert metric.pairwise(hyps, refs).tolist() == expected


def test_tiles_join_up(monkeypatch):
    ids = np.random.default_rng(0).integers(5, size=(12, 6))
    metric = BLEU(pretokenized=True)
    whole = metric.pairwise(ids, ids[:7])
    monkeypatch.setattr(pairwise, "LARGEST_TILE", 5)
    assert (metric.pairwise(ids, ids[:7]) == whole).all()
    assert whole.diagonal() == pytest.approx([100] * 7)


def test_a_bad_text_is_named():
    with pytest.raises(InputError, match=r"refs\[1\]: a reference is None"):
        CHRF().pairwise(["a"], ["a", None])
