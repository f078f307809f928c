constant uint INITIAL[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};
constant uint ROUND_CONSTANTS[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

#define RIGHT(x, bits) ((x) >> (bits) | (x) << (32 - (bits)))

typedef struct __attribute__((aligned(16))) { uint words[16]; } Block;

// The schedule is a window of 16 words, which stays in registers once the rounds are unrolled.
kernel void hash(global const Block *restrict blocks, global uint8 *restrict digests) {
    int i = get_global_id(0);
    uint w[16];
#pragma unroll
    for (int t = 0; t < 16; t++) w[t] = blocks[i].words[t];
    uint a = INITIAL[0], b = INITIAL[1], c = INITIAL[2], d = INITIAL[3];
    uint e = INITIAL[4], f = INITIAL[5], g = INITIAL[6], h = INITIAL[7];
#pragma unroll
    for (int t = 0; t < 64; t++) {
        if (t >= 16) {
            uint early = w[(t - 15) & 15], late = w[(t - 2) & 15];
            w[t & 15] += (RIGHT(early, 7) ^ RIGHT(early, 18) ^ early >> 3) + w[(t - 7) & 15] +
                         (RIGHT(late, 17) ^ RIGHT(late, 19) ^ late >> 10);
        }
        uint t1 = h + ROUND_CONSTANTS[t] + w[t & 15] + (g ^ (e & (f ^ g))) +
                  (RIGHT(e, 6) ^ RIGHT(e, 11) ^ RIGHT(e, 25));
        uint t2 = (RIGHT(a, 2) ^ RIGHT(a, 13) ^ RIGHT(a, 22)) + (b ^ ((a ^ b) & (b ^ c)));
        h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
    }
    digests[i] = (uint8)(a + INITIAL[0], b + INITIAL[1], c + INITIAL[2], d + INITIAL[3],
                         e + INITIAL[4], f + INITIAL[5], g + INITIAL[6], h + INITIAL[7]);
}
