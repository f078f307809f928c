#define ORDER(a, b) { float low = min(w[a], w[b]); w[b] = max(w[a], w[b]); w[a] = low; }

kernel void despeckle(int n, global const float *restrict image, global float *restrict out) {
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    float result = image[i];
    if ((x > 0) & (y > 0) & (x < n - 1) & (y < n - 1)) {
        float w[9];
#pragma unroll
        for (int k = 0; k < 9; k++) w[k] = image[i + (k / 3 - 1) * n + k % 3 - 1];
        ORDER(1, 2) ORDER(4, 5) ORDER(7, 8) ORDER(0, 1) ORDER(3, 4) ORDER(6, 7) ORDER(1, 2) ORDER(4, 5) ORDER(7, 8)
        ORDER(0, 3) ORDER(5, 8) ORDER(4, 7) ORDER(3, 6) ORDER(1, 4) ORDER(2, 5) ORDER(4, 7) ORDER(4, 2) ORDER(6, 4)
        ORDER(4, 2)
        result = w[4];
    }
    out[i] = result;
}
