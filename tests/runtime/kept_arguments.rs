//! Structs of arguments that only read can serve many launches.

use crate::support::*;
use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Gain(u32);

#[derive(KernelParam)]
struct Tables<'a> {
    gain: Gain,
    offsets: &'a [u32],
    grid: View<'a, u32, 2>,
}

#[derive(KernelParam)]
struct Model<'a, T> {
    tables: Tables<'a>,
    bias: &'a T,
}

#[kernel]
fn look_up(it: Item, model: Model<'_, u32>, out: &mut [u32]) {
    let (i, Tables { gain, offsets, grid }) = (it.global_id(0), model.tables);
    out[i] += gain.0 * grid[[i, 1]] + offsets[i] + model.bias;
}

#[test]
fn one_struct_serves_a_loop_that_reads_its_output_in_between() {
    let queue = queue();
    let [offsets, grid, bias] = [&[1, 2][..], &[0, 0, 3, 4], &[100]].map(|values| queue.buffer(values).unwrap());
    let tables = || TablesArgs { gain: Gain(10), offsets: &offsets, grid: grid.shaped([2, 2]) };
    let kept = ModelArgs { tables: tables(), bias: &bias };
    let mut out = queue.zeroed(2).unwrap();
    for round in [1, 3, 5] {
        queue.parallel_for(2, look_up(kept, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [round * 131, round * 142]);
        queue.parallel_for(2, look_up(ModelArgs { tables: tables(), ..kept }, &mut out)).unwrap();
    }
}
