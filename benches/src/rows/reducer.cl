#define MAX_GROUP 1024

// The sum of the group's values, as a tree.
static float group_sum(float value, local float *sums) {
    size_t item = get_local_id(0);
    sums[item] = value;
    for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < step) sums[item] += sums[item + step];
    }
    return sums[item];
}

// Each work-item adds `count` values, a whole range apart, and each group leaves one sum.
kernel void sum_groups(global const float *restrict values, uint count, global float *restrict group_sums) {
    local float sums[MAX_GROUP];
    float sum = 0.0f;
    for (uint k = 0; k < count; k++) sum += values[k * get_global_size(0) + get_global_id(0)];
    sum = group_sum(sum, sums);
    if (get_local_id(0) == 0) group_sums[get_group_id(0)] = sum;
}
