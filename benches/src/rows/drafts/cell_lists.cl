#define CUTOFF 2.5f

kernel void forces(int n, int side, global const int *restrict starts, global const Vec3 *restrict positions,
                   global Vec3 *restrict out) {
    int i = get_global_id(0);
    if (i >= n) return;
    Vec3 here = positions[i], force = vec3(0.0f, 0.0f, 0.0f);
    int cx = (int)(here.x / CUTOFF), cy = (int)(here.y / CUTOFF), cz = (int)(here.z / CUTOFF);
    int x_end = min(cx + 2, side), y_end = min(cy + 2, side), z_end = min(cz + 2, side);
    for (int z = max(cz - 1, 0); z < z_end; z++) {
        for (int y = max(cy - 1, 0); y < y_end; y++) {
            for (int x = max(cx - 1, 0); x < x_end; x++) {
                int cell = (z * side + y) * side + x;
                for (int j = starts[cell], end = starts[cell + 1]; j < end; j++) {
                    Vec3 apart = minus(here, positions[j]);
                    float r2 = dot3(apart, apart);
                    if (r2 < CUTOFF * CUTOFF && j != i) {
                        float inverse2 = 1.0f / r2, inverse6 = inverse2 * inverse2 * inverse2;
                        force = plus(force, times(apart, 48.0f * inverse2 * inverse6 * (inverse6 - 0.5f)));
                    }
                }
            }
        }
    }
    out[i] = force;
}
