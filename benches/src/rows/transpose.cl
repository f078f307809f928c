#define TILE 32
#define GROUP_HEIGHT 8

kernel __attribute__((reqd_work_group_size(TILE, GROUP_HEIGHT, 1)))
void transpose(int n, global const float *restrict matrix, global float *restrict out) {
    local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    #pragma unroll
    for (int k = 0; k < TILE; k += GROUP_HEIGHT) tile[y + k][x] = matrix[(top + y + k) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    #pragma unroll
    for (int k = 0; k < TILE; k += GROUP_HEIGHT) out[(left + y + k) * n + top + x] = tile[x][y + k];
}
