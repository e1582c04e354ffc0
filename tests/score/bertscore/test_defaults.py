import pytest

from wenheng.score.bertscore.language import MODELS, MULTILINGUAL, default_model
from wenheng.score.bertscore.layers import tuned_layer
from wenheng.score.corpus import ReferenceList


@pytest.mark.parametrize(
    ("references", "expected"),
    [
        (["fine", "Paris", "42", ""], MODELS["en"]),
        ([["Müller met Zoë at the café.", "They had tea with the owner."]], MODELS["en"]),
        (["Flights to Los Angeles", "Rio de Janeiro carnival opens"], MODELS["en"]),
        (["The ferry left the port at noon."] * 20 + ["It is called 轮渡 there."], MODELS["en"]),
        (["今天天气很好", "他买了一台Apple电脑"], MODELS["zh"]),
        (["今天天气很好", "The weather is fine."], MULTILINGUAL),
        (["今日はいい天気です"], MULTILINGUAL),
        (["Die Fähre ist am Mittag abgefahren."], MULTILINGUAL),
        (["Le bateau est parti."], MULTILINGUAL),
        (["El barco sale por la tarde."], MULTILINGUAL),
        (["Kapal itu berangkat siang ini."], MULTILINGUAL),
        (["Паром ушёл в полдень."], MULTILINGUAL),
        (["오늘 날씨가 좋다"], MULTILINGUAL),
        (["Vapur öğlen limandan ayrıldı."], MODELS["tr"]),
    ],
)
def test_the_default_model_follows_the_references(references, expected):
    assert default_model(ReferenceList(references)) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("wmt23/zh-en/ref.txt", MODELS["en"]),
        ("wmt23/en-zh/ref.txt", MODELS["zh"]),
        ("csds/ref.txt", MODELS["zh"]),
        *[(f"wmt23/en-{code}/ref.txt", MULTILINGUAL) for code in ("de", "ja", "he")],
    ],
)
def test_the_default_model_on_real_references(data, path, expected):
    lines = (data / path).read_text(encoding="utf-8").split("\n")
    assert default_model(ReferenceList(lines)) == expected


@pytest.mark.parametrize(
    ("name", "layer"),
    [
        ("roberta-large", 17),
        ("FacebookAI/roberta-base", 10),
        ("google-bert/bert-base-chinese", 8),
        ("microsoft/deberta-xlarge-mnli", 40),
        ("SpanBERT/spanbert-base-cased", 8),
        ("amazon/bort", 0),
        ("klue/roberta-base", None),
    ],
)
def test_tuned_layers_by_hub_name(name, layer):
    assert tuned_layer(name) == layer


@pytest.mark.parametrize(
    ("folder", "layer"),
    [("Roberta-Base", 10), ("models--FacebookAI--xlm-roberta-base/snapshots/1a", 9), ("x", None)],
)
def test_tuned_layers_by_folder(tmp_path, folder, layer):
    (tmp_path / folder).mkdir(parents=True)
    assert tuned_layer(str(tmp_path / folder)) == layer
