"""Break a tally down by domain, language or any other label of the segments."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any
from unicodedata import normalize

from wenheng.core.errors import InputError
from wenheng.core.scripts import Census, Script
from wenheng.score.corpus import Batch, Corpus
from wenheng.score.counting import count, gather
from wenheng.score.scorer import Scorer
from wenheng.score.tally import Column, Tally

MOST_GROUPS = 1000
NO_LABEL = "(none)"


def loosely(label: str) -> str:
    """A label without the slips of typing: letter case, width, outer spaces and a full stop."""
    return normalize("NFKC", label).casefold().strip().rstrip(".。")


def group_labels(labels: Sequence[str]) -> list[str]:
    """Labels that are loosely equal all take their commonest spelling."""
    commonest: dict[str, str] = {}
    spelling = {
        label: commonest.setdefault(loosely(label), label.strip() or NO_LABEL)
        for label, _times in Counter(labels).most_common()
    }
    return [spelling[label] for label in labels]


def cluster_labels(labels: Sequence[str], corpus: Corpus) -> list[str]:
    """These are ids, so letter case counts. Blank ones would pass for one large document."""
    cleaned = [normalize("NFC", label).strip() for label in labels]
    if "" in cleaned:
        raise InputError(
            f"{corpus.place(cleaned.index(''))}: the label to cluster by is empty. "
            "Every segment needs its document's."
        )
    return cleaned


def members_by_label(labels: Sequence[str]) -> dict[str, list[int]]:
    members: dict[str, list[int]] = {}
    for segment, label in enumerate(labels):
        members.setdefault(label, []).append(segment)
    if len(members) > MOST_GROUPS:
        raise InputError(f"There are {len(members):,} groups; the limit is {MOST_GROUPS:,}.")
    return dict(sorted(members.items()))


class _Part(Corpus):
    """Some segments, in a script of their own. All else is settled by the whole corpus."""

    def __init__(self, whole: Corpus, segments: list[int], script: Script) -> None:
        self.whole, self.segments, self.names = whole, segments, whole.names
        self.script = script

    def reference_batches(self) -> Iterator[list[Any]]:
        return self.whole.reference_batches()

    def batches(self) -> Iterator[Batch]:
        for start, systems, references, weights in self.whole.batches():
            first, end = (bisect_left(self.segments, start + n) for n in (0, len(references)))
            picks = [segment - start for segment in self.segments[first:end]]
            if picks:
                *systems, references = ([c[i] for i in picks] for c in (*systems, references))
                yield Batch(first, systems, references, weights and [weights[i] for i in picks])

    def place(self, index: int) -> str:
        return self.whole.place(self.segments[index])


def _recount(tally: Tally, part: _Part, scorer: Scorer, threads: int | None) -> Tally:
    """The part's tally. Only metrics that its script gives another tokeniser are counted again."""
    tally = tally.select(part.segments)
    columns = list(tally.columns)
    bound = {
        i: metric.bind(part, False) for i, metric in enumerate(scorer.metrics) if metric.has_kernel
    }
    changed = {
        i: measure for i, measure in bound.items() if measure.spec != columns[i].measure.spec
    }
    if not changed:
        return tally
    counts = gather(count(list(changed.values()), part, threads, scorer.keep_think))
    for (i, measure), rows in zip(changed.items(), counts.rows, strict=True):
        old = columns[i]
        labels = [
            replace(label, signature=label.signature.replace(old.measure.spec, measure.spec, 1))
            for label in old.labels
        ]
        columns[i] = Column(old.key, measure, labels, rows)
    return replace(tally, columns=columns)


def break_down(
    tally: Tally, labels: Sequence[str], corpus: Corpus, scorer: Scorer, threads: int | None
) -> dict[str, Tally]:
    """A group in another script than the whole is scored with the tokeniser that it needs."""
    members = members_by_label(labels)
    censuses = {label: Census() for label in members}
    for label, entry in zip(labels, chain.from_iterable(corpus.reference_batches()), strict=True):
        censuses[label].update([entry])
    scripts = {label: census.script() for label, census in censuses.items()}
    whole = Census()
    for census in censuses.values():
        whole.add_counts(census.counts())
    groups = {
        label: tally.select(members[label]) for label in members if scripts[label] is whole.script()
    }
    for script in set(scripts.values()) - {whole.script()}:
        alike = [label for label in members if scripts[label] is script]
        segments = sorted(chain.from_iterable(members[label] for label in alike))
        shared = _recount(tally, _Part(corpus, segments, script), scorer, threads)
        for label in alike:
            groups[label] = shared.select([bisect_left(segments, s) for s in members[label]])
    return {label: groups[label] for label in members}
