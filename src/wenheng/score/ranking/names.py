"""The names that the fields of runs and qrels usually have, in `plain` form."""

from wenheng.core.tables.table import plain
from wenheng.score.fields import HYPOTHESIS, REFERENCE


def _names(words: str) -> tuple[str, ...]:
    return tuple(map(plain, words.split()))


# In each of these, an earlier name is preferred to a later one.
QUERY_ID = _names("qid query_id topic_id question_id 查询编号 id 编号")
QUERY = QUERY_ID + _names("topic query question 查询 问题")
DOCUMENT = _names(
    "docid docno document_id corpus_id pid passage_id item_id doc document 文档编号 文档"
)
ITEM = DOCUMENT + _names("id _id answer text")  # within a query's list of objects
SCORE = _names("score similarity sim 分数 得分")
SCORES = _names("scores similarities logprobs")  # a list, beside a list of documents
RANK = _names("rank position 排名")
GRADE = _names("relevance rel grade label judgment judgement is_selected is_relevant 相关度 相关性")

RANKING = HYPOTHESIS.usual.union(
    _names(
        "ranking rankings ranked ranked_answers ranked_list ranked_ids retrieved retrieved_ids "
        "results hits docs docids documents 排序 候选 候选答案"
    )
)
GOLD = REFERENCE.usual.union(
    _names(
        "golden_answers gold_ids correct correct_answer correct_answers relevant relevant_docs "
        "relevant_ids positives 正确答案"
    )
)
ALL = RANKING.union(GOLD, QUERY, DOCUMENT, SCORE, RANK, GRADE)


def first_named(fields: list[str], names: tuple[str, ...]) -> str | None:
    by_plain = {plain(field): field for field in fields}
    return next((by_plain[name] for name in names if name in by_plain), None)


def value_field(fields: list[str], is_run: bool) -> tuple[str | None, str]:
    """The field that holds each document's value, and whether that is a score, rank or grade."""
    if not is_run:
        return first_named(fields, GRADE + SCORE), "grade"
    score = first_named(fields, SCORE)
    return (score, "score") if score else (first_named(fields, RANK), "rank")
