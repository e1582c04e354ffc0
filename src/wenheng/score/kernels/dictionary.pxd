cimport cython
from libc.stdint cimport uint64_t

from wenheng.score.kernels.memory cimport Buffer, as_bytes, copy_bytes


@cython.locals(state=uint64_t)
cdef int digest(unsigned char* text, Py_ssize_t start, Py_ssize_t end) noexcept nogil


@cython.final
cdef class Dictionary:
    cdef Buffer text, ends, slots
    cdef Py_ssize_t count, mask

    @cython.locals(size=Py_ssize_t)
    cdef int reset(self, Py_ssize_t expected) except -1 nogil
    @cython.locals(slot=Py_ssize_t)
    cdef Py_ssize_t slot(
        self, unsigned char* text, Py_ssize_t start, Py_ssize_t end, int hashed
    ) noexcept nogil
    cdef bint spells(
        self, Py_ssize_t key, unsigned char* text, Py_ssize_t start, Py_ssize_t end
    ) noexcept nogil
    cdef int find(self, unsigned char* text, Py_ssize_t start, Py_ssize_t end) noexcept nogil
    @cython.locals(at=Py_ssize_t)
    cdef int add(self, unsigned char* text, Py_ssize_t start, Py_ssize_t end) except -1 nogil
    @cython.locals(old=Buffer, slot=Py_ssize_t)
    cdef int grow(self) except -1 with gil
    cdef bint precedes(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil


@cython.locals(dictionary=Dictionary)
cpdef Dictionary restore(bytes text, list ends)
