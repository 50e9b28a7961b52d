#include "memory/directory.h"

void directory_init(struct directory *directory, unsigned caches) {
    uint64_t first = model.layout.ram_start / model.chip.cache_line - 1;
    size_t lines = divide_up(model.layout.ram_end, model.chip.cache_line) - first;
    unsigned words = 1; /* a power of two, so that it has room for any exclusive or */
    while (words * 64 < caches)
        words *= 2;
    *directory = (struct directory){
        .first_line = first,
        .entries = alloc_sparse(lines, sizeof *directory->entries),
        .bitmaps = alloc_sparse(lines * words, sizeof *directory->bitmaps),
        .words = words,
    };
    size_t dense = model_dense_ram() / model.chip.cache_line;
    use_huge_pages(directory->entries, dense * sizeof *directory->entries, true);
    use_huge_pages(directory->bitmaps, dense * words * sizeof *directory->bitmaps, true);
}

void directory_holders(const struct directory *directory, uint64_t line, uint64_t *bitmap) {
    const struct directory_entry *entry = directory_entry(directory, line);
    if (entry->copies == 1)
        bitmap[entry->holders / 64] |= UINT64_C(1) << entry->holders % 64;
    for (unsigned i = 0; i < directory->words && entry->copies > 1; i++)
        bitmap[i] |= directory->bitmaps[(line - directory->first_line) * directory->words + i];
}

unsigned directory_next(const uint64_t *bitmap, unsigned words, unsigned from) {
    for (; from < words * 64; from += 64 - from % 64) {
        uint64_t rest = bitmap[from / 64] >> from % 64;
        if (rest)
            return from + (unsigned)__builtin_ctzll(rest);
    }
    return words * 64;
}
