import json
from functools import cache
from pathlib import Path

import pytest

from wenheng import BERTScore

pytestmark = pytest.mark.compiled

CASES = json.loads(Path(__file__).with_name("peer_scores.json").read_text(encoding="utf-8"))
metric = cache(BERTScore)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["model"])
def test_equals_bert_score(case):
    scores = metric(model=case["model"], idf=case["idf"]).segments(case["hyps"], case["refs"])
    for score, expected in zip(scores, case["scores"], strict=True):
        ours = [score.details["precision"], score.details["recall"], score]
        assert ours == pytest.approx(expected, abs=1e-5)


def test_chinese_gets_the_chinese_model_by_default():
    score = BERTScore().sentence("今天天气很好", "今天天气不好")
    assert score.signature.startswith("bertscore:model=bert-base-chinese,layer=8,dtype=float32|")
