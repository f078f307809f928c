//! One computation on several devices and, with the feature `mpi-0_8`, on several machines.
//!
//! A [`Partition`] cuts the rows of a range into a [`Part`] for each queue. A [`SplitBuffer`] keeps each part's rows on
//! its device, between *halos*: copies of the rows above and below.
//!
//! ```
//! use cl_runtime::distributed::Partition;
//! use cl_runtime::prelude::*;
//!
//! /// `from` starts a row before `to`, and ends a row after it.
//! #[kernel]
//! fn add_neighbours(it: Item, from: &[u32], to: &mut [u32]) {
//!     let i = it.global_id(0);
//!     to[i] = from[i] + from[i + 2];
//! }
//!
//! let partition = Partition::new([Queue::new()?, Queue::new()?], 5)?;
//! let (ones, mut sums) = (partition.filled(1, 1, 1)?, partition.filled(1, 1, 0)?);
//! for part in sums.edges_first() {
//!     let (from, mut to) = (ones.with_halos(&part)?, sums.part_mut(&part)?);
//!     part.queue().parallel_for(to.len(), add_neighbours(&from, &mut to))?;
//! }
//! sums.exchange()?;
//! assert_eq!(sums.gather()?, Some(vec![2; 5]));
//! # Ok::<(), cl_runtime::Error>(())
//! ```

mod buffer;
mod layout;
#[cfg(feature = "mpi-0_8")]
mod mpi;
mod partition;

#[cfg(feature = "mpi-0_8")]
pub use self::mpi::Job;
pub use buffer::SplitBuffer;
pub use partition::{Part, Partition};

use crate::{Device, Queue, Result};

/// A queue on every device that `CL_RUNTIME_DEVICE` allows, the best first. There is at least one.
///
/// With the variable unset, that is every usable OpenCL device, or the host executor if there is none.
pub fn queues() -> Result<Vec<Queue>> {
    Device::allowed()?.iter().map(|device| Queue::builder().device(device).build()).collect()
}
