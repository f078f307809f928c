//! Buffers split over the queues of one process.

use crate::support::*;
use cl_runtime::distributed::{Partition, SplitBuffer};
use cl_runtime::prelude::*;

#[kernel]
fn set_unless_zero(it: Item, value: i32, out: &mut [i32]) {
    assert!(value != 0, "zero");
    out[it.global_id(0)] = value;
}

fn halos(partition: &Partition, grid: &SplitBuffer<i32>) -> Vec<Vec<i32>> {
    partition.parts().map(|part| grid.with_halos(&part).unwrap().to_vec().unwrap()).collect()
}

#[test]
fn halos_of_any_depth_reach_any_number_of_parts() {
    let queues = assorted_queues();
    for (rows, width) in [(0, 2), (1, 1), (3, 0), (7, 3), (16, 2)] {
        for (parts, halo) in [(1, 1), (2, 0), (3, 1), (4, 3), (9, 2), (5, 20)] {
            let partition = Partition::new(queues.iter().cycle().take(parts).cloned(), rows).unwrap();
            let mut grid = partition.filled(width, halo, -1).unwrap();
            let (margin, values) = (vec![-1; halo * width], Vec::from_iter(0..(rows * width) as i32));
            for part in grid.edges_first() {
                let own = &values[part.rows().start * width..part.rows().end * width];
                grid.part_mut(&part).unwrap().write(own).unwrap();
                assert_eq!(grid.part(&part).unwrap().to_vec().unwrap(), own);
            }
            grid.exchange().unwrap();
            let padded = [&margin[..], &values, &margin].concat();
            for part in partition.parts().chain(grid.edges_first()) {
                let expected = &padded[part.rows().start * width..(part.rows().end + 2 * halo) * width];
                assert_eq!(grid.with_halos(&part).unwrap().to_vec().unwrap(), expected);
            }
            assert_eq!((partition.parts().count(), grid.gather().unwrap()), (parts.min(rows), Some(values)));
        }
    }
}

#[test]
fn a_device_holds_only_its_part() {
    let partition = Partition::new(vec![Queue::host(); 3], 10).unwrap();
    let description = format!("{:?}", partition.filled(100, 1, 0u8).unwrap());
    assert!(description.contains("[Buffer([u8; 600]), Buffer([u8; 500]), Buffer([u8; 500])]"), "{description}");
}

#[test]
fn an_exchange_depends_on_the_edges_alone() {
    let partition = Partition::new([distant_queue(), distant_queue()], 8).unwrap();
    let mut grid = partition.filled(1, 1, -1).unwrap();
    let parts: Vec<_> = grid.edges_first().collect();
    assert_eq!(Vec::from_iter(parts.iter().map(|part| part.rows())), [3..4, 4..5, 0..3, 5..8]);
    for (part, value) in parts.iter().zip([1, 2, 0, 0]) {
        part.queue().parallel_for(1, set_unless_zero(value, &mut grid.part_mut(part).unwrap())).unwrap();
    }
    grid.exchange().unwrap();
    assert_eq!(grid.with_halos(&parts[0]).unwrap().get(2).unwrap(), 2);
    assert_eq!(grid.with_halos(&parts[1]).unwrap().get(0).unwrap(), 1);
    refused(grid.gather(), &["set_unless_zero", "zero"]);

    // A fault in an edge goes with it.
    parts[0].queue().parallel_for(1, set_unless_zero(0, &mut grid.part_mut(&parts[0]).unwrap())).unwrap();
    grid.exchange().unwrap();
    refused(grid.with_halos(&parts[1]).unwrap().get(0), &["set_unless_zero", "zero"]);
}

#[test]
fn stale_halos_cannot_be_read() {
    let partition = Partition::new([queue(), queue()], 6).unwrap();
    let mut grid = partition.filled(1, 1, 0).unwrap();
    let parts: Vec<_> = grid.edges_first().collect();
    grid.part_mut(&parts[0]).unwrap().fill(7).unwrap();
    refused(grid.with_halos(&parts[1]), &["out of date", "`exchange`"]);
    assert_eq!(grid.with_halos(&parts[2]).unwrap().to_vec().unwrap(), [0, 0, 0, 7]);
    grid.exchange().unwrap();
    assert_eq!(halos(&partition, &grid), [[0, 0, 0, 7, 0], [7, 0, 0, 0, 0]]);
}

#[test]
fn what_cannot_be_split_is_refused() {
    refused(Partition::new([], 5), &["at least one queue"]);
    let partition = Partition::new([queue(), queue()], 6).unwrap();
    refused(partition.filled(usize::MAX, 0, 0u8), &["overflow"]);
    refused(partition.filled(1, usize::MAX, 0u8), &["overflow"]);
    refused(partition.filled(1 << 50, 1, 0u8), &["bytes in one buffer"]);
    let grid = partition.filled(1, 1, 0u8).unwrap();
    for foreign in Partition::new([queue(), queue()], 12).unwrap().parts() {
        refused(grid.part(&foreign), &["another partition"]);
    }
}
