cimport cython
from libc.math cimport ldexp
from libc.stdint cimport uint64_t

from wenheng.score.kernels.memory cimport Buffer


cdef uint64_t high_product(uint64_t a, uint64_t b) noexcept nogil
@cython.locals(is_marked=bint)
cdef bint is_exponent(unsigned char* text, Py_ssize_t at) noexcept nogil
cdef double slowly(unsigned char* text, Py_ssize_t start, Py_ssize_t end) except? -1


@cython.final
cdef class Decimals:
    cdef Buffer tens, mantissas, exponents

    @cython.locals(digits=uint64_t, significant=Py_ssize_t, power=Py_ssize_t, at=Py_ssize_t)
    cdef double read(self, unsigned char* text, Py_ssize_t start, Py_ssize_t end) except? -1
    @cython.locals(exponent=int, spare=int, half=uint64_t, rest=uint64_t)
    cdef double scale(self, uint64_t digits, Py_ssize_t power) noexcept nogil
