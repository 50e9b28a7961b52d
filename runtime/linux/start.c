/* Loads a Linux program, gives it its arguments, and starts it.
 *
 * The host has read the ELF file (qemu/antler/elf/linux.py). The address space is laid out as Linux
 * would without randomisation: the program, its heap above that, its stack at the top, and what
 * mmap() gives below the stack. */
#include "runtime/libc/start.h"

#include <string.h>

#include "runtime/kernel/options.h"
#include "runtime/libc/summary.h"
#include "runtime/linux/fault_report.h"
#include "runtime/linux/files/files.h"
#include "runtime/linux/memory/memory.h"
#include "runtime/linux/signals/signals.h"
#include "runtime/linux/system.h"

enum { MAX_SEGMENTS = 32, STACK_GAP = 128 << 20, RANDOM_BYTES = 16 };
enum { ANONYMOUS_AT = LINUX_MAP_PRIVATE | LINUX_MAP_ANONYMOUS | LINUX_MAP_FIXED };

struct program {
    char name[256];
    int64_t handle;
    uint64_t entry, headers, header_count, stack_size, stack_protection, segment_count;
    struct segment {
        uint64_t address, size, offset, file_size, protection;
    } segments[MAX_SEGMENTS]; /* in the order of their addresses */
};

const size_t ant__main_stack_size = 0; /* the kernel's stack stays in scratch */

/* All at once, so that the program starts without page faults, and its code is in one piece. */
static void load(int64_t handle, const struct segment *segment, uint64_t mapped_end) {
    uint64_t start = linux_page_down(segment->address);
    uint64_t end = linux_page_up(segment->address + segment->size);
    if (start < mapped_end) { /* it shares a page with the one before */
        linux_mprotect(start, LINUX_PAGE, LINUX_PROT_WRITE);
        start = mapped_end;
    }
    if (start < end && linux_mmap(start, end - start, LINUX_PROT_WRITE, ANONYMOUS_AT, -1, 0) < 0)
        ant__refuse("the program needs %llu MiB for its variables, and has %llu; raise RAM",
                    (unsigned long long)segment->size >> 20,
                    (unsigned long long)linux_memory_use().total >> 20);
    for (uint64_t done = 0, size; (size = segment->file_size - done); done += size) {
        void *run = linux_user_run(segment->address + done, &size, LINUX_PROT_WRITE);
        if (LINUX_HOST(SYS_PREAD, {handle, (int64_t)(segment->offset + done)}, .output = run,
                       .size = size) != (int64_t)size)
            ant__refuse("the program's file has changed since it was checked");
    }
}

static void protect(const struct segment *segment, const struct segment *before) {
    uint64_t start = linux_page_down(segment->address);
    if (linux_mprotect(start, segment->address + segment->size - start, segment->protection))
        ant__refuse("the program has code at %p, where Antler's is; link it at the usual address",
                    (void *)start);
    if (before && start < before->address + before->size)
        linux_mprotect(start, LINUX_PAGE, segment->protection | before->protection);
    if (segment->protection & LINUX_PROT_EXEC) {
        linux_code.start = linux_code.end ? linux_code.start : start;
        linux_code.end = segment->address + segment->size;
    }
}

static void make_address_space(const struct program *program) {
    const struct segment *first = program->segments;
    const struct segment *last = &first[program->segment_count - 1];
    uint64_t stack = LINUX_USER_END - (linux_stack_size = program->stack_size);
    linux_mmap_start(last->address + last->size, stack - STACK_GAP);
    for (const struct segment *each = first; each <= last; each++)
        load(program->handle, each,
             each > first ? linux_page_up(each[-1].address + each[-1].size) : 0);
    for (const struct segment *each = first; each <= last; each++)
        protect(each, each > first ? each - 1 : NULL);
    if (linux_mmap(stack, linux_stack_size, program->stack_protection, ANONYMOUS_AT, -1, 0) < 0)
        ant__refuse("STACK is more than RAM has room for");
    linux_map_signal_return();
}

static uint64_t push(uint64_t *sp, const void *data, size_t size) {
    linux_copy_out(*sp -= size, data, size);
    return *sp;
}

/* Replaces each string by the address of its copy. Returns the list's size, with its NULL. */
static size_t push_strings(uint64_t *sp, char **list) {
    size_t count = 0;
    while (list[count])
        count++;
    for (size_t i = count; i--;)
        list[i] = (char *)push(sp, list[i], strlen(list[i]) + 1);
    return (count + 1) * sizeof *list;
}

static uint64_t extensions(void) {
    uint64_t bits = 0;
    for (const char *letter = hal_vector_bits() ? "IMAFDCV" : "IMAFDC"; *letter; letter++)
        bits |= 1U << (*letter - 'A');
    return bits;
}

/* As the System V ABI has it: argc, argv, the environment, the auxiliary vector, and strings. */
static uint64_t make_stack(const struct program *program, uint64_t argc, char **argv,
                           char **environment) {
    enum { AT_PHDR = 3, AT_PHENT, AT_PHNUM, AT_PAGESZ, AT_ENTRY = 9, AT_HWCAP = 16, AT_CLKTCK };
    enum { AT_SECURE = 23, AT_RANDOM = 25, AT_EXECFN = 31, HEADER_SIZE = 56, TICKS = 100 };
    uint64_t sp = LINUX_USER_END - RANDOM_BYTES;
    uint64_t random = sp;
    linux_getrandom(random, RANDOM_BYTES);
    size_t environment_size = push_strings(&sp, environment);
    size_t argv_size = push_strings(&sp, argv);
    const uint64_t auxiliary[][2] = {
        {AT_PHDR, program->headers},
        {AT_PHENT, HEADER_SIZE},
        {AT_PHNUM, program->header_count},
        {AT_PAGESZ, LINUX_PAGE},
        {AT_ENTRY, program->entry},
        {AT_HWCAP, extensions()},
        {AT_CLKTCK, TICKS},
        {AT_SECURE, false},
        {AT_RANDOM, random},
        {AT_EXECFN, (uintptr_t)argv[0]},
        {0, 0},
    };
    size_t lists = sizeof argc + argv_size + environment_size + sizeof auxiliary;
    sp = ((sp - lists) & -(uint64_t)16) + lists;
    push(&sp, auxiliary, sizeof auxiliary);
    push(&sp, environment, environment_size);
    push(&sp, argv, argv_size);
    return push(&sp, &argc, sizeof argc);
}

void ant__run_program(int argc, char **argv, char **environment) {
    static struct program program;
    if (!ant__options.has_proxy ||
        LINUX_HOST(SYS_PROGRAM, .output = &program, .size = sizeof program) < 0)
        ant__refuse("this image runs a Linux program, which `antler run` must give it");
    linux_tasks_start();
    linux_pages_start();
    linux_page_table_create();
    ant_on_all(linux_page_table_use, NULL);
    if (ant__chip.io_harts)
        linux_page_table_use(NULL);

    make_address_space(&program);
    argv[0] = program.name;
    linux_current->start = (struct hal_user_registers){
        .pc = program.entry, .sp = make_stack(&program, (uint64_t)argc, argv, environment)};
    ant__summary_begin();
    linux_task_run(linux_current);
}
