/* On a core without atomic instructions, one lock orders all atomic writes that a program makes.
 * GCC turns `omp atomic write` into a call of atomic.c, but `omp atomic update` into plain code
 * between two calls of the OpenMP runtime, which therefore takes that lock too. */
#ifndef RUNTIME_LIBC_COMPILER_ATOMIC_H
#define RUNTIME_LIBC_COMPILER_ATOMIC_H

#define ANT__ATOMICS_ARE_LOCKED (__GCC_ATOMIC_POINTER_LOCK_FREE != 2)

/* They nest, since a user's reduction may use atomics of its own. */
void ant__atomics_lock(void);
void ant__atomics_unlock(void);

#endif
