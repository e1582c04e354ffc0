"""The layer that agrees best with human judgement, for each model that BERTScore's authors tuned.

The findings are those of Zhang et al. (2020), as published with bert-score 0.3.13 (MIT licence).
"""

from pathlib import Path

# A layer, then the models that use it.
_FINDINGS = """\
0 amazon/bort
1 google/bert_uncased_l-2_h-128_a-2 google/bert_uncased_l-2_h-256_a-4
1 google/bert_uncased_l-2_h-512_a-8 google/byt5-small
2 facebook/blenderbot-400m-distill google/bert_uncased_l-2_h-768_a-12 sshleifer/tiny-mbart
3 google/bert_uncased_l-4_h-128_a-2 google/bert_uncased_l-4_h-256_a-4
3 google/bert_uncased_l-4_h-512_a-8 google/bert_uncased_l-4_h-768_a-12
4 dbmdz/distilbert-base-turkish-cased distilbert-base-uncased-distilled-squad
4 microsoft/deberta-v3-small microsoft/prophetnet-large-uncased
4 zhiheng-huang/bert-base-uncased-embedding-relative-key
5 distilbert-base-multilingual-cased distilbert-base-uncased distilroberta-base
5 google/bert_uncased_l-6_h-128_a-2 google/bert_uncased_l-6_h-256_a-4
5 google/bert_uncased_l-6_h-512_a-8 google/bert_uncased_l-6_h-768_a-12 xlnet-base-cased
6 allenai/led-base-16384 facebook/bart-base google/bert_uncased_l-8_h-512_a-8 t5-small
6 xlm-mlm-en-2048
7 allenai/longformer-base-4096 facebook/blenderbot_small-90m google/bert_uncased_l-8_h-128_a-2
7 google/bert_uncased_l-8_h-256_a-4 google/bert_uncased_l-8_h-768_a-12
7 microsoft/prophetnet-large-uncased-cnndm microsoft/xprophetnet-large-wiki100-cased
7 roberta-base-openai-detector xlnet-large-cased
7 zhiheng-huang/bert-base-uncased-embedding-relative-key-query
8 albert-xxlarge-v1 albert-xxlarge-v2 allenai/scibert_scivocab_uncased bert-base-chinese
8 google/bert_uncased_l-10_h-128_a-2 google/bert_uncased_l-10_h-256_a-4
8 google/bert_uncased_l-10_h-768_a-12 google/bigbird-base-trivia-itc google/mt5-small
8 google/pegasus-large microsoft/mpnet-base princeton-nlp/unsup-simcse-roberta-base
8 spanbert/spanbert-base-cased
9 albert-base-v2 allenai/scibert_scivocab_cased bert-base-cased-finetuned-mrpc
9 bert-base-multilingual-cased bert-base-uncased facebook/bart-large-xsum
9 google/bert_uncased_l-10_h-512_a-8 google/bert_uncased_l-12_h-768_a-12
9 google/electra-base-discriminator google/electra-small-generator microsoft/deberta-base
9 microsoft/deberta-base-mnli microsoft/deberta-v3-base nfliu/scibert_basevocab_uncased
9 squeezebert/squeezebert-mnli squeezebert/squeezebert-mnli-headless squeezebert/squeezebert-uncased
9 vinai/bertweet-base xlm-roberta-base yitutech/conv-bert-medium-small
10 albert-base-v1 dbmdz/bert-base-turkish-cased facebook/bart-large facebook/bart-large-cnn
10 google/bert_uncased_l-12_h-128_a-2 google/bert_uncased_l-12_h-512_a-8 google/bigbird-roberta-base
10 google/electra-base-generator microsoft/deberta-v2-xlarge microsoft/deberta-v3-xsmall
10 microsoft/mdeberta-v3-base princeton-nlp/sup-simcse-bert-base-uncased
10 princeton-nlp/sup-simcse-roberta-base princeton-nlp/unsup-simcse-bert-base-uncased
10 prosusai/finbert roberta-base xlm-mlm-100-1280 yitutech/conv-bert-base yitutech/conv-bert-small
11 facebook/bart-large-mnli google/bert_uncased_l-12_h-256_a-4 google/electra-small-discriminator
11 google/mt5-base google/pegasus-xsum ramsrigouthamg/t5_paraphraser t5-base
12 facebook/mbart-large-50 facebook/mbart-large-50-many-to-many-mmt
12 facebook/mbart-large-50-one-to-many-mmt facebook/mbart-large-cc25 facebook/mbart-large-en-ro
12 microsoft/deberta-v3-large vamsi/t5_paraphrase_paws
13 albert-xlarge-v2 princeton-nlp/unsup-simcse-roberta-large
14 albert-large-v2 allenai/longformer-large-4096 allenai/longformer-large-4096-finetuned-triviaqa
14 google/bigbird-roberta-large google/electra-large-discriminator
15 roberta-large-openai-detector tuner007/pegasus_paraphrase
16 albert-xlarge-v1 microsoft/deberta-large princeton-nlp/sup-simcse-roberta-large
17 albert-large-v1 google/byt5-base microsoft/deberta-v2-xlarge-mnli roberta-large
17 spanbert/spanbert-large-cased xlm-roberta-large
18 bert-large-uncased google/electra-large-generator khalidalt/deberta-v3-large-mnli
18 microsoft/deberta-large-mnli microsoft/deberta-xlarge princeton-nlp/sup-simcse-bert-large-uncased
18 princeton-nlp/unsup-simcse-bert-large-uncased
19 google/mt5-large roberta-large-mnli
19 zhiheng-huang/bert-large-uncased-whole-word-masking-embedding-relative-key-query
21 microsoft/deberta-v2-xxlarge
22 microsoft/deberta-v2-xxlarge-mnli
23 t5-large
24 google/mt5-xl
30 google/byt5-large
40 microsoft/deberta-xlarge-mnli
"""
_LAYERS = {
    name: int(layer) for layer, *names in map(str.split, _FINDINGS.splitlines()) for name in names
}
_BY_FOLDER = {name.rpartition("/")[2]: layer for name, layer in _LAYERS.items()}
# The hub has moved the oldest models, which had no owner, to these.
_NEW_OWNERS = (
    "albert",
    "distilbert",
    "facebookai",
    "google-bert",
    "google-t5",
    "openai-community",
    "xlnet",
)


def tuned_layer(model: str) -> int | None:
    """A folder is known by its name, or by its place in the hub's cache."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        folder = folder.absolute()
        if folder.parent.name != "snapshots":
            return _BY_FOLDER.get(folder.name.lower())
        model = folder.parent.parent.name.removeprefix("models--").replace("--", "/")
    owner, _, name = model.lower().rpartition("/")
    return _LAYERS.get(name if owner in _NEW_OWNERS else model.lower())
