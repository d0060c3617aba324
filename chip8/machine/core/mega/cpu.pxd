from .. cimport cpu as ordinary
from ..cpu cimport Cpu, Handler
from .canvas cimport Canvas


cdef class MegaCpu(Cpu):
    cdef readonly Canvas canvas
    cdef readonly object sampler

    cdef Handler find_handler(self, str name) except NULL


cdef MegaCpu mega(Cpu cpu)
cdef Handler handler_named(str name) except NULL
