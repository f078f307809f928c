kernel void stencil(int n, global const float *restrict grid, global float *restrict out) {
    int x = get_global_id(0), y = get_global_id(1);
    int west = max(x - 1, 0), east = min(x + 1, n - 1);
    int north = max(y - 1, 0), south = min(y + 1, n - 1);
    float around = grid[y * n + west] + grid[y * n + east] + grid[north * n + x] + grid[south * n + x];
    out[y * n + x] = 0.5f * grid[y * n + x] + 0.125f * around;
}
