"""Break a tally down by domain, language or any other label of the segments."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any
from unicodedata import normalize

from wenheng.core.errors import InputError
from wenheng.core.scripts import Census
from wenheng.score.corpus import Batch, Corpus, ListCorpus
from wenheng.score.scorer import Scorer
from wenheng.score.tally import Tally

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


def _gathered(corpus: Corpus, segments: Sequence[int]) -> ListCorpus:
    wanted = set(segments)
    kept = Batch(0, [[] for _ in corpus.names], [], [])
    weights: list[Any] = []
    for batch in corpus.batches():
        picks = [i for i in range(len(batch.references)) if batch.start + i in wanted]
        for texts, column in zip(kept.systems, batch.systems, strict=True):
            texts += [column[i] for i in picks]
        kept.references.extend(batch.references[i] for i in picks)
        weights += [batch.weights[i] for i in picks] if batch.weights else []
    systems = {str(i): texts for i, texts in enumerate(kept.systems)}
    return ListCorpus(systems, kept.references, weights or None)


def break_down(
    tally: Tally, labels: Sequence[str], corpus: Corpus, scorer: Scorer, threads: int | None
) -> dict[str, Tally]:
    """A group in another script than the whole is scored again, with the tokeniser it needs."""
    members = members_by_label(labels)
    censuses = {label: Census() for label in members}
    for label, entry in zip(labels, chain.from_iterable(corpus.reference_batches()), strict=True):
        censuses[label].update([entry])
    groups = {}
    for label, segments in members.items():
        group = tally.select(segments)
        if censuses[label].script() is not corpus.script:
            own = scorer.tally(_gathered(corpus, segments), threads=threads).columns
            group = replace(group, columns=[*own, *group.columns[len(own) :]])
        groups[label] = group
    return groups
