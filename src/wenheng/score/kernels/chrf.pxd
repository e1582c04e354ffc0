from wenheng.score.kernels.kernel cimport Kernel
from wenheng.score.kernels.memory cimport as_reals
from wenheng.score.kernels.ngrams cimport Ngrams
from wenheng.score.kernels.tokens cimport Tokens


cdef void count_orders(
    Ngrams ngrams, Py_ssize_t orders, Py_ssize_t hypothesis, Py_ssize_t reference,
    double* row, Py_ssize_t at,
) noexcept nogil


cdef class ChrfKernel(Kernel):
    cdef Ngrams characters, words
    cdef Py_ssize_t char_order, word_order
    cdef double factor
    cdef bint eps_smoothing

    cdef void hold(self, Py_ssize_t reference) noexcept nogil
    cdef void release(self, Py_ssize_t reference) noexcept nogil
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
    cdef double average(self, double* row, Py_ssize_t at, Py_ssize_t side) noexcept nogil
    cdef double smoothed(self, double* row, Py_ssize_t at) noexcept nogil
    cdef double score(self, double* row, Py_ssize_t at) noexcept nogil
