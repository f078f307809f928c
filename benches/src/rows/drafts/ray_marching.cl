#define MAX_STEPS 64
#define NEAR 0.002f
#define FAR 20.0f
#define BLEND 0.5f
#define SKY 0.8f

typedef struct __attribute__((aligned(16))) { Vec3 centre; float radius; } Ball;

static inline float clearance(Vec3 point, int count, global const Ball *restrict balls) {
    float nearest = point.y + 1.5f;
#pragma unroll 2
    for (int k = 0; k < count; k++) {
        Ball ball = balls[k];
        float gap = length3(minus(point, ball.centre)) - ball.radius;
        float overlap = max(BLEND - fabs(nearest - gap), 0.0f) * (1.0f / BLEND);
        nearest = min(nearest, gap) - overlap * overlap * (BLEND / 4.0f);
    }
    return nearest;
}

kernel void render(int width, int height, int count, global const Ball *restrict balls, global float *restrict image) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float w = width, h = height;
    Vec3 towards = vec3((x - 0.5f * w) / h, (0.5f * h - y) / h, 1.0f);
    Vec3 direction = times(towards, 1.0f / length3(towards)), point;
    float travelled = 0.0f, gap;
    for (int k = 0; k < MAX_STEPS; k++) {
        point = times(direction, travelled);
        point.z -= 5.0f;
        gap = clearance(point, count, balls);
        travelled += gap;
        if (gap < NEAR || travelled > FAR) break;
    }
    // Shading after the loop lets neighbouring rays do it together.
    float brightness = SKY;
    if (gap < NEAR) {
        float slope = (clearance(plus(point, times(vec3(0.48f, 0.8f, -0.36f), 0.01f)), count, balls) - gap) * 100.0f;
        brightness = 0.1f + 0.9f * max(slope, 0.0f);
    }
    image[y * width + x] = brightness;
}
