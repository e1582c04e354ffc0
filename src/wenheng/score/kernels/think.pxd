cpdef bint has_think_tag(object text) except -1
cdef bint contains_tag(str text) except -1
cpdef list tagged_indices(list texts)
