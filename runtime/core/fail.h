/* How a run ends badly. */
#ifndef RUNTIME_CORE_FAIL_H
#define RUNTIME_CORE_FAIL_H

/* In a public function, the place to blame for misuse. */
#define ANT__CALLER __builtin_return_address(0)

_Noreturn void ant__panic_at(const void *place, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));
_Noreturn void ant__deadlock(void) __attribute__((cold));

#endif
