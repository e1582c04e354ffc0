"""The subjects and events that a search looks for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wenheng.mine.patterns.forms import EventFinder, inflections
from wenheng.mine.patterns.seeds import Seed
from wenheng.mine.patterns.space import SeedSpace
from wenheng.mine.text.folding import fold


@dataclass(frozen=True)
class Lexicon:
    """All in folded spelling."""

    subjects: frozenset[str]
    events: dict[str, tuple[str, ...]]  # the ways of saying each, its own name first
    seed_events: frozenset[str]

    @classmethod
    def of_seeds(cls, seeds: Iterable[Seed], subjects: Iterable[str] = ()) -> "Lexicon":
        events: dict[str, tuple[str, ...]] = {}
        subjects = set(map(fold, subjects))
        for subject, event, variants in seeds:
            subjects.add(fold(subject))
            ways = (*events.get(fold(event), ()), *map(fold, (event, *variants)))
            events[fold(event)] = tuple(dict.fromkeys(ways))
        return cls(frozenset(subjects), events, frozenset(events))

    def grown(self, space: SeedSpace, contrasts: Sequence[str]) -> "Lexicon":
        """With the subjects and events that the vectors suggest."""
        ways = {way for own in self.events.values() for way in own}
        ways |= {form for way in ways for form in inflections(way)}
        subjects = self.subjects | set(space.find_subjects(ways))
        found = space.find_events({*subjects, *ways, *contrasts})
        # jieba's word 离过婚 is a form of 离婚, not another event.
        known = self.finder()
        new = {
            event: tuple(dict.fromkeys([event, form]))
            for event, form in found.items()
            if not any(known.find(form, [form], [(0, len(form))]))
        }
        return Lexicon(subjects, self.events | new, self.seed_events)

    def finder(self) -> EventFinder:
        return EventFinder(self.events, self.seed_events)
