//! The numbers of a launch that can be turned one at a time.

use super::sizes::volume;
use crate::constant::{Constant, Values};
use crate::number::Number;
use crate::program::{Kernel, Kind};
use crate::random::Random;
use cl_codegen::LaunchFacts;
use cl_codegen::oracle::{Argument, Launch};

/// With more groups, a sum of floats takes memory that only the runtime knows of.
const MAX_ITEMS: usize = 256;

/// A number of a launch, and the value to turn it towards.
#[derive(Clone, Copy)]
pub struct Knob {
    setting: Setting,
    pub goal: i128,
}

/// The numbers index the launch's inputs.
#[derive(Clone, Copy)]
enum Setting {
    /// It can only shrink.
    Len(usize),
    /// So can this. The view's shape is the next input.
    Axis {
        view: usize,
        axis: usize,
    },
    Field {
        input: usize,
        offset: usize,
        ty: Number,
    },
    /// The range along an axis, in units of this many items.
    Range {
        axis: usize,
        unit: usize,
    },
}

/// The knobs of a launch, each with a weight.
pub fn of(kernel: &Kernel, launch: &Launch, random: &mut Random) -> Vec<(usize, Knob)> {
    let mut knobs = vec![(1, range_knob(kernel, launch, random))];
    let is_tile = |kind| matches!(kind, Kind::Tile { .. } | Kind::AtomicTile(_));
    let tiles = kernel.parameters.iter().filter(|parameter| is_tile(parameter.kind)).count();
    let mut input = 0;
    for kind in kernel.parameters.iter().map(|parameter| parameter.kind) {
        let shortening = Knob { setting: Setting::Len(input), goal: 0 };
        match kind {
            Kind::Value(_, values) | Kind::Specialized(_, values) => {
                let (offset, ty) = random.pick(&kind.elements()[0].numbers());
                let weight = if matches!(values, Values::Greatest | Values::Least) { 8 } else { 2 };
                knobs.push((
                    weight,
                    Knob { setting: Setting::Field { input, offset, ty }, goal: goal(ty, values, random) },
                ));
            }
            Kind::Input { .. } | Kind::Totals(..) => knobs.push((4, shortening)),
            Kind::Output(..) | Kind::OwnAtomics(_) => knobs.push((1, shortening)),
            Kind::View(_, rank, _) | Kind::ViewMut { rank, .. } => {
                knobs.push((2, Knob { setting: Setting::Axis { view: input, axis: random.below(rank) }, goal: 0 }));
            }
            // An item that faults on one tile would leave its element of the next unwritten.
            Kind::Tile { is_fixed: false, .. } | Kind::AtomicTile(_) if tiles == 1 => knobs.push((1, shortening)),
            Kind::Tile { .. } | Kind::AtomicTile(_) | Kind::Lock | Kind::Guarded { .. } | Kind::Reducer(..) => {}
        }
        input += kind.elements().len();
    }
    knobs
}

fn goal(ty: Number, values: Values, random: &mut Random) -> i128 {
    match values {
        Values::Greatest => ty.least(),
        Values::Least => ty.greatest(),
        Values::Small | Values::Zero => ty.clamp(random.pick(&[0, 0, 20, 400, ty.least(), ty.greatest()])),
        Values::Wild => Constant::random(ty, Values::Wild, random).truncated(),
    }
}

fn range_knob(kernel: &Kernel, launch: &Launch, random: &mut Random) -> Knob {
    let axis = random.below(kernel.rank);
    let unit = if kernel.is_grouped { launch.group[axis] } else { 1 };
    let units = launch.range[axis] / unit;
    let most = (MAX_ITEMS / (volume(launch.range) / units)).max(units);
    Knob { setting: Setting::Range { axis, unit }, goal: most.min(units + 1 + random.below(4)) as i128 }
}

impl Knob {
    pub fn value(self, launch: &Launch) -> i128 {
        match self.setting {
            Setting::Len(input) => launch.len(input) as i128,
            Setting::Axis { view, axis } => read(launch, view + 1, axis * size_of::<usize>(), Number::Usize),
            Setting::Field { input, offset, ty } => read(launch, input, offset, ty),
            Setting::Range { axis, unit } => (launch.range[axis] / unit) as i128,
        }
    }

    pub fn turned_to(self, value: i128, launch: &Launch) -> Launch {
        let mut turned = launch.clone();
        match self.setting {
            Setting::Len(input) => shorten(&mut turned.arguments[input], value as usize),
            Setting::Axis { view, axis } => {
                let rest = launch.len(view) / (self.value(launch) as usize).max(1);
                shorten(&mut turned.arguments[view], rest * value as usize);
                write(&mut turned, view + 1, axis * size_of::<usize>(), Constant::whole(Number::Usize, value));
            }
            Setting::Field { input, offset, ty } => write(&mut turned, input, offset, Constant::whole(ty, value)),
            Setting::Range { axis, unit } => turned.range[axis] = value as usize * unit,
        }
        turned
    }
}

fn read(launch: &Launch, input: usize, offset: usize, ty: Number) -> i128 {
    let mut bytes = vec![0; ty.size()];
    launch.read(input, offset, &mut bytes);
    Constant::read(ty, &bytes).truncated()
}

fn write(launch: &mut Launch, input: usize, offset: usize, value: Constant) {
    let Argument::Value(bytes) = &mut launch.arguments[input] else { unreachable!("only a value has fields") };
    value.write(&mut bytes[offset..]);
}

fn shorten(argument: &mut Argument, new_len: usize) {
    match argument {
        Argument::Slice { bytes, len, .. } => {
            bytes.truncate(bytes.len() / (*len).max(1) * new_len);
            *len = new_len;
        }
        Argument::Local(len) => *len = new_len,
        Argument::Value(_) => unreachable!("a value has no length"),
    }
}
