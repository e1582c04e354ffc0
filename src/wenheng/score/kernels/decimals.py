"""Read a decimal number from bytes: the same double as float() gives, many times sooner."""

import cython

if not cython.compiled:
    from math import ldexp

    from wenheng.score.kernels.memory import Buffer

ONES: int = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
HALF: int = cython.declare(cython.ulonglong, 0xFFFFFFFF)
TOP: int = cython.declare(cython.ulonglong, 0x8000000000000000)
EXACT: int = cython.declare(cython.ulonglong, 0x20000000000000)  # doubles hold integers up to 2⁵³
REACH: int = cython.declare(cython.Py_ssize_t, 64)  # the powers of ten in the table
NAN: float = cython.declare(cython.double, float("nan"))


def high_product(a: int, b: int) -> int:
    """The upper 64 bits of a × b."""
    low = (a & HALF) * (b & HALF)
    middle = (a >> 32) * (b & HALF) + (low >> 32)
    other = (a & HALF) * (b >> 32) + (middle & HALF)
    return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32)


def leading_bits(power: int) -> tuple[int, int]:
    """The m of 64 bits and the e for which 10^power is m × 2^e, with m rounded down."""
    scaled = (10 ** (power + 100) << 400) // 10**100
    excess = scaled.bit_length() - 64
    return scaled >> excess, excess - 400


def is_exponent(text: memoryview, at: int) -> bool:
    """Whether four bytes are an exponent as programs print it, such as e-05."""
    is_marked = text[at] | 32 == 101 and text[at + 1] in (43, 45)
    return is_marked and 48 <= text[at + 2] <= 57 and 48 <= text[at + 3] <= 57


def slowly(text: memoryview, start: int, end: int) -> float:
    spelling = bytes(text[start:end])
    try:
        return NAN if b"_" in spelling else float(spelling)
    except ValueError:
        return NAN


class Decimals:
    def __init__(self) -> None:
        self.tens = Buffer(8)
        self.mantissas = Buffer(8)
        self.exponents = Buffer(4)
        self.tens.reserve(23)
        self.mantissas.reserve(2 * REACH + 1)
        self.exponents.reserve(2 * REACH + 1)
        for i in range(23):
            self.tens.reals[i] = float(f"1e{i}")
        for i in range(2 * REACH + 1):
            self.mantissas.words[i], self.exponents.ints[i] = leading_bits(i - REACH)

    def read(self, text: memoryview, start: int, end: int) -> float:
        """The value of text[start:end], or NaN. The byte at `end` must be no part of a number."""
        at = start + (text[start] == 45)  # -
        first = at
        digits = significant = power = 0
        while 48 <= text[at] <= 57:
            digits = (10 * digits + (text[at] - 48)) & ONES
            significant += (digits > 0) | (significant > 0)
            at += 1
        if at == first:
            return slowly(text, start, end)
        if text[at] == 46:  # .
            at += 1
            while 48 <= text[at] <= 57:
                digits = (10 * digits + (text[at] - 48)) & ONES
                significant += (digits > 0) | (significant > 0)
                power -= 1
                at += 1
        if end - at == 4 and is_exponent(text, at):
            power += (44 - text[at + 1]) * (10 * (text[at + 2] - 48) + text[at + 3] - 48)
            at = end
        value = self.scale(digits, power) if at == end and significant <= 19 else NAN
        if value != value:
            return slowly(text, start, end)
        return -value if first > start else value

    def scale(self, digits: int, power: int) -> float:
        """digits × 10^power, correctly rounded, or NaN where that takes more than 64 bits."""
        if digits <= EXACT and -22 <= power <= 22:  # two exact doubles, so one rounding
            if power < 0:
                return digits / self.tens.reals[-power]
            return digits * self.tens.reals[power]
        if digits == 0 or not -REACH <= power <= REACH:
            return NAN
        # Eisel and Lemire's method. The true product exceeds this one by less than 2.
        exponent = self.exponents.ints[REACH + power] + 64
        while digits < TOP:
            digits <<= 1
            exponent -= 1
        product = high_product(digits, self.mantissas.words[REACH + power])
        spare = 11 if product >= TOP else 10
        half = 1 << (spare - 1)
        rest = product & (2 * half - 1)
        if half - 2 <= rest <= half:
            return NAN
        return ldexp((product >> spare) + (rest > half), exponent + spare)
