//! The ranges and groups of launches, on both sides of the sizes at which a tuning changes the program.

use crate::program::Kernel;
use crate::random::Random;

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// Below every threshold.
    Small,
    /// Around those of a miniature tuning: 32 and 64 items, rows of 16 and columns of 4.
    Miniature,
    /// Around this threshold of a real tuning, which is a power of two.
    Around(usize),
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub range: [usize; 3],
    pub group: [usize; 3],
}

pub fn volume(sizes: [usize; 3]) -> usize {
    sizes.iter().product()
}

impl Grid {
    pub fn random(kernel: &Kernel, scale: Scale, random: &mut Random) -> Self {
        let mut range = range(kernel.rank, scale, random);
        if kernel.fills_its_groups {
            range = range.map(|extent| 1 << (extent + extent / 2).ilog2());
        }
        if kernel.works_alone {
            return Self { range, group: [1; 3] };
        }
        if !kernel.is_grouped {
            let width = if let Scale::Around(_) = scale { 256 } else { random.pick(&[1, 2, 4, 8, 16, 16]) };
            let height = if width < 16 { random.pick(&[1, 2]) } else { 1 };
            return Self { range, group: [width, height, if width < 8 { random.pick(&[1, 2]) } else { 1 }] };
        }
        let widths: &[_] = match (scale, kernel.rank) {
            (Scale::Small, _) => &[1, 2, 3, 4, 5],
            (Scale::Miniature, 1) => &[1, 4, 8, 16, 17, 32, 33, 40, 64],
            (Scale::Miniature, _) => &[2, 4, 7, 16],
            (Scale::Around(_), 1) => &[64, 96],
            (Scale::Around(_), _) => &[16],
        };
        let group = [random.pick(widths), range[1].min(1 + random.below(3)), range[2].min(1 + random.below(2))];
        Self { range: std::array::from_fn(|axis| (range[axis] / group[axis]).max(1) * group[axis]), group }
    }
}

fn range(rank: usize, scale: Scale, random: &mut Random) -> [usize; 3] {
    match (scale, rank) {
        (Scale::Small, 1) => [random.pick(&[1, 2, 3, 5, 7, 8, 13, 16, 19]), 1, 1],
        (Scale::Small, 2) => [1 + random.below(6), 1 + random.below(4), 1],
        (Scale::Small, _) => [1 + random.below(4), 1 + random.below(3), 1 + random.below(2)],
        (Scale::Miniature, 1) => [random.pick(&[31, 32, 33, 40, 63, 64, 64, 65, 67, 70, 72, 79, 80, 88, 97]), 1, 1],
        (Scale::Miniature, 2) => {
            let [width, height] = random.pick(&[
                [8, 4],
                [5, 7],
                [15, 5],
                [16, 4],
                [17, 4],
                [24, 3],
                [33, 2],
                [32, 2],
                [19, 5],
                [66, 1],
                [3, 16],
                [5, 13],
                [4, 19],
                [3, 26],
            ]);
            [width, height, 1]
        }
        (Scale::Miniature, _) => {
            random.pick(&[[4, 4, 2], [16, 2, 2], [17, 2, 2], [18, 1, 4], [20, 3, 2], [3, 3, 5], [3, 18, 2], [64, 1, 1]])
        }
        (Scale::Around(items), 1) => [items + random.pick(&[0, 1, 2, 38, 1025]) - 1, 1, 1],
        (Scale::Around(items), _) => {
            let width = random.pick(&[63, 64, 1023, 1024, 1030]);
            let rows = items.div_ceil(width);
            if rank == 2 { [width, rows, 1] } else { [width, rows.div_ceil(2), 2] }
        }
    }
}
