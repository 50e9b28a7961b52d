#include "runtime/libc/files/syscall.h"

#include "runtime/kernel/options.h"

/* Error numbers up to ERANGE are the same in newlib and in Linux. */
static int translate(int64_t error) {
    static const uint8_t others[][2] = {{36, ENAMETOOLONG}, {38, ENOSYS},    {39, ENOTEMPTY},
                                        {40, ELOOP},        {75, EOVERFLOW}, {95, ENOTSUP},
                                        {122, EDQUOT}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (others[i][0] == error)
            return others[i][1];
    return error <= ERANGE ? (int)error : EIO;
}

int64_t ant__syscall(const struct syscall *call) {
    static ant_fair_lock_t lock;
    if (!hal_machine.hosted)
        return ant__fail(ENOSYS);
    ant_fair_lock(&lock);
    int64_t result =
        ant__options.has_proxy ? ant__proxy_syscall(call) : ant__semihosted_syscall(call);
    ant_fair_unlock(&lock);
    return result < 0 ? ant__fail(translate(-result)) : result;
}
