kernel void simulate(uint seed, int steps, float spot, float strike, float rate, float volatility, float years,
                     global float *restrict payoffs) {
    int path = get_global_id(0);
    ulong state = seeded(seed, path);
    float dt = years / steps, drift = (rate - 0.5f * volatility * volatility) * dt, spread = volatility * sqrt(dt);
    float price = spot, sum = 0.0f;
#pragma unroll 2
    for (int k = 0; k < steps; k++) {
        float radius = sqrt(-2.0f * log(1.0f - next_uniform(&state)));
        float gaussian = radius * cos(2.0f * M_PI_F * next_uniform(&state));
        price *= exp(drift + spread * gaussian);
        sum += price;
    }
    payoffs[path] = max(sum / steps - strike, 0.0f) * exp(-rate * years);
}
