#define GROUP 256
#define PER_ITEM 32

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void partial_dots(global const float *restrict a, global const float *restrict b, global float *restrict partial_sums) {
    local float sums[GROUP];
    size_t item = get_local_id(0), first = get_group_id(0) * GROUP * PER_ITEM + item;
    float sum = 0.0f;
    #pragma unroll
    for (int k = 0; k < PER_ITEM; k++) sum += a[first + k * GROUP] * b[first + k * GROUP];
    sums[item] = sum;

    for (int step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < step) sums[item] += sums[item + step];
    }
    if (item == 0) partial_sums[get_group_id(0)] = sums[0];
}
