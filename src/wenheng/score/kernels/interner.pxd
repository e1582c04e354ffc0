cimport cython
from libc.stdint cimport uint64_t

from wenheng.score.kernels.memory cimport Buffer


@cython.final
cdef class Interner:
    cdef Buffer slots, known
    cdef Py_ssize_t base, count, bits

    cdef int reset(self, Py_ssize_t most) except -1 nogil
    @cython.locals(slot=Py_ssize_t, mask=Py_ssize_t, found=Py_ssize_t, count=Py_ssize_t)
    cdef void intern(
        self, uint64_t* keys, Py_ssize_t first, Py_ssize_t last, int* ids, Py_ssize_t offset
    ) noexcept nogil
