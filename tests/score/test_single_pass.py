import pytest

from wenheng import FileCorpus, Scorer, evaluate

pytestmark = pytest.mark.compiled

ENGLISH = ("the cat sat on the mat", "the cat is on the mat")
CHINESE = ("今天天气很好", "今天天气不好")


class Counted(FileCorpus):
    passes = 0

    def batches(self):
        self.passes += 1
        return super().batches()


@pytest.mark.parametrize(
    ("runs", "tokenizer", "passes"),
    [
        ([(ENGLISH, 20_000)], "13a", 1),
        ([(CHINESE, 20_000)], "zh", 1),
        ([(ENGLISH, 17_999), (CHINESE, 2000)], "zh", 2),
        ([(ENGLISH, 18_001), (CHINESE, 2000)], "13a", 1),
        ([(CHINESE, 1500), (ENGLISH, 20_000)], "13a", 2),
    ],
)
@pytest.mark.parametrize("method", ["totals", "tally"])
def test_all_the_references_choose_the_tokeniser(tmp_path, runs, tokenizer, passes, method):
    rows = [pair for pair, times in runs for _ in range(times)]
    path = tmp_path / "a.csv"
    path.write_text("\n".join(map(",".join, [("hyp", "ref"), *rows])), encoding="utf-8")
    corpus = Counted(path)
    score = getattr(Scorer("bleu"), method)(corpus).results()[0].scores["bleu"]
    assert score == evaluate(*zip(*rows, strict=True), "bleu")["bleu"]
    assert f"tokenize={tokenizer}," in score.signature
    assert corpus.passes == passes
