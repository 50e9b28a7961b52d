#include_next <sched.h>

#if __GNU_VISIBLE && !defined ANTLER_SCHED_H
#define ANTLER_SCHED_H

/* A CPU is a hart. */
#define CPU_SETSIZE 1024
typedef __cpu_set_t cpu_set_t;

#define CPU_ALLOC_SIZE(count) (((size_t)(count) + 63) / 64 * 8)
#define CPU_ALLOC(count) ((cpu_set_t *)__builtin_malloc(CPU_ALLOC_SIZE(count)))
#define CPU_FREE(set) __builtin_free(set)

#define CPU_ZERO_S(size, set) ((void)__builtin_memset(set, 0, size))
#define CPU_SET_S(cpu, size, set) ant__cpu_assign((size_t)(cpu), size, set, 1)
#define CPU_CLR_S(cpu, size, set) ant__cpu_assign((size_t)(cpu), size, set, 0)
#define CPU_ISSET_S(cpu, size, set) ant__cpu_is_set((size_t)(cpu), size, set)
#define CPU_COUNT_S(size, set) ant__cpu_count(size, set)
#define CPU_EQUAL_S(size, one, other) (__builtin_memcmp(one, other, size) == 0)
#define CPU_AND_S(size, result, one, other) ant__cpu_combine(size, result, one, other, '&')
#define CPU_OR_S(size, result, one, other) ant__cpu_combine(size, result, one, other, '|')
#define CPU_XOR_S(size, result, one, other) ant__cpu_combine(size, result, one, other, '^')

#define CPU_ZERO(set) CPU_ZERO_S(sizeof(cpu_set_t), set)
#define CPU_SET(cpu, set) CPU_SET_S(cpu, sizeof(cpu_set_t), set)
#define CPU_CLR(cpu, set) CPU_CLR_S(cpu, sizeof(cpu_set_t), set)
#define CPU_ISSET(cpu, set) CPU_ISSET_S(cpu, sizeof(cpu_set_t), set)
#define CPU_COUNT(set) CPU_COUNT_S(sizeof(cpu_set_t), set)
#define CPU_EQUAL(one, other) CPU_EQUAL_S(sizeof(cpu_set_t), one, other)
#define CPU_AND(result, one, other) CPU_AND_S(sizeof(cpu_set_t), result, one, other)
#define CPU_OR(result, one, other) CPU_OR_S(sizeof(cpu_set_t), result, one, other)
#define CPU_XOR(result, one, other) CPU_XOR_S(sizeof(cpu_set_t), result, one, other)

__BEGIN_DECLS
void ant__cpu_assign(size_t, size_t, cpu_set_t *, int);
int ant__cpu_is_set(size_t, size_t, const cpu_set_t *);
int ant__cpu_count(size_t, const cpu_set_t *);
void ant__cpu_combine(size_t, cpu_set_t *, const cpu_set_t *, const cpu_set_t *, int);
int sched_getaffinity(pid_t, size_t, cpu_set_t *);
int sched_setaffinity(pid_t, size_t, const cpu_set_t *);
int sched_getcpu(void);
__END_DECLS

#endif
