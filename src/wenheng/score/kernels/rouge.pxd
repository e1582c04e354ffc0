from wenheng.score.kernels.kernel cimport Kernel
from wenheng.score.kernels.ngrams cimport Ngrams


cdef double f_measure(double precision, double recall) noexcept nogil


cdef class RougeKernel(Kernel):
    cdef bint pooled, by_recall

    cdef void record(
        self, double hits, double hypothesis, double reference, double* row, Py_ssize_t at
    ) noexcept nogil
    cdef double share(self, double hits, double total) noexcept nogil
    cdef void combine(self, double* other, double* row, Py_ssize_t at) noexcept nogil
    cdef double merit(self, double* row, Py_ssize_t at) noexcept nogil
    cdef void finish(self, Py_ssize_t references, double* row, Py_ssize_t at) noexcept nogil
    cdef double score(self, double* row, Py_ssize_t at) noexcept nogil


cdef class RougeNKernel(RougeKernel):
    cdef Ngrams ngrams
    cdef Py_ssize_t n

    cdef void hold(self, Py_ssize_t reference) noexcept nogil
    cdef void release(self, Py_ssize_t reference) noexcept nogil
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
