import json

import pytest

import wenheng
from wenheng.integrations.lm_eval import corpus, process_results
from wenheng.score.registry import METRICS

pytestmark = [pytest.mark.compiled, pytest.mark.usefixtures("offline")]

OUTPUTS = ["今天天气很好", "<think>想一想</think>夜车十点出发", "GPT 4 is out"]
REFERENCES = [
    ["今天天气不好", "今天天气很差"],
    ["夜班列车十点出发", "夜车十点走"],
    ["gpt 4 is out", "x"],
]
TASK = """
task: demo
dataset_path: json
dataset_kwargs: {{data_files: {{test: {folder}/test.jsonl}}, cache_dir: {folder}/cache}}
test_split: test
output_type: generate_until
generation_kwargs: {{until: ["</s>"]}}
doc_to_text: source
doc_to_target: {target}
{more}
metric_list:
  - metric: !function wenheng.integrations.lm_eval.bleu
    aggregation: !function wenheng.integrations.lm_eval.corpus
    higher_is_better: true
    lowercase: true
  - metric: !function wenheng.integrations.lm_eval.chrf++
    aggregation: !function wenheng.integrations.lm_eval.corpus
    higher_is_better: true
"""
SEVERAL = """
from wenheng.integrations.lm_eval import process_results
process = process_results("all", ["bleu:lowercase=true", "chrf++"])
"""


@pytest.fixture
def run(tmp_path):
    import lm_eval
    from lm_eval.api.model import LM
    from lm_eval.tasks import TaskManager

    class Scripted(LM):
        loglikelihood = loglikelihood_rolling = None

        def generate_until(self, requests):
            return [OUTPUTS[request.doc_id] for request in requests]

    def run(target, more="", task=TASK):
        rows = [{"source": "translate", "first": both[0], "all": both} for both in REFERENCES]
        (tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, rows)))
        (tmp_path / "several.py").write_text(SEVERAL)
        (tmp_path / "demo.yaml").write_text(task.format(folder=tmp_path, target=target, more=more))
        manager = TaskManager(include_path=str(tmp_path), include_defaults=False)
        output = lm_eval.evaluate(Scripted(), manager.load(["demo"]))
        json.dumps(output["samples"])
        return {key: output["results"]["demo"][f"{key},none"] for key in ("bleu", "chrf++")}

    return run


def test_a_task_file_gets_corpus_scores_with_options(run):
    firsts = [both[0] for both in REFERENCES]
    assert run("first") == wenheng.evaluate(OUTPUTS, firsts, ["bleu:lowercase=true", "chrf++"])


def test_keep_think_is_an_option_of_the_task_file(run):
    task = TASK.replace("lowercase: true", "keep_think: true")
    firsts = [both[0] for both in REFERENCES]
    kept, stripped = (wenheng.evaluate(OUTPUTS, firsts, keep_think=k)["bleu"] for k in (1, 0))
    assert run("first", task=task)["bleu"] == kept < stripped


def test_several_references_go_through_process_results(run):
    task = TASK.replace("metric: !function wenheng.integrations.lm_eval.", "metric: ")
    scores = run("all", "process_results: !function several.process", task)
    assert scores == wenheng.evaluate(OUTPUTS, REFERENCES, ["bleu:lowercase=true", "chrf++"])


def test_several_targets_are_refused_where_lm_eval_would_report_1(run):
    with pytest.raises(wenheng.InputError, match="process_results"):
        run("all")


def test_only_metrics_that_their_spec_rebuilds_are_taken():
    for metric in (wenheng.CIDEr().fit(["a", "b"]), max, wenheng.BLEU(tokenize=str.split)):
        with pytest.raises(wenheng.OptionError, match="only as its name and options"):
            process_results("answer", [metric])
    more = [wenheng.BLEU(weights=[0.5, 0.5]), wenheng.BERTScore(baseline=[0.1, 0.2, 0.3])]
    for metric in (*METRICS.keys() - {"llamafactory"}, "llamafactory:figure=bleu-4", *more):
        assert len(process_results("answer", [metric])({"answer": "a"}, ["a"])) == 1


@pytest.mark.parametrize("answer", [42, [7, 42]])
def test_an_integer_is_its_digits(answer):
    assert corpus([process_results("answer", "exact")({"answer": answer}, ["42"])["exact"]]) == 1
