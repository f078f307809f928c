//! The contents of the result files.

use super::filter::{ORIENTATIONS, SCALES};
use super::kernels::GaborFeature;
use super::summary::Summary;
use image::codecs::png::PngEncoder;
use image::{GrayImage, ImageResult, Luma};

/// The width of the lines between the panels of the contact sheet, and their shade.
const GAP: usize = 2;
const GAP_SHADE: Luma<u8> = Luma([96]);

pub fn features_csv(summary: &Summary) -> String {
    table("mean,std", summary.planes.iter().map(|plane| (plane.whole.mean(), plane.whole.deviation())))
}

pub fn jet_csv(jet: &GaborFeature) -> String {
    table("re,im", jet.data.iter().map(|response| (response.re.into(), response.im.into())))
}

fn table(columns: &str, rows: impl Iterator<Item = (f64, f64)>) -> String {
    let line = |(filter, (a, b))| format!("{},{},{a:.8e},{b:.8e}\n", filter / ORIENTATIONS, filter % ORIENTATIONS);
    format!("scale,orientation,{columns}\n{}", rows.enumerate().map(line).collect::<String>())
}

/// A PNG with a row for each scale and a column for each orientation. White is the largest magnitude in a row.
pub fn contact_sheet(summary: &Summary) -> ImageResult<Vec<u8>> {
    let panel = summary.thumbnail_size;
    let (across, down) = (panel.width + GAP, panel.height + GAP);
    let (width, height) = (ORIENTATIONS * across - GAP, SCALES * down - GAP);
    let mut sheet = GrayImage::from_pixel(width as u32, height as u32, GAP_SHADE);

    for (scale, planes) in summary.planes.chunks(ORIENTATIONS).enumerate() {
        let means = planes.iter().flat_map(|plane| &plane.thumbnail).map(|pixel| pixel.mean());
        let white = means.fold(f64::MIN_POSITIVE, f64::max);
        for (orientation, plane) in planes.iter().enumerate() {
            for (point, pixel) in panel.points().zip(&plane.thumbnail) {
                let (x, y) = (orientation * across + point.x, scale * down + point.y);
                sheet.put_pixel(x as u32, y as u32, Luma([(pixel.mean() / white * 255.0).round() as u8]));
            }
        }
    }
    let mut png = Vec::new();
    sheet.write_with_encoder(PngEncoder::new(&mut png))?;
    Ok(png)
}
