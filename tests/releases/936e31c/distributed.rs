//! A grid that is split over queues.

use cl_runtime::distributed::{self, Partition};
use cl_runtime::prelude::*;

#[kernel]
fn spread(it: Item, now: &[u32], next: &mut [u32]) {
    next[it.global_id(0)] = now[it.global_id(0)] + now[it.global_id(0) + 2];
}

#[test]
fn halos_are_exchanged() -> cl_runtime::Result<()> {
    let queue = distributed::queues()?.remove(0);
    let partition = Partition::new([queue.clone(), Queue::host(), queue], 10)?;
    assert_eq!(Vec::from_iter(partition.parts().map(|part| part.rows())), [0..4, 4..7, 7..10]);

    let mut now = partition.filled(1, 1, 100)?;
    let mut next = partition.filled(1, 1, 0)?;
    for part in partition.parts() {
        now.part_mut(&part)?.write(&Vec::from_iter(part.rows().map(|row| row as u32)))?;
    }
    now.exchange()?;
    for part in next.edges_first() {
        part.queue().parallel_for(part.rows().len(), spread(&now.with_halos(&part)?, &mut next.part_mut(&part)?))?;
    }
    assert_eq!(next.gather()?, Some(vec![101, 2, 4, 6, 8, 10, 12, 14, 16, 108]));
    assert_eq!(next.part(&partition.parts().last().unwrap())?.to_vec()?, [14, 16, 108]);
    Ok(())
}
