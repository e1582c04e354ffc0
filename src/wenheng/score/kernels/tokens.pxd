cimport cython
from libc.stdint cimport uint64_t

from wenheng.score.kernels.interner cimport Interner
from wenheng.score.kernels.memory cimport Buffer
from wenheng.score.kernels.ngrams cimport Ngrams
from wenheng.score.kernels.porter cimport Stemmer
from wenheng.score.kernels.scanner cimport Scanner
from wenheng.score.kernels.texts cimport Texts


@cython.locals(key=uint64_t, digest=uint64_t, is_ascii=bint)
cdef uint64_t token_key(int* codes, Py_ssize_t start, Py_ssize_t end) noexcept nogil


@cython.final
cdef class Tokens:
    cdef Texts batch
    cdef Scanner scanner
    cdef Stemmer stemmer
    cdef Interner vocabulary
    cdef Ngrams ngrams
    cdef Tokens next
    cdef Buffer ids, starts, hashed, owners
    cdef Py_ssize_t first_text, references, texts, distinct
    cdef int sentence_end
    cdef bint keeps_everything

    cdef int encode(
        self, Py_ssize_t first_text, Py_ssize_t references, Py_ssize_t texts
    ) except -1 nogil
    @cython.locals(start=Py_ssize_t)
    cdef int copy_code_points(self, Py_ssize_t first_text, Py_ssize_t texts) except -1 nogil
    cdef int number_tokens(self, Py_ssize_t first_text, Py_ssize_t texts) except -1 nogil
    cdef void stem(self, Py_ssize_t count) noexcept nogil
    @cython.locals(inexact=Py_ssize_t, hashed=Py_ssize_t, i=Py_ssize_t)
    cdef Py_ssize_t hash_long_tokens(self, Py_ssize_t count) except -1 nogil
    cdef int verify(self, Py_ssize_t hashed, Py_ssize_t count) except -1 nogil
    cdef bint same(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil
    cdef Py_ssize_t token_start(self, Py_ssize_t token) noexcept nogil
    cdef Py_ssize_t length(self, Py_ssize_t text) noexcept nogil
    cdef Py_ssize_t sentences(self, Py_ssize_t text, Buffer bounds) except -1 nogil
