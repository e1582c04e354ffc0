import gzip
import json
import re
from pathlib import Path

import pytest

from wenheng import InputError, rank, rank_queries

RUN = [("q1", "a", 1, 2.5), ("q1", "007", 2, 1.5), ("q1", "7", 3, -1.0)]
RUN += [("q2", "文", 1, 0.9), ("q2", "b", 2, 0.8)]
QRELS = [("q1", "7", 1), ("q1", "a", 0), ("q2", "b", 2)]
MRR = {"q1": 1 / 3, "q2": 1 / 2}
TREC = "{0} Q0 {1} {2} {3} tag"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("qrels", spell("{0} 0 {1} {2}", QRELS))
    write("run", spell(TREC, RUN))


def write(name, text):
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return name


def spell(form, rows, top=""):
    return top + "".join(form.format(*row) + "\n" for row in rows)


def jsonl(*records):
    return write("a.jsonl", "".join(json.dumps(record) + "\n" for record in records))


def mrr(run, qrels="qrels", **options):
    return rank_queries(run, qrels, "mrr", **options)["mrr"]


@pytest.mark.parametrize("order", [RUN, RUN[::-1], [*RUN[1::2], *RUN[::2]]], ids=len)
@pytest.mark.parametrize(
    ("form", "top"),
    [
        (TREC, ""),
        (TREC + " a remark", "# a comment\n\n"),
        ("  {0}\tQ0  {1} 0\t{3:e} tag \r", "\ufeff"),
        ("\ufeff" + TREC, ""),
        ("{0} Q0 {1} {2} {3}", ""),
        ("{0}\tQ0\t{1}\t{2}\t{3}\t2 stages", ""),
        ("{0} Q0 {1}\t{2}\t{3}\ttag", ""),
        ("{0},Q0,{1},{2},{3},tag,,", ",,,\n"),
        ("{0}\t{1}\t{2}", ""),
        ("{0} {1} {2}", ""),
        ('"{0}"\t"{1}"\t"{2}"', ""),
        ('"{0}"; "{1}"; {2}', ""),
        ("{0}\t{1}\t{3}", ""),
        ("{0}\t{1}\t{2}\t{3}", ""),
        ("{0}\t{1}\t{2}0", "qid\tpid\trank\n"),
        (TREC, "qid Q0 docid rank score tag\n"),
        ("{3},{1},{0},", "Results\n\nScore,Doc ID,QID,note\n"),
        ('{0},{1},{3},"two\nlines"', "qid,docid,score,text\n"),
        ('{{"qid": "{0}", "docid": "{1}", "score": {3}}}', ""),
    ],
)
def test_every_form_of_a_run_gives_the_same_values(form, top, order):
    assert mrr(write("other", spell(form, order, top))) == MRR


@pytest.mark.parametrize(
    "text",
    [
        spell("{0}\tQ0\t{1}\t{2}.0", QRELS),
        spell("{0}\t{1}\t{2}", QRELS, "query-id\tcorpus-id\tscore\n"),
        spell("{0} {1} {2}", QRELS),
        "q1\t7\nq2\tb",
        '{"q1": {"7": 1, "a": 0}, "q2": {"b": 2}}',
        '{"qid": "q1", "relevant": [7]}\n{"qid": "q2", "relevant": "b"}',
    ],
)
def test_every_form_of_qrels_gives_the_same_values(text):
    assert mrr("run", write("other", text)) == MRR


def test_compressed_and_otherwise_encoded_files():
    assert (
        mrr(write("run.gz", gzip.compress(spell(TREC, RUN).encode("gb18030"))), encoding="gb18030")
        == MRR
    )


def test_ids_may_hold_what_separates_other_files():
    for document in ("a,b;c", '"Heroes"', "#1"):
        assert mrr(write("r", f"q Q0 x 1 2 t\nq Q0 {document} 2 1 t\n"), {"q": document}) == {
            "q": 0.5
        }
    assert mrr(write("r", "q\tQ0\tx\t1\t2\tt\nq\tQ0\ta b\t2\t1\tt\n"), {"q": "a b"}) == {"q": 0.5}
    assert mrr(write("r", 'q\tx\t1\nq\t"a"\t2\n'), {"q": '"a"'}) == {"q": 0.5}
    assert mrr(write("r", 'q,x,1\nq,"a,""b""",2\n'), {"q": 'a,"b"'}) == {"q": 0.5}
    assert mrr(write("r", "docid,qid,score\n#a,q,2\nb,q,1\n"), {"q": "b"}) == {"q": 0.5}


def test_quoting_that_begins_far_down_a_file_is_followed():
    text = spell("q\t{0}\t0", zip(range(99)), "query-id\tcorpus-id\tscore\n") + 'q\t"""Al""_Y"\t1\n'
    assert mrr({"q": ['"Al"_Y']}, write("qrels.tsv", text)) == {"q": 1}


@pytest.mark.compiled
def test_a_fault_in_a_later_block_has_its_line():
    text = spell("q{0} Q0 d 1 1 tag", zip(range(20_000))) + "q5 Q0 d 2 0 tag\n"
    with pytest.raises(InputError, match=r"line 20001: 'd' is listed twice .* first on line 6\."):
        mrr(write("run", text))


@pytest.mark.parametrize("header", ["qid\tdocid\tscore\tlabel", '"qid"\tdocid\tscore\tlabel'])
def test_a_run_may_carry_its_own_grades(header):
    assert mrr(write("r.tsv", f"{header}\nq\ta\t2\t0\nq\tb\t1\t1\n"), None) == {"q": 0.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("q Q0 a 1 2 t\n\nq Q0 a 2 1 t\n", "line 3: 'a' is listed twice for query 'q', first on"),
        ("q Q0 a 1 2 t\nr Q0 a 1 2 t\nq Q0 a 2 1 t\n", "line 3: 'a' is listed twice"),
        ("q Q0 a 1 2 t\nq Q0 b 2 NaN t\n", "line 2: the score 'NaN' is not a number"),
        ("q Q0 a 1 2,5 t\n", "line 1: the score '2,5' is not a number"),
        ("q Q0 a 1 2 t\nq Q0 b 2\n", "line 2: it should have 6 fields, but has 4"),
        ("q Q0 a 1 2 t\nq Q0 page 5 2 0.5 t\n", "line 2: it should have 6 fields, but has 7"),
        ("My run\nq\ta\t1\nq\tb\t2\n", "line 1: it should have 3 fields, but has 1"),
        ("q\ta\t90\nq\tb\t80\n", "line 1: the ranks of query 'q' should count from 1 to 2"),
        ("q\ta\t1\nq\tb\t1\n", "line 2: the ranks of query 'q' should count from 1 to 2, but here"),
        ("q\ta\t1\nq\t\t2\n", "line 2: an id is missing"),
        ("q 0 a 1\nq 0 b 0\n", "line 1: cannot tell what 'q 0 a 1' holds"),
        ("qid,docid,score\nq,a,1\nq,b,\n", "line 3: the score '' is not a number"),
        ('{"qid": "q", "docid": "a", "score": NaN}\n' * 2, "line 1: the score"),
        ('{"id": "q", "ranking": ["a", "a"]}\n' * 2, "line 2: query 'q' is also at"),
        ('{"id": "q", "ranking": ["a", "a"]}\n{"id": "r", "ranking": []}', "line 1: 'a' is listed"),
        ('{"q": {"a": 1, "a": 2}}', "'a' is listed twice"),
        ("# nothing\n", "is empty"),
        ("qid,docid,score\n", "has no query"),
    ],
)
def test_a_faulty_run_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=f"^bad.*{re.escape(message)}"):
        mrr(write("bad", text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("q 0 a 1\nq 0 a 1\n", "line 2: 'a' is listed twice"),
        ("q 0 a 0.5\n", "line 1: the grade 0.5 is not a whole number"),
        ("Two words\nq 0 a 1\nq 0 b 1\n", "line 1: it should have 4 fields, but has 2"),
        ("q Q0 a 1 2 t\n", "the lines of qrels are"),
        ("qid docid rel\n", "has no query"),
    ],
)
def test_faulty_qrels_are_refused_with_their_line(text, message):
    with pytest.raises(InputError, match=f"bad.*{re.escape(message)}"):
        mrr("run", write("bad", text))


CITIES = ["London", "Paris", "Berlin"]


@pytest.mark.parametrize(
    "record",
    [
        {"predictions": CITIES, "answer": "Paris"},
        {"answers": CITIES, "gold": ["Paris", "Paris", "巴黎"]},
        {"Ranked": CITIES, "Answers": ["Paris"], "document": "a context", "question": "?"},
        {"candidates": CITIES, "distances": [0.1, 0.2, 0.7], "label": "Paris"},
        {"candidates": [["Paris", 0.3], ["London", 0.6]], "reference": "Paris"},
        {"ranking": {"Paris": 0.3, "London": 0.6}, "gold": {"Paris": 1, "London": 0}},
        {
            "results": [{"answer": "Paris", "score": 0.3}, {"answer": "x", "score": 6}],
            "gold": "Paris",
        },
        {"hits": [{"id": 1}, {"id": 2}], "positives": [{"docid": "2", "text": "Paris"}]},
    ],
)
def test_ranked_answers_carry_their_gold_answers(record):
    assert mrr(jsonl(record), None) == {"1": 0.5}
    assert mrr(jsonl(record, record), None) == {"1": 0.5, "2": 0.5}


def test_other_fields_can_be_named():
    path = jsonl({"id": "x", "out": {"top": CITIES}, "truth": "Paris"})
    with pytest.raises(InputError, match="Name it with --hyp-field"):
        mrr(path, None)
    assert mrr(path, None, hyp_field="out.top", ref_field="truth") == {"x": 0.5}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"prediction": "Paris", "answer": "Paris"}, "is neither a ranked list"),
        ({"predictions": CITIES, "answer": None}, "line 1: for query '1', an id is missing"),
        ({"predictions": [{"city": "Paris"}], "answer": "Paris"}, "cannot read the list"),
        ({"candidates": CITIES, "scores": [2, 3, 1], "answer": "Paris"}, "not in the order"),
        ({"predictions": CITIES}, "Name it with --ref-field, or give --qrels"),
    ],
)
def test_faulty_answers_are_refused(record, message):
    with pytest.raises(InputError, match=re.escape(message)):
        rank(jsonl(record))


def test_fields_choose_the_score_and_the_grade_of_a_table():
    write("a.csv", "qid,docid,score,rerank,new_rank,label,clicked\nq,a,1,0,2,0,1\nq,b,0,1,1,1,0\n")
    assert rank("a.csv")["mrr"] == 0.5
    for fields in ({"hyp_field": "rerank"}, {"hyp_field": "new_rank"}, {"ref_field": "clicked"}):
        assert rank("a.csv", **fields)["mrr"] == 1
    with pytest.raises(InputError, match='no field "nonsense"'):
        rank("a.csv", hyp_field="nonsense")


def test_whole_numbers_with_a_point_are_scores_if_they_fall_and_ranks_if_they_rise():
    for form in ("q1 a 3.0\nq1 007 2.0\nq1 7 1.0\n", "q1 a 1.0\nq1 007 2.0\nq1 7 3.0\n"):
        assert rank_queries(write("a", form), "qrels", "mrr")["mrr"]["q1"] == 1 / 3
    with pytest.raises(InputError, match="qid docid score"):
        rank(write("a", "q1 007 2.0\nq1 a 3.0\nq1 7 1.0\n"), "qrels")


def test_labels_beside_the_candidates_grade_them():
    record = {"candidates": ["London", "Paris", "Berlin"], "labels": [0, 1, 0]}
    assert rank(write("a.jsonl", json.dumps(record)))["mrr"] == 0.5
    score = rank(write("a.jsonl", json.dumps(record | {"labels": 1})))["mrr"]
    assert "No relevant document is anywhere" in score.details["note"]


def test_rising_scores_are_not_taken_for_distances():
    record = {"candidates": ["London", "Paris"], "scores": [0.1, 0.9], "gold": "Paris"}
    with pytest.raises(InputError, match="not in the order of its scores"):
        rank(write("a.jsonl", json.dumps(record)))
