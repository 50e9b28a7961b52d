/* The tests find each fault's line by its comment. */

kernel void add(global int *data) {
    data[get_global_id(0)]++;
}

kernel void wild(global int *data, global int *nowhere) {
    if (get_global_id(0) == 5) {
        printf("before the trap\n");
        nowhere[0] = data[0]; /* wild */
    }
}

static __attribute__((noinline)) int deep(global int *data) {
    volatile int large[20000];
    large[data[0]] = 1;
    return large[data[1]];
}

kernel void overflow(global int *data) {
    data[2] = deep(data); /* overflow */
}

kernel void trap_everywhere(global int *data) {
    data[(get_global_id(0) + 1) << 40] = 0; /* trap_everywhere */
}

kernel void wild_copy(global int *data) {
    local int copy[8];
    event_t event = async_work_group_copy(copy, data + (1L << 40), 8, 0); /* wild_copy */
    wait_group_events(1, &event);
}

kernel void wild_text(global int *data) {
    printf("%s", (constant char *)(size_t)(data[0] + 8)); /* wild_text */
}

kernel void too_private(global int *data) {
    int huge[1 << 28];
    huge[data[0]] = 1;
    data[0] = huge[data[1]];
}

kernel void endless(volatile global int *data) {
    while (data[0] >= 0)
        ;
}

kernel void no_barrier(global int *data) {
    local int kept[8];
    kept[get_local_id(0)] = data[get_global_id(0)];
    data[get_global_id(0)] = kept[7 - get_local_id(0)]; /* no_barrier */
}

kernel void between_groups(global int *data) {
    if (get_local_id(0) == 0)
        data[0] += 1; /* between_groups */
}

kernel void overrun(global int *data) {
    data[get_global_id(0) + 1] = 0; /* overrun */
}
