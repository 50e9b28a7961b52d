/* The image streams through the clusters once to become J, once for each step, and once to become
 * grey again. Each pass also sums what the next one's q0 needs. Diffusion keeps the mean. */
#include <math.h>

#include "apps/helpers/collective.h"
#include "apps/rodinia/srad/diffuse.h"
#include "apps/rodinia/srad/srad.h"

/* Of distances from a value near the mean, so that a nearly flat image keeps its variance. */
struct moments {
    double sum, squares;
};

static ANT_PER_HART struct moments moments;

void srad_make_tables(struct srad_tables *tables) {
    double half_a_grey = exp(0.5 / 255);
    for (int grey = 0; grey < SRAD_GREYS; grey++) {
        tables->j[grey] = exp(grey / 255.0);
        tables->border[grey] = tables->j[grey] * half_a_grey;
    }
    for (int slot = 0, grey = 0; slot < SRAD_SLOTS; slot++) {
        grey += grey < 255 && slot >= tables->border[grey] * SRAD_SLOTS_PER_UNIT;
        tables->grey[slot] = (uint8_t)grey;
    }
}

struct expansion {
    double j[SRAD_GREYS];
    double origin;
};

static void expand(const struct tile *tile, const void *context) {
    const struct expansion *expansion = context;
    double origin = expansion->origin;
    struct moments mine = ant_hart_variable(moments);
    for (size_t y = 0; y < tile->height; y++) {
        const uint8_t *in = (const uint8_t *)tile->in + y * tile->in_stride;
        double *out = (double *)((char *)tile->out + y * tile->out_stride);
        for (const uint8_t *end = in + tile->width; in != end;) {
            double distance = (*out++ = expansion->j[*in++]) - origin;
            mine.sum += distance;
            mine.squares = __builtin_fma(distance, distance, mine.squares);
        }
    }
    ant_hart_variable(moments) = mine;
}

static void diffuse(const struct tile *tile, const void *diffusion) {
    ant_hart_variable(moments).squares +=
        srad_diffuse(tile, *(const struct srad_diffusion *)diffusion);
}

static void compress(const struct tile *tile, const void *context) {
    const struct srad_tables *tables = context;
    for (size_t y = 0; y < tile->height; y++) {
        const double *in = (const double *)((const char *)tile->in + y * tile->in_stride);
        uint8_t *out = (uint8_t *)tile->out + y * tile->out_stride;
        for (const double *end = in + tile->width; in != end; in++) {
            size_t grey = tables->grey[(int)(*in * SRAD_SLOTS_PER_UNIT)];
            *out++ = (uint8_t)(grey + (*in >= tables->border[grey]));
        }
    }
}

/* Takes the harts' moments, and leaves them at zero. */
static void collect(void *total) {
    double sums[2] = {0};
    unsigned first = ant_cluster_first_hart(ant_cluster());
    for (unsigned hart = first; hart < first + ant_cluster_harts(ant_cluster()); hart++) {
        struct moments *part = &ant_hart_variable_in(moments, hart);
        sums[0] += part->sum;
        sums[1] += part->squares;
        *part = (struct moments){0};
    }
    ant_reduce(0, sums, 2, sizeof *sums, add_doubles);
    if (ant_cluster() == 0)
        *(struct moments *)total = (struct moments){sums[0], sums[1]};
}

static struct srad_diffusion diffusion_after_pass(const struct srad *job, double origin) {
    struct moments total;
    ant_on_clusters(collect, &total);
    double pixels = (double)image_pixels(&job->image);
    double shift = total.sum / pixels, mean = origin + shift;
    return (struct srad_diffusion){mean,
                                   fmax(0, total.squares / pixels - shift * shift) / (mean * mean)};
}

static struct stencil pass_of(const struct srad *job, stencil_fn *compute, const void *in,
                              void *out, const void *context, size_t context_size) {
    return (struct stencil){.in = in,
                            .out = out,
                            .width = (size_t)job->image.width,
                            .height = (size_t)job->image.height,
                            .cell_size = sizeof(double),
                            .compute = compute,
                            .context = context,
                            .context_size = context_size};
}

static struct srad_diffusion from_grey(const struct srad *job, double *j) {
    struct expansion expansion;
    uint8_t corner;
    ant_dma_copy(expansion.j, job->tables->j, sizeof expansion.j);
    ant_dma_copy(&corner, job->image.in, 1);
    expansion.origin = expansion.j[corner];

    struct stencil pass = pass_of(job, expand, job->image.in, j, &expansion, sizeof expansion);
    pass.cell_size = 1;
    pass.out_cell_size = sizeof(double);
    stencil_run(&pass);
    return diffusion_after_pass(job, expansion.origin);
}

void srad_run(const struct srad *job) {
    double *grids[] = {job->j, job->spare};
    struct srad_diffusion diffusion = from_grey(job, grids[job->steps % 2]);
    struct stencil pass;
    for (int64_t left = job->steps; left; left--) {
        pass = pass_of(job, diffuse, grids[left % 2], grids[(left - 1) % 2], &diffusion,
                       sizeof diffusion);
        pass.radius = SRAD_RADIUS;
        pass.repeat_edges = pass.tall_tiles = true;
        stencil_run(&pass);
        diffusion = diffusion_after_pass(job, diffusion.mean);
    }
    pass = pass_of(job, compress, job->j, job->image.out, job->tables, sizeof *job->tables);
    pass.out_cell_size = 1;
    stencil_run(&pass);
}
