// The built-in `dot`, `cross` and `length` may fuse or reorder, which exact floats forbid. Plain structs also leave a
// CPU's compiler free to vectorise across work-items, which `float3` does not.
typedef struct { float x, y, z; } Vec3;

static inline Vec3 vec3(float x, float y, float z) { Vec3 v = {x, y, z}; return v; }
static inline Vec3 plus(Vec3 a, Vec3 b) { return vec3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline Vec3 minus(Vec3 a, Vec3 b) { return vec3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vec3 times(Vec3 a, float factor) { return vec3(a.x * factor, a.y * factor, a.z * factor); }
static inline float dot3(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float length3(Vec3 a) { return sqrt(dot3(a, a)); }
static inline Vec3 cross3(Vec3 a, Vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
