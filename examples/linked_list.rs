//! A struct that refers to itself: each work-item builds a list, and both the device and the host walk them.

use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Node {
    value: u32,
    next: Link,
}

type Link = Option<Handle<Node>>;

/// Lists the divisors of each number. A list is cut short if the arena runs out.
#[kernel]
fn list_divisors(it: Item, mut nodes: ArenaMut<Node>, heads: &mut [Link]) {
    let (number, head) = (it.global_id(0) as u32 + 1, &mut heads[it.global_id(0)]);
    for value in (1..=number).rev().filter(|value| number.is_multiple_of(*value)) {
        *head = nodes.alloc(Node { value, next: *head }).or(*head);
    }
}

#[device]
fn sum(nodes: ArenaRef<Node>, mut link: Link) -> u32 {
    let mut total = 0;
    while let Some(node) = link {
        (total, link) = (total + nodes[node].value, nodes[node].next);
    }
    total
}

#[kernel]
fn sum_lists(it: Item, nodes: ArenaRef<Node>, heads: &[Link], sums: &mut [u32]) {
    sums[it.global_id(0)] = sum(nodes, heads[it.global_id(0)]);
}

fn main() -> cl_runtime::Result<()> {
    let (queue, count) = (Queue::new()?, 12);
    let (mut nodes, mut heads, mut sums) = (queue.arena(100)?, queue.filled(count, None)?, queue.zeroed(count)?);
    queue.parallel_for(count, list_divisors(&mut nodes, &mut heads))?;
    queue.parallel_for(count, sum_lists(&nodes, &heads, &mut sums))?;
    println!("sums of divisors on {}: {:?}", queue.device(), sums.to_vec()?);

    let heads = heads.to_vec()?;
    let sums: Vec<u32> = nodes.read(|nodes| heads.iter().map(|head| sum(nodes, *head)).collect())?;
    println!("the same lists walked on the host: {sums:?}");
    Ok(())
}
