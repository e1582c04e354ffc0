cimport cython

from wenheng.score.kernels.memory cimport Buffer


cdef bint fold_ascii(int* codes, Py_ssize_t start, Py_ssize_t end) noexcept nogil
cdef bint has_markup(str text) except -1


@cython.final
cdef class Texts:
    cdef Buffer codes, bounds
    cdef Py_ssize_t count, size
    cdef object rewrite_hypothesis, rewrite_reference
    cdef bint lowercase, markup_only, has_ids, has_strings

    cdef void clear(self) noexcept
    cdef int add(self, object text, bint is_reference) except -1
    cdef int room(self, Py_ssize_t length) except -1
    @cython.locals(character=Py_UCS4)
    cdef int copy(self, str text) except -1
    cdef int copy_lower(self, str text) except -1
    cdef int copy_tokens(self, object tokens) except -1
    cdef int copy_id(self, long long value) except -1
