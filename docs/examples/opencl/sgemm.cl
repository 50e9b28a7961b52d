/* C = alpha A B^T + beta C, as the app sgemm computes it, for sides that are multiples of TILE.
 *
 * A group makes a tile of C, from slices of A and B in local memory. An item keeps PART x PART of
 * its sums in registers. */
#define SIDE (TILE / PART)

kernel __attribute__((reqd_work_group_size(SIDE, SIDE, 1))) void
sgemm(global const float *a, global const float *b, global float *c, int n, int k, float alpha,
      float beta) {
    local float a_slice[TILE][TILE], b_slice[TILE][TILE];
    int x = get_local_id(0) * PART, y = get_local_id(1) * PART;
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    float sums[PART][PART] = {0};

    for (int start = 0; start < k; start += TILE) {
        for (int i = y; i < y + PART; i++) {
            for (int j = x; j < x + PART; j++) {
                a_slice[i][j] = a[(top + i) * k + start + j];
                b_slice[i][j] = b[(left + i) * k + start + j];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int step = 0; step < TILE; step++)
            for (int i = 0; i < PART; i++)
                for (int j = 0; j < PART; j++)
                    sums[i][j] += a_slice[y + i][step] * b_slice[x + j][step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int i = 0; i < PART; i++) {
        for (int j = 0; j < PART; j++) {
            global float *entry = &c[(top + y + i) * n + left + x + j];
            *entry = alpha * sums[i][j] + beta * *entry;
        }
    }
}
