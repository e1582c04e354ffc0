"""How right the mined patterns are, beside simpler rankings, by labels of their quoted sentences.

Quotations without a label are written to a file, shuffled and without their method's name.
"""

import csv
import math
import random
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from harness import Benchmark

import wenheng
from wenheng.mine.patterns.evidence import sentences
from wenheng.mine.patterns.lexicon import Lexicon
from wenheng.mine.patterns.seeds import starter_seeds, word_list
from wenheng.mine.patterns.space import SeedSpace
from wenheng.mine.patterns.words import FUNCTION_WORDS
from wenheng.mine.text.corpus import Corpus
from wenheng.mine.text.segmenter import Segmenter

# Neither seeds, nor among the eight subjects on which the rules and weights were chosen.
SUBJECTS = """爸爸 父亲 母亲 爸妈 家人 丈夫 妻子 男朋友 女友 女儿 妹妹 哥哥 姐姐 婆婆 公公 外婆
外公 同事 室友 舍友 闺蜜 老师 老板 前任 前男友 前女友 前夫 对象 亲人 好友 我妈 我爸""".split()
TOP = 5
LABELS = Path(__file__).with_name("mine_labels.tsv")


def count_neighbours(paths):
    """Sentences with each word, with each subject and word, and where those two are nearest."""
    alone, together, nearest = Counter(), defaultdict(Counter), {}
    for sentence in sentences(Corpus(paths), Segmenter(SUBJECTS)):
        alone.update(set(sentence.words))
        for subject in set(sentence.words).intersection(SUBJECTS):
            together[subject].update(set(sentence.words))
            at = sentence.words.index(subject)
            for i, word in enumerate(sentence.words):
                distance = i - at if i > at else 2 * (at - i) + 1
                if distance < nearest.get((subject, word), [math.inf])[0]:
                    nearest[subject, word] = distance, sentence
    return alone, together, {pair: sentence for pair, (_, sentence) in nearest.items()}


def main():
    benchmark = Benchmark(
        __doc__, unlabelled=("unlabelled.tsv", "where to write what lacks a label")
    )
    paths = [benchmark.data / f"{name}.zh-hans.txt.xz" for name in ("posts", "followups")]
    alone, together, quotes = count_neighbours(paths)
    seeds = starter_seeds()
    seed_events = Lexicon.of_seeds(seeds).seed_events
    barred = FUNCTION_WORDS | {*SUBJECTS, *(seed.subject for seed in seeds)}

    def best(words):
        return [w for w in words if len(w) > 1 and w.isalpha() and w not in barred][:TOP]

    def by_pmi(subject):
        counts = together[subject]
        often = (word for word in counts if counts[word] >= 3)
        return sorted(often, key=lambda word: (-counts[word] / alone[word], word))

    def by_frequency(subject):
        return sorted(together[subject], key=lambda word: (-together[subject][word], word))

    rankings = {
        "frequency": {subject: best(by_frequency(subject)) for subject in SUBJECTS},
        "PMI": {subject: best(by_pmi(subject)) for subject in SUBJECTS},
    }
    for arch in ("cbow", "skipgram"):
        mined = wenheng.mine_patterns(paths, subjects=SUBJECTS, arch=arch, threads=1)
        vectors, found = mined.vectors, mined.by_subject()
        # A baseline gets our best sentence too, where we have one for its pair.
        quotes |= {(p.subject, p.event): p.evidence[0] for p in mined}
        space = SeedSpace(vectors, seeds, word_list("contrasts"))
        units = vectors.units(slice(None))

        def ranked(scores, words=vectors.words):
            return best(words[row] for row in np.argsort(-scores)[:500])

        events = {s: [pattern.event for pattern in found.get(s, [])] for s in SUBJECTS}
        rankings |= {
            f"mine, {arch}": {s: events[s][:TOP] for s in SUBJECTS},
            f"mine without the seeds' events, {arch}": {
                s: [event for event in events[s] if event not in seed_events][:TOP]
                for s in SUBJECTS
            },
            f"plain analogy, {arch}": {s: ranked(space.analogy(s, units)) for s in SUBJECTS},
            f"one list for all, {arch}": dict.fromkeys(SUBJECTS, ranked(space.eventness(units))),
        }
        discovered = set(space.find_subjects(seed_events)).intersection(SUBJECTS)
        benchmark.record(work=arch, patterns=len(mined), subjects_discovered=len(discovered))

    def key(subject, event):
        quote = quotes.get((subject, event))
        return quote and (subject, event, Path(quote.file).name[0], f"{quote.line}:{quote.offset}")

    with LABELS.open(encoding="utf-8") as file:
        rows = csv.reader((line for line in file if line[0] != "#"), delimiter="\t")
        labels = {tuple(row[:4]): int(row[4]) for row in rows}
    pool = {(s, e) for ranking in rankings.values() for s in SUBJECTS for e in ranking[s]}
    if missing := sorted(pair for pair in pool if key(*pair) and key(*pair) not in labels):
        random.Random(0).shuffle(missing)
        lines = ("\t".join([*key(*pair), quotes[pair].text]) + "\n" for pair in missing)
        Path(benchmark.options.unlabelled).write_text("".join(lines), "utf-8")
    # A pair that no sentence holds is wrong, and so is one without a label.
    qrels = {s: {e: labels.get(key(s, e), 0) for t, e in pool if t == s} for s in SUBJECTS}
    for system in wenheng.compare_runs(rankings, qrels, ["mrr", "precision@5"]).systems:
        figures = {k: [round(x, 3) for x in (s, *s.ci)] for k, s in system.scores.items()}
        benchmark.record(work=system.name, subjects=system.segments, **figures)
    benchmark.record(work="pool", pairs=len(pool), unlabelled=len(missing))


if __name__ == "__main__":
    main()
