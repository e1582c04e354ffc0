import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import evaluate
from wenheng.core import files
from wenheng.core.errors import InputError, OptionError
from wenheng.score import alignment
from wenheng.score.corpus import BATCH_CHARACTERS
from wenheng.score.files import FileCorpus
from wenheng.score.scorer import Scorer

pytestmark = pytest.mark.compiled


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, *lines):
    texts = (line if isinstance(line, str) else json.dumps(line) for line in lines)
    Path(path).write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
    return path


def table(path, **columns):
    rows = zip(*columns.values(), strict=True)
    return write(path, *(dict(zip(columns, row, strict=True)) for row in rows))


def segments(*arguments, **options):
    """For each segment, every system's hypothesis and then the references."""
    batches = FileCorpus(*arguments, **options).batches()
    return [row for b in batches for row in zip(*b.systems, b.references, strict=True)]


@pytest.mark.parametrize(
    "record",
    [
        {"prediction": "h", "reference": "r"},
        {"prompt": "p", "label": "r", "predict": "h"},
        {"Hypothesis": "h", "TARGET": "r"},
        {"output": "h", "answer": ["r"]},
        {"Generated Text": "h", "ground-truth": "r"},
        {"模型输出": "h", "参考答案": "r"},
        {"prediction": "h", "reference": "r", "label": 1},
        {"result": {"pred": "h"}, "doc": {"gold": "r"}},
        {"doc": {"answer": "x"}, "target": "r", "filtered_resps": ["h"]},
    ],
)
def test_usual_names_need_no_option(record):
    assert segments(write("a.jsonl", record)) == [("h", "r")]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("mine theirs", "--hyp-field. Its fields are: mine, theirs"),
        ("prediction text", "--ref-field, or their file with -r. Its fields are: prediction, text"),
        ("prediction reference output answer", "hypothesis: prediction, output. Choose"),
        ("prediction output answer", "hypothesis: prediction, output. Choose"),
        ("prediction label answer", "reference: label, answer. Choose"),
    ],
)
def test_other_names_are_listed(names, message):
    with pytest.raises(InputError, match=message):
        FileCorpus(write("a.jsonl", dict.fromkeys(names.split(), "x")))


def test_a_lone_field_needs_no_option_but_a_missing_header_is_not_guessed():
    hyp = table("a.jsonl", id=[1], mine=["h"])
    assert segments(hyp, write("r.csv", "summary", "r")) == [("h", "r")]
    with pytest.raises(InputError, match="Its header row has: first segment"):
        FileCorpus(write("a.csv", "first segment", "second"), "a.csv")


def test_references_come_from_lists_numbered_fields_and_several_files():
    hyp = table("a.jsonl", pred=["h", "i"], refs=[["a", 2], "c"])
    assert segments(hyp) == [("h", ["a", "2"]), ("i", "c")]
    numbered = write("r.csv", "ref,ref_2,Ref 10", "x,y,z", "w,,")
    assert segments(hyp, numbered) == [("h", ["x", "y", "z"]), ("i", ["w"])]
    assert segments(hyp, [hyp, write("r.txt", "t", "")])[1] == ("i", ["c", ""])
    assert segments(hyp, numbered, ref_field=["ref10", "ref"])[0] == ("h", ["z", "x"])
    with pytest.raises(InputError, match='line 1: field "refs" is an empty list'):
        segments(table("a.jsonl", pred=["h"], refs=[[]]))


@pytest.mark.parametrize("cell", ['["it\'s", "b"]', "['it\\'s', 'b']", "[\"it's\" 'b']"])
def test_a_list_printed_in_a_cell_is_a_list_unless_the_task_is_to_write_one(cell):
    row = 'h,"' + cell.replace('"', '""') + '"'
    assert segments(write("a.csv", "pred,references", row)) == [("h", ["it's", "b"])]
    assert segments(write("a.csv", "pred,reference", row)) == [("h", ["it's", "b"])]
    assert segments(write("a.csv", "pred,reference", "[]" + row[1:])) == [("[]", cell)]
    assert segments(write("a.csv", "pred,reference", row, "h,r")) == [("h", cell), ("h", "r")]


def test_names_are_the_paths_or_the_fields_of_one_file():
    path = write("a.csv", "base,tuned,ref", "b,t,r")
    assert FileCorpus([path, path], hyp_field="base").names == [path, path]
    assert FileCorpus(path, hyp_field=["base", "tuned"]).names == ["a.csv:base", "a.csv:tuned"]
    assert segments(path, hyp_field=["base", "tuned"]) == [("b", "t", "r")]


def test_systems_that_hold_references_must_agree():
    first = table("a.jsonl", pred=["a", "b"], ref=["r", "s"])
    same = table("b.jsonl", output=["c", "d"], answers=[["r"], ["s "]])
    plain = write("c.txt", "e", "")
    assert segments([plain, first, same]) == [("e", "a", "c", "r"), ("", "b", "d", "s")]
    with pytest.raises(InputError, match=r"b.jsonl, line 2: .* differs from .* a.jsonl, line 2"):
        segments([first, table("b.jsonl", pred=["c", "d"], ref=["r", "t"])])


@pytest.mark.parametrize(
    "lines",
    [
        ["prediction,reference", "a,b"],
        ["Prediction, however, is hard.", ""],
        ['{"answer": 1}', '{"answer": 2}'],
        ["[Music]", '"Hello"'],
    ],
)
def test_lines_of_text_are_never_read_as_something_else(lines):
    expected = [(line, line) for line in lines]
    assert segments(write("a.txt", *lines), write("r.txt", *lines)) == expected
    if lines[0] != "prediction,reference":
        assert segments(write("a.en", *lines), write("r.en", *lines)) == expected


def test_records_under_another_suffix_are_read_or_refused_but_not_scored_as_text():
    ref = write("r.txt", "r")
    assert segments(table("a.txt", predict=["h"], label=["r"])) == [("h", "r")]
    assert segments(table("a.out", prediction=["h"]), ref) == [("h", "r")]
    assert segments(write("a.out", "id\tprediction", "1\th"), ref) == [("h", "r")]
    assert segments(table("a.out", mine=["h"]), ref, hyp_field="mine") == [("h", "r")]
    for path in ("a.txt", "a.out"):
        with pytest.raises(InputError, match=f"jsonl:{path} to score a field"):
            FileCorpus(path, ref)
    assert segments("jsonl:a.out", ref) == [("h", "r")]
    assert segments("text:a.out", ref) == [('{"mine": "h"}', "r")]


def test_a_field_option_is_not_ignored_on_plain_text():
    with pytest.raises(InputError, match=r'no field "out". It is read as plain text'):
        FileCorpus(write("a.txt", "h"), "a.txt", hyp_field="out")
    with pytest.raises(InputError, match="Name the references with -r"):
        FileCorpus("a.txt")


def test_files_of_different_lengths_are_refused():
    ref = write("r.txt", "a", "b")
    with pytest.raises(InputError, match=r"a.txt has 3 lines but r.txt has 2\..* a.txt, line 3"):
        segments(write("a.txt", "a", "b", ""), ref)
    with pytest.raises(InputError, match=r"a.jsonl has 1 record but r.txt has 2 lines"):
        segments(table("a.jsonl", pred=["a"]), ref)


@given(st.lists(st.text("ab ", max_size=30), min_size=1, max_size=40), st.randoms())
def test_a_join_by_id_undoes_any_order(texts, random):
    rows = [(f"{i:03}", text) for i, text in enumerate(texts)]
    ref = write("r.csv", "key,ref", *(f"{key},r{key}" for key, _ in rows))
    for path in ("a.jsonl", "b.jsonl"):
        write(path, *({"key": k, "pred": t} for k, t in random.sample(rows, len(rows))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK_BYTES", 64)
        patch.setattr(alignment, "BLOCK_RECORDS", 3)
        joined = segments(["a.jsonl", "b.jsonl"], ref, id_field="key")
    assert joined == [(text, text, f"r{key}") for key, text in rows]


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([2, 1, 2], r'a.jsonl, line 3: the id "2" is repeated; it is also at a.jsonl, line 1'),
        ([1], r'a.jsonl has no record with the id "2" \(r.csv, line 3\)'),
        ([1, 2, 3], r'r.csv has no record with the id "3" \(a.jsonl, line 3\)'),
        ([1, None], 'line 2: field "id" is null'),
        ([1, ""], 'line 2: field "id" is empty'),
    ],
)
def test_a_join_refuses_missing_and_repeated_ids(ids, message):
    hyp = table("a.jsonl", id=ids, pred=["h"] * len(ids))
    with pytest.raises(InputError, match=message):
        segments(hyp, write("r.csv", "id,ref", "1,r", "2,s"), id_field="id")


@pytest.mark.parametrize(
    ("ours", "theirs", "ids"),
    [
        ("id", "ID", [1, 3, 2]),
        ("id", "id", [7, 8, 9]),
        ("clip_id", "clip_id", [1, 3, 4]),
        ("idx", "question_id", [1, 3, 2]),
    ],
)
def test_ids_that_disagree_are_never_paired_silently(ours, theirs, ids):
    hyp = table("a.jsonl", **{ours: ids}, pred="abc")
    ref = table("r.jsonl", **{theirs: [1, 2, 3]}, ref="xyz")
    with pytest.raises(InputError, match=r"line \d has .* but .* Join the files with --id-field"):
        segments(hyp, ref)
    assert segments(hyp, ref, id_field="none") == [("a", "x"), ("b", "y"), ("c", "z")]


@pytest.mark.parametrize("id_field", [None, "id"])
def test_ids_that_pandas_made_decimal_still_match(id_field):
    hyp = table("a.jsonl", id=[1.0, 10.0], pred="ab")
    ref = write("r.csv", "id,ref", "1,x", "10,y")
    assert segments(hyp, ref, id_field=id_field) == [("a", "x"), ("b", "y")]


def test_ids_of_other_things_may_differ():
    a = table("a.jsonl", id=[1, 2], model_id="aa", request_id="pq", pred="ab", ref="xy")
    b = table("b.jsonl", id=["1", "2"], model_id="bb", request_id="rs", pred="cd", ref="xy")
    assert segments([a, b]) == [("a", "c", "x"), ("b", "d", "y")]
    assert FileCorpus([a, b]).ids() == ["1", "2"]
    assert FileCorpus(table("c.jsonl", model_id="aa", pred="ab", ref="xy")).ids() is None


@pytest.fixture
def joined():
    table("a.jsonl", id="qp", pred="QP", human=[2, None], topic="TS")
    table("b.jsonl", id="pq", pred="PQ", human=["1.5", "good"])
    write("r.csv", "id,ref", "", "p,x", "q,y")
    return lambda *paths: FileCorpus(paths, "r.csv", id_field="id")


def test_other_columns_follow_the_segments_order(joined):
    corpus = joined("a.jsonl")
    assert corpus.ids() == ["p", "q"]
    assert corpus.place(0) == "a.jsonl, line 2 and r.csv, line 3"
    assert corpus.shared_column("Topic") == ["S", "T"]
    assert corpus.shared_column(write("source.txt", "sp", "sq")) == ["sp", "sq"]
    assert corpus.shared_column(table("s.jsonl", id="qp", src="21", lang="ee")) == ["1", "2"]
    assert corpus.system_numbers("human") == [[None, 2]]
    assert corpus.file_numbers(write("human.txt", "7", ""), 0) == [None, 7]
    assert corpus.file_numbers(write("h.csv", "id;score", "p;0,5", "q;1"), 0) == [0.5, 1]
    assert corpus.paths == ["a.jsonl", "r.csv", "source.txt", "s.jsonl", "human.txt", "h.csv"]


def test_a_label_may_be_absent():
    pair = {"pred": "h", "ref": "r"}
    path = write("a.jsonl", pair | {"topic": 7}, pair | {"topic": None}, pair)
    assert FileCorpus(path).shared_column("topic") == ["7", "", ""]


def test_faults_in_other_columns_are_placed(joined):
    corpus = joined("a.jsonl", "b.jsonl")
    with pytest.raises(InputError, match=r"b.jsonl, line 2: field \"human\" is 'good'"):
        corpus.system_numbers("human")
    with pytest.raises(InputError, match='no file "domain", nor such a field'):
        corpus.shared_column("domain")
    for corpus in (joined("b.jsonl"), FileCorpus("b.jsonl", "r.csv")):
        with pytest.raises(InputError, match=r"short.txt has 1 line but b.jsonl has 2"):
            corpus.file_numbers(write("short.txt", "1"), 0)
    with pytest.raises(InputError, match="--id-field id"):
        corpus.file_numbers(write("h.csv", "id,score", "q,1", "p,2"), 0)


def test_every_way_to_give_weights_scores_alike():
    hyp = "the soup is very cold"
    refs = ["the soup is very hot today", "this soup is too hot", "the tea is very cold"]
    weights = [0.8, 0.5, -0.6]
    paths = [write(f"r{i}.txt", ref) for i, ref in enumerate(refs)]
    rated = [table(f"r{i}.jsonl", ref=[refs[i]], w=[weights[i]]) for i in range(3)]
    one = table("a.jsonl", pred=[hyp], refs=[refs], w=[weights])
    nested = [{"text": ref, "w": weight} for ref, weight in zip(refs, weights, strict=True)]
    for corpus in (
        FileCorpus(write("a.txt", hyp), paths, ref_weights=["0.8", write("w.txt", "0.5"), -0.6]),
        FileCorpus("a.txt", paths, ref_weights=write("all.txt", "0.8 0.5 -0.6")),
        FileCorpus("a.txt", rated, ref_weights="w"),
        FileCorpus(one, ref_weights="w"),
        FileCorpus(write("b.tsv", "pred\trefs\tw", f"{hyp}\t{refs}\t{weights}"), ref_weights="w"),
        FileCorpus(table("c.jsonl", hyp=[hyp], r=[nested]), ref_field="r.text", ref_weights="r.w"),
    ):
        score = Scorer("deltableu").score(corpus)[0].scores["deltableu"].score
        assert score == pytest.approx(52.534990917744)


def test_wrong_weights_are_refused():
    ref = write("r.txt", "a", "b")
    with pytest.raises(OptionError, match="given 2 times for 3 references"):
        FileCorpus(ref, [ref] * 3, ref_weights=[1, 1])
    with pytest.raises(OptionError, match="2 is not a number from -1 to 1"):
        FileCorpus(ref, ref, ref_weights="2")
    with pytest.raises(InputError, match=r"w.txt, line 2: the weight 3"):
        Scorer("deltableu").score(FileCorpus(ref, ref, ref_weights=write("w.txt", "1", "3")))


def test_batches_stay_small_and_score_as_lists_do():
    hyps = [f"segment {i} " * (1 + i % 7) for i in range(20_000)]
    refs = [f"segment {i} 参考" for i in range(20_000)]
    corpus = FileCorpus([write("a.txt", *hyps)] * 2, table("r.jsonl", ref=refs))
    sizes = [sum(map(len, batch.systems[0])) for batch in corpus.batches()]
    assert len(sizes) < 40
    assert max(sizes) < BATCH_CHARACTERS
    assert Scorer("chrf").score(corpus)[1].scores["chrf"] == evaluate(hyps, refs, "chrf")["chrf"]


def test_real_files_need_no_option(data):
    realsumm = FileCorpus(sorted((data / "realsumm").glob("*.jsonl")))
    assert [result.segments for result in Scorer("rouge1").score(realsumm)] == [100] * 25
    assert {len(row[-1]) for row in segments(data / "dialogsum/bart.jsonl")} == {3}
    assert FileCorpus(data / "lcsts-human/PG.jsonl").ids()[0] == "000002"


def test_a_row_of_data_with_usual_names_in_it_is_no_header():
    rows = ["src,system,human", "cat,cat,cat", "reply,response,answer", "fish,fish,fish"]
    with pytest.raises(InputError, match="header row has: src, system, human"):
        FileCorpus(write("a.csv", *rows))


@pytest.mark.parametrize("end", ["", "\t"])
def test_a_trailing_tab_does_not_turn_quotation_marks_into_quoting(end):
    rows = ["pred\tref", '"Stop\tStop', "ok\tok", 'he is 6"\tsix' + end]
    assert segments(write("a.tsv", *rows)) == [('"Stop', "Stop"), ("ok", "ok"), ('he is 6"', "six")]


@pytest.mark.parametrize("name", ["reference", "answer"])
def test_a_file_of_references_is_not_taken_for_a_system(name):
    system = table("a.jsonl", prediction=["a c"], **{name: ["a b"]})
    with pytest.raises(InputError, match=f'"{name}" looks like the reference'):
        FileCorpus([system, table("gold.jsonl", **{name: ["a b"]})])


def test_swapped_files_are_refused_unless_their_fields_are_named():
    paths = table("a.jsonl", reference=["a"]), table("b.jsonl", prediction=["b"])
    with pytest.raises(InputError, match="--hyp-field"):
        FileCorpus(*paths)
    assert FileCorpus(*paths, hyp_field="reference", ref_field="prediction").names == ["a.jsonl"]
