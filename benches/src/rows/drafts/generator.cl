static inline ulong seeded(uint seed, uint stream) {
    ulong mixed = ((ulong)seed + stream) * 0x9E3779B97F4A7C15UL;
    return mixed ^ (mixed >> 29);
}

static inline float next_uniform(ulong *state) {
    *state = *state * 6364136223846793005UL + 1442695040888963407UL;
    return (float)(int)(*state >> 40) * 0x1p-24f;
}
