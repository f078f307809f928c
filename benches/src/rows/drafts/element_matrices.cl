kernel void assemble(global const int4 *restrict elements, global const Vec3 *restrict nodes,
                     global float4 *restrict rows) {
    int e = get_global_id(0);
    int4 element = elements[e];
    Vec3 origin = nodes[element.x];
    Vec3 a = minus(nodes[element.y], origin), b = minus(nodes[element.z], origin), c = minus(nodes[element.w], origin);
    float determinant = dot3(a, cross3(b, c)), inverse = 1.0f / determinant, volume = fabs(determinant) / 6.0f;
    Vec3 g[4];
    g[1] = times(cross3(b, c), inverse);
    g[2] = times(cross3(c, a), inverse);
    g[3] = times(cross3(a, b), inverse);
    g[0] = times(plus(plus(g[1], g[2]), g[3]), -1.0f);
#pragma unroll
    for (int i = 0; i < 4; i++) {
        rows[4 * e + i] = volume * (float4)(dot3(g[i], g[0]), dot3(g[i], g[1]), dot3(g[i], g[2]), dot3(g[i], g[3]));
    }
}
