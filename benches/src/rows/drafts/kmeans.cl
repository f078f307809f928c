kernel void assign(int count, global const float8 *restrict points, global const float8 *restrict centres,
                   global int *restrict labels) {
    int i = get_global_id(0), best = 0;
    float8 point = points[i];
    float best_distance = INFINITY;
#pragma unroll 4
    for (int k = 0; k < count; k++) {
        float8 apart = point - centres[k], d = apart * apart;
        float squared = d.s0 + d.s1 + d.s2 + d.s3 + d.s4 + d.s5 + d.s6 + d.s7;
        bool closer = squared < best_distance;
        best = closer ? k : best;
        best_distance = closer ? squared : best_distance;
    }
    labels[i] = best;
}
