//! The habits of one kernel. Many passes fire only on code that lacks something, such as stores or checks, so each
//! kernel leaves out some idioms altogether and has more of the others.

use crate::number::Number;
use crate::random::Random;

pub struct Style {
    pub is_grouped: bool,
    /// It only has checks that a launch's proof can remove.
    pub is_provable: bool,
    /// Its range is one row, whose length is a power of two.
    pub fills_its_groups: bool,
    /// Its lock acquires and releases, and so can guard plain memory.
    pub has_ordered_lock: bool,
    /// The dimensions of its range, if they are not left to chance.
    pub rank: Option<usize>,
    pub integers: Vec<Number>,
    pub float: Number,
    /// The percentage of its values that are floats.
    pub floats: usize,
    /// The percentage of its operations that may well fault.
    pub risk: usize,
    /// The percentage of barriers that it keeps where work-items may have gone different ways.
    pub divergent_barriers: usize,
    /// The most that expressions nest.
    pub depth: usize,
    pub statements: usize,
    /// With their weights.
    pub idioms: Vec<(usize, Idiom)>,
    /// For the bodies of loops, with their weights.
    pub diets: Vec<(usize, Diet)>,
}

/// A statement, or a few that belong together.
#[derive(Clone, Copy, PartialEq)]
pub enum Idiom {
    Let,
    Update,
    Store,
    Branch,
    Loop,
    Walk,
    Jump,
    Labelled,
    Probe,
    Assertion,
    Recheck,
    Array,
    Record,
    Run,
    Tile,
    Print,
    Total,
    OwnAtomic,
    Reduce,
    Lock,
    Barrier,
    Exchange,
    Collective,
}

impl Idiom {
    pub fn needs_group(self) -> bool {
        matches!(self, Self::Barrier | Self::Exchange | Self::Collective)
    }
}

/// What a block may contain.
#[derive(Clone, Copy, PartialEq)]
pub enum Diet {
    Anything,
    /// It loads, checks and changes floats, and neither stores nor jumps.
    Reading,
    /// It computes and jumps, and uses no memory.
    Arithmetic,
    /// It loads and stores, with checks that a proof can remove.
    Streaming,
}

impl Diet {
    pub fn allows(self, idiom: Idiom) -> bool {
        use Idiom::*;
        match self {
            Self::Anything => true,
            Self::Reading => matches!(idiom, Let | Update | Branch | Probe | Assertion | Recheck),
            Self::Arithmetic => matches!(idiom, Let | Update | Branch | Jump),
            Self::Streaming => matches!(idiom, Let | Update | Store | Branch),
        }
    }
}

/// Each idiom, with the percentage of kernels that have it, and its greatest weight there.
const IDIOMS: [(Idiom, usize, usize); 23] = [
    (Idiom::Let, 100, 8),
    (Idiom::Update, 100, 10),
    (Idiom::Store, 85, 6),
    (Idiom::Branch, 70, 8),
    (Idiom::Loop, 80, 14),
    (Idiom::Walk, 20, 5),
    (Idiom::Jump, 55, 6),
    (Idiom::Labelled, 20, 3),
    (Idiom::Probe, 65, 10),
    (Idiom::Assertion, 35, 4),
    (Idiom::Recheck, 30, 6),
    (Idiom::Array, 30, 5),
    (Idiom::Record, 20, 4),
    (Idiom::Run, 20, 8),
    (Idiom::Tile, 10, 6),
    (Idiom::Print, 8, 3),
    (Idiom::Total, 15, 4),
    (Idiom::OwnAtomic, 12, 4),
    (Idiom::Reduce, 10, 4),
    (Idiom::Lock, 9, 8),
    (Idiom::Barrier, 40, 6),
    (Idiom::Exchange, 65, 10),
    (Idiom::Collective, 25, 4),
];

impl Style {
    pub fn new(random: &mut Random) -> Self {
        let is_grouped = random.percent(35);
        let is_provable = random.percent(35);
        let mut idioms = Vec::new();
        for (idiom, chance, weight) in IDIOMS {
            if random.percent(chance) && (is_grouped || !idiom.needs_group()) {
                idioms.push((1 + random.below(weight), idiom));
            }
        }
        let diets = [(12, Diet::Anything), (6, Diet::Reading), (3, Diet::Arithmetic), (6, Diet::Streaming)];
        let mut integers = vec![random.pick(&[Number::Usize, Number::U32, Number::I32, Number::U64])];
        integers.extend((0..random.below(3)).map(|_| random.pick(&Number::INTEGERS)));
        let most_statements = random.weighted(&[(3, 3), (5, 9), (2, 20)]);
        Self {
            is_grouped,
            is_provable,
            has_ordered_lock: random.percent(50),
            fills_its_groups: false,
            rank: None,
            integers,
            float: random.weighted(&[(5, Number::F32), (1, Number::F64)]),
            floats: random.pick(&[0, 15, 30, 60]),
            risk: random.pick(&[0, 0, 2, 6]),
            divergent_barriers: random.pick(&[0, 0, 30, 100]),
            depth: random.weighted(&[(3, 1), (5, 2), (2, 3)]),
            statements: 1 + most_statements / 2 + random.below(most_statements / 2 + 1),
            idioms,
            diets: diets.map(|(weight, diet)| (1 + random.below(weight), diet)).into(),
        }
    }
}
