//! Questions about a kernel. Nothing here changes one.

pub mod assignment;
pub mod build_cost;
pub mod divergence;
pub mod interval;
pub mod knowledge;
pub mod linear;
pub mod live_at_joins;
pub mod liveness;
pub mod loop_head;
pub mod loops;
pub mod masked_indices;
pub mod nesting;
pub mod overwrites;
pub mod places;
pub mod polynomial;
pub mod revisits;
pub mod shared_arguments;
pub mod strides;
pub mod uniformity;
pub mod uses;
pub mod vectors;
pub mod waiting;
