//! The benchmarks. Each file holds a kernel as a user would write it; the `.cl` file beside it holds its peer.

/// Defines one kernel twice: with exact floats under the first name, and with `fast_math` under the second.
macro_rules! exact_and_fast {
    (fn $exact:ident | $fast:ident $parameters:tt $body:tt) => {
        #[kernel]
        fn $exact $parameters $body

        #[kernel(fast_math)]
        fn $fast $parameters $body
    };
}

mod arrays;
mod dot;
mod drafts;
mod fft;
mod gabor;
mod gemm;
mod gradient;
mod iterator_chain;
mod launch;
mod mandelbrot;
mod matmul;
mod nbody;
mod primitives;
mod products;
mod profiler;
mod reducer;
mod runs;
mod sort;
mod spmv;
mod stencil;
mod stream;
mod transpose;
mod upload;

use crate::bench::Bench;

type Benchmark = fn(&Bench) -> anyhow::Result<()>;

pub const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("stream-copy", stream::run_copy),
    ("stream-mul", stream::run_mul),
    ("stream-add", stream::run_add),
    ("stream-triad", stream::run_triad),
    ("stream-dot", dot::run),
    ("gabor", gabor::run),
    ("matmul-naive", matmul::run_naive),
    ("matmul-tiled", matmul::run_tiled),
    ("gemm-f32", gemm::run_f32),
    ("gemm-shapes", gemm::run_other_shapes),
    ("gemm-types", gemm::run_other_types),
    ("gemm-halves", products::run_halves),
    ("gemm-batch", products::run_batch),
    ("gemv", products::run_gemv),
    ("stencil", stencil::run),
    ("transpose", transpose::run),
    ("nbody", nbody::run),
    ("mandelbrot", mandelbrot::run),
    ("iterator-chain", iterator_chain::run),
    ("spmv", spmv::run),
    ("sort-keys", sort::run_keys),
    ("sort-pairs", sort::run_pairs),
    ("sort-by", sort::run_by),
    ("fft-rows", fft::run_rows),
    ("fft-planes", fft::run_planes),
    ("fft-others", fft::run_others),
    ("fft-real", fft::run_real),
    ("launch", launch::run),
    ("profiler", profiler::run),
    ("gradient", gradient::run),
    ("reducer", reducer::run),
    ("reducer-index", reducer::run_with_index),
    ("primitive-sum", primitives::run_sum),
    ("primitive-max", primitives::run_max),
    ("primitive-scan", primitives::run_scan),
    ("primitive-filter", primitives::run_filter),
    ("primitive-histogram", primitives::run_histogram),
    ("primitive-unique", runs::run_unique),
    ("primitive-by-key", runs::run_by_key),
    ("array-expressions", arrays::run_expressions),
    ("array-launch", arrays::run_launch),
    ("upload", upload::run),
    ("draft-lbm-d2q9", drafts::lbm_d2q9::run),
    ("draft-lbm-d3q19", drafts::lbm_d3q19::run),
    ("draft-cell-lists", drafts::cell_lists::run),
    ("draft-all-pairs", drafts::all_pairs::run),
    ("draft-docking", drafts::docking::run),
    ("draft-deposit", drafts::deposit::run),
    ("draft-euler-fluxes", drafts::euler_fluxes::run),
    ("draft-element-matrices", drafts::element_matrices::run),
    ("draft-cross-sections", drafts::cross_sections::run),
    ("draft-black-scholes", drafts::black_scholes::run),
    ("draft-asian-option", drafts::asian_option::run),
    ("draft-kmeans", drafts::kmeans::run),
    ("draft-edit-distance", drafts::edit_distance::run),
    ("draft-floyd-warshall", drafts::floyd_warshall::run),
    ("draft-bellman-ford", drafts::bellman_ford::run),
    ("draft-sha256", drafts::sha256::run),
    ("draft-hash-probing", drafts::hash_probing::run),
    ("draft-filter-5x5", drafts::filter_5x5::run),
    ("draft-median", drafts::median::run),
    ("draft-elimination", drafts::elimination::run),
    ("draft-ray-marching", drafts::ray_marching::run),
    ("draft-hotspot", drafts::hotspot::run),
];
