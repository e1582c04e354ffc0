"""Whether a sentence says that an event took place, and to whom. Words here are folded."""

from collections.abc import Collection, Sequence
from itertools import islice, takewhile
from typing import NamedTuple


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PRONOUNS = _words(
    "我 你 他 她 我们 你们 他们 她们 自己 别人 对方 大家 有人 俩 他俩 我俩 咱 咱们 人 人家 "
    "其他人 i me you he him she we us they them someone people"
)
_BREAKS = _words(", ， ; ； : ： ( ) （ ） … 、 — but")
_NEGATIONS = _words(
    "没 没有 不 未 从未 并未 尚未 别 不会 不想 不要 不能 不愿 不愿意 不敢 不肯 不再 不是 从不 "
    "并不 无法 不用 避免 not no never without nor neither cannot"
)
# These put in doubt what follows at once; the next, all the rest of their clause.
_MODALS = _words(
    "会 要 能 可以 该 应该 就要 快要 即将 只能 必须 将 闹 提 同意 劝 逼 要求 建议 面临 威胁 "
    "will would might may should could must almost nearly gonna"
)
_SUPPOSITIONS = _words(
    "如果 要是 假如 假设 万一 即使 就算 哪怕 若 若是 一旦 除非 是否 是不是 会不会 要不要 该不该 "
    "能不能 想 想要 想着 想过 怕 害怕 担心 生怕 恐怕 希望 打算 准备 考虑 计划 可能 也许 差点 "
    "怀疑 以为 梦见 梦到 幻想 宁愿 如何 怎样 if unless whether suppose imagine wish hope want "
    "wants wanted afraid fear worry worried plan plans planning consider considering maybe "
    "perhaps"
)
_NEW_VERB = _words(
    "被 因 因为 而 就 所以 导致 后 之后 结果 然后 还 又 却 and because so after then"
)
_ASKS = _words("的话 吗 与否")
_AGENT = _words("被 遭 遭到 受到 受 遭受 by")
_OBLIQUE = _words("对 给 向 为 为了 替 帮 在 从 像 比 关于 对于 to for at about from of like on")
_TOGETHER = _words("和 跟 与 同 及 and with")
_SPEECH = _words(
    "说 告诉 觉得 认为 知道 发现 听说 问 骂 看到 提起 said says told thinks think thought knew "
    "heard"
)
_OWNERS = _words("的 my his her our their your the a an")
_PARTICLES = _words("了 过 着")
_PASSIVE = _words("was were been being got get gets am is are")
_LIGHT = (
    _AGENT | _PASSIVE | _words("的 也 都 又 就 已经 最近 突然 经常 总是 曾经 has had have just")
)
_MOST_WORDS_IN_AGENT = 5
_MOST_WORDS_BETWEEN = 12
FUNCTION_WORDS = frozenset().union(
    *(_NEGATIONS, _MODALS, _SUPPOSITIONS, _NEW_VERB, _ASKS, _AGENT, _OBLIQUE, _TOGETHER),
    *(_LIGHT, _SPEECH, _OWNERS, _PARTICLES),
)


class Participant(NamedTuple):
    word: int
    sureness: float  # up to 1
    may_act: bool  # if the event is one that is done to others, this is who does it


def _is_break(word: str) -> bool:
    return word in _BREAKS or not word[0].isalnum()


class Clauses:
    """One sentence. `subjects` are the words that could be the subject of an event."""

    def __init__(self, words: Sequence[str], subjects: Collection[str]) -> None:
        self._words = [*words, "."]  # so that both ends, index -1 too, are a break
        self._subjects = subjects

    def _is_subject(self, i: int) -> bool:
        word = self._words[i]
        return word in self._subjects or word in PRONOUNS

    def _back(self, i: int) -> range:
        """The words before this one in its clause, nearest first."""
        start = i
        while not _is_break(self._words[start - 1]) and i - start < 2 * _MOST_WORDS_BETWEEN:
            start -= 1
        return range(i - 1, start - 1, -1)

    def is_asserted(self, first: int, last: int) -> bool:
        words, before = self._words, self._back(first)
        if any(words[i] in _SUPPOSITIONS for i in before):
            return False
        if words[last + 1 + (words[last + 1] in _PARTICLES)] in _ASKS:
            return False
        # 不想和他离婚 and 没有被欺负 are negated; 没考好被批评 and 不知道他离婚了 are not.
        others = 0
        for i in before:
            word = words[i]
            if word in _NEGATIONS or word in _MODALS or word.endswith(("n't", "'ll")):
                return False
            if word in _SPEECH or (word in _NEW_VERB and word not in _AGENT and word != "就"):
                break
            is_light = word in _AGENT or word in _TOGETHER or word in _OWNERS or self._is_subject(i)
            others += not is_light
            if others > (2 if word.isascii() else 1) or (others and words[i + 1] in _AGENT):
                break
        return True

    def _lead(self, i: int) -> int:
        """The word before a subject and its owners: 被 in 被我的同学."""
        i -= 1
        while self._words[i] in _OWNERS or self._is_subject(i):
            i -= 1
        return i

    def _head(self, i: int) -> int | None:
        """The subject that a phrase starting here names: 同学 in 我的同学."""
        found = None
        while self._words[i] in _OWNERS or self._is_subject(i):
            if found is not None and self._words[i] in PRONOUNS:
                break
            found, i = i if self._is_subject(i) else found, i + 1
        return found

    def _after(self, last: int) -> tuple[int | None, bool]:
        """A subject straight after the event, and whether it is surely the one affected."""
        i = last + 1 + (self._words[last + 1] in _PARTICLES)
        if (head := self._head(i)) is None:
            return None, False
        following = self._words[head + 1]
        is_sure = self._words[i] == "的" or _is_break(following) or following in _PARTICLES
        return head, is_sure or self._words[head].isascii()

    def is_passive(self, first: int) -> bool:
        near = self._back(first)[:_MOST_WORDS_IN_AGENT]
        return any(self._words[i] in _AGENT or self._words[i] in _PASSIVE for i in near)

    def _is_agent(self, i: int, first: int) -> bool:
        """同学 in 被班上的同学欺负, but not 奶奶 in 被骗后奶奶生病."""
        near = takewhile(lambda j: self._words[j] not in _NEW_VERB - _AGENT, self._back(i))
        return first - i < _MOST_WORDS_IN_AGENT and any(
            self._words[j] in _AGENT for j in islice(near, _MOST_WORDS_IN_AGENT - 1)
        )

    def participants(self, first: int, last: int) -> list[Participant]:
        """Those to whom the event happens, or who take part in it."""
        words = self._words
        following, is_object = self._after(last)
        if following is not None and is_object:
            return [Participant(following, 0.7, False)]
        may_act = not self.is_passive(first)
        found = self._before(first, 1.0 if following is None else 0.5)
        if words[last + 1] == "with" and (partner := self._head(last + 2)) is not None:
            found.append((partner, 0.8))
        return [Participant(index, sureness, may_act) for index, sureness in found]

    def _before(self, first: int, sureness: float) -> list[tuple[int, float]]:
        """The nearest subject that is no agent or owner, and any that are joined to it."""
        words, before = self._words, self._back(first)
        found: list[tuple[int, float]] = []
        lead = first
        for i in before:
            if i >= lead:
                continue
            if not self._is_subject(i):
                if words[i].endswith("'s") and words[i][:-2] in self._subjects:
                    return found + [(i, 0.9)] * (i == first - 1)
                sureness *= 0.3 if words[i] in _SPEECH else 1 if words[i] in _LIGHT else 0.8
                continue
            if words[i + 1] == "的" and i + 2 < first and not self._is_subject(i + 2):
                return found  # 妈妈的猫去世了
            lead = self._lead(i)
            if words[lead] in _OBLIQUE or self._is_agent(i, first):
                continue
            found.append((i, sureness))
            is_joined = words[lead] in _TOGETHER
            # "I cried and my father left" joins two clauses.
            if not is_joined or (words[i].isascii() and not self._is_subject(lead - 1)):
                return found
        return found or self._carried(before.stop)

    def _carried(self, end: int) -> list[tuple[int, float]]:
        """A clause without a subject takes the one that the clause before began with."""
        earlier = self._back(end) if end > 0 else range(0)
        head = self._head(earlier[-1]) if earlier else None
        if head is None or any(self._words[i] in _SUPPOSITIONS | _SPEECH for i in earlier):
            return []
        return [] if self._words[head + 1] == "的" else [(head, 0.25)]
