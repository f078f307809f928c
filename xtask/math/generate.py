"""Writes the coefficients of `cl_runtime::math`, and the values that its tests compare with.

Run it from the repository's root, with mpmath installed, and then run `cargo fmt`.
"""

import random
import struct

import mpmath as mp

mp.mp.dps = 60
NODES = 64
FAR = 4


def chebyshev_coefficients(function):
    angles = [mp.pi * (node + mp.mpf(0.5)) / NODES for node in range(NODES)]
    values = [function(mp.cos(angle)) for angle in angles]
    sums = [mp.fsum(value * mp.cos(k * angle) for value, angle in zip(values, angles)) for k in range(NODES)]
    return [sums[0] / NODES] + [2 * total / NODES for total in sums[1:]]


def significant(coefficients, least):
    last = max(k for k, coefficient in enumerate(coefficients) if abs(coefficient) > least)
    return coefficients[: last + 1]


def near(function):
    return lambda t: function(FAR * mp.sqrt((t + 1) / 2))


def far(order, part):
    def amplitude(t):
        x = FAR / mp.sqrt((t + 1) / 2)
        angle = x - (2 * order + 1) * mp.pi / 4
        wave = mp.mpc(mp.besselj(order, x), mp.bessely(order, x)) * mp.sqrt(mp.pi * x / 2) * mp.expj(-angle)
        return wave.real if part == "P" else wave.imag * x / FAR

    return amplitude


def erfc_inv(q):
    if q > 1e-10:
        return mp.erfinv(1 - q)
    return mp.findroot(lambda x: mp.log(mp.erfc(x) / q), mp.sqrt(-mp.log(q)))


def inverse_erf_ratio(w):
    p = mp.sqrt(-mp.expm1(-w))
    return erfc_inv(mp.exp(-w) / (1 + p)) / p


def tail(root):
    return inverse_erf_ratio(root**2) / root


def smooth_y0(x):
    return mp.bessely(0, x) - 2 / mp.pi * mp.log(x) * mp.besselj(0, x)


def smooth_y1(x):
    return (mp.bessely(1, x) - 2 / mp.pi * (mp.log(x) * mp.besselj(1, x) - 1 / x)) / x


SERIES = {
    "J0": near(lambda x: mp.besselj(0, x)),
    "J1": near(lambda x: mp.besselj(1, x) / x),
    "Y0": near(smooth_y0),
    "Y1": near(smooth_y1),
    "P0": far(0, "P"),
    "Q0": far(0, "Q"),
    "P1": far(1, "P"),
    "Q1": far(1, "Q"),
    "InverseErfCentre": lambda t: inverse_erf_ratio(2 * (t + 1)),
    "InverseErfTail": lambda t: tail(6 / (t + 2)),
    "InverseErfFarTail": lambda t: tail(15 / (t + mp.mpf(1.5))),
}


def write_tables(file):
    file.write("//! Chebyshev coefficients. `xtask/math/generate.py` writes this file, and defines each function.\n\n")
    file.write("#![allow(clippy::excessive_precision)]\n\nuse super::chebyshev::Series;\n")
    for name, function in SERIES.items():
        coefficients = chebyshev_coefficients(function)
        file.write(f"\npub(super) enum {name} {{}}\n\n#[rustfmt::skip]\nimpl Series for {name} {{\n")
        for constant, ty, least, digits, in_line in [("SINGLE", "f32", 1e-8, 8, 6), ("DOUBLE", "f64", 2e-17, 16, 4)]:
            texts = [f"{float(coefficient):.{digits}e}," for coefficient in significant(coefficients, least)]
            file.write(f"    const {constant}: &[{ty}] = &[\n")
            for first in range(0, len(texts), in_line):
                file.write("        " + " ".join(texts[first : first + in_line]) + "\n")
            file.write("    ];\n")
        file.write("}\n")


def single(x):
    """Arguments are `f32` where they can be, so that one value serves both types."""
    return struct.unpack("f", struct.pack("f", x))[0] if 1e-37 < abs(x) < 1e38 else x


def evenly(low, high, count=12):
    return [random.uniform(low, high) for _ in range(count)]


def by_powers(low, high, count=12):
    return [10**power for power in evenly(low, high, count)]


def write_values(file):
    random.seed(1)
    bessel = evenly(0, 4) + evenly(4, 12) + by_powers(-30, 0, 4) + by_powers(1, 9) + [4]
    turns = evenly(-2, 2) + by_powers(-30, 6)
    gamma = evenly(0, 3) + evenly(3, 34) + evenly(35, 171, 6) + evenly(-30, 0) + by_powers(-30, 0, 4)
    functions = {
        "erf": (mp.erf, evenly(-4, 4) + by_powers(-30, 0)),
        "erfc": (mp.erfc, evenly(-3, 3) + evenly(3, 9) + evenly(9, 26, 6)),
        "erf_inv": (mp.erfinv, evenly(-1, 1) + by_powers(-30, 0, 4) + [1 - q for q in by_powers(-7, -1)]),
        "erfc_inv": (erfc_inv, evenly(0, 2) + by_powers(-37, 0, 18) + by_powers(-307, -38)),
        "gamma": (mp.gamma, gamma),
        "ln_gamma": (lambda x: mp.log(abs(mp.gamma(x))), gamma + by_powers(2, 30, 6)),
        "j0": (lambda x: mp.besselj(0, x), bessel + evenly(-12, 0, 4)),
        "j1": (lambda x: mp.besselj(1, x), bessel + evenly(-12, 0, 4)),
        "y0": (lambda x: mp.bessely(0, x), bessel),
        "y1": (lambda x: mp.bessely(1, x), bessel),
        "rsqrt": (lambda x: 1 / mp.sqrt(x), by_powers(-37, 37)),
        "exp10": (lambda x: mp.mpf(10) ** x, evenly(-37, 38) + evenly(-300, 300, 6)),
        "sin_pi": (mp.sinpi, turns),
        "cos_pi": (mp.cospi, turns),
    }
    file.write("# Function, argument and value, from mpmath at 60 digits. `xtask/math/generate.py` writes this file.\n")
    for name, (function, arguments) in functions.items():
        for x in sorted(map(single, arguments)):
            file.write(f"{name} {x!r} {float(function(mp.mpf(x)))!r}\n")


with open("cl-lang/src/math/tables.rs", "w") as tables:
    write_tables(tables)
with open("tests/language/math_values.txt", "w") as values:
    write_values(values)
