"""Which fields of a user's table hold the hypotheses, the references and the ids."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wenheng.core.errors import InputError
from wenheng.core.tables.table import Table, plain


def _names(words: str) -> frozenset[str]:
    return frozenset(plain(word) + ending for word in words.split() for ending in ("", "s"))


class Role(NamedTuple):
    noun: str
    option: str
    certain: frozenset[str]  # names that mean nothing else
    usual: frozenset[str]  # those, and names that may also mean something else


def _role(noun: str, option: str, certain: str, others: str) -> Role:
    return Role(noun, option, _names(certain), _names(f"{certain} {others}"))


HYPOTHESIS = _role(
    "hypothesis",
    "--hyp-field",
    "prediction predict predicted pred hypothesis hypotheses hyp 预测 预测结果 預測",
    "output response generation generated generated_text completion candidate mt model_output "
    "model_response model_answer predicted_answer generated_answer generated_summary "
    "prediction_text predicted_text actual_output system_output filtered_resp "
    "输出 模型输出 模型回答 机器译文 輸出",
)
REFERENCE = _role(
    "reference",
    "--ref-field",
    "reference ref 参考 参考答案 参考译文 参考摘要 參考 參考答案",
    "label target tgt answer gold gold_answer ground_truth gt expected expected_output "
    "expected_answer reference_answer reference_summary reference_text target_text "
    "答案 标准答案 标签 標準答案",
)
# These may stand for either side, so they count only in a table that has nothing else.
NEUTRAL = _names("text sentence segment summary translation caption 文本 译文 摘要")
SOURCES = _names("source src input prompt question 原文")
SCORES = _names("human human_score score rating weight 分数 得分 评分")
CERTAIN_IDS = (
    "id",
    "uid",
    "guid",
    "qid",
    "segmentid",
    "sampleid",
    "exampleid",
    "questionid",
    "编号",
)
_OTHER_IDS = ("idx", "index", "key", "uuid", "docid", "segid", "序号")


def _is_numbered_reference(field: str) -> bool:
    name = plain(field)
    return name not in REFERENCE.certain and (
        name.rstrip("0123456789") in REFERENCE.certain
        or (name[:-1] in ("ref", "reference") and name[-1] in "abcdefgh")
    )


def known_names(roles: Iterable[Role]) -> set[str]:
    """The names by which to recognise a header."""
    names = set(NEUTRAL)
    for role in roles:
        names |= role.usual | {name + mark for name in role.certain for mark in "01a"}
    return names


def id_fields(table: Table) -> list[str]:
    """The fields that may be ids, the likeliest first."""
    ranks = (*CERTAIN_IDS, *_OTHER_IDS)
    found = [
        field
        for field in table.fields
        if plain(field) in ranks or field.endswith(("Id", "ID", "_id", "-id", " id", ".id"))
    ]
    return sorted(found, key=lambda f: ranks.index(plain(f)) if plain(f) in ranks else len(ranks))


def _other(role: Role) -> Role:
    return REFERENCE if role is HYPOTHESIS else HYPOTHESIS


def wrong_side(table: Table, field: str, role: Role) -> InputError:
    return InputError(
        f'{table.source.name} is given for the {role.noun}, but its field "{field}" looks like '
        f"the {_other(role).noun}. If that is meant, say so with {role.option}."
    )


def _candidates(table: Table, role: Role) -> list[str]:
    found = [
        field
        for field in table.fields
        if plain(field) in role.usual or (role is REFERENCE and _is_numbered_reference(field))
    ]
    return found or [f for f in table.fields if plain(f.rpartition(".")[2]) in role.usual]


def usual_fields(table: Table, role: Role) -> list[str]:
    """The field with a usual name for this role, if any, or several numbered references."""
    found = _candidates(table, role)
    if len(found) > 1:
        other = _other(role)
        # Beside prediction and reference, `label` is something else. Beside output, it may not be.
        is_clear = all(plain(field) in other.certain for field in _candidates(table, other))
        certain = [field for field in found if plain(field) in role.certain]
        numbered = list(filter(_is_numbered_reference, found))
        if numbered and len(certain) <= 1:
            found = certain + numbered
        elif len(certain) == 1 and is_clear:
            found = certain
        else:
            raise InputError(
                f"{table.source.name} has several fields that could hold the {role.noun}: "
                f"{', '.join(found)}. Choose with {role.option}. {table.listing()}"
            )
    return [table.require(field) for field in found]


def only_field(table: Table, id_field: str | None, usual: frozenset[str]) -> str | None:
    """A plain-text file's lines, or a table's one field that is no id."""
    if not table.fields:
        return ""
    ids = [*id_fields(table), table.find(id_field) if id_field else None]
    others = [field for field in table.fields if field not in ids]
    if len(others) != 1:
        return None
    # A first row with no familiar name in it may be data, which must not be dropped as a header.
    is_named = len(table.fields) > 1 or plain(others[0]) in usual | NEUTRAL
    return others[0] if is_named or not table.has_header else None


def choose_fields(
    table: Table, role: Role, asked: Sequence[str], id_field: str | None
) -> list[str]:
    """The fields to read from a file that was given for this role."""
    if asked and table.fields:
        return [table.require(name) for name in asked]
    if found := usual_fields(table, role):
        return found
    only = only_field(table, id_field, HYPOTHESIS.usual | REFERENCE.usual)
    if only is None:
        raise InputError(
            f"Cannot tell which field of {table.source.name} holds the {role.noun}. "
            f"Name it with {role.option}. {table.listing()}"
        )
    if plain(only) in _other(role).certain:
        raise wrong_side(table, only, role)
    return [only]
