kernel void relax(int n, int via, global const int *restrict lengths, global int *restrict shorter) {
    int to = get_global_id(0), from = get_global_id(1);
    shorter[from * n + to] = min(lengths[from * n + to], lengths[from * n + via] + lengths[via * n + to]);
}
