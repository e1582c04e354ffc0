from copy import deepcopy
from types import SimpleNamespace

import numpy as np
import pytest

import wenheng

pytestmark = [pytest.mark.compiled, pytest.mark.usefixtures("offline")]

METRICS = ["bleu", "chrf", "rougeL"]
SOURCES = ["今", "明", "天", "气", "雨"]
TARGETS = ["今天天气很好", "明天会下雨吗不会下雨", "天气很好", "不好", "今天不会下雨"]


def make_trainer(tokenizer, folder, **arguments):
    import transformers

    from wenheng.integrations.transformers import ComputeMetrics

    transformers.set_seed(0)
    config = transformers.T5Config(
        vocab_size=len(tokenizer), d_model=32, d_ff=32, d_kv=8, num_layers=1, num_heads=4,
        dropout_rate=0, decoder_start_token_id=0,
    )  # fmt: skip
    rows = [
        {"input_ids": tokenizer.encode(source), "labels": tokenizer.encode(target + "</s>")}
        for source, target in zip(SOURCES, TARGETS, strict=True)
    ]
    return transformers.Seq2SeqTrainer(
        transformers.T5ForConditionalGeneration(config),
        transformers.Seq2SeqTrainingArguments(
            folder, per_device_eval_batch_size=2, max_steps=10, learning_rate=0.02,
            use_cpu=True, report_to=[], save_strategy="no", **arguments,
        ),
        transformers.DataCollatorForSeq2Seq(tokenizer),
        train_dataset=rows,
        eval_dataset=rows,
        processing_class=tokenizer,
        compute_metrics=ComputeMetrics(tokenizer, METRICS),
    )  # fmt: skip


def reported_and_wanted(trainer):
    tokenizer = trainer.processing_class
    reported = trainer.evaluate(max_length=12)
    ids = tokenizer(SOURCES, return_tensors="pt").input_ids
    outputs = tokenizer.batch_decode(trainer.model.generate(ids, max_length=12), True)
    wanted = wenheng.evaluate(outputs, TARGETS, METRICS)
    assert wanted["bleu"] > 0
    return {key: reported[f"eval_{key}"] for key in METRICS}, wanted


@pytest.mark.parametrize("in_batches", [False, True])
def test_the_trainer_reports_the_scores_of_what_it_generates(tokenizer, tmp_path, in_batches):
    trainer = make_trainer(
        tokenizer, tmp_path, predict_with_generate=True, batch_eval_metrics=in_batches
    )
    trainer.evaluate(max_length=12)  # must leave nothing behind
    trainer.train()
    reported, wanted = reported_and_wanted(trainer)
    assert reported == wanted


def as_a_rank(folder):
    """Five examples on two ranks in batches of two: the trainer repeats three."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    trainer = make_trainer(tokenizer, folder, predict_with_generate=True, ddp_backend="gloo")
    trainer.train()
    with pytest.warns(UserWarning, match="callbacks too"):
        reported_and_wanted(trainer)
    trainer.add_callback(trainer.compute_metrics)
    for trainer.args.batch_eval_metrics in (False, True):
        reported, wanted = reported_and_wanted(trainer)
        assert reported == wanted


def test_examples_repeated_to_make_ranks_even_are_not_scored(tokenizer, tmp_path, ranks):
    tokenizer.save_pretrained(tmp_path)
    ranks(f"import runpy; runpy.run_path({__file__!r})['as_a_rank'](argument)", [str(tmp_path)] * 2)


def test_logits_are_refused_with_the_setting_to_change(tokenizer, tmp_path):
    with pytest.raises(wenheng.InputError, match="predict_with_generate=True"):
        make_trainer(tokenizer, tmp_path).evaluate()


def score(tokenizer, metric, evaluation):
    from wenheng.integrations.transformers import ComputeMetrics

    return ComputeMetrics(tokenizer, metric)(evaluation)


def test_padding_of_minus_100_is_dropped_on_both_sides(tokenizer):
    ids = tokenizer.encode("今天很好")
    evaluation = SimpleNamespace(
        predictions=np.array([[0, *ids, 1, 0, -100]]), label_ids=np.array([[-100, *ids, 1, -100]])
    )
    assert score(tokenizer, "cer", evaluation) == {"cer": 0}


@pytest.mark.parametrize("special", [False, True])
def test_reasoning_is_not_scored_even_if_its_tags_are_special_tokens(tokenizer, special):
    tokenizer = deepcopy(tokenizer)
    tokenizer.add_tokens(["<think>", "</think>"], special_tokens=special)
    outputs = ["<think>下雨吗</think>很好</s>", "下雨吗</think>很好", "<think>很好"]
    evaluation = SimpleNamespace(
        predictions=tokenizer(outputs, padding=True, return_tensors="np").input_ids,
        label_ids=np.array([tokenizer.encode("很好")] * 3),
    )
    assert score(tokenizer, "exact", evaluation) == {"exact": 2 / 3}


@pytest.mark.parametrize("metric", ["cider", "bertscore", "bertscore:lang=en,idf=true"])
def test_a_metric_that_needs_all_references_is_refused_before_training(metric):
    from wenheng.integrations.transformers import ComputeMetrics

    with pytest.raises(wenheng.OptionError, match="all the references at once"):
        ComputeMetrics(None, [metric])
