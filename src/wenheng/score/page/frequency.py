"""How well each system gets rare and common tokens (Neubig et al. 2019, compare-mt)."""

import numpy as np

from wenheng.report.plots import Heading
from wenheng.score.page.sample import Sample

_RANGES = {"1": 1, "2–4": 2, "5–19": 5, "20–99": 20, "100–999": 100, "1,000+": 1000}


def f1_by_frequency(sample: Sample) -> dict[Heading, list[float]]:
    """Each system's F1, from 0 to 100, on the tokens that are about so frequent in the references.

    A token matches as often as both the output and the reference of its segment hold it. Counts
    are the mean over a segment's references.
    """
    ids, text = sample.grams[0], sample.text
    side, weight = sample.side[text], sample.weight[text]
    wanted = side == sample.systems
    frequency = np.bincount(ids, weight * wanted)
    # Tokens that no reference has go in bucket 0, which is not shown.
    bucket = np.digitize(np.ceil(frequency.round(6)), list(_RANGES.values()))[ids]
    # Equal keys: the same token in the same segment, for the same time in its text.
    keys = sample.segment[text] * len(frequency) + ids
    keys = keys * (int(sample.ranks[0].max(initial=0)) + 1) + sample.ranks[0]
    wanted_keys, wanted_bucket, wanted_weight = keys[wanted], bucket[wanted], weight[wanted]
    width = len(_RANGES) + 1
    references = np.bincount(wanted_bucket, wanted_weight, width)
    scores = []
    for system in range(sample.systems):
        own = side == system
        found = np.isin(wanted_keys, keys[own], kind="sort")
        matches = np.bincount(wanted_bucket, wanted_weight * found, width)
        both = references + np.bincount(bucket[own], minlength=width)
        scores.append(200 * matches / np.where(both, both, 1))
    return {
        Heading(name, f"n = {references[i]:,.0f}"): [float(own[i]) for own in scores]
        for i, name in enumerate(_RANGES, 1)
        if references[i]
    }
