#include "memory/paging.h"

#include <inttypes.h>

const uint64_t *paging_leaves[1 << 2 * LEVEL_BITS];

static uint64_t root_table;

void paging_start(uint64_t root) {
    root_table = root;
}

bool paging_is_user(uint64_t pc) {
    return root_table && (pc < model.layout.ram_start || pc >= model.layout.code_end);
}

static const uint64_t *table_at(uint64_t table, uint64_t address) {
    const uint64_t *entries = model_ram(table, 1 << PAGE_BITS);
    if (!entries)
        die("the page table for the address 0x%" PRIx64 " lies outside RAM", address);
    return entries;
}

const uint64_t *paging_walk(uint64_t address) {
    const uint64_t *table = table_at(root_table, address);
    for (int shift = PAGE_BITS + 2 * LEVEL_BITS; shift > PAGE_BITS; shift -= LEVEL_BITS) {
        uint64_t entry = table[(address >> shift) % (1 << LEVEL_BITS)];
        table = table_at(entry >> PTE_FLAG_BITS << PAGE_BITS, address);
    }
    return *paging_leaf_of(address) = table;
}
