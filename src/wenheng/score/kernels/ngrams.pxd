cimport cython
from libc.stdint cimport uint64_t

from wenheng.score.kernels.interner cimport Interner
from wenheng.score.kernels.memory cimport Buffer


@cython.final
cdef class Ngrams:
    cdef Interner interner
    cdef Buffer keys, grams, ranks, held, seen
    cdef int* starts
    cdef Py_ssize_t order, size

    cdef void require(self, Py_ssize_t order) noexcept
    @cython.locals(prefix=uint64_t)
    cdef int index(
        self, int* ids, int* starts, Py_ssize_t texts, Py_ssize_t distinct
    ) except -1 nogil
    cdef void rank(self, Py_ssize_t n, Py_ssize_t texts, Py_ssize_t distinct) noexcept nogil
    cdef Py_ssize_t first(self, Py_ssize_t text, Py_ssize_t n) noexcept nogil
    cdef Py_ssize_t total(self, Py_ssize_t text, Py_ssize_t n) noexcept nogil
    cdef void hold(self, Py_ssize_t text, Py_ssize_t n) noexcept nogil
    cdef void release(self, Py_ssize_t text, Py_ssize_t n) noexcept nogil
    @cython.locals(matches=Py_ssize_t)
    cdef Py_ssize_t matches(self, Py_ssize_t text, Py_ssize_t n) noexcept nogil
