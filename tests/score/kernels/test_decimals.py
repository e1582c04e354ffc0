"""The reader of numbers, through the ties that a misread last digit would make or break."""

import math

from hypothesis import example, given
from hypothesis import strategies as st

from wenheng.score.kernels.postings import LineParser, Postings

digits = st.text("0123456789", min_size=1, max_size=21)
spellings = st.one_of(
    st.builds(
        str.format,
        st.sampled_from(["{!r}", "{:.18e}", "{:.6f}", "{:.17g}", "{:+G}"]),
        st.floats(-1e300, 1e300) | st.floats(-100, 100),
    ),
    st.builds(
        "{}.{}{}".format, digits, digits, st.sampled_from(["", "e-07", "E+12", "e-60", "e5"])
    ),
    st.integers(2**53 - 9, 2**64).map(str),
)


@given(st.lists(spellings, min_size=1, max_size=20))
@example(["9007199254740993", "9007199254740995", "0.30000000000000004", ".5", "5.", "-0", "1e23"])
def test_a_score_is_the_double_that_float_gives(spellings):
    hits = []
    postings = Postings(lambda _, held: hits.extend(held.locate({b"read": 1})), True)
    parser = LineParser(postings, ord(" "), 3, (0, 1, 2), "score", 0)
    for query, spelling in enumerate(spellings):
        parser.parse(f"{query} read {spelling}\n".encode(), 1)
        value = float(spelling)
        around = [math.nextafter(value, math.inf), value, math.nextafter(value, -math.inf)]
        postings.add_all(["above", "equal", "below"], around, "score", 1)
    postings.finish()
    assert [hit[2:] for hit in hits] == [(2, 3)] * len(spellings)
