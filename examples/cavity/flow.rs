//! A field of velocities, and the files that show it.

use image::{Rgb, RgbImage};

const PICTURE_SIDE: u32 = 768;
/// The streamlines for each factor of ten in the stream function, so that the weak eddies in the corners show too.
const LINES_PER_DECADE: f32 = 4.0;
/// The least value of the stream function that gets a line.
const WEAKEST_LINE: f32 = 1e-7;

pub struct Flow {
    pub size: usize,
    /// Over the speed of the lid, row by row from the bottom.
    pub velocities: Vec<[f32; 2]>,
}

impl Flow {
    /// The most that a component differs in any cell. It is NaN if any is.
    pub fn change_from(&self, other: &Self) -> f32 {
        let pairs = self.velocities.as_flattened().iter().zip(other.velocities.as_flattened());
        pairs.map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap_or(0.0)
    }

    /// For each cell, u on the vertical centre line and v on the horizontal one.
    pub fn centre_csv(&self) -> String {
        let size = self.size;
        // With an even size, a centre line runs between two cells.
        let middle = [(size - 1) / 2, size / 2];
        let mut csv = String::from("position,u,v\n");
        for cell in 0..size {
            let u: f32 = middle.iter().map(|x| self.velocities[cell * size + x][0] / 2.0).sum();
            let v: f32 = middle.iter().map(|y| self.velocities[y * size + cell][1] / 2.0).sum();
            csv += &format!("{},{u},{v}\n", (cell as f64 + 0.5) / size as f64);
        }
        csv
    }

    /// The speed as a colour, with white streamlines.
    pub fn picture(&self) -> RgbImage {
        let speeds: Vec<f32> = self.velocities.iter().map(|[u, v]| u.hypot(*v)).collect();
        let stream = self.stream_function();
        let band = |x, y| {
            let strength = self.sample(&stream, x, y).abs().max(WEAKEST_LINE);
            (LINES_PER_DECADE * strength.log10()).floor()
        };
        RgbImage::from_fn(PICTURE_SIDE, PICTURE_SIDE, |x, y| {
            if band(x, y) != band(x + 1, y) || band(x, y) != band(x, y + 1) {
                return Rgb([255; 3]);
            }
            let glow = self.sample(&speeds, x, y).sqrt();
            Rgb([300.0 * glow, 30.0 + 190.0 * glow, 110.0 - 80.0 * glow].map(|channel| channel as u8))
        })
    }

    /// What flows between the bottom and the centre of each cell.
    fn stream_function(&self) -> Vec<f32> {
        let mut below = vec![0.0; self.size];
        let mut stream = Vec::new();
        for row in self.velocities.chunks(self.size) {
            for (total, [u, _]) in below.iter_mut().zip(row) {
                let through_cell = u / self.size as f32;
                stream.push(*total + through_cell / 2.0);
                *total += through_cell;
            }
        }
        stream
    }

    /// Interpolates between the cells around a pixel.
    fn sample(&self, cells: &[f32], x: u32, y: u32) -> f32 {
        let last = self.size - 1;
        let locate = |pixel: f32| {
            let at = ((pixel + 0.5) / PICTURE_SIDE as f32 * self.size as f32 - 0.5).clamp(0.0, last as f32);
            [(at as usize, 1.0 - at.fract()), ((at as usize + 1).min(last), at.fract())]
        };
        let columns = locate(x as f32);
        let rows = locate(PICTURE_SIDE as f32 - 1.0 - y as f32);
        let along_row =
            |row: usize| columns.iter().map(|(column, share)| share * cells[row * self.size + column]).sum::<f32>();
        rows.iter().map(|(row, share)| share * along_row(*row)).sum()
    }
}
