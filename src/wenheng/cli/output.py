"""The options for intervals and tables that commands share, and the printing of results."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

if TYPE_CHECKING:
    from wenheng.score.comparison import Comparison
    from wenheng.score.tally import Tally

Command = TypeVar("Command", bound=Callable[..., Any])

PRINTING_OPTIONS = [
    click.option(
        "--format",
        "table_format",
        type=click.Choice(["text", "markdown", "latex", "csv"], False),
        default="text",
        help="How to write the table.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print unrounded scores with details."),
]
_OPTIONS = [
    click.option(
        "--ci/--no-ci",
        default=None,
        help="95% intervals, and paired tests between systems. Default: on with two or more.",
    ),
    click.option(
        "--test",
        type=click.Choice(["auto", "bootstrap", "randomization", "randomisation"], False),
        default="auto",
        metavar="TEST",
        help="bootstrap or randomization. Default: bootstrap from 200 segments up.",
    ),
    click.option(
        "--resamples", type=int, metavar="N", help="Default: 1,000; more past 10 systems."
    ),
    click.option("--seed", type=int, default=0, metavar="N", help="For the resamples. Default: 0."),
    *PRINTING_OPTIONS,
]


def with_options(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """One decorator that adds these options, in this order."""

    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


output_options = with_options(*_OPTIONS)  # `Output.take` gathers their values


def echo(text: str) -> None:
    """Print, with an escape for any character that the terminal's encoding lacks."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def echo_json(value: Any) -> None:
    import json

    click.echo(json.dumps(value, ensure_ascii=False, indent=2).encode("utf-8", "backslashreplace"))


def print_comparison(comparison: "Comparison", table_format: str, as_json: bool) -> None:
    for result in comparison.systems:
        for note in result.notes():
            click.echo(f"{result.name}: {note}", err=True)
    if as_json:
        echo_json(comparison.to_dict())
    else:
        echo(comparison.table(table_format))


class Output(NamedTuple):
    ci: bool | None
    test: str
    resamples: int | None
    seed: int
    table_format: str
    as_json: bool

    @classmethod
    def take(cls, options: dict[str, Any]) -> "Output":
        return cls(*(options.pop(name) for name in cls._fields))

    def wants_ci(self, systems: int, implied: bool = False) -> bool:
        if self.ci is not None:
            return self.ci
        return implied or systems > 1 or self.resamples is not None

    @property
    def resampling(self) -> dict[str, Any]:
        return {"resamples": self.resamples, "seed": self.seed, "test": self.test}

    def print_tally(self, tally: "Tally") -> None:
        """Resample if that is wanted, then print."""
        from wenheng.score.comparison import Comparison

        if self.wants_ci(len(tally.names)):
            from wenheng.score.significance import resample

            tally = resample(tally, **self.resampling)
        self.print(Comparison(tally))

    def print(self, comparison: "Comparison") -> None:
        print_comparison(comparison, self.table_format, self.as_json)
