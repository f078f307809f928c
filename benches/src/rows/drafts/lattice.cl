// `value` times a constant -1, 0 or 1. Adding -0 folds away under exact floats, and adding `0 * value` does not.
static inline float along(int sign, float value) { return sign > 0 ? value : sign < 0 ? -value : -0.0f; }
