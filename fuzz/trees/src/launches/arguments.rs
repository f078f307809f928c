//! Random arguments, with slices that are longer than a kernel is likely to need.

use super::sizes::{Grid, volume};
use crate::constant::{Constant, Values};
use crate::element::Element;
use crate::library::memory::TILE_LEN;
use crate::program::{Kernel, Kind, Layout};
use crate::random::Random;
use cl_codegen::oracle::{Argument, Launch};

/// What a slice has beyond its share for each item. Any `u8` is an index into it.
const SPARE: usize = 300;
/// What a view has along each axis, beyond the range.
const MARGIN: usize = 3;
/// Longer slices repeat their elements.
const MAX_DISTINCT: usize = 1021;

pub fn launch(kernel: &Kernel, grid: Grid, random: &mut Random) -> Launch {
    let mut arguments = Vec::new();
    for parameter in &kernel.parameters {
        arguments.extend(of_parameter(parameter.kind, grid, random));
    }
    let mut launch = Launch { range: grid.range, group: grid.group, arguments };
    place_in_buffers(kernel, &mut launch, random);
    launch
}

/// Chooses where the slices start in their buffers.
pub fn place_in_buffers(kernel: &Kernel, launch: &mut Launch, random: &mut Random) {
    // In elements. Any 16 of them are aligned for a wide access.
    let starts: &[usize] = random.weighted(&[(3, &[0][..]), (4, &[16, 32][..]), (3, &[1, 2, 3, 16][..])]);
    for (argument, element) in launch.arguments.iter_mut().zip(kernel.input_elements()) {
        if let Argument::Slice { offset, .. } = argument {
            *offset = random.pick(starts) * element.device_type().size();
        }
    }
}

fn of_parameter(kind: Kind, grid: Grid, random: &mut Random) -> Vec<Argument> {
    let items = volume(grid.range);
    let element = kind.elements()[0];
    let (values, len) = match kind {
        Kind::Value(_, values) | Kind::Specialized(_, values) => {
            return vec![Argument::Value(bytes(element, values, 1, random))];
        }
        Kind::Tile { is_fixed: true, .. } => return vec![Argument::Local(TILE_LEN)],
        Kind::Tile { .. } | Kind::AtomicTile(_) => return vec![Argument::Local(volume(grid.group))],
        Kind::View(_, rank, values) => return view(element, values, &grid.range[..rank], random),
        Kind::ViewMut { rank, .. } => return view(element, Values::Small, &grid.range[..rank], random),
        Kind::Input { values, per_item, .. } => (values, items * per_item + SPARE),
        Kind::Output(_, layout) => (Values::Small, output_len(layout, items)),
        Kind::Totals(..) if kind.adds_floats() => (Values::Zero, SPARE),
        Kind::Totals(..) => (Values::Small, SPARE),
        Kind::OwnAtomics(_) => (Values::Small, items),
        Kind::Lock => (Values::Zero, 1),
        Kind::Reducer(..) if kind.adds_floats() => (Values::Zero, 1),
        Kind::Guarded { .. } | Kind::Reducer(..) => (Values::Small, 1),
    };
    vec![slice(element, values, len, random)]
}

fn output_len(layout: Layout, items: usize) -> usize {
    match layout {
        Layout::Single | Layout::Reversed => items,
        Layout::Shifted(_) => items + 16,
        Layout::Rows { len, shift } => items * len + shift,
        Layout::RowsOf(_) => items * 14,
        Layout::Columns => items * Layout::COLUMNS,
    }
}

fn view(element: Element, values: Values, range: &[usize], random: &mut Random) -> Vec<Argument> {
    let shape: Vec<_> = range.iter().map(|extent| extent + MARGIN).collect();
    let shape_bytes = shape.iter().flat_map(|extent| extent.to_ne_bytes()).collect();
    vec![slice(element, values, shape.iter().product(), random), Argument::Value(shape_bytes)]
}

fn slice(element: Element, values: Values, len: usize, random: &mut Random) -> Argument {
    let distinct = bytes(element, values, len.min(MAX_DISTINCT), random);
    let mut bytes = distinct.repeat(len.div_ceil(MAX_DISTINCT));
    bytes.truncate(len * element.device_type().size());
    Argument::Slice { bytes, len, offset: 0 }
}

fn bytes(element: Element, values: Values, count: usize, random: &mut Random) -> Vec<u8> {
    let size = element.device_type().size();
    let numbers = element.numbers();
    let mut bytes = vec![0; count * size];
    for element_bytes in bytes.chunks_mut(size) {
        for &(offset, ty) in &numbers {
            Constant::random(ty, values, random).write(&mut element_bytes[offset..]);
        }
    }
    bytes
}
