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
