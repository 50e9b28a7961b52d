/* A box of unit cubes with shaken corners, and a low ridge across its floor.
 *
 * Each order of the three axes gives a path through a cube, and the four corners on that path give
 * a tetrahedron. Corners lie on a fine lattice, so normals are exact, and a cell's add up to 0. */
#include "apps/rodinia/cfd/cfd.h"

#include <stdlib.h>

enum { UNIT = 256, SHAKE = 24, RIDGE = UNIT / 32, ORDERS = 6 };

struct builder {
    const struct cfd_box *box;
    struct cfd_cell *mesh;
};

struct point {
    int64_t at[3];
};

static int64_t number_of(struct point point, const int64_t *sides, int64_t more) {
    return (point.at[2] * (sides[1] + more) + point.at[1]) * (sides[0] + more) + point.at[0];
}

static struct point moved(struct point point, int axis, int by) {
    point.at[axis] += by;
    return point;
}

static struct point place_of(const struct cfd_box *box, struct point corner) {
    const int64_t *sides = box->cubes;
    uint64_t draw = ant_random((uint64_t)box->seed, (uint64_t)number_of(corner, sides, 1));
    struct point place;
    for (int axis = 0; axis < 3; axis++, draw >>= 16) {
        bool is_inside = corner.at[axis] > 0 && corner.at[axis] < sides[axis];
        int64_t shake = (uint16_t)draw % (2 * SHAKE + 1) - SHAKE;
        place.at[axis] = corner.at[axis] * UNIT + (is_inside ? shake : 0);
    }
    int64_t rise = sides[0] - llabs(4 * corner.at[0] - 2 * sides[0]);
    int64_t size = sides[0] < sides[2] ? sides[0] : sides[2];
    if (rise > 0)
        place.at[2] += RIDGE * size * rise * (sides[2] - corner.at[2]) / (sides[0] * sides[2]);
    return place;
}

/* The cell of that cube whose path goes along a, b and c; or what lies there outside the box. */
static int32_t cell_at(const struct cfd_box *box, struct point cube, int a, int b, int c) {
    for (int axis = 0; axis < 3; axis++)
        if (cube.at[axis] < 0 || cube.at[axis] == box->cubes[axis]) {
            bool is_floor = cube.at[2] < 0 && box->boundary == CFD_CHANNEL;
            return is_floor || box->boundary == CFD_CLOSED ? CFD_WALL : CFD_FAR;
        }
    return (int32_t)(number_of(cube, box->cubes, 0) * ORDERS + 2 * a + (b > c));
}

/* Gives the face opposite a corner its normal, and returns the cell's volume. */
static float shape_face(struct cfd_face *face, const struct point *corners, size_t opposite) {
    const int64_t *o = corners[opposite].at, *p = corners[(opposite + 1) % 4].at;
    const int64_t *q = corners[(opposite + 2) % 4].at, *r = corners[(opposite + 3) % 4].at;
    int32_t cross[3];
    int32_t height = 0;
    for (int x = 0; x < 3; x++) {
        int y = (x + 1) % 3, z = (x + 2) % 3;
        cross[x] = (int32_t)((q[y] - p[y]) * (r[z] - p[z]) - (q[z] - p[z]) * (r[y] - p[y]));
        height += cross[x] * (int32_t)(p[x] - o[x]);
    }
    for (int x = 0; x < 3; x++)
        face->normal[x] = (float)(height < 0 ? -cross[x] : cross[x]) / (2 * UNIT * UNIT);
    return (float)abs(height) / (6.0F * UNIT * UNIT * UNIT);
}

static void make_cell(void *argument, size_t index) {
    const struct builder *builder = argument;
    const struct cfd_box *box = builder->box;
    struct cfd_cell *cell = &builder->mesh[index];
    int64_t number = (int64_t)(index / ORDERS);
    int64_t row = number / box->cubes[0];
    struct point cube = {{number % box->cubes[0], row % box->cubes[1], row / box->cubes[1]}};
    int a = (int)(index % ORDERS / 2);
    int b = index % 2 ? 2 - (a == 2) : a == 0;
    int c = 3 - a - b;

    struct point corners[4] = {cube, moved(cube, a, 1)};
    corners[2] = moved(corners[1], b, 1);
    corners[3] = moved(corners[2], c, 1);
    for (size_t i = 0; i < 4; i++)
        corners[i] = place_of(box, corners[i]);
    for (size_t i = 0; i < CFD_FACES; i++)
        cell->volume = shape_face(&cell->faces[i], corners, i);
    cell->faces[0].neighbour = cell_at(box, moved(cube, a, 1), b, c, a);
    cell->faces[1].neighbour = cell_at(box, cube, b, a, c);
    cell->faces[2].neighbour = cell_at(box, cube, a, c, b);
    cell->faces[3].neighbour = cell_at(box, moved(cube, c, -1), c, a, b);
}

void cfd_make_mesh(const struct cfd_box *box, struct cfd_cell *mesh) {
    struct builder builder = {box, mesh};
    ant_fork(ANT_ALL_CLUSTERS, make_cell, &builder,
             (size_t)(ORDERS * box->cubes[0] * box->cubes[1] * box->cubes[2]));
}
