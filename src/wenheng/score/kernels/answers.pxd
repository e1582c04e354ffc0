from wenheng.score.kernels.kernel cimport Kernel
from wenheng.score.kernels.rouge cimport RougeNKernel


cdef bint same_items(
    int* items, int* bounds, Py_ssize_t a, Py_ssize_t b, int lowest
) noexcept nogil


cdef class ExactKernel(Kernel):
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil


cdef class TokenF1Kernel(RougeNKernel):
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
