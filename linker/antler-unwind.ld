/* A C program keeps no unwinding rules. For C++, the linker finds runtime/libc/cxx's file first. */
