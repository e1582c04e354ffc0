cimport cython

from wenheng.score.kernels.kernel cimport limit_pair
from wenheng.score.kernels.memory cimport Buffer, check_interrupt
from wenheng.score.kernels.rouge cimport RougeKernel


cdef class RougeSKernel(RougeKernel):
    cdef Buffer counts, heads, links
    cdef Py_ssize_t window, dropped
    cdef bint unigrams

    @cython.locals(hits=Py_ssize_t)
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
    cdef double total(self, Py_ssize_t length) noexcept nogil
    cdef void link(self, Py_ssize_t text, Py_ssize_t side) noexcept nogil
    @cython.locals(hits=Py_ssize_t, hit=Py_ssize_t)
    cdef Py_ssize_t pair_hits(
        self, Py_ssize_t token, Py_ssize_t hypothesis_end, Py_ssize_t reference_end
    ) noexcept nogil
    @cython.locals(hits=Py_ssize_t, hit=Py_ssize_t)
    cdef Py_ssize_t unigram_hits(self, Py_ssize_t hypothesis, Py_ssize_t reference) noexcept nogil
