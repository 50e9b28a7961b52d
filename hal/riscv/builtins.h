/* Replaces the atomic built-ins for which GCC writes wrong code where the processor lacks an
 * instruction. boot/bare.mk includes this ahead of every source file. */
#ifndef HAL_RISCV_BUILTINS_H
#define HAL_RISCV_BUILTINS_H

#pragma GCC system_header /* no warning, whatever the dialect */

/* NOLINTBEGIN(bugprone-reserved-identifier) */

/* GCC writes a plain store even under -fno-inline-atomics, and nothing at all for an object that
 * is wider than a register. */
#define __sync_lock_release(object, ...) __atomic_store_n(object, 0, __ATOMIC_RELEASE)

#ifndef __riscv_atomic
/* GCC writes a plain load and store, as if there were one hart. */
#define __atomic_test_and_set(object, order) (__atomic_exchange_1(object, 1, order) != 0)
#define __atomic_clear(object, order) __atomic_store_1(object, 0, order)
#endif

/* NOLINTEND(bugprone-reserved-identifier) */

#endif
