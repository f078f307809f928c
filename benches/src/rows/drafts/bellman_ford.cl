// An edge is its source and then its weight.
kernel void relax(global const int *restrict starts, global const uint2 *restrict edges,
                  global const uint *restrict distances, global uint *restrict next) {
    int vertex = get_global_id(0);
    uint best = distances[vertex];
    for (int k = starts[vertex], end = starts[vertex + 1]; k < end; k++) {
        uint2 edge = edges[k];
        uint known = distances[edge.x];
        // An unreached source is the largest number, so the sum wraps and `max` restores it without a branch.
        best = min(best, max(known, known + edge.y));
    }
    next[vertex] = best;
}
