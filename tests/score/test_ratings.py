import json
from pathlib import Path

import pytest

from wenheng import FileCorpus, InputError, OptionError
from wenheng.score.ratings import read_named_ratings, read_ratings

pytestmark = pytest.mark.compiled


def write(path, *lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


@pytest.fixture
def plain(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return FileCorpus([write("old.txt", *"abc"), write("new.txt", *"def")], write("r.txt", *"xyz"))


@pytest.fixture
def wide(plain):
    rows = ["id,old,new,ref,old_h,new_h", "p,a,d,x,1,4", "q,b,e,y,2,", "r,c,f,z,3,6"]
    return FileCorpus(write("all.csv", *rows), hyp_field=["old", "new"])


def test_systems_that_share_a_file_each_have_a_field(wide):
    assert read_ratings(wide, ["old_h", "new_h"]) == [[1, 2, 3], [4, None, 6]]
    with pytest.raises(InputError, match="Repeat the option"):
        read_ratings(wide, ["old_h"])
    assert read_ratings(wide, [write("h.csv", "system,score", "new,2", "old,1")]) == [1, 2]


@pytest.mark.parametrize(
    "lines",
    [
        ["segment,score", "3,9", "1,4", "1,6"],
        ["line;rating", "2.0;9", "0.0;5"],
    ],
)
def test_a_systems_own_file_may_number_its_segments(plain, lines):
    other = write("other.txt", 1, 2, 3)
    assert read_ratings(plain, [write("h.csv", *lines), other]) == [[5, None, 9], [1, 2, 3]]


@pytest.mark.parametrize("key", ["id", "question_id", "idx"])
def test_ratings_are_placed_by_id(wide, key):
    own = write("own.csv", f"{key},score", "r,9", "p,5")
    assert read_ratings(wide, [own, "new_h"])[0] == [5, None, 9]
    joint = write("joint.csv", f"{key},new,old", "r,3,6", "q,2,5", "p,1,4")
    assert read_ratings(wide, [joint]) == [[4, 5, 6], [1, 2, 3]]


def test_slips_in_a_systems_name_lose_no_rating(plain):
    rows = ["OLD,1", "new,4", " old ,2", "ｎｅｗ,5", "older,0", "old.,3", "new.txt,6"]
    assert read_ratings(plain, [write("h.csv", "system,score", *rows)]) == [[1, 2, 3], [4, 5, 6]]


def test_a_name_that_two_systems_have_is_neithers(plain):
    paths = [write(name, *"abc") for name in ("a.en", "a.de")]
    with pytest.raises(InputError, match=r"no scores for a\.en"):
        read_ratings(FileCorpus(paths, "r.txt"), [write("h.csv", "system,score", "a,1")])


def test_the_name_picks_the_field_of_a_scorers_own_output(plain):
    records = [{"src": "s", "mt": "m", "ref": "r", "COMET": n / 4} for n in range(3)]
    write("comet.json", json.dumps({"old.txt": records}))
    found = read_named_ratings(plain, ["comet=comet.json"] * 2)
    assert found == {"comet": [[0, 0.25, 0.5]] * 2}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["system,score", "old,1", "new,2", "new,3"], "line 4: this is the last of 2 for new"),
        (["system,score", "old,1", ",2", "new,3"], 'line 3: field "system" is empty'),
        (["segment,old,new", "4,1,1"], 'line 2: there is no segment "4"'),
        (["system,a,b", "old,1,2"], 'call it "human"'),
        (["system,score", "old,1"], "no scores for new"),
    ],
)
def test_a_doubtful_table_is_refused(plain, lines, message):
    with pytest.raises(InputError, match=message):
        read_ratings(plain, [write("h.csv", *lines)])


def test_repeated_ids_cannot_place_a_rating(plain):
    corpus = FileCorpus(write("a.csv", "id,hyp,ref", "p,a,x", "p,b,y"))
    with pytest.raises(InputError, match='line 3: the id "p" is repeated'):
        read_ratings(corpus, [write("h.csv", "id,score", "p,1")])


def test_the_count_of_places_must_suit_the_systems(plain):
    with pytest.raises(OptionError, match="given 3 times for 2 systems"):
        read_ratings(plain, ["r.txt"] * 3)
