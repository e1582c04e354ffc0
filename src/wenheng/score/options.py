"""A metric's options are the fields of its dataclass: read them from text, check and spell them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cache
from numbers import Integral, Real
from typing import Any, get_args, get_origin

from wenheng.core.errors import OptionError, suggest

_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}


def option_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind) if field.metadata.get("option", True)]


@cache
def field_types(kind: type) -> dict[str, tuple[Any, ...]]:
    """For each field, its type and, if it is optional, None's."""
    return {
        field.name: get_args(field.type) if type(None) in get_args(field.type) else (field.type,)
        for field in fields(kind)
    }


def parse_option(kind: type, key: str, text: str) -> Any:
    first, *others = field_types(kind)[key]
    if others and first is not str and text.lower() in ("auto", "none"):
        return None
    try:
        if get_origin(first) is Sequence:
            return tuple(float(part) for part in re.split(r"[/,\s]+", text.strip("()[]")))
        if first is bool:
            return _FLAGS[text.lower()]
        return first(text) if first in _WANTED else text
    except (KeyError, ValueError):
        wanted = _WANTED.get(first, "numbers separated by /")
        raise OptionError(f"{key} must be {wanted}, not {text!r}.") from None


def check_types(metric: Any) -> None:
    """Refuse a value, such as the string "false", that would silently mean something else."""
    kind: type = type(metric)
    for key, types in field_types(kind).items():
        first, value = types[0], getattr(metric, key)
        if first not in _WANTED or (value is None and types[1:]) or type(value) is first is bool:
            continue
        if first is bool:
            fits = value in (True, False)
        else:
            fits = isinstance(value, Integral if first is int else Real) and math.isfinite(value)
        if not fits:
            raise OptionError(f"{key} must be {_WANTED[first]}, not {value!r}.")
        object.__setattr__(metric, key, first(value))


def check_range(key: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise OptionError(f"{key} must be from {lowest} to {highest}, not {value}.")


def choose(key: str, value: Any, choices: Sequence[str]) -> str:
    """The choice that `value` names, in any letter case."""
    for choice in choices:
        if choice.lower() == str(value).lower():
            return choice
    raise OptionError(f"Unknown {key} {value!r}. {suggest(str(value), choices)}")


def result_keys(metrics: Sequence[Any], with_options: Callable[[Any], str]) -> list[str]:
    """Each metric's name or, if that is asked for twice, its name with its options."""
    if not metrics:
        raise OptionError("No metric was asked for.")
    uses = Counter(metric.name for metric in metrics)
    keys = [m.name if uses[m.name] == 1 else with_options(m) for m in metrics]
    for key, times in Counter(keys).items():
        if times > 1:
            raise OptionError(f"{key} is asked for {times} times.")
    return keys


def spell(value: Any) -> str:
    """A value as `parse_option` reads it back."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, tuple):
        return "/".join(map(spell, value))
    if callable(value):
        named = value if hasattr(value, "__qualname__") else type(value)
        return f"{getattr(named, '__module__', None) or 'builtins'}.{named.__qualname__}"
    return str(value)
