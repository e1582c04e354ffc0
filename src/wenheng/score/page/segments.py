"""The list of segments, packed in blocks so that a browser unpacks only those it shows."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from wenheng.core.parallel import ordered_map
from wenheng.core.progress import report
from wenheng.report.page import pack
from wenheng.score.kernels.marks import Marker
from wenheng.score.page.texts import PageTokenizer, segment_batches
from wenheng.score.standings import decimals, short_names

if TYPE_CHECKING:
    from wenheng.score.comparison import Comparison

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
    lengths: list[int] = field(default_factory=list)  # the mean tokens of a segment's references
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
                runs, written, wanted = marker.mark(self.tokenizer.readable(texts), systems)
                marks.append(runs)
                self.lengths.append(round(wanted / (len(texts) - systems)))
                self.tokens += written + wanted
                self.characters += sum(map(len, texts))
                source = comparison.sources[i] if comparison.sources else ""
                records.append(_record([str(ids[i]) if ids else "", source, *texts]))
            report("Segments in the report", len(self.lengths), tally.segments)
            yield _RECORD.join(records).encode(errors="replace"), b"".join(marks)

    def pack(self) -> dict[str, Markup]:
        """Read every text, which also fills in the fields, and return what page.js unpacks."""
        blocks: dict[str, Markup] = {}
        packed = ordered_map(lambda parts: list(map(pack, parts)), self._read(), None)
        for i, (texts, marks) in enumerate(packed):
            blocks |= {f"texts-{i}": texts, f"marks-{i}": marks}
        comparison, columns = self.comparison, self.comparison.tally.columns
        for i, column in enumerate(columns):
            blocks[f"scores-{i}"] = pack(np.asarray(column.segment_scores(), "<f8").tobytes())
        numbers = {group: i for i, group in enumerate(comparison.groups)}
        index = {
            "systems": short_names(comparison.tally.names),
            "metrics": [
                {"decimals": decimals(c), "sign": -1 if c.measure.lower_is_better else 1}
                for c in columns
            ],
            "starts": self.starts,
            "lengths": self.lengths,
            "groups": list(numbers),
            "groupOf": [numbers[label] for label in comparison.group_labels or ()],
        }
        return blocks | {"index": pack(json.dumps(index).encode())}
