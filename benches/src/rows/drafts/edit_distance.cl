#define LENGTH 32

typedef struct __attribute__((aligned(16))) { uchar letters[LENGTH]; } Read;

// The inner loop is unrolled whole, which keeps the row and the second read in registers.
kernel void compare(global const Read *restrict firsts, global const Read *restrict seconds,
                    global int *restrict distances) {
    int pair = get_global_id(0), row[LENGTH], b[LENGTH];
#pragma unroll
    for (int j = 0; j < LENGTH; j++) {
        row[j] = j + 1;
        b[j] = seconds[pair].letters[j];
    }
    for (int i = 0; i < LENGTH; i++) {
        int letter = firsts[pair].letters[i], diagonal = i, left = i + 1;
#pragma unroll
        for (int j = 0; j < LENGTH; j++) {
            int substitution = diagonal + (letter != b[j]);
            diagonal = row[j];
            row[j] = left = min(min(substitution, diagonal + 1), left + 1);
        }
    }
    distances[pair] = row[LENGTH - 1];
}
