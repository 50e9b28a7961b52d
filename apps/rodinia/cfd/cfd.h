/* The Euler equations of an ideal gas, by finite volumes on a mesh of tetrahedra.
 *
 * What leaves through a face is the mean of both sides' fluxes, less 0.1 |n| (S + S') times the
 * jump from this side to that, where S is the speed plus the speed of sound. Only the cell's
 * pressure acts on a wall. Three stages take 1/3, 1/2 and all of the step from its start. A cell's
 * own step is its volume over (S times its faces' area). */
#ifndef APPS_RODINIA_CFD_CFD_H
#define APPS_RODINIA_CFD_CFD_H

#include <antler/app.h>

#define CFD_MAX_CELLS (1 << 24)
#define CFD_GAMMA 1.4
#define CFD_DAMPING 0.1

enum { CFD_FACES = 4, CFD_STAGES = 3 };
enum { CFD_WALL = -1, CFD_FAR = -2 };
enum { CFD_CHANNEL, CFD_OPEN, CFD_CLOSED };
enum { CFD_UNIFORM, CFD_BLAST };

/* What is conserved, by volume. */
enum { CFD_DENSITY, CFD_MOMENTUM, CFD_ENERGY = CFD_MOMENTUM + 3, CFD_CONSERVED };

struct cfd_cell {
    float volume;
    struct cfd_face {
        int32_t neighbour; /* from 0, or CFD_WALL or CFD_FAR */
        float normal[3];   /* outward, and as long as the face is large */
    } faces[CFD_FACES];
};

struct cfd_state {
    float u[CFD_CONSERVED];
};

/* A state, and what follows from it. */
struct cfd_gas {
    struct cfd_state state;
    float pressure, signal, per_density;
};

/* What the kernel keeps of a cell during a step. */
struct cfd_step_data {
    struct cfd_state start;
    float step_per_volume, areas[CFD_FACES];
};

struct cfd {
    size_t cells, steps;
    float dt; /* 0 if each cell has its own */
    int start;

    /* In DRAM. Each stage reads one array of gas, and writes the other. */
    struct cfd_cell *mesh;
    struct cfd_step_data *step_data;
    struct cfd_gas *gas[2];
    struct cfd_gas *out; /* the one that the last stage writes */
};

/* A generated mesh: a box of cubes, each cut into six cells. */
struct cfd_box {
    int64_t cubes[3], seed;
    int boundary;
};

void cfd_make_mesh(const struct cfd_box *box, struct cfd_cell *mesh);
void cfd_run(const struct cfd *job);

uint64_t cfd_check_bytes(size_t cells);
bool cfd_check(const struct cfd *job);

#endif
