"""A reasoning model's <think> block is not its answer."""

from typing import Any


def contains_tag(text: str) -> bool:
    return "<" in text and ("</think>" in text or "<think>" in text)


def has_think_tag(text: Any) -> bool:
    if type(text) is str:
        return contains_tag(text)
    return isinstance(text, str) and contains_tag(str.__str__(text))


def tagged_indices(texts: list[Any]) -> list[int]:
    return [i for i in range(len(texts)) if has_think_tag(texts[i])]


def final_answer(text: str) -> str:
    """What follows the last </think>. A block that is never closed leaves no answer."""
    _, closed, answer = text.rpartition("</think>")
    if "<think>" in answer:
        return ""
    return answer.lstrip() if closed else answer


def final_answers(texts: list[Any]) -> list[Any]:
    return [final_answer(str.__str__(text)) if has_think_tag(text) else text for text in texts]
