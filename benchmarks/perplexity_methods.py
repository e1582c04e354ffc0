"""Score a JSON list of texts by one method, in a process of its own so that its memory shows.

Usage: perplexity_methods.py METHOD MODEL TEXTS.json. Loading the model is not timed.
"""

import json
import sys
from pathlib import Path

import torch
import transformers
from harness import timed

import wenheng


def load(name):
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    return model, transformers.AutoTokenizer.from_pretrained(name)


def ours(name):
    scorer = wenheng.Perplexity(name, device="cpu")
    return lambda texts: [float(score) for score in scorer.corpus(texts).segments["perplexity"]]


def plain_loop(name):
    model, tokenizer = load(name)

    @torch.no_grad()
    def score(text):
        ids = [tokenizer.bos_token_id, *tokenizer(text, add_special_tokens=False)["input_ids"]]
        ids = torch.tensor([ids])
        return model(ids, labels=ids).loss.exp().item()

    return lambda texts: list(map(score, texts))


def evaluate(name):
    """Hugging Face evaluate's method, rewritten because its own code fails on Transformers 5.

    All texts are padded to the longest, and run 16 at a time, in order, with whole logits.
    """
    model, tokenizer = load(name)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token

    @torch.no_grad()
    def score(texts):
        encoded = tokenizer(texts, add_special_tokens=False, padding=True, return_tensors="pt")
        all_ids = torch.nn.functional.pad(encoded.input_ids, (1, 0), value=tokenizer.bos_token_id)
        masks = torch.nn.functional.pad(encoded.attention_mask, (1, 0), value=1)
        scores = []
        for ids, mask in zip(all_ids.split(16), masks.split(16), strict=True):
            logits = model(ids, attention_mask=mask).logits[:, :-1].contiguous().transpose(1, 2)
            nats = torch.nn.functional.cross_entropy(logits, ids[:, 1:], reduction="none")
            scores += ((nats * mask[:, 1:]).sum(1) / mask[:, 1:].sum(1)).exp().tolist()
        return scores

    return score


if __name__ == "__main__":
    method, model_name, path = sys.argv[1:]
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    function = {"ours": ours, "plain loop": plain_loop, "evaluate": evaluate}[method](model_name)
    function(["Warm up."])
    all_texts = json.loads(Path(path).read_text())
    print(json.dumps(timed(lambda: function(all_texts))))
