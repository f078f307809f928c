#define AMBIENT 80.0f

kernel void advance(float dt, float conductance_x, float conductance_y, float conductance_z, int n,
                    global const float *restrict power, global const float *restrict temperature,
                    global float *restrict next) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n) return;
    int i = y * n + x;
    float here = temperature[i];
    // Along a row, guarded loads stay contiguous on a CPU, where clamped ones would be gathers.
    float west = x > 0 ? temperature[i - 1] : here, east = x + 1 < n ? temperature[i + 1] : here;
    float north = temperature[max(y - 1, 0) * n + x], south = temperature[min(y + 1, n - 1) * n + x];
    float inflow = power[i] + (west + east - 2.0f * here) * conductance_x +
                   (north + south - 2.0f * here) * conductance_y + (AMBIENT - here) * conductance_z;
    next[i] = here + dt * inflow;
}
