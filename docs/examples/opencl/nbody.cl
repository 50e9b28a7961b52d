/* One step of gravity between all pairs of bodies, for a share of them that starts at `first`.
 *
 * An item moves NMULTI bodies. A group of NTHREAD items keeps NBLOCK bodies at a time in local
 * memory, and the loop over those is unrolled NUNROLL times. A body is x, y, z and its mass. */
kernel __attribute__((reqd_work_group_size(NTHREAD, 1, 1))) void
nbody(global const float4 *bodies, int count, int first, global float4 *moved,
      global float4 *velocities, float dt, float softening_squared) {
    local float4 block[NBLOCK];
    int own = get_global_id(0) * NMULTI;
    float3 at[NMULTI], acceleration[NMULTI];
    for (int i = 0; i < NMULTI; i++) {
        at[i] = bodies[first + own + i].xyz;
        acceleration[i] = 0;
    }

    for (int start = 0; start < count; start += NBLOCK) {
        for (int j = get_local_id(0); j < NBLOCK; j += NTHREAD)
            block[j] = bodies[start + j];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll NUNROLL
        for (int j = 0; j < NBLOCK; j++) {
#pragma unroll
            for (int i = 0; i < NMULTI; i++) {
                float3 d = block[j].xyz - at[i];
                float r2 = fma(d.z, d.z, fma(d.y, d.y, fma(d.x, d.x, softening_squared)));
                acceleration[i] += block[j].w / (r2 * sqrt(r2)) * d;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int i = 0; i < NMULTI; i++) {
        float3 velocity = velocities[own + i].xyz += acceleration[i] * dt;
        moved[own + i] = (float4)(at[i] + velocity * dt, bodies[first + own + i].w);
    }
}
