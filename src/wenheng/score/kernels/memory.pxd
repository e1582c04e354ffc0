cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t


cdef inline void* address(object store) except? NULL:
    cdef Py_buffer view
    PyObject_GetBuffer(store, &view, PyBUF_C_CONTIGUOUS)
    cdef void* start = view.buf
    PyBuffer_Release(&view)
    return start

cdef inline unsigned char* as_bytes(object store) except? NULL:
    return <unsigned char*>address(store)

cdef inline int* as_ints(object store) except? NULL:
    return <int*>address(store)

cdef inline uint64_t* as_words(object store) except? NULL:
    return <uint64_t*>address(store)

cdef inline double* as_reals(object store) except? NULL:
    return <double*>address(store)

cdef inline bytes copy_bytes(unsigned char* start, Py_ssize_t size):
    return start[:size]

cdef inline int check_interrupt() except -1 with gil:
    return PyErr_CheckSignals()


@cython.final
cdef class Buffer:
    cdef bytearray store
    cdef Py_ssize_t item_size, capacity
    cdef unsigned char* bytes
    cdef int* ints
    cdef uint64_t* words
    cdef double* reals

    cdef int reserve(self, Py_ssize_t count) except -1 nogil
    cdef int grow(self, Py_ssize_t count) except -1 with gil
