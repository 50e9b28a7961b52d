#include_next <setjmp.h>
#include <sys/_sigset.h>
#include <sys/cdefs.h>

#if __POSIX_VISIBLE && !defined ANTLER_SETJMP_H
#define ANTLER_SETJMP_H

typedef struct ant__sigjmp {
    jmp_buf __registers;
    __sigset_t __mask;
    int __saves_mask;
} sigjmp_buf[1];

#define sigsetjmp(place, saves_mask) setjmp(ant__save_mask(place, saves_mask)->__registers)

__BEGIN_DECLS
struct ant__sigjmp *ant__save_mask(sigjmp_buf, int);
void siglongjmp(sigjmp_buf, int) __dead2;
__END_DECLS

#endif
