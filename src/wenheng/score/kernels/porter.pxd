cimport cython
from libc.stdint cimport uint64_t

from wenheng.score.kernels.memory cimport Buffer


@cython.final
cdef class Stemmer:
    cdef Buffer suffixes, details, groups
    cdef int* codes
    cdef Py_ssize_t start, end
    cdef uint64_t tail

    cdef Py_ssize_t stem(self, int* codes, Py_ssize_t start, Py_ssize_t end) noexcept nogil
    cdef void cut(self, Py_ssize_t end) noexcept nogil
    cdef bint apply(self, int step) noexcept nogil
    cdef bint allows(self, int condition, Py_ssize_t end) noexcept nogil
    cdef void mend_verb(self) noexcept nogil
    @cython.locals(flipped=bint)
    cdef bint is_consonant(self, Py_ssize_t at) noexcept nogil
    @cython.locals(vowel=bint, after_vowel=bint)
    cdef Py_ssize_t measure(self, Py_ssize_t end) noexcept nogil
    cdef bint ends_short(self, Py_ssize_t end) noexcept nogil
