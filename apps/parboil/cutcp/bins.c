/* A counting sort, a slab at a time. Each slab reads all the atoms twice and so needs nothing from
 * the others; that is little beside the 58,000 points that an atom reaches. */
#include "apps/parboil/cutcp/bins.h"
#include "apps/helpers/scratch.h"

#include <string.h>

static size_t bin_of(const struct cutcp *job, int axis, const struct cutcp_atom *atom) {
    return (size_t)((atom->at[axis] - job->origin[axis]) / (CUTCP_BIN_POINTS * CUTCP_SPACING));
}

static uint32_t *starts_of(const struct cutcp *job, size_t slab) {
    return job->starts + slab * (cutcp_bins(job, Y) + 1);
}

void cutcp_bin_slab(const struct cutcp *job, size_t slab, struct reader *atoms) {
    size_t bins = cutcp_bins(job, Y);
    size_t size = (bins + 1) * sizeof(uint32_t);
    uint32_t *starts = memset(scratch_or_dram(size), 0, size);

    for (reader_start(atoms); reader_next(atoms);) {
        const struct cutcp_atom *atom = atoms->chunk;
        for (size_t left = extent_of(atoms->now); left--; atom++)
            if (bin_of(job, Z, atom) < slab)
                starts[0]++;
            else if (bin_of(job, Z, atom) == slab)
                starts[bin_of(job, Y, atom) + 1]++;
    }
    for (size_t bin = 0; bin < bins; bin++)
        starts[bin + 1] += starts[bin];
    ant_dma_copy(starts_of(job, slab), starts, size);

    for (reader_start(atoms); reader_next(atoms);) {
        const struct cutcp_atom *atom = atoms->chunk;
        for (size_t left = extent_of(atoms->now); left--; atom++)
            if (bin_of(job, Z, atom) == slab)
                ant_dma_copy(job->binned + starts[bin_of(job, Y, atom)]++, atom, sizeof *atom);
    }
    ant_free(starts);
}

struct range cutcp_bins_near(const struct cutcp *job, int axis, size_t point) {
    size_t reach = (size_t)(CUTCP_CUTOFF / CUTCP_SPACING);
    return (struct range){
        (larger(point, reach) - reach) / CUTCP_BIN_POINTS,
        smaller(divide_up(point + reach, CUTCP_BIN_POINTS), cutcp_bins(job, axis))};
}

struct range cutcp_atoms_in(const struct cutcp *job, size_t slab, struct range bins) {
    uint32_t ends[2];
    ant_dma_copy_strided(ends, sizeof *ends, starts_of(job, slab) + bins.first,
                         extent_of(bins) * sizeof *ends, sizeof *ends, 2);
    return (struct range){ends[0], ends[1]};
}
