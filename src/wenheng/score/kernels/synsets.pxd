cimport cython

from wenheng.score.kernels.memory cimport as_bytes


@cython.locals(low=Py_ssize_t, high=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, same=Py_ssize_t)
cdef bytes line_with(bytes file, bytes key)


@cython.final
cdef class PartOfSpeech:
    cdef bytes index, data
    cdef list endings
    cdef dict irregular

    cpdef add_synonyms(self, bytes word, set found)
    cdef int add_lemmas(self, bytes offset, set found) except -1
