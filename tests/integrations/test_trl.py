import pickle
from statistics import fmean

import pytest

import wenheng
from wenheng.integrations.trl import Reward


@pytest.mark.compiled
@pytest.mark.usefixtures("offline")
@pytest.mark.parametrize("is_chat", [False, True])
def test_the_trainer_is_rewarded_by_the_metric(tokenizer, tmp_path, is_chat):
    import datasets
    import transformers
    import trl

    transformers.set_seed(0)
    config = transformers.GPT2Config(
        vocab_size=len(tokenizer), n_embd=16, n_layer=1, n_head=2, bos_token_id=1, eos_token_id=1
    )
    transformers.GPT2LMHeadModel(config).save_pretrained(tmp_path / "model")
    rows = [
        {"prompt": [{"role": "user", "content": prompt}] if is_chat else prompt, "answer": answer}
        for prompt, answer in (("今天", "天气很好"), ("明天", "不会下雨"))
    ]
    seen = []

    def watch(completion_ids, answer, **columns):
        seen.extend(zip(tokenizer.batch_decode(completion_ids, True), answer, strict=True))
        return [0.0] * len(answer)

    trainer = trl.GRPOTrainer(
        str(tmp_path / "model"),
        reward_funcs=[Reward("chrf", column="answer"), watch],
        args=trl.GRPOConfig(
            tmp_path, max_steps=1, per_device_train_batch_size=8, num_generations=4, bf16=False,
            max_completion_length=8, logging_steps=1, use_cpu=True, report_to=[],
            save_strategy="no",
        ),
        train_dataset=datasets.Dataset.from_list(rows),
        processing_class=tokenizer,
    )  # fmt: skip
    trainer.train()
    logged = trainer.state.log_history[0]
    wanted = fmean(wenheng.CHRF().sentence(*pair) / 100 for pair in seen)
    assert wanted > 0
    assert logged["rewards/chrf/mean"] == pytest.approx(wanted, rel=1e-5)
    assert logged["grad_norm"] > 0


@pytest.mark.parametrize("metric", ["bleu", "chrf++", "ter", "rougeL", "wer", "cer", "f1"])
def test_a_copy_earns_1_and_worse_answers_earn_less(metric):
    reward = pickle.loads(pickle.dumps(Reward(metric)))
    copy, near, far = reward(
        ["今天天气很好", "今天天气不好", "明日有雨"], reference=["今天天气很好"] * 3
    )
    assert copy == pytest.approx(1)
    assert copy > near > far == 0


def test_cider_needs_its_weights_fixed_and_then_a_copy_earns_1():
    references = ["the night train leaves at ten", "rain fell all day long"]
    with pytest.raises(wenheng.OptionError, match="fit"):
        Reward("cider")
    reward = Reward(wenheng.CIDEr().fit(references))
    assert reward(references, reference=references) == pytest.approx([1, 1])


def test_a_reward_does_not_depend_on_the_rest_of_the_batch():
    reward = Reward("bleu")
    alone = reward(["it was in 2020."], reference=["it was so in 2020."])
    assert reward(["it was in 2020.", "好"], reference=["it was so in 2020.", "好"])[:1] == alone


def test_only_the_assistants_last_answer_counts():
    def said(content, role="assistant"):
        return {"role": role, "content": content}

    completions = [
        [said("a guess"), said("42", "tool"), said("<think>yes or no</think>yes")],
        [said([{"type": "text", "text": "yes"}])],
        [said(None), said("yes", "tool")],
        "<think>yes",
        "yes",
    ]
    references = ["yes", ["no", "yes"], "yes", "yes", None]
    assert Reward("exact")(completions, reference=references) == [1, 1, 0, 0, None]


def test_a_missing_column_lists_those_there_are():
    with pytest.raises(wenheng.InputError, match="Choices: prompts, solution"):
        Reward()(["a"], prompts=["p"], solution=["a"], trainer_state=None)


def test_an_integer_is_its_digits():
    assert Reward("exact")(["42", "0", "41"], reference=[42, [0, 1], 42]) == [1, 1, 0]
