"""The list of segments, packed in blocks so that a browser unpacks only those it shows."""

import json
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from wenheng.core.errors import InputError
from wenheng.core.parallel import ordered_map
from wenheng.core.progress import report
from wenheng.report.page import pack
from wenheng.score.kernels.marks import Marker
from wenheng.score.page.texts import PageTokenizer, segment_batches
from wenheng.score.standings import decimals, short_names

if TYPE_CHECKING:
    from wenheng.score.comparison import Comparison

# What can be odd about the length of an output, numbered from 1. page.js gets these numbers.
ODDITIES = ("empty", "too short", "too long")
_LEAST_ODD_GAP = 5  # tokens

MOST_CHARACTERS = 500_000_000  # a search holds them all in the browser's memory
_LONGEST_PHRASE = 3
# ASCII's unit and record separators. In users' text, their pictures take their place.
_FIELD, _RECORD = "\x1f", "\x1e"


def _record(fields: list[str]) -> str:
    record = _FIELD.join(fields)
    if record.count(_FIELD) >= len(fields):
        record = _FIELD.join(text.replace(_FIELD, "␟") for text in fields)
    return record.replace(_RECORD, "␞")


@dataclass
class Segments:
    """A record is a segment's id, its source, each system's text and the references."""

    comparison: "Comparison"
    tokenizer: PageTokenizer
    starts: list[int] = field(default_factory=list)  # the first segment of each block
    lengths: list[float] = field(default_factory=list)  # the mean tokens of a segment's references
    # By segment: 0, then the running total of tokens after each system's output.
    totals: "array[int]" = field(default_factory=lambda: array("i"))
    tokens: int = 0
    characters: int = 0

    def _read(self) -> Iterator[tuple[bytes, bytes]]:
        comparison, tally = self.comparison, self.comparison.tally
        systems = len(tally.names)
        ids = comparison.corpus.ids() if comparison.corpus else None
        marker = Marker(self.tokenizer, _LONGEST_PHRASE)
        for batch in segment_batches(comparison, self.tokenizer.tokens_given):
            self.starts.append(len(self.lengths))
            records, marks = [], []
            for i, texts in enumerate(batch, len(self.lengths)):
                runs, starts = marker.mark(self.tokenizer.readable(texts), systems)
                marks.append(runs)
                self.totals.extend(starts[: systems + 1])
                self.lengths.append((starts[-1] - starts[systems]) / (len(texts) - systems))
                self.tokens += starts[-1]
                self.characters += sum(map(len, texts))
                source = comparison.sources[i] if comparison.sources else ""
                records.append(_record([str(ids[i]) if ids else "", source, *texts]))
            if self.characters > MOST_CHARACTERS:
                raise InputError(
                    f"A report holds at most {MOST_CHARACTERS:,} characters of text. Compare fewer "
                    "systems or segments, or write a per-segment file instead."
                )
            report("Segments in the report", len(self.lengths), tally.segments)
            yield _RECORD.join(records).encode(errors="replace"), b"".join(marks)

    @cached_property
    def written(self) -> NDArray[np.int32]:
        """The tokens of each output, with a line for each segment."""
        return np.diff(np.asarray(self.totals).reshape(len(self.lengths), -1))

    @cached_property
    def oddities(self) -> NDArray[np.uint8]:
        """For each output, its number among the ODDITIES, or 0."""
        written, wanted = self.written, np.array(self.lengths)[:, None]
        is_far = abs(written - wanted) >= _LEAST_ODD_GAP
        tests = [written == 0, is_far & (2 * written < wanted), is_far & (written > 2 * wanted)]
        return np.select(tests, [1, 2, 3]).astype(np.uint8)

    def pack(self) -> dict[str, Markup]:
        """Read every text, which also fills in the fields, and return what page.js unpacks."""
        blocks: dict[str, Markup] = {}
        packed = ordered_map(lambda parts: list(map(pack, parts)), self._read(), None)
        for i, (texts, marks) in enumerate(packed):
            blocks |= {f"texts-{i}": texts, f"marks-{i}": marks}
        comparison, columns = self.comparison, self.comparison.tally.columns
        matrices = {str(i): column.segment_scores() for i, column in enumerate(columns)}
        if comparison.human is not None and comparison.human.ndim == 2:
            matrices["human"] = comparison.human
        for name, matrix in matrices.items():
            blocks[f"scores-{name}"] = pack(np.asarray(matrix, "<f8").tobytes())
        blocks["oddities"] = pack(self.oddities.tobytes())
        numbers = {group: i for i, group in enumerate(comparison.groups)}
        index = {
            "systems": short_names(comparison.tally.names),
            "metrics": [
                {"decimals": decimals(c), "sign": -1 if c.measure.lower_is_better else 1}
                for c in columns
            ],
            "starts": self.starts,
            "lengths": list(map(round, self.lengths)),
            "groups": list(numbers),
            "groupOf": [numbers[label] for label in comparison.group_labels or ()],
        }
        return blocks | {"index": pack(json.dumps(index).encode())}
