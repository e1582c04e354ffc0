cimport cython
from libc.math cimport exp, log, sqrt

from wenheng.score.kernels.dictionary cimport Dictionary
from wenheng.score.kernels.kernel cimport Kernel
from wenheng.score.kernels.memory cimport Buffer, copy_bytes
from wenheng.score.kernels.ngrams cimport Ngrams
from wenheng.score.kernels.tokens cimport Tokens


@cython.final
cdef class Frequencies:
    cdef Dictionary grams
    cdef Buffer counts
    cdef readonly int documents


cdef class GramKernel(Kernel):
    cdef Frequencies frequencies
    cdef Buffer numbers, key
    cdef bint adds

    cdef int number(self, unsigned char* text, Py_ssize_t start, Py_ssize_t end) except -2 nogil
    cdef int identify(self, Py_ssize_t text) except -1 nogil


cdef class FrequencyKernel(GramKernel):
    cdef Buffer latest

    cdef int count(
        self, Py_ssize_t first, Py_ssize_t last, double* rows, Py_ssize_t at
    ) except -1 nogil


cdef class CiderKernel(GramKernel):
    cdef Ngrams ngrams
    cdef Buffer squares, norms
    cdef double sigma

    cdef int count(
        self, Py_ssize_t first, Py_ssize_t last, double* rows, Py_ssize_t at
    ) except -1 nogil
    cdef int weigh(self, Py_ssize_t text) except -1 nogil
    cdef void hold(self, Py_ssize_t reference) noexcept nogil
    cdef void release(self, Py_ssize_t reference) noexcept nogil
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
    cdef void combine(self, double* other, double* row, Py_ssize_t at) noexcept nogil
    cdef void finish(self, Py_ssize_t references, double* row, Py_ssize_t at) noexcept nogil
