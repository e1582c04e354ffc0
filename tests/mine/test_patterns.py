import pytest
from hypothesis import given
from hypothesis import strategies as st

import wenheng
from tests.invented_posts import EVENTS, SUBJECTS, invent_posts
from wenheng.mine.patterns.evidence import sentences
from wenheng.mine.patterns.findings import Findings
from wenheng.mine.patterns.forms import dictionary_form
from wenheng.mine.patterns.lexicon import Lexicon
from wenheng.mine.patterns.seeds import Seed, read_seeds, starter_seeds
from wenheng.mine.text.corpus import Corpus
from wenheng.mine.text.segmenter import Segmenter

pytestmark = pytest.mark.compiled
LEXICON = Lexicon.of_seeds(starter_seeds(), [*SUBJECTS, "兄长", "mother", "sister", "boss"])
SEGMENTER = Segmenter()


def found(*posts):
    return Findings(sentences(Corpus(list(posts)), SEGMENTER), LEXICON, 5).by_pair


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("兄長因失戀沮喪辭公家單位優渥的工作", "兄长:失恋 兄长:辞职"),
        ("父母去年离了婚。", "父母:离婚"),
        ("姐姐离过两次婚。", "姐姐:离婚"),
        ("爸爸和妈妈吵了一架。", "爸爸:吵架 妈妈:吵架"),
        ("我跟男友分了手", "我:分手 男友:分手"),
        ("爸爸失业后妈妈生病了。", "爸爸:失业 妈妈:生病"),
        ("爸爸失业了，妈妈很难过。", "爸爸:失业"),
        ("妈妈说爷爷去世了。", "爷爷:去世"),
        ("朋友的妈妈去世了。", "妈妈:去世"),
        ("我想念去世的奶奶。", "奶奶:去世"),
        ("弟弟被班上的同学欺负了。", "弟弟:欺负"),
        ("同学经常欺负弟弟。", "弟弟:欺负"),
        ("弟弟因为没考好被同学欺负。", "弟弟:欺负"),
        ("我不知道父母离婚了。", "父母:离婚"),
        ("哥哥压力很大，最后辞职了。", "哥哥:辞职"),
        ("妈妈的猫去世了。", ""),
        ("父母沒有離婚。", ""),
        ("父母并没有真的离婚。", ""),
        ("我不想和老公离婚。", ""),
        ("弟弟没有被同学欺负。", ""),
        ("如果男友和我分手，怎么办？", ""),
        ("我担心爸爸失业。", ""),
        ("父母要离婚。", ""),
        ("父母会离婚吗？", ""),
        ("父母离婚的话，怎么办？", ""),
        ("妈妈很好。他失业了。", ""),
        ("My Parents divorced last year.", "parents:divorce"),
        ("My sister lost her first job, and my mother passed away.", "sister:lose job|mother:die"),
        ("My son was bullied by my boss.", "son:bully"),
        ("I argued with my boss.", "i:argue boss:argue"),
        ("My mother's cat died.", ""),
        ("My parents didn't divorce.", ""),
        ("My parents will never divorce.", ""),
        ("If my husband cheats, I leave.", ""),
    ],
)
def test_an_event_that_took_place_goes_to_its_subject(post, expected):
    pairs = expected.split("|" if "|" in expected else None)
    assert set(found(post)) == {tuple(pair.split(":")) for pair in pairs}


def test_whoever_does_what_is_often_passive_is_not_its_subject():
    assert set(found("弟弟被孤立了。", "同学总是孤立新来的。")) == {("弟弟", "孤立")}


def test_a_post_counts_once():
    assert found("父母离婚了。父母离了婚。", "父母离异。")["父母", "离婚"].posts == 2


PIECES = [
    "父母",
    "離婚",
    "了",
    "被",
    "同學",
    "和",
    "的",
    "，",
    "。",
    " ",
    "\n",
    "İ",
    "😀",
    "my son",
    "'s",
    "died",
]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), max_size=3))
def test_spans_point_at_the_words_in_the_post(posts):
    spelled = {
        "父母": "父母",
        "同学": "同學",
        "son": "son",
        "离婚": "離婚",
        "die": "died",
        "i": "İ",
    }
    for (subject, event), finding in found(*posts).items():
        for evidence in finding.evidence:
            assert posts[evidence.line - 1][evidence.offset :].startswith(evidence.text)
            assert evidence.text[slice(*evidence.subject_span)] == spelled[subject]
            assert evidence.text[slice(*evidence.event_span)] == spelled[event]


@pytest.mark.parametrize("word", ["argued", "argues", "arguing", "argue"])
def test_an_english_event_has_its_dictionary_form(word):
    assert dictionary_form(word, {"argue": 1, "argued": 0, "are": 2}) == "argue"


@pytest.mark.parametrize(
    "text",
    [
        "我\t辞职|辞…工作",
        "\ufeffSeeds\r\nSubject,Event\r\n,\r\n我, 辞职, 辞...工作,\r\n",
        "# mine\n我，辞职｜辞……工作\n",
        '"我";"辞职|辞…工作"\n',
        "我 辞职 辞…工作\n",
    ],
)
def test_seeds_as_people_type_them(tmp_path, text):
    (tmp_path / "seeds").write_bytes(text.encode())
    assert read_seeds(tmp_path / "seeds") == [Seed("我", "辞职", ("辞…工作",))]


def test_new_subjects_and_events_grow_from_two_seeds():
    posts = invent_posts()
    mined = wenheng.mine_patterns(posts, [("媽媽", "離婚"), ("爸爸", "失业")], threads=1, epochs=10)
    pairs = [(pattern.subject, pattern.event) for pattern in mined]
    assert set(pairs[:36]) == {(subject, event) for subject in SUBJECTS[:6] for event in EVENTS}
    for pattern in mined.patterns[:36]:
        assert pattern.count == sum(f"{pattern.subject}突然{pattern.event}" in p for p in posts)


def test_seeds_that_are_all_unknown_are_refused():
    with pytest.raises(wenheng.InputError, match="no subject of the seeds"):
        wenheng.mine_patterns(invent_posts(), [("king", "abdicate")], epochs=1)
