#define EMPTY 0u
#define MISSING 0u

// An entry is its key and then its value.
kernel void look_up(int n, uint capacity, global const uint2 *restrict table, global const uint *restrict keys,
                    global uint *restrict values) {
    int i = get_global_id(0);
    if (i >= n) return;
    uint key = keys[i], mixed = (key ^ key >> 16) * 0x85EBCA6Bu;
    uint slot = (mixed ^ mixed >> 13) * 0xC2B2AE35u % capacity;
    uint2 entry = table[slot];
    for (uint probes = 1; (entry.x != key) & (entry.x != EMPTY) & (probes < capacity); probes++) {
        slot = slot + 1 == capacity ? 0 : slot + 1;
        entry = table[slot];
    }
    values[i] = entry.x == key ? entry.y : MISSING;
}
