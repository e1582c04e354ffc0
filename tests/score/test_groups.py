import pytest

from wenheng import InputError, compare

pytestmark = pytest.mark.compiled


def run(**labels):
    texts = ["a"] * len(*labels.values())
    return compare({"one": texts}, texts, "exact", ci="cluster_by" in labels, **labels).to_dict()


def test_slips_in_a_label_make_no_new_group():
    labels = ["NEWS", "news", " news ", "ｎｅｗｓ", "news.", "news", "café", "cafe\u0301", ""]
    sizes = {g["name"]: g["systems"][0]["segments"] for g in run(group_by=labels)["groups"]}
    assert sizes == {"news": 6, "café": 2, "(none)": 1}


def test_letter_case_tells_clusters_apart_and_none_may_be_blank():
    score = run(cluster_by=["aB", "aB ", "Ab"])["systems"][0]["scores"][0]
    assert "clusters=2" in score["signature"]
    with pytest.raises(InputError, match="index 1: the label to cluster by is empty"):
        run(cluster_by=["a", " ", "b"])
