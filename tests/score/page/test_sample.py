"""What is counted from the sample, against plain Python."""

from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.strategies import words
from wenheng.score.page.frequency import f1_by_frequency
from wenheng.score.page.habits import find_habits
from wenheng.score.page.sample import Sample
from wenheng.score.page.texts import PageTokenizer

# Two outputs and one or two references a segment.
corpora = st.lists(
    st.lists(words(7, "aaabbcdefgh"), min_size=3, max_size=4), min_size=1, max_size=10
)


def sample(segments):
    return Sample(segments, 2, PageTokenizer("none"))


@given(corpora)
def test_habits_count_segments(segments):
    def share(gram, texts):
        return sum(f" {gram} " in f" {text} " for text in texts) / len(texts)

    for system, both in enumerate(find_habits(sample(segments))):
        sides = (slice(system, system + 1), slice(2, None), slice(1 - system, 2 - system))
        for baseline, (over, under) in enumerate(both, 1):
            for habit in over + under:
                counts = [sum(share(habit.text, texts[s]) for texts in segments) for s in sides]
                assert list(habit[1:]) == pytest.approx(counts)
                assert (counts[0] > counts[baseline]) == (habit in over)


def test_a_phrase_is_listed_once_and_a_loop_is_not_listed():
    segments = [[f"of course friend x{i}", f"x{i}", f"x{i} thanks"] for i in range(5)]
    segments.append(["la " * 100, "y", "y"])
    over, under = find_habits(sample(segments))[0][0]
    assert over == [("of course friend", 5, 0, 0)]
    assert under == [("thanks", 0, 5, 0)]


@given(corpora)
def test_f1_by_frequency(segments):
    pairs = [(texts, ref, 1 / len(texts[2:])) for texts in segments for ref in texts[2:]]
    frequency = Counter()
    for _, ref, weight in pairs:
        for token in ref.split():
            frequency[token] += weight
    expected = defaultdict(list)
    for name, low, high in (("1", 0, 1), ("2–4", 1, 4), ("5–19", 4, 19), ("20–99", 19, 99)):
        chosen = [token for token, count in frequency.items() if low < count <= high]
        for system in range(2 if chosen else 0):
            counts = [
                (texts[system].split().count(token), ref.split().count(token), weight)
                for texts, ref, weight in pairs
                for token in chosen
            ]
            matches = sum(min(a, b) * weight for a, b, weight in counts)
            expected[name].append(200 * matches / sum((a + b) * w for a, b, w in counts))
    found = {heading.text: f1 for heading, f1 in f1_by_frequency(sample(segments)).items()}
    assert found == {name: pytest.approx(f1) for name, f1 in expected.items()}
