cimport cython


cpdef bint is_han(int code) noexcept
cpdef bint is_unspaced(int code) noexcept


@cython.final
cdef class Census:
    cdef Py_ssize_t texts, unspaced_texts, han, other

    cdef void clear(self) noexcept
    cpdef update(self, list entries)
    cdef Py_ssize_t add_entry(self, object entry) except -1
    @cython.locals(character=Py_UCS4, code=int)
    cdef int add(self, str text) except -1
    cdef int verdict(self) noexcept
    cdef Py_ssize_t situation(self, object entry) except -1
