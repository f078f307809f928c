#define GAMMA 1.4f
#define WALL (-1)

typedef struct { float density; Vec3 momentum; float energy; } State;
typedef struct __attribute__((aligned(16))) { Vec3 normal; int neighbour; } Face;
typedef struct { Vec3 velocity; float pressure, fastest_wave; } Derived;

static inline Derived derive(State state) {
    Derived derived;
    derived.velocity = times(state.momentum, 1.0f / state.density);
    derived.pressure = (GAMMA - 1.0f) * (state.energy - 0.5f * dot3(state.momentum, derived.velocity));
    derived.fastest_wave = length3(derived.velocity) + sqrt(GAMMA * derived.pressure / state.density);
    return derived;
}

static inline State flux(State state, Derived derived, Vec3 normal) {
    float outflow = dot3(derived.velocity, normal);
    State through;
    through.density = state.density * outflow;
    through.momentum = plus(times(state.momentum, outflow), times(normal, derived.pressure));
    through.energy = (state.energy + derived.pressure) * outflow;
    return through;
}

kernel void fluxes(global const Face *restrict faces, global const State *restrict states,
                   global State *restrict out) {
    int cell = get_global_id(0);
    State inside = states[cell], net = {0.0f, {0.0f, 0.0f, 0.0f}, 0.0f};
    Derived here = derive(inside);
#pragma unroll
    for (int k = 0; k < 4; k++) {
        Face face = faces[4 * cell + k];
        if (face.neighbour == WALL) {
            net.momentum = plus(net.momentum, times(face.normal, here.pressure));
        } else {
            State outside = states[face.neighbour];
            Derived there = derive(outside);
            State a = flux(inside, here, face.normal), b = flux(outside, there, face.normal);
            float damping = max(here.fastest_wave, there.fastest_wave) * length3(face.normal);
            Vec3 jump = times(minus(outside.momentum, inside.momentum), damping);
            net.density += 0.5f * (a.density + b.density - (outside.density - inside.density) * damping);
            net.momentum = plus(net.momentum, times(minus(plus(a.momentum, b.momentum), jump), 0.5f));
            net.energy += 0.5f * (a.energy + b.energy - (outside.energy - inside.energy) * damping);
        }
    }
    out[cell] = net;
}
