#define MATERIALS 12
#define REACTIONS 5

typedef struct __attribute__((aligned(8))) { float energy, sections[REACTIONS]; } GridPoint;
typedef struct __attribute__((aligned(8))) { int nuclide; float concentration; } Ingredient;

kernel void look_up(uint seed, int points, global const int *restrict starts,
                    global const Ingredient *restrict ingredients, global const GridPoint *restrict grids,
                    global float *restrict out) {
    int i = get_global_id(0);
    ulong state = seeded(seed, i);
    float energy = next_uniform(&state);
    int material = (int)(next_uniform(&state) * MATERIALS);
    float totals[REACTIONS] = {0.0f};
    for (int j = starts[material], end = starts[material + 1]; j < end; j++) {
        Ingredient ingredient = ingredients[j];
        int below = ingredient.nuclide * points;
        for (int left = points - 1; left > 1; left -= left >> 1) {
            int middle = below + (left >> 1);
            below = grids[middle].energy <= energy ? middle : below;
        }
        GridPoint low = grids[below], high = grids[below + 1];
        float fraction = (energy - low.energy) / (high.energy - low.energy);
#pragma unroll
        for (int k = 0; k < REACTIONS; k++) {
            totals[k] += ingredient.concentration * (low.sections[k] + fraction * (high.sections[k] - low.sections[k]));
        }
    }
#pragma unroll
    for (int k = 0; k < REACTIONS; k++) out[REACTIONS * i + k] = totals[k];
}
