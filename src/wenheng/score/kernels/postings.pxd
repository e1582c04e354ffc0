cimport cython

from wenheng.score.kernels.decimals cimport Decimals
from wenheng.score.kernels.dictionary cimport Dictionary
from wenheng.score.kernels.memory cimport Buffer, as_bytes, as_ints, as_reals, copy_bytes


cpdef bytes as_id(object value, int line)
@cython.locals(number=double)
cpdef double as_number(object value, str name, int line) except? -1


@cython.final
cdef class Postings:
    cdef object take
    cdef bint grouped, is_open
    cdef dict shelves
    cdef bytes query
    cdef Buffer entries, values, lines, order
    cdef Dictionary documents
    cdef Py_ssize_t size
    cdef readonly Py_ssize_t count

    cpdef select(self, bytes query)
    cdef int append(
        self, unsigned char* text, Py_ssize_t start, Py_ssize_t end, double value, int line
    ) except -1
    cdef int add(self, bytes document, double value, int line) except -1
    cpdef add_all(self, object documents, object values, str name, int line)
    @cython.locals(at=Py_ssize_t, line=int, queries=list, documents=list, values=list)
    cpdef add_records(self, object lines, list columns, str name)
    @cython.locals(shelf=bytearray)
    cdef int close(self) except -1
    @cython.locals(at=Py_ssize_t, count=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t)
    cdef int hand_on(self, bytes query, bytearray store, Py_ssize_t size) except -1
    cpdef dict relevant(self)
    @cython.locals(lowest=int, whole=int, place=double)
    cpdef tuple stray_rank(self)
    @cython.locals(
        name=bytes, document=Py_ssize_t, n=Py_ssize_t, k=Py_ssize_t, outranked=Py_ssize_t,
        outscored=Py_ssize_t, tied=Py_ssize_t, rank=Py_ssize_t, first=Py_ssize_t, last=Py_ssize_t,
    )
    cpdef list locate(self, dict grades)
    @cython.locals(low=Py_ssize_t)
    cdef Py_ssize_t outscoring(self, Py_ssize_t document, Py_ssize_t n) noexcept
    cdef Py_ssize_t outranking(self, Py_ssize_t document, Py_ssize_t low, Py_ssize_t n) noexcept


@cython.final
cdef class LineParser:
    cdef Postings postings
    cdef Decimals decimals
    cdef Buffer bounds
    cdef Py_ssize_t fields, found, query, document, value, header_line
    cdef int separator
    cdef str value_name
    cdef double sign

    @cython.locals(at=Py_ssize_t)
    cpdef Py_ssize_t parse(self, bytes block, Py_ssize_t line) except -1
    cdef bint is_comment(self, unsigned char* text) noexcept
    @cython.locals(found=Py_ssize_t)
    cdef Py_ssize_t split_at_spaces(self, unsigned char* text, Py_ssize_t at) noexcept
    @cython.locals(count=Py_ssize_t)
    cdef Py_ssize_t split(self, unsigned char* text, Py_ssize_t at) noexcept
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, value=double)
    cdef int enter(self, unsigned char* text, Py_ssize_t line) except -1
    @cython.locals(tag=double)
    cdef bint has_remark(self, unsigned char* text) except -1
    @cython.locals(query=bytes)
    cdef bint continues(self, unsigned char* text, Py_ssize_t start, Py_ssize_t end) except -1
