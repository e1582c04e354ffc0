cimport cython

from wenheng.score.kernels.bleu cimport brevity_penalty
from wenheng.score.kernels.kernel cimport Kernel
from wenheng.score.kernels.memory cimport Buffer
from wenheng.score.kernels.ngrams cimport Ngrams
from wenheng.score.kernels.rouge cimport RougeNKernel
from wenheng.score.kernels.rouge_lcs cimport RougeLKernel


cdef object per_cent(object share)
cdef void finish_rouge(
    double precision, double recall, double* row, Py_ssize_t at
) noexcept with gil
@cython.locals(floor=double, n=Py_ssize_t)
cdef double smoothed_bleu(double* counts, double hypothesis, double reference) except -1 with gil


cdef class SetRougeKernel(RougeNKernel):
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
    @cython.locals(count=Py_ssize_t)
    cdef Py_ssize_t distinct(self, Py_ssize_t text, int least) noexcept nogil
    cdef void finish(self, Py_ssize_t references, double* row, Py_ssize_t at) noexcept nogil


cdef class RoundedRougeLKernel(RougeLKernel):
    cdef void finish(self, Py_ssize_t references, double* row, Py_ssize_t at) noexcept nogil


cdef class MeanBleuKernel(Kernel):
    cdef Ngrams ngrams
    cdef Buffer matches

    cdef void hold(self, Py_ssize_t reference) noexcept nogil
    cdef void release(self, Py_ssize_t reference) noexcept nogil
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
