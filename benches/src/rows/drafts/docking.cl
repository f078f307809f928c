#define HARDNESS 4.0f

typedef struct __attribute__((aligned(16))) { Vec3 position; int kind; } Atom;
typedef struct __attribute__((aligned(16))) { float radius, charge, hydrophobicity; int polar; } Parameters;
typedef struct __attribute__((aligned(8))) { Vec3 angles, shift; } Pose;

kernel void dock(int ligand_atoms, int protein_atoms, global const Pose *restrict poses,
                 global const Atom *restrict ligand, global const Atom *restrict protein,
                 global const Parameters *restrict field, global float *restrict energies) {
    int i = get_global_id(0);
    Pose pose = poses[i];
    float cx, cy, cz;
    float sx = sincos(pose.angles.x, &cx), sy = sincos(pose.angles.y, &cy), sz = sincos(pose.angles.z, &cz);
    Vec3 row_x = vec3(cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz);
    Vec3 row_y = vec3(cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz);
    Vec3 row_z = vec3(-sy, sx * cy, cx * cy);
    float total = 0.0f;
    for (int l = 0; l < ligand_atoms; l++) {
        Atom atom = ligand[l];
        Parameters a = field[atom.kind];
        Vec3 turned = vec3(dot3(row_x, atom.position), dot3(row_y, atom.position), dot3(row_z, atom.position));
        Vec3 placed = plus(turned, pose.shift);
        float polar_slope = a.polar ? 0.25f : 0.5f;
#pragma unroll 4
        for (int p = 0; p < protein_atoms; p++) {
            Atom other = protein[p];
            Parameters b = field[other.kind];
            float contact = a.radius + b.radius;
            float gap = length3(minus(placed, other.position)) - contact;
            float energy = a.charge * b.charge * clamp(1.0f - gap * (b.polar ? polar_slope : 0.5f), 0.0f, 1.0f);
            // Overlaps are rare, so a branch spares most of the divisions.
            if (gap < 0.0f) energy -= HARDNESS * gap / contact;
            bool oily = (a.hydrophobicity > 0.0f) | (b.hydrophobicity > 0.0f);
            total += energy - (oily ? a.hydrophobicity + b.hydrophobicity : 0.0f) * clamp(1.0f - gap, 0.0f, 1.0f);
        }
    }
    energies[i] = 0.5f * total;
}
