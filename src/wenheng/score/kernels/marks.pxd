cimport cython

from wenheng.score.kernels.memory cimport Buffer, copy_bytes
from wenheng.score.kernels.ngrams cimport Ngrams
from wenheng.score.kernels.tokens cimport Tokens


cdef object as_array(Buffer buffer, Py_ssize_t count)


@cython.final
cdef class Marker:
    cdef Tokens tokens
    cdef Ngrams ngrams
    cdef Buffer matched, runs
    cdef Py_ssize_t size

    cdef int encode(self, list texts) except -1
    cpdef tuple mark(self, list texts, Py_ssize_t hypotheses)
    @cython.locals(n=Py_ssize_t)
    cdef void mark_side(
        self, Py_ssize_t first, Py_ssize_t last, Py_ssize_t other, Py_ssize_t other_last,
        bint wanted,
    ) noexcept nogil
    cdef bint is_held(self, Py_ssize_t token, Py_ssize_t n) noexcept nogil
    @cython.locals(i=Py_ssize_t, n=Py_ssize_t, start=Py_ssize_t)
    cdef void match(self, Py_ssize_t text) noexcept nogil
    @cython.locals(i=Py_ssize_t, at=Py_ssize_t, start=Py_ssize_t, last=Py_ssize_t)
    cdef void write(self, Py_ssize_t text, bint wanted) noexcept nogil
    cdef void put(self, Py_ssize_t length) noexcept nogil
