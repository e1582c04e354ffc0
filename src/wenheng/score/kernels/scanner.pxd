cimport cython
from libc.stdint cimport int64_t, uint64_t

from wenheng.score.kernels.memory cimport Buffer, as_bytes


@cython.final
cdef class Scanner:
    cdef object classify, table
    cdef unsigned char* kinds
    cdef bint padded, single
    cdef Buffer keys, ends, lengths
    cdef Py_ssize_t split_stop

    cdef int reserve(self, Py_ssize_t characters) except -1 nogil
    cdef int learn(self, int code) except -1 with gil
    cdef int kind(self, int code) except -1 nogil
    @cython.locals(
        key=uint64_t, keep=int64_t, kind=Py_ssize_t, previous=Py_ssize_t, length=Py_ssize_t,
        code=uint64_t,
    )
    cdef Py_ssize_t scan(
        self, int* codes, Py_ssize_t start, Py_ssize_t end, Py_ssize_t count
    ) except -1 nogil
    cdef Py_ssize_t scan_characters(
        self, int* codes, Py_ssize_t start, Py_ssize_t end, Py_ssize_t count
    ) except -1 nogil
    cdef int settle(
        self, int* codes, Py_ssize_t start, Py_ssize_t end, Py_ssize_t at, int previous
    ) except -1 nogil
    cdef int settle_stop(
        self, int* codes, Py_ssize_t start, Py_ssize_t end, Py_ssize_t at, int previous
    ) except -1 nogil
    cdef int settle_edge(
        self, int* codes, Py_ssize_t start, Py_ssize_t end, Py_ssize_t at
    ) except -1 nogil
    cpdef list split(self, str text)
