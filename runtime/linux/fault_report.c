#include "runtime/linux/fault_report.h"

#include "runtime/kernel/panic.h"
#include "runtime/linux/memory/space.h"
#include "runtime/linux/threads/task.h"

enum { MAX_WORDS = 400, MAX_STACK = 8 << 20 };

struct hal_range linux_code;

static __thread bool blames_program;

void linux_blame_program(void) {
    blames_program = true;
}

void linux_fail_by_signal(int number) {
    static const char *const names[] = {
        "HUP",  "INT",  "QUIT", "ILL",  "TRAP", "ABRT", "BUS",  "FPE",
        "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM",
    };
    linux_sync_all();
    if ((size_t)number <= sizeof names / sizeof *names)
        LINUX_FAIL("the program was ended by SIG%s", names[number - 1]);
    LINUX_FAIL("the program was ended by signal %d", number);
}

/* As hal_trace_print(), but through the page table. The stack ends at its first missing page. */
static void print_user_trace(const struct hal_user_registers *registers) {
    uint64_t sp = registers->sp;
    ant__console_print("    stack %zx %zx %zx %zx", registers->pc, registers->ra, sp,
                       registers->fp);
    unsigned printed = 0;
    for (uint64_t at = sp & -sizeof at; at - sp + sizeof at < MAX_STACK && printed < MAX_WORDS;
         at += sizeof at) {
        const hal_word_t *entry = linux_entry(at, false);
        if (!entry || !(hal_load(entry) & PTE_PRESENT)) {
            if (printed)
                break;
            at |= LINUX_PAGE - sizeof at; /* a frame that has overflowed, or is untouched */
            continue;
        }
        uint64_t word = *(const uint64_t *)(linux_page_of(hal_load(entry)) + at % LINUX_PAGE);
        if ((word >= linux_code.start && word < linux_code.end) || word - at - 1 < MAX_STACK) {
            ant__console_print(" %zx=%zx", at - sp, word);
            printed++;
        }
    }
    ant__console_print("\n");
}

void ant__print_trace(const struct ant__thread *thread, const struct hal_trace *trace) {
    const struct task *task =
        thread ? *(struct task **)hal_tls_of(&thread->hal, &linux_current) : NULL;
    if (task && task->frame && (blames_program || thread->hart->deadlock_trace))
        print_user_trace(&task->frame->registers);
    else if (thread)
        hal_trace_print(trace, (uintptr_t)thread->canary, thread->stack_top);
}
