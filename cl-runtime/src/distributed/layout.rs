//! Who holds which rows, and which rows go to whom. This is arithmetic alone, and the same on every rank.

use std::ops::Range;

/// The rows of one queue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Share {
    pub(super) rank: usize,
    /// Which of that rank's queues.
    pub(super) queue: usize,
    /// Never empty.
    pub(super) rows: Range<usize>,
}

/// Rows of the share `from` that lie in a halo of the share `to`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Route {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) rows: Range<usize>,
}

/// Deals `rows` evenly and in order to ranks that have so many queues each. Queues beyond the last row get no share.
pub(super) fn shares(queues: &[usize], rows: usize) -> Vec<Share> {
    let count: usize = queues.iter().sum();
    let start = |index: usize| index * (rows / count) + index.min(rows % count);
    let owners = queues.iter().enumerate().flat_map(|(rank, &count)| (0..count).map(move |queue| (rank, queue)));
    let share = |(index, (rank, queue))| Share { rank, queue, rows: start(index)..start(index + 1) };
    owners.enumerate().take(rows).map(share).collect()
}

/// The routes to and from the shares of `rank`. A deep halo spans several shares.
pub(super) fn routes(shares: &[Share], rank: usize, halo: usize) -> Vec<Route> {
    let mut routes = Vec::new();
    for (to, receiver) in shares.iter().enumerate() {
        let wanted = receiver.rows.start.saturating_sub(halo)..receiver.rows.end.saturating_add(halo);
        let first = shares.partition_point(|share| share.rows.end <= wanted.start);
        for (from, sender) in shares.iter().enumerate().skip(first).take_while(|(_, it)| it.rows.start < wanted.end) {
            if from != to && (sender.rank == rank || receiver.rank == rank) {
                let rows = sender.rows.start.max(wanted.start)..sender.rows.end.min(wanted.end);
                routes.push(Route { from, to, rows });
            }
        }
    }
    routes
}

/// The rows of a share that others need at its top and bottom, and those between. Any of them may be empty.
pub(super) fn edges_and_interior(share: &Range<usize>, rows: usize, halo: usize) -> ([Range<usize>; 2], Range<usize>) {
    let Range { start, end } = *share;
    let top = if start == 0 { start } else { start.saturating_add(halo).min(end) };
    let bottom = if end == rows { end } else { end.saturating_sub(halo).max(top) };
    ([start..top, bottom..end], top..bottom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_dealt_evenly_and_spare_queues_get_none() {
        let dealt = |queues: &[usize], rows| -> Vec<_> {
            shares(queues, rows).into_iter().map(|share| (share.rank, share.queue, share.rows)).collect()
        };
        assert_eq!(dealt(&[2, 0, 1], 8), [(0, 0, 0..3), (0, 1, 3..6), (2, 0, 6..8)]);
        assert_eq!(dealt(&[1, 3], 2), [(0, 0, 0..1), (1, 0, 1..2)]);
        assert_eq!(dealt(&[2], 0), []);
        assert_eq!(dealt(&[2], usize::MAX)[1].2.end, usize::MAX);
    }

    #[test]
    fn routes_leave_only_from_edges() {
        for (rows, parts, halo) in [(20, 3, 1), (20, 3, 4), (5, 5, 2), (9, 2, 0), (4, 3, usize::MAX)] {
            let shares = shares(&[parts], rows);
            for Route { from, rows: sent, .. } in routes(&shares, 0, halo) {
                let (edges, _) = edges_and_interior(&shares[from].rows, rows, halo);
                assert!(!sent.is_empty() && sent.into_iter().all(|row| edges.iter().any(|edge| edge.contains(&row))));
            }
        }
    }
}
