"""Run bert-score on one job, read as JSON from standard input, and print its scores and times.

bert-score is wrong under Transformers 5, so this runs in an environment of its own:
pip install bert-score==0.3.13 "transformers<5"
"""

import json
import sys

from bert_score import BERTScorer
from harness import timed

job = json.load(sys.stdin)
scorer = BERTScorer(model_type=job["model"], device="cpu", nthreads=0)
scorer.score(["Warm up."], ["Warm up."])
masks = []
scorer._model.register_forward_pre_hook(
    lambda _model, _arguments, options: masks.append(options["attention_mask"]), with_kwargs=True
)


def score(hypotheses):
    columns = scorer.score(hypotheses, job["references"])
    return list(zip(*(column.tolist() for column in columns), strict=True))


runs = [timed(lambda system=system: score(system)) for system in job["systems"]]
padding = sum(mask.numel() for mask in masks) / sum(mask.sum().item() for mask in masks)
json.dump({"runs": runs, "padding": padding}, sys.stdout)
