cimport cython
from libc.stdint cimport uint64_t

from wenheng.score.kernels.memory cimport Buffer, check_interrupt


cdef Py_ssize_t count_ones(uint64_t word) noexcept nogil
cdef uint64_t low_bits(Py_ssize_t count) noexcept nogil


@cython.final
cdef class Aligner:
    cdef Buffer masks, carries, columns
    cdef Py_ssize_t a_start, a_end, b_start, b_end

    cdef int reserve(self, Py_ssize_t distinct, Py_ssize_t length) except -1 nogil
    cdef Py_ssize_t trim(
        self, int* ids, Py_ssize_t a_start, Py_ssize_t a_end, Py_ssize_t b_start, Py_ssize_t b_end
    ) noexcept nogil
    @cython.locals(bit=uint64_t)
    cdef void set_masks(self, int* ids, Py_ssize_t start, Py_ssize_t end) noexcept nogil
    cdef void clear_masks(self, int* ids, Py_ssize_t start, Py_ssize_t end) noexcept nogil
    @cython.locals(flat=uint64_t, matched=uint64_t, total=uint64_t, carry=uint64_t)
    cdef Py_ssize_t lcs_stripes(self, int* ids, bint keep) except -1 nogil
    cdef Py_ssize_t lcs_length(
        self, int* ids, Py_ssize_t a_start, Py_ssize_t a_end, Py_ssize_t b_start, Py_ssize_t b_end
    ) except -1 nogil
    @cython.locals(equal=Py_ssize_t, flat=Py_ssize_t)
    cdef int mark_lcs(
        self, int* ids, Py_ssize_t a_start, Py_ssize_t a_end, Py_ssize_t b_start, Py_ssize_t b_end,
        unsigned char* marks,
    ) except -1 nogil
    cdef Py_ssize_t edit_distance(
        self, int* ids, Py_ssize_t a_start, Py_ssize_t a_end, Py_ssize_t b_start, Py_ssize_t b_end
    ) except -1 nogil
    @cython.locals(distance=Py_ssize_t, end=Py_ssize_t)
    cdef Py_ssize_t banded_distance(self, int* ids, Py_ssize_t bound) except -1 nogil
    @cython.locals(no_gain_above=uint64_t, loss_above=uint64_t, no_gain=uint64_t)
    cdef Py_ssize_t myers_stripe(
        self, int* ids, Py_ssize_t start, Py_ssize_t end, Py_ssize_t rows
    ) noexcept nogil
