from copy import deepcopy
from types import SimpleNamespace

import numpy as np
import pytest

import wenheng
from wenheng.integrations.transformers import ComputeMetrics

pytestmark = [pytest.mark.compiled, pytest.mark.usefixtures("offline")]

METRICS = ["bleu", "chrf", "rougeL"]
SOURCES = ["今", "明", "天", "气", "雨"]
TARGETS = ["今天天气很好", "明天会下雨吗不会下雨", "天气很好", "不好", "今天不会下雨"]


@pytest.fixture
def make_trainer(tokenizer, tmp_path):
    import transformers

    def make(**arguments):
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
                tmp_path, per_device_eval_batch_size=2, max_steps=20, learning_rate=0.02,
                use_cpu=True, report_to=[], save_strategy="no", **arguments,
            ),
            transformers.DataCollatorForSeq2Seq(tokenizer),
            train_dataset=rows,
            eval_dataset=rows,
            processing_class=tokenizer,
            compute_metrics=ComputeMetrics(tokenizer, METRICS),
        )  # fmt: skip

    return make


@pytest.mark.parametrize("in_batches", [False, True])
def test_the_trainer_reports_the_scores_of_what_it_generates(make_trainer, tokenizer, in_batches):
    trainer = make_trainer(predict_with_generate=True, batch_eval_metrics=in_batches)
    trainer.evaluate(max_length=12)  # must leave nothing behind
    trainer.train()
    reported = trainer.evaluate(max_length=12)
    ids = tokenizer(SOURCES, return_tensors="pt").input_ids
    outputs = tokenizer.batch_decode(trainer.model.generate(ids, max_length=12), True)
    wanted = wenheng.evaluate(outputs, TARGETS, METRICS)
    assert wanted["bleu"] > 0
    assert {key: reported[f"eval_{key}"] for key in METRICS} == wanted


def test_logits_are_refused_with_the_setting_to_change(make_trainer):
    with pytest.raises(wenheng.InputError, match="predict_with_generate=True"):
        make_trainer().evaluate()


def test_padding_of_minus_100_is_dropped_on_both_sides(tokenizer):
    ids = tokenizer.encode("今天很好")
    evaluation = SimpleNamespace(
        predictions=np.array([[0, *ids, 1, 0, -100]]), label_ids=np.array([[-100, *ids, 1, -100]])
    )
    assert ComputeMetrics(tokenizer, "cer")(evaluation) == {"cer": 0}


@pytest.mark.parametrize("special", [False, True])
def test_reasoning_is_not_scored_even_if_its_tags_are_special_tokens(tokenizer, special):
    tokenizer = deepcopy(tokenizer)
    tokenizer.add_tokens(["<think>", "</think>"], special_tokens=special)
    outputs = ["<think>下雨吗</think>很好</s>", "下雨吗</think>很好", "<think>很好"]
    evaluation = SimpleNamespace(
        predictions=tokenizer(outputs, padding=True, return_tensors="np").input_ids,
        label_ids=np.array([tokenizer.encode("很好")] * 3),
    )
    assert ComputeMetrics(tokenizer, "exact")(evaluation) == {"exact": 2 / 3}
