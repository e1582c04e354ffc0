cimport cython

from wenheng.core.scripts cimport Census
from wenheng.score.kernels.kernel cimport Kernel
from wenheng.score.kernels.memory cimport Buffer, as_reals, check_interrupt, copy_bytes
from wenheng.score.kernels.think cimport has_think_tag
from wenheng.score.kernels.tokens cimport Tokens


cdef object make_score(double value, object label, bytes row)
@cython.locals(cells=bytes, size=Py_ssize_t, i=Py_ssize_t)
cpdef list label_rows(object values, object label, object rows)


@cython.final
cdef class Engine:
    cdef list kernels
    cdef Kernel first_kernel
    cdef Tokens first_stream
    cdef Buffer references, weights
    cdef Py_ssize_t segment, segments, hypotheses
    cdef readonly Py_ssize_t fewest_references, most_references
    cdef bint pretokenized

    @cython.locals(stream=Tokens)
    cdef void clear(self) noexcept
    @cython.locals(stream=Tokens)
    cdef int add(self, object text, bint is_reference) except -1
    cdef Py_ssize_t add_references(self, object entry) except -1
    cdef int add_weights(self, object weights, Py_ssize_t count) except -1
    cdef int begin_segment(self, object entry, object weights) except -1
    @cython.locals(first=Py_ssize_t)
    cdef int run(self) except -1 nogil
    @cython.locals(kernel=Kernel, system=list)
    cpdef list rows(self, list systems, list references, object weights)
    cdef int run_pair(self, object hypothesis, object entry, object weights) except -1
    @cython.locals(kernel=Kernel, m=Py_ssize_t, n=Py_ssize_t)
    cpdef object matrix(self, list hypotheses, list references)


@cython.final
cdef class PairScorer:
    cdef object prepare, as_segment
    cdef list keys
    cdef dict idle
    cdef Census census

    @cython.locals(engine=Engine, kernel=Kernel, labels=list, ready=tuple, idle=list)
    cpdef object score(self, object hypothesis, object entry, object weights, bint keyed)
