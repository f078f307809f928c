#define INVERSE_ROOT_TWO_PI 0.39894228f

static inline float normal_cdf(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
    float polynomial = ((((1.3302745f * k - 1.8212559f) * k + 1.7814779f) * k - 0.35656378f) * k + 0.31938154f) * k;
    float tail = INVERSE_ROOT_TWO_PI * exp(-0.5f * d * d) * polynomial;
    return d > 0.0f ? 1.0f - tail : tail;
}

kernel void price(float rate, float volatility, global const float *restrict spots,
                  global const float *restrict strikes, global const float *restrict years,
                  global float2 *restrict out) {
    int i = get_global_id(0);
    float spot = spots[i], strike = strikes[i], term = years[i];
    float spread = volatility * sqrt(term);
    float d1 = (log(spot / strike) + (rate + 0.5f * (volatility * volatility)) * term) / spread;
    float discounted = strike * exp(-rate * term);
    float call = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    out[i] = (float2)(call, call - spot + discounted);
}
