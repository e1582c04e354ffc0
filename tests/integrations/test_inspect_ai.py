import pytest

import wenheng

pytestmark = pytest.mark.compiled

TARGETS = [["今天天气不好", "今天天气很差"], ["OK"], ["夜班列车十点出发"]]
ANSWERS = [  # by epoch
    ["<think>想一想</think>今天天气很好", "OK", "夜车十点出发"],
    ["今天天气不好", "", "夜班列车十点发车"],
]


def test_inspect_logs_sample_scores_and_corpus_scores_over_all_epochs(tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.log import read_eval_log, recompute_metrics
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from wenheng.integrations.inspect_ai import wenheng_scorer

    asked = [0] * len(TARGETS)

    def answer(messages, *_settings):
        index = int(messages[-1].text)
        asked[index] += 1
        output = ModelOutput.from_content("mockllm", ANSWERS[asked[index] - 1][index])
        output.usage = ModelUsage()  # or the mock downloads a vocabulary to count tokens
        return output

    metrics = ["bleu", "rougeL:stem=true", "cer"]
    samples = [Sample(str(i), target=target) for i, target in enumerate(TARGETS)]
    [log] = inspect_ai.eval(
        inspect_ai.Task(samples, scorer=wenheng_scorer(metrics), epochs=2),
        model=get_model("mockllm/model", custom_outputs=answer),
        log_dir=str(tmp_path),
        display="none",
        ctl_server=False,
    )
    assert log.status == "success"
    wanted = wenheng.evaluate(ANSWERS[0] + ANSWERS[1], 2 * TARGETS, metrics)
    reloaded = read_eval_log(log.location)
    recompute_metrics(reloaded)
    for results in (log.results, reloaded.results):
        [scores] = results.scores
        assert {key: m.value for key, m in scores.metrics.items()} == pytest.approx(wanted)
    for sample in reloaded.samples:
        [score] = sample.scores.values()
        assert score.value == wenheng.Scorer(metrics).sentence(score.answer, sample.target)


@pytest.mark.parametrize(
    "metric", [wenheng.CIDEr().fit(["a", "b"]), max, "cider", "bertscore:idf=true"]
)
def test_a_metric_that_would_fail_or_change_later_is_refused_at_once(metric):
    from wenheng.integrations.inspect_ai import wenheng_scorer

    with pytest.raises(wenheng.OptionError, match="the logged outputs"):
        wenheng_scorer([metric])
