//! The feature `ndarray-0_17`.

use super::support::on_each_queue;
use ndarray::{array, s};

#[test]
fn a_buffer_holds_an_array_in_logical_order() {
    on_each_queue(|queue| {
        let mut table = array![[1, 2, 3], [4, 5, 6]];
        let mut buffer = queue.buffer_from_array(&table.t())?;
        assert_eq!(buffer.to_vec()?, [1, 4, 2, 5, 3, 6]);
        buffer.slice(..4)?.read_into_array(&mut table.slice_mut(s![.., ..;2]))?;
        buffer.write_array(&table)?;
        assert_eq!(buffer.to_array((3, 2))?, array![[1, 2], [4, 2], [5, 5]]);
        Ok(())
    });
}
