cimport cython
from libc.math cimport exp, log, pow

from wenheng.score.kernels.kernel cimport Kernel
from wenheng.score.kernels.memory cimport Buffer, as_reals
from wenheng.score.kernels.ngrams cimport Ngrams


cdef double brevity_penalty(double hypothesis, double reference) noexcept nogil


cdef class BleuKernel(Kernel):
    cdef Ngrams ngrams
    cdef Buffer order_weights
    cdef Py_ssize_t order
    cdef bint effective_order, halving
    cdef double floor, added, weight_sum

    cdef int count(
        self, Py_ssize_t first, Py_ssize_t last, double* rows, Py_ssize_t at
    ) except -1 nogil
    cdef Py_ssize_t closest_length(
        self, Py_ssize_t length, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil
    cdef int weigh(self, Py_ssize_t first, Py_ssize_t last, Py_ssize_t n) except -1 nogil
    cdef double matches(self, Py_ssize_t hypothesis, Py_ssize_t n) noexcept nogil
    cdef double total(self, Py_ssize_t hypothesis, Py_ssize_t n) noexcept nogil
    @cython.locals(matched=bint)
    cdef Py_ssize_t usable_orders(self, double* row, Py_ssize_t at) noexcept nogil
    cdef double precision(self, double* row, Py_ssize_t at, Py_ssize_t n) noexcept nogil
    cdef double score(self, double* row, Py_ssize_t at) noexcept nogil


cdef class DeltaBleuKernel(BleuKernel):
    cdef Buffer best
    cdef double highest

    cdef int weigh(self, Py_ssize_t first, Py_ssize_t last, Py_ssize_t n) except -1 nogil
    cdef double matches(self, Py_ssize_t hypothesis, Py_ssize_t n) noexcept nogil
    cdef double total(self, Py_ssize_t hypothesis, Py_ssize_t n) noexcept nogil
