//! Views of any rank.

use crate::support::{fault_of, queue};
use cl_runtime::prelude::*;

#[kernel]
fn swap_places<const D: usize>(_: Item, places: [[usize; D]; 2], mut grid: ViewMut<usize, D>) {
    let [a, b] = places;
    let first = grid[a];
    grid[a] = grid.get(b).copied().unwrap_or(999);
    if let Some(second) = grid.get_mut(b) {
        *second = first;
    }
}

/// The elements that differ from their positions afterwards, or the fault's message.
fn changes<const D: usize>(shape: [usize; D], places: [[usize; D]; 2]) -> Result<Vec<(usize, usize)>, String> {
    let [on_device, on_host] = [queue(), Queue::host()].map(|queue| {
        let mut grid = queue.buffer(&Vec::from_iter(0..shape.iter().product())).unwrap();
        queue.parallel_for(1, swap_places(places, grid.shaped_mut(shape))).unwrap();
        let elements = grid.to_vec().map_err(|error| fault_of(error).message().to_owned())?;
        Ok(Vec::from_iter(elements.into_iter().enumerate().filter(|(position, element)| position != element)))
    });
    assert_eq!(on_device, on_host);
    on_device
}

#[test]
fn the_first_axis_varies_fastest() {
    assert_eq!(changes([], [[], []]).unwrap(), []);
    assert_eq!(changes([5], [[1], [4]]).unwrap(), [(1, 4), (4, 1)]);
    assert_eq!(changes([2, 3, 4, 2], [[1, 0, 0, 0], [0, 2, 1, 1]]).unwrap(), [(1, 34), (34, 1)]);
    assert_eq!(changes([2, 1, 2, 3, 2, 2], [[0; 6], [1, 0, 1, 2, 1, 1]]).unwrap(), [(0, 47), (47, 0)]);
}

#[test]
fn each_axis_is_checked_by_itself() {
    for axis in 0..6 {
        let mut outside = [0; 6];
        outside[axis] = 2;
        let message = format!("index out of bounds: the len of axis {axis} is 2 but the index is 2");
        assert_eq!(changes([2; 6], [outside, [0; 6]]).unwrap_err(), message);
        assert_eq!(changes([2; 6], [[0; 6], outside]).unwrap(), [(0, 999)]);
    }
}
