//! First drafts: kernels as a newcomer would write them, each against an expert's OpenCL C.
//!
//! They measure the compiler, so their device code is never changed for speed. The C may always be made faster.

#![allow(clippy::needless_range_loop, reason = "loops over indices are among the spellings to be measured")]

mod generator;
mod geometry;
mod harness;
mod lattice;

pub mod all_pairs;
pub mod asian_option;
pub mod bellman_ford;
pub mod black_scholes;
pub mod cell_lists;
pub mod cross_sections;
pub mod deposit;
pub mod docking;
pub mod edit_distance;
pub mod element_matrices;
pub mod elimination;
pub mod euler_fluxes;
pub mod filter_5x5;
pub mod floyd_warshall;
pub mod hash_probing;
pub mod hotspot;
pub mod kmeans;
pub mod lbm_d2q9;
pub mod lbm_d3q19;
pub mod median;
pub mod ray_marching;
pub mod sha256;
