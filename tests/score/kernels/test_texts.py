import pytest

from wenheng import CER


@pytest.mark.compiled
def test_lower_casing_equals_pythons_for_every_character():
    cased = [f"x{c}x" for c in map(chr, range(0x110000)) if c.lower() != c]
    lowered = [text.lower() for text in cased]
    assert len(cased) > 1000
    assert CER(lowercase=True, ignore_spaces=True).corpus(cased, lowered) == 0
