/* kernels.py says what each must give. */

kernel void ids(global ulong *out) {
    size_t at = 0;
    for (int d = 2; d >= 0; d--)
        at = at * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    for (uint d = 0; d < 4; d++) {
        vstore4((ulong4)(get_global_id(d), get_local_id(d), get_group_id(d), get_num_groups(d)),
                at * 4 + d, out);
    }
}

static void wait_for_all(void) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

kernel void scan(global int *restrict data, local int *restrict sums) {
    size_t own = get_local_id(0);
    sums[own] = data[get_global_id(0)];
    for (size_t distance = 1; distance < get_local_size(0); distance *= 2) {
        wait_for_all();
        int earlier = own >= distance ? sums[own - distance] : 0;
        wait_for_all();
        sums[own] += earlier;
    }
    data[get_global_id(0)] = sums[own];
}

static __attribute__((noinline)) void keep(local int *kept, int at, int value) {
    kept[at] = value;
}

kernel void leave_early(global int *data, int count) {
    local int kept[16];
    if (get_global_id(0) >= count)
        return;
    for (int round = 0; round < 3; round++) {
        keep(kept, get_local_id(0), data[get_global_id(0)] + round);
        wait_for_all();
        data[get_global_id(0)] = kept[get_local_id(0) ^ 1];
        wait_for_all();
    }
}

/* After the barrier, each pointer is loaded from memory, and still points into its array. */
kernel void saved_pointers(global int *restrict data) {
    local int shared[8];
    int own[4] = {0}, at = data[get_local_id(0)];
    local int *to_shared = &shared[at];
    int *to_own = &own[at % 4];
    global int *to_data = &data[at];
    *to_shared = *to_own = *to_data = 0;
    wait_for_all();
    size_t item = get_local_id(0);
    shared[item] = own[item % 4] = data[item] = 1;
    *to_shared = 10, *to_own = 200, *to_data = 3000;
    data[item] += shared[item] + own[item % 4];
}

typedef struct {
    char step;
    long table[3];
} setting_t;

kernel void private_copies(global long *out, setting_t setting, int length) {
    int marks[SIZE];
    for (int i = 0; i < length; i++)
        marks[i] = i * get_global_id(0);
    setting.table[get_global_id(0) % 3] += setting.step * get_global_id(0);
    wait_for_all();
    out[get_global_id(0)] = setting.table[get_global_id(0) % 3] + marks[length - 1];
}

kernel void count(global int *bins, global long *total) {
    local int own[4];
    if (get_local_id(0) < 4)
        own[get_local_id(0)] = 0;
    wait_for_all();
    atomic_inc(&own[get_global_id(0) % 4]);
    atom_add(total, (long)get_global_id(0) << 32);
    wait_for_all();
    if (get_local_id(0) < 4)
        atomic_add(&bins[get_local_id(0)], own[get_local_id(0)]);
}

kernel void transpose(global const short *from, global short *to) {
    local short rows[40][8];
    event_t event = async_work_group_strided_copy(rows[0], from + get_group_id(0) * 40, 8, 80, 0);
    for (int i = 1; i < 40; i++)
        async_work_group_strided_copy(rows[i], from + get_group_id(0) * 40 + i, 8, 80, event);
    wait_group_events(1, &event);
    event = async_work_group_copy(to + get_group_id(0) * 320, rows[0], 320, 0);
    wait_group_events(1, &event);
}

kernel void mathematics(global double4 *wide, global float2 *narrow) {
    wide[get_global_id(0)] = sin(wide[get_global_id(0)].wzyx) + sqrt(2.0);
    narrow[get_global_id(0)] = pow(narrow[get_global_id(0)], 1.5f) + native_exp(1.0f);
}

kernel void halves(global const float *from, global half *to, global float *back) {
    vstore_half(from[get_global_id(0)], get_global_id(0), to);
    back[get_global_id(0)] = vload_half(get_global_id(0), to);
}

/* LLVM makes a call of the C library's function from this loop. */
kernel void memset(global char *bytes, int count) {
    for (int i = 0; i < count; i++)
        bytes[i] = 7;
}

kernel void print(float4 reals) {
    printf("%d %5.2f %s %c %lx%% %v4hlg %#v2hhx\n", -3, 2.5f, "text", 'c', 1L << 40, reals,
           (uchar2)(255, 16));
}
