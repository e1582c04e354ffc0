"""Write peer_scores.json with bert-score's own results.

Run it in an environment of its own: pip install bert-score==0.3.13 "transformers<5"
"""

import json
from pathlib import Path

import bert_score

PAIRS = {
    "roberta-base": [
        ("Hello there, it is cold today.", ["Hi, the weather is freezing.", "It is cold."]),
        ("  The ferry left at noon.\t", ["At noon the boat departed.", "The ferry was late."]),
        ("", ["fine", "all is well"]),
        ("Café “Zoë” costs €5 😀\nsecond line", ["The cafe\u0301 charges five euros.", ""]),
        ("unclosed <s> and </s> tags", ["tags that were not closed", "<s> tags"]),
        ("same words", ["same words", "other words"]),
    ],
    "bert-base-chinese": [
        ("今天天气很好", ["今天天气不好", "天气晴朗"]),
        ("他买了一台Apple电脑，说“很好用”。", ["他说新买的苹果电脑很好用。", "电脑 不错"]),
        ("", ["还行", "可以"]),
        ("\uf900不是２０２４年\u3000的事？", ["豈不是2024年的事？", ""]),
        ("轮渡中午开走了。", ["轮渡中午开走了。", "船在正午离港。"]),
    ],
}

cases = []
for model, pairs in PAIRS.items():
    hypotheses, several = map(list, zip(*pairs, strict=True))
    first = [entry[0] for entry in several]
    for references, idf in [(first, False), (several, False), (first, True)]:
        columns = bert_score.score(hypotheses, references, model_type=model, idf=idf, nthreads=0)
        scores = [[round(x.item(), 6) for x in row] for row in zip(*columns, strict=True)]
        cases.append(
            {"model": model, "idf": idf, "hyps": hypotheses, "refs": references, "scores": scores}
        )
lines = ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases)
Path(__file__).with_name("peer_scores.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")
