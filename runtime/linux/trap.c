/* What brings a task from user mode into the kernel: a system call, a fault or an interrupt. */
#include "runtime/linux/trap.h"

#include "runtime/kernel/irq/slice.h"
#include "runtime/linux/fault_report.h"
#include "runtime/linux/memory/memory.h"
#include "runtime/linux/signals/signals.h"

enum { INSTRUCTION_SIZE = 4, SYS_RT_SIGRETURN = 139 };
enum { NEAR_STACK_POINTER = 256 };

void linux_return_to_user(const uint64_t *first_argument) {
    struct task *self = linux_current;
    for (;;) {
        linux_enter_user_mode();
        /* An alert sets the flag and then looks at the mode, so one of the two sees the other. */
        if (likely(!hal_load(&self->needs_attention) && !first_argument))
            return;
        linux_leave_user_mode();
        hal_swap(&self->needs_attention, false);
        linux_deliver_signals(first_argument);
        first_argument = NULL;
        linux_follow_affinity();
    }
}

static void call_and_return(struct hal_user_registers *registers) {
    uint64_t first_argument = registers->a[0];
    int64_t result = 0;
    registers->pc += INSTRUCTION_SIZE;
    if (unlikely(registers->a[7] == SYS_RT_SIGRETURN)) {
        linux_sigreturn();
    } else {
        result = linux_system_call(registers->a[7], registers->a);
        registers->a[0] = (uint64_t)(result == -LINUX_ERESTARTSYS ? -LINUX_EINTR : result);
    }
    linux_return_to_user(result == -LINUX_ERESTARTSYS ? &first_argument : NULL);
}

static void signal_or_fail(int number, int code, uint64_t address, const char *what) {
    if (linux_deliver_fault(number, code, address))
        return;
    linux_sync_all();
    LINUX_FAIL("%s (%p)", what, (void *)address);
}

static void page_fault(const struct hal_user_registers *registers, uint64_t address,
                       unsigned access) {
    enum linux_fault fault = linux_page_fault(address, access);
    if (fault == LINUX_FAULT_SERVED)
        return;
    const char *what = access == LINUX_PROT_EXEC    ? "SIGSEGV: jump to a bad address"
                       : access == LINUX_PROT_WRITE ? "SIGSEGV: store to a bad address"
                                                    : "SIGSEGV: load from a bad address";
    if (address - registers->sp + NEAR_STACK_POINTER < 2 * NEAR_STACK_POINTER ||
        !linux_user_pointer(registers->sp, LINUX_PROT_WRITE))
        what = "SIGSEGV: stack overflow; raise STACK, or the thread's own size";
    signal_or_fail(LINUX_SIGSEGV, (int)fault, address, what);
}

/* User mode may not read the counters, so that it gets the chip's and not the host's. */
static bool read_counter(struct hal_user_registers *registers) {
    enum { READ = 0x2073, READ_MASK = 0xff07f, CYCLE = 0xc00, TIME, INSTRET };
    uint32_t bits;
    if (LINUX_GET(bits, registers->pc) || (bits & READ_MASK) != READ || bits >> 20 < CYCLE ||
        bits >> 20 > INSTRET)
        return false;
    uint64_t value = bits >> 20 == CYCLE  ? hal_cycles()
                     : bits >> 20 == TIME ? hal_csr_read_counter(time)
                                          : hal_csr_read_counter(instret);
    unsigned destination = bits >> 7 & 31;
    if (destination)
        registers->x[destination] = value;
    registers->pc += INSTRUCTION_SIZE;
    return true;
}

/* Another hart's, for what linux_return_to_user() will see to; or the end of a time slice. */
static void interrupt(void) {
    struct hart *self = ant__self();
    hal_acknowledge(&self->hal);
    hal_swap(&self->hal.is_interrupted, false);
    bool gives_way = ant__tick(self, true);
    hal_set_alarms(&self->hal);
    if (gives_way)
        ant__preempt();
}

void ant__user_trap(struct hal_user_frame *frame, intptr_t cause, uintptr_t value) {
    enum { FIRST_CODE = 1 }; /* ILL_ILLOPC, TRAP_BRKPT and BUS_ADRALN */
    struct hal_user_registers *registers = &frame->registers;
    linux_leave_user_mode();
    switch (cause) {
    case HAL_CAUSE_SYSTEM_CALL:
        call_and_return(registers);
        return;
    case HAL_CAUSE_FETCH_PAGE_FAULT:
        page_fault(registers, value, LINUX_PROT_EXEC);
        break;
    case HAL_CAUSE_LOAD_PAGE_FAULT:
        page_fault(registers, value, LINUX_PROT_READ);
        break;
    case HAL_CAUSE_STORE_PAGE_FAULT:
        page_fault(registers, value, LINUX_PROT_WRITE);
        break;
    case HAL_CAUSE_ILLEGAL_INSTRUCTION:
        if (!read_counter(registers))
            signal_or_fail(LINUX_SIGILL, FIRST_CODE, registers->pc, "SIGILL: illegal instruction");
        break;
    case HAL_CAUSE_BREAKPOINT:
        signal_or_fail(LINUX_SIGTRAP, FIRST_CODE, registers->pc, "SIGTRAP: breakpoint");
        break;
    default:
        if (cause < 0)
            interrupt();
        else
            signal_or_fail(LINUX_SIGBUS, FIRST_CODE, value, "SIGBUS: misaligned access");
    }
    linux_return_to_user(NULL);
}
