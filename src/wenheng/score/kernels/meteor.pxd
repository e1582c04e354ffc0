cimport cython
from libc.math cimport pow

from wenheng.score.kernels.dictionary cimport Dictionary
from wenheng.score.kernels.kernel cimport Kernel
from wenheng.score.kernels.memory cimport Buffer
from wenheng.score.kernels.porter cimport Stemmer


@cython.final
cdef class Lexicon:
    cdef object look_up
    cdef Stemmer stemmer
    cdef Dictionary words
    cdef Buffer codes, stems, lists, synonyms
    cdef Py_ssize_t size

    cdef int clear(self) except -1 with gil
    cdef str spelling(self, int word)
    cdef int write(self, str word) except -1
    cdef int stem(self, int word) except -1 nogil
    @cython.locals(lower=str, end=Py_ssize_t, stand_in=int)
    cdef int learn_stem(self, int word) except -1 with gil
    cdef int synonym_list(self, int stem) except -1 nogil
    cdef int learn_synonyms(self, int stem) except -1 with gil


cdef class MeteorKernel(Kernel):
    cdef double alpha, beta, gamma
    cdef Lexicon lexicon
    cdef Buffer stems, last, before, partners

    cdef int count(
        self, Py_ssize_t first, Py_ssize_t last, double* rows, Py_ssize_t at
    ) except -1 nogil
    @cython.locals(token=Py_ssize_t)
    cdef int find_stems(self) except -1 nogil
    @cython.locals(token=Py_ssize_t)
    cdef int align(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, int* words, bint loosely
    ) except -1 nogil
    cdef void pair(self, Py_ssize_t token, int word) noexcept nogil
    cdef int latest_synonym(self, int stem) except -1 nogil
    @cython.locals(precision=double, recall=double, penalty=double)
    cdef int compare(
        self, Py_ssize_t hypothesis, Py_ssize_t reference, double* row, Py_ssize_t at
    ) except -1 nogil
