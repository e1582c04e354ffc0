cimport cython
from libc.math cimport ceil

from wenheng.score.kernels.bitparallel cimport Aligner
from wenheng.score.kernels.kernel cimport Kernel, limit_pair
from wenheng.score.kernels.memory cimport Buffer, check_interrupt


@cython.final
cdef class Band:
    cdef Buffer costs, moves
    cdef Py_ssize_t m, n, reach, stride
    cdef double slope

    cdef int reset(self, Py_ssize_t m, Py_ssize_t n) except -1 nogil
    cdef Py_ssize_t centre(self, Py_ssize_t i) noexcept nogil
    @cython.locals(diagonal=int, left=int, cost=int, move=int)
    cdef Py_ssize_t distance(self, int* words, Py_ssize_t start) noexcept nogil
    cdef int move(self, Py_ssize_t i, Py_ssize_t j) noexcept nogil


cdef class TerKernel(Kernel):
    cdef Aligner aligner
    cdef Band band
    cdef Buffer words, aligned, hypothesis_errors, reference_errors, shifts
    cdef Py_ssize_t m, n, tried

    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
    @cython.locals(shifts=Py_ssize_t)
    cdef Py_ssize_t edits(self) except -1 nogil
    @cython.locals(error=bint)
    cdef void align(self) noexcept nogil
    @cython.locals(
        count=Py_ssize_t, length=Py_ssize_t, wrong_here=bint, wrong_there=bint, in_place=bint
    )
    cdef Py_ssize_t list_shifts(self) noexcept nogil
    @cython.locals(previous=Py_ssize_t, target=Py_ssize_t)
    cdef Py_ssize_t list_targets(
        self, Py_ssize_t count, Py_ssize_t start, Py_ssize_t source, Py_ssize_t length
    ) noexcept nogil
    @cython.locals(landing=Py_ssize_t)
    cdef void try_shift(self, Py_ssize_t shift) noexcept nogil
    cdef bint beats(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil
    @cython.locals(best=Py_ssize_t, last=Py_ssize_t)
    cdef Py_ssize_t shift_best(self, Py_ssize_t count, Py_ssize_t distance) except -1 nogil
    cdef void combine(self, double* other, double* row, Py_ssize_t at) noexcept nogil
    cdef void finish(self, Py_ssize_t references, double* row, Py_ssize_t at) noexcept nogil
    cdef double score(self, double* row, Py_ssize_t at) noexcept nogil
