/* The Sv39 page table, and the harts' cached translations of it. Tables are never freed. */
#include "hal/riscv/user.h"
#include "runtime/kernel/variables.h"
#include "runtime/linux/memory/space.h"

enum { PAGE_BITS = 12, LEVEL_BITS = 9, ENTRIES = 1 << LEVEL_BITS };
enum { IN_USER_MODE = 1, STALE = 2 };

struct ant__spinlock linux_space_lock __attribute__((aligned(64)));

static hal_word_t *root __attribute__((aligned(64)));
static ANT_PER_HART hal_word_t mode;

void linux_page_table_create(void) {
    root = linux_page_for_table();
}

void linux_page_table_use(void *unused) {
    (void)unused;
    hal_alarms_start(hal_self);
    hal_user_start(root);
}

/* If there is no entry, *shift tells how many bits of the address the missing table would cover. */
static hal_word_t *walk(uint64_t address, bool create, unsigned *shift) {
    hal_word_t *table = root;
    for (*shift = PAGE_BITS + 2 * LEVEL_BITS; *shift > PAGE_BITS; *shift -= LEVEL_BITS) {
        hal_word_t *slot = &table[(address >> *shift) % ENTRIES];
        hal_word_t entry = hal_load(slot); /* the next load's address depends on it */
        if (!entry && !create)
            return NULL;
        if (!entry) /* release: the table's zeros */
            hal_store_release(slot, entry = linux_entry_for(linux_page_for_table()) | PTE_VALID);
        table = (hal_word_t *)linux_page_of(entry);
    }
    return &table[(address >> PAGE_BITS) % ENTRIES];
}

hal_word_t *linux_entry(uint64_t address, bool create) {
    return address < LINUX_USER_END ? walk(address, create, &(unsigned){0}) : NULL;
}

hal_word_t *linux_next_present(uint64_t *address, uint64_t end) {
    while (*address < end) {
        unsigned shift;
        hal_word_t *entry = walk(*address, false, &shift);
        if (!entry) {
            *address = ((*address >> shift) + 1) << shift;
            continue;
        }
        do
            if (*entry++ & PTE_PRESENT)
                return entry - 1;
        while ((*address += LINUX_PAGE) < end && (*address >> PAGE_BITS) % ENTRIES);
    }
    return NULL;
}

void linux_enter_user_mode(void) {
    if (hal_swap(ant__per_hart(mode, ant__self()), IN_USER_MODE) & STALE)
        hal_user_flush();
}

void linux_leave_user_mode(void) {
    hal_fetch_and(ant__per_hart(mode, ant__self()), ~(hal_word_t)IN_USER_MODE);
}

void linux_kick(unsigned hart) {
    if (hal_load(ant__per_hart(mode, ant__hart(hart))) & IN_USER_MODE)
        hal_interrupt(hart);
}

/* A hart in the kernel flushes on its way out, so only those in user mode are waited for. */
void linux_shoot_down(void) {
    uint16_t interrupted[HAL_MAX_HARTS];
    unsigned count = 0;
    for (unsigned hart = 0; hart < hal_machine.hart_count; hart++) {
        if (hal_fetch_or(ant__per_hart(mode, ant__hart(hart)), STALE) & IN_USER_MODE) {
            hal_interrupt(hart);
            interrupted[count++] = (uint16_t)hart;
        }
    }
    while (count--) {
        const hal_word_t *its = ant__per_hart(mode, ant__hart(interrupted[count]));
        /* Acquire: its last accesses through the old entries. */
        while (hal_load_acquire(its) == (IN_USER_MODE | STALE))
            continue;
    }
}
