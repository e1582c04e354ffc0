cimport cython
from libc.math cimport pow

from wenheng.score.kernels.bitparallel cimport Aligner
from wenheng.score.kernels.kernel cimport limit_pair
from wenheng.score.kernels.memory cimport Buffer, check_interrupt
from wenheng.score.kernels.rouge cimport RougeKernel


cdef class RougeLKernel(RougeKernel):
    cdef Aligner aligner

    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil


cdef class RougeLsumKernel(RougeLKernel):
    cdef Buffer reference_bounds, hypothesis_bounds, marks, unused
    cdef Py_ssize_t reference_sentences, hypothesis_sentences

    @cython.locals(hits=Py_ssize_t, hit=int)
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
    cdef int split(self, Py_ssize_t hypothesis, Py_ssize_t reference) except -1 nogil
    cdef int unite(self, Py_ssize_t hypothesis, Py_ssize_t reference) except -1 nogil
    cdef int mark(
        self, Py_ssize_t a_start, Py_ssize_t a_end, Py_ssize_t b_start, Py_ssize_t b_end
    ) except -1 nogil


cdef class RougeWKernel(RougeLsumKernel):
    cdef Buffer powers, values, runs, moves
    cdef Py_ssize_t powers_known
    cdef double weight
    cdef bint script

    cdef double share(self, double hits, double total) noexcept nogil
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
    @cython.locals(run=Py_ssize_t, hits=double, base=double)
    cdef int compare_sentences(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
    @cython.locals(run=int)
    cdef double weighted_lcs(
        self, Py_ssize_t a_start, Py_ssize_t a_end, Py_ssize_t b_start, Py_ssize_t b_end
    ) except -1 nogil
    cdef int mark(
        self, Py_ssize_t a_start, Py_ssize_t a_end, Py_ssize_t b_start, Py_ssize_t b_end
    ) except -1 nogil
