from wenheng import WER


def thue_morse(first, second):
    return "".join(second if i.bit_count() % 2 else first for i in range(2048))


def test_tokens_whose_hashes_collide_stay_distinct():
    # Every polynomial hash modulo 2**64 gives these two strings the same value.
    one, other = thue_morse("a", "b"), thue_morse("b", "a")
    assert WER().sentence(f"{one} {other} {other}", f"{one} {one} {other}").details["edits"] == 1


def test_tokens_that_pack_alike_stay_distinct():
    for one, other in [("a", "\0a"), ("xabcdefghi", "zabcdefghi"), ("é", "\x01i"), ("éa", "èa")]:
        assert WER().sentence(one, other) == 1
        assert WER().sentence(other, other) == 0
