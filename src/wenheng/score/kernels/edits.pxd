from wenheng.score.kernels.bitparallel cimport Aligner
from wenheng.score.kernels.kernel cimport Kernel, limit_pair


cdef class ErrorRateKernel(Kernel):
    cdef Aligner aligner

    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
    cdef double merit(self, double* row, Py_ssize_t at) noexcept nogil
