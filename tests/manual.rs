//! Runs the code in the README and the manual as doctests.

#![cfg(doctest)]

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("../docs/algorithms.md")]
struct Algorithms;

#[doc = include_str!("../docs/coming-from.md")]
struct ComingFrom;

#[doc = include_str!("../docs/cooperation.md")]
struct Cooperation;

#[doc = include_str!("../docs/debugging.md")]
struct Debugging;

#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

#[doc = include_str!("../docs/distributed.md")]
struct Distributed;

#[doc = include_str!("../docs/fft.md")]
struct Fft;

#[doc = include_str!("../docs/fragments.md")]
struct Fragments;

#[doc = include_str!("../docs/numbers.md")]
struct Numbers;

#[doc = include_str!("../docs/runtime.md")]
struct Runtime;

#[doc = include_str!("../docs/random.md")]
struct Random;

#[doc = include_str!("../docs/sorting.md")]
struct Sorting;

#[doc = include_str!("../docs/matrices.md")]
struct Matrices;

#[doc = include_str!("../docs/arrays.md")]
struct Arrays;
