//! A range whose rows are split over queues.

use super::layout::{Share, shares};
use crate::{Error, Queue, Result};
use std::ops::Range;
use std::sync::Arc;

/// The rows of a range, split evenly and in order over some queues.
///
/// A *row* is one step along the dimension that varies slowest: an element in 1-D, and a plane in 3-D. With more queues
/// than rows, the last queues get none. A clone is the same partition.
///
/// ```
/// use cl_runtime::Queue;
/// use cl_runtime::distributed::Partition;
///
/// let partition = Partition::new(vec![Queue::new()?; 3], 10)?;
/// assert!(partition.parts().map(|part| part.rows()).eq([0..4, 4..7, 7..10]));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Partition(pub(super) Arc<Inner>);

#[derive(Debug)]
pub(super) struct Inner {
    pub(super) rows: usize,
    /// Those of all ranks, in the order of their rows.
    pub(super) shares: Vec<Share>,
    pub(super) rank: usize,
    pub(super) queues: Vec<Queue>,
    #[cfg(feature = "mpi-0_8")]
    pub(super) link: Option<Arc<super::mpi::Link>>,
}

impl Inner {
    /// `counts` has the number of queues on each rank.
    pub(super) fn new(queues: Vec<Queue>, rows: usize, rank: usize, counts: &[usize]) -> Result<Self> {
        if counts.iter().all(|&count| count == 0) {
            return Err(Error::unsupported("a partition needs at least one queue"));
        }
        Ok(Self {
            rows,
            shares: shares(counts, rows),
            rank,
            queues,
            #[cfg(feature = "mpi-0_8")]
            link: None,
        })
    }
}

impl Partition {
    /// Splits `rows` over `queues`. A queue may be given more than once.
    pub fn new(queues: impl IntoIterator<Item = Queue>, rows: usize) -> Result<Self> {
        let queues = Vec::from_iter(queues);
        let counts = [queues.len()];
        Ok(Self(Arc::new(Inner::new(queues, rows, 0, &counts)?)))
    }

    /// The number of rows in all parts together, on every rank.
    pub fn rows(&self) -> usize {
        self.0.rows
    }

    /// The parts of this process, in order. None is empty.
    pub fn parts(&self) -> impl Iterator<Item = Part> + use<> {
        let Inner { shares, rank, queues, .. } = &*self.0;
        let part = |share: &Share| Part { queue: queues[share.queue].clone(), rows: share.rows.clone() };
        Vec::from_iter(shares.iter().filter(|share| share.rank == *rank).map(part)).into_iter()
    }
}

/// Some rows of a [`Partition`], and the queue that computes them.
#[derive(Clone, Debug)]
pub struct Part {
    pub(super) queue: Queue,
    pub(super) rows: Range<usize>,
}

impl Part {
    /// The queue whose device holds the rows.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// The rows, numbered as in the whole range.
    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }
}
