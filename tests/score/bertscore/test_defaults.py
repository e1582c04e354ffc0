import pytest

from wenheng.score.bertscore.language import MODELS, MULTILINGUAL, default_model, model_for
from wenheng.score.bertscore.layers import tuned_layer
from wenheng.score.corpus import ReferenceList


@pytest.mark.parametrize(
    ("references", "expected"),
    [
        (["fine", "Paris", "42", ""], MODELS["en"]),
        ([["Müller met Zoë at the café.", "They had tea with the owner."]], MODELS["en"]),
        (["Smith et al. propose a method"], MODELS["en"]),
        (["A naïve café owner."], MODELS["en"]),
        (["Use os.path.join", "See example.de/des"], MODELS["en"]),
        (["Let β be small"], MODELS["en"]),
        (["Der Hund schläft."], MULTILINGUAL),
        (["Un café et une crêpe"], MULTILINGUAL),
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


def test_a_language_has_several_codes():
    assert {model_for(code) for code in ("en", "eng", "EN-us", "eng_Latn")} == {"roberta-large"}
    assert {model_for(code) for code in ("zho", "cmn", "zh_CN")} == {"bert-base-chinese"}
    assert model_for("en-sci") == "allenai/scibert_scivocab_uncased"
    assert model_for("deu") == MULTILINGUAL
