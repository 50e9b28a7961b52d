// What std::terminate() does by default. libstdc++'s own handler links a demangler into every
// program, and loses its message if two harts come at once. qemu/antler/elf/backtrace.py demangles.
#include <cxxabi.h>

#include <exception>
#include <typeinfo>

extern "C" {
#include "runtime/libc/libc.h"
}

void __gnu_cxx::__verbose_terminate_handler() {
    const std::type_info *type = abi::__cxa_current_exception_type();
    if (!type)
        ANT__ABORT("std::terminate(), without an exception");
    try {
        throw;
    } catch (const std::exception &exception) {
        ANT__ABORT("uncaught exception of type %s: %s", type->name(), exception.what());
    } catch (...) {
        ANT__ABORT("uncaught exception of type %s", type->name());
    }
}
