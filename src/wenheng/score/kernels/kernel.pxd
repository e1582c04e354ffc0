cimport cython

from wenheng.score.kernels.memory cimport Buffer, as_reals
from wenheng.score.kernels.tokens cimport Tokens


cdef int refuse_pair(Py_ssize_t m, Py_ssize_t n, double limit) except -1 with gil
cdef int limit_pair(Py_ssize_t m, Py_ssize_t n, double limit) except -1 nogil


cdef class Kernel:
    cdef readonly Py_ssize_t width
    cdef Tokens tokens
    cdef Kernel next
    cdef Buffer rows, spare, weights

    cpdef attach(self, list streams)
    cdef int fill(self, Py_ssize_t segment) except -1 nogil
    cdef int count(
        self, Py_ssize_t first, Py_ssize_t last, double* rows, Py_ssize_t at
    ) except -1 nogil
    cdef void hold(self, Py_ssize_t reference) noexcept nogil
    cdef void release(self, Py_ssize_t reference) noexcept nogil
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
    cdef void combine(self, double* other, double* row, Py_ssize_t at) noexcept nogil
    cdef double merit(self, double* row, Py_ssize_t at) noexcept nogil
    cdef void finish(self, Py_ssize_t references, double* row, Py_ssize_t at) noexcept nogil
    cdef double score(self, double* row, Py_ssize_t at) noexcept nogil
