//! A buffer whose rows are split over devices.

use super::layout::{Route, edges_and_interior, routes};
use super::{Part, Partition};
use crate::fallible::try_with_capacity;
use crate::{Buffer, Error, Plain, Result, SliceMut, SliceRef};
use std::fmt;
use std::ops::Range;

/// A grid of which each device holds only its part of a [`Partition`], and a halo of rows on either side.
///
/// Make one with [`Partition::filled`]. A step of a stencil launches a kernel for each of
/// [`edges_first`](Self::edges_first), and then calls [`exchange`](Self::exchange). See [the module](super).
pub struct SplitBuffer<T> {
    pub(super) partition: Partition,
    pub(super) width: usize,
    halo: usize,
    /// For each share that is on this rank, its rows between its halos.
    pub(super) pieces: Vec<Option<Buffer<T>>>,
    pub(super) routes: Vec<Route>,
    /// Whether rows were lent for writing since the last exchange.
    stale: bool,
    /// Keeps this buffer's messages apart from those of others.
    #[cfg(feature = "mpi-0_8")]
    pub(super) tag: i32,
}

impl Partition {
    /// A buffer with `width` copies of `value` in each row, and halos of `halo` rows.
    ///
    /// The halos above the first row and below the last hold `value` for good. Every rank must make the same call.
    pub fn filled<T: Plain>(&self, width: usize, halo: usize, value: T) -> Result<SplitBuffer<T>> {
        let (rows, shares, rank) = (self.0.rows, &self.0.shares, self.0.rank);
        #[cfg(feature = "mpi-0_8")]
        let tag = self.0.link.as_ref().map_or(Ok(0), |link| link.open_buffer(width, halo, size_of::<T>()))?;
        if halo.checked_mul(2).and_then(|halos| halos.checked_add(rows)?.checked_mul(width)).is_none() {
            let problem = format_args!("{rows} rows and halos of {halo}, {width} elements wide, overflow `usize`");
            return Err(Error::shape("Partition::filled", problem));
        }
        let pieces = shares.iter().map(|share| {
            let allocate = || self.0.queues[share.queue].filled((share.rows.len() + 2 * halo) * width, value);
            (share.rank == rank).then(allocate).transpose()
        });
        Ok(SplitBuffer {
            partition: self.clone(),
            width,
            halo,
            pieces: pieces.collect::<Result<_>>()?,
            routes: routes(shares, rank, halo),
            stale: false,
            #[cfg(feature = "mpi-0_8")]
            tag,
        })
    }
}

impl<T: Plain> SplitBuffer<T> {
    /// The rows of this process, cut so that those in the halos of other parts come before the rest.
    ///
    /// If they are launched in this order, [`exchange`](Self::exchange) moves the edges while the rest is computed.
    pub fn edges_first(&self) -> impl Iterator<Item = Part> + use<T> {
        let (mut edges, mut interiors) = (Vec::new(), Vec::new());
        for part in self.partition.parts() {
            let (outer, inner) = edges_and_interior(&part.rows, self.partition.rows(), self.halo);
            let narrowed = |rows| Part { queue: part.queue.clone(), rows };
            edges.extend(outer.map(narrowed));
            interiors.push(narrowed(inner));
        }
        edges.into_iter().chain(interiors).filter(|part| !part.rows.is_empty())
    }

    /// The rows of a part, for reading.
    pub fn part(&self, part: &Part) -> Result<SliceRef<'_, T>> {
        self.rows(self.share_of(part)?, &part.rows)
    }

    /// The rows of a part, for writing. Its neighbours see the change after [`exchange`](Self::exchange).
    pub fn part_mut(&mut self, part: &Part) -> Result<SliceMut<'_, T>> {
        let share = self.share_of(part)?;
        self.stale = true;
        self.rows_mut(share, &part.rows)
    }

    /// The rows of a part, with as many before them and after them as a halo has.
    ///
    /// It is an `Err` if that takes rows from another part, and the buffer was written after the last exchange.
    pub fn with_halos(&self, part: &Part) -> Result<SliceRef<'_, T>> {
        let share = self.share_of(part)?;
        let owned = &self.partition.0.shares[share].rows;
        let last = self.partition.rows().min(part.rows.end + self.halo);
        if self.stale && (part.rows.start.saturating_sub(self.halo) < owned.start || last > owned.end) {
            return Err(Error::unsupported("the halos are out of date; call `exchange` after writing"));
        }
        let (Range { start, end }, margin) = (self.elements(share, &part.rows), self.halo * self.width);
        self.pieces[share].as_ref().ok_or_else(elsewhere)?.slice(start - margin..end + margin)
    }

    /// Copies the edges of each part into the halos of its neighbours. Every rank must call it.
    ///
    /// It waits only for the launches that write the edges or use the halos. Other launches run on meanwhile.
    pub fn exchange(&mut self) -> Result<()> {
        #[cfg(feature = "mpi-0_8")]
        self.send_edges()?;
        for Route { from, to, rows } in &self.routes {
            let (source, target) = (self.elements(*from, rows), self.elements(*to, rows));
            if let Ok([Some(from), Some(to)]) = self.pieces.get_disjoint_mut([*from, *to]) {
                to.slice_mut(target)?.copy_from(&*from.slice(source)?)?;
            }
        }
        #[cfg(feature = "mpi-0_8")]
        self.receive_halos()?;
        self.stale = false;
        Ok(())
    }

    /// Copies all rows to the host, without halos. Every rank must call it, and all but rank 0 get `None`.
    pub fn gather(&self) -> Result<Option<Vec<T>>> {
        #[cfg(feature = "mpi-0_8")]
        if let Some(link) = &self.partition.0.link {
            return self.gather_through(link);
        }
        let mut values = self.room_for_all()?;
        for (index, share) in self.partition.0.shares.iter().enumerate() {
            values.append(&mut self.rows(index, &share.rows)?.to_vec()?);
        }
        Ok(Some(values))
    }

    pub(super) fn room_for_all(&self) -> Result<Vec<T>> {
        try_with_capacity(self.partition.rows() * self.width)
    }

    fn share_of(&self, Part { rows, .. }: &Part) -> Result<usize> {
        let shares = &self.partition.0.shares;
        let index = shares.partition_point(|share| share.rows.end <= rows.start);
        shares.get(index).filter(|share| rows.end <= share.rows.end).map(|_| index).ok_or_else(elsewhere)
    }

    /// Where rows of a share, or of its halos, lie in its piece.
    fn elements(&self, share: usize, rows: &Range<usize>) -> Range<usize> {
        let start = rows.start + self.halo - self.partition.0.shares[share].rows.start;
        start * self.width..(start + rows.len()) * self.width
    }

    pub(super) fn rows(&self, share: usize, rows: &Range<usize>) -> Result<SliceRef<'_, T>> {
        self.pieces[share].as_ref().ok_or_else(elsewhere)?.slice(self.elements(share, rows))
    }

    pub(super) fn rows_mut(&mut self, share: usize, rows: &Range<usize>) -> Result<SliceMut<'_, T>> {
        let elements = self.elements(share, rows);
        self.pieces[share].as_mut().ok_or_else(elsewhere)?.slice_mut(elements)
    }
}

fn elsewhere() -> Error {
    Error::unsupported("the part belongs to another partition than the buffer does")
}

impl<T> fmt::Debug for SplitBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("SplitBuffer");
        fields.field("rows", &self.partition.rows()).field("width", &self.width).field("halo", &self.halo);
        fields.field("pieces", &Vec::from_iter(self.pieces.iter().flatten())).finish()
    }
}
