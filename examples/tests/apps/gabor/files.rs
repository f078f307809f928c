//! Image formats, and files that are not what they should be.

use cl_examples::gabor::{Picture, Size};
use image::{DynamicImage, GrayAlphaImage, GrayImage, ImageBuffer, ImageFormat, Luma, LumaA, Rgb, RgbImage, Rgba};
use std::io::Cursor;
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tiff, ImageFormat::Bmp, ImageFormat::Pnm];

/// The name says nothing true about the content.
fn open(bytes: &[u8]) -> anyhow::Result<Picture> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ünusual name.gif");
    std::fs::write(&path, bytes).unwrap();
    Picture::open(&path)
}

fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn float_tiff(pixels: &[f32]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    TiffEncoder::new(&mut bytes)
        .unwrap()
        .write_image::<colortype::Gray32Float>(pixels.len() as u32, 1, pixels)
        .unwrap();
    bytes.into_inner()
}

#[track_caller]
fn assert_pixels(bytes: &[u8], expected: &[f32], tolerance: f32) {
    let picture = open(bytes).unwrap();
    assert_eq!(picture.pixels().len(), expected.len());
    for (found, expected) in picture.pixels().iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance, "found {found}, not {expected}");
    }
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let message = format!("{:#}", open(bytes).err().expect("the file was accepted"));
    assert!(message.contains("ünusual name.gif") && message.contains(cause), "{message}");
    assert_eq!(message.lines().count(), 1, "{message}");
}

#[test]
fn every_format_is_recognised_by_content() {
    let ramp = GrayImage::from_fn(19, 7, |x, y| Luma([(9 * x + 5 * y) as u8]));
    let expected: Vec<_> = ramp.iter().map(|&shade| f32::from(shade) / 255.0).collect();
    for format in FORMATS {
        let bytes = encode(ramp.clone(), format);
        assert_eq!(open(&bytes).unwrap().size(), Size { width: 19, height: 7 });
        assert_pixels(&bytes, &expected, if format == ImageFormat::Jpeg { 0.03 } else { 1e-7 });
    }
}

#[test]
fn colour_becomes_rec_709_grey_without_rounding() {
    let primaries = RgbImage::from_raw(3, 1, vec![255, 0, 0, 0, 255, 0, 0, 0, 255]).unwrap();
    for format in [ImageFormat::Png, ImageFormat::Tiff, ImageFormat::Bmp, ImageFormat::Pnm] {
        assert_pixels(&encode(primaries.clone(), format), &[0.2126, 0.7152, 0.0722], 1e-7);
    }
}

#[test]
fn alpha_is_ignored() {
    assert_pixels(&encode(GrayAlphaImage::from_pixel(1, 1, LumaA([51, 7])), ImageFormat::Png), &[0.2], 1e-7);
    let green = ImageBuffer::from_pixel(1, 1, Rgba([0, u16::MAX, 0, 9]));
    assert_pixels(&encode(green, ImageFormat::Png), &[0.7152], 1e-7);
}

#[test]
fn deep_pixels_keep_their_depth() {
    for format in [ImageFormat::Png, ImageFormat::Tiff] {
        assert_pixels(&encode(ImageBuffer::from_pixel(1, 1, Luma([1001u16])), format), &[1001.0 / 65535.0], 1e-9);
    }
    assert_pixels(&float_tiff(&[1e-6, 0.123_456_7, 1.5]), &[1e-6, 0.123_456_7, 1.5], 0.0);
    let colour = ImageBuffer::from_pixel(1, 1, Rgb([1e-6f32; 3]));
    assert_pixels(&encode(colour, ImageFormat::Tiff), &[1e-6], 1e-12);
}

#[test]
fn a_big_tiff_is_read() {
    let mut bytes = Cursor::new(Vec::new());
    TiffEncoder::new_big(&mut bytes).unwrap().write_image::<colortype::Gray8>(2, 1, &[51, 255]).unwrap();
    assert_pixels(bytes.get_ref(), &[0.2, 1.0], 1e-7);
}

#[test]
fn a_tiff_with_reversed_bits_is_refused() {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<colortype::Gray16>(1, 1).unwrap();
    image.encoder().write_tag(Tag::FillOrder, 2u16).unwrap();
    image.write_data(&[1]).unwrap();
    assert_refused(bytes.get_ref(), "FillOrder 2");
}

/// A green image of 20 columns, with each colour in tiles of 16 x 16 of its own.
fn tiled_planar_tiff(height: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut directory = encoder.image_directory().unwrap();
    let shades = [0u8, 255, 0].into_iter().flat_map(|shade| vec![shade; 2 * height.div_ceil(16) as usize]);
    let offsets = Vec::from_iter(shades.map(|shade| directory.write_data(&[shade; 256][..]).unwrap() as u32));
    directory.write_tag(Tag::TileOffsets, &offsets[..]).unwrap();
    directory.write_tag(Tag::TileByteCounts, &vec![256u32; offsets.len()][..]).unwrap();
    directory.write_tag(Tag::BitsPerSample, &[8u16; 3][..]).unwrap();
    let sizes = [(Tag::ImageWidth, 20), (Tag::ImageLength, height), (Tag::TileWidth, 16), (Tag::TileLength, 16)];
    let colours = [(Tag::SamplesPerPixel, 3), (Tag::PhotometricInterpretation, 2), (Tag::PlanarConfiguration, 2)];
    for (tag, value) in sizes.into_iter().chain(colours) {
        directory.write_tag(tag, value as u16).unwrap();
    }
    directory.finish().unwrap();
    bytes.into_inner()
}

#[test]
fn planes_of_tiles_are_read_unless_they_overhang() {
    assert_pixels(&tiled_planar_tiff(32), &[0.7152; 20 * 32], 1e-7);
    assert_refused(&tiled_planar_tiff(20), "overhang the last row");
}

#[test]
fn a_pgm_is_scaled_by_its_own_maximum() {
    assert_pixels(b"P2 3 1 100\n0 33 100\n", &[0.0, 0.33, 1.0], 1e-7);
    assert_pixels(b"P5 1 1 1023\n\x01\x01", &[257.0 / 1023.0], 1e-7);
}

#[test]
fn pngs_of_two_bits_with_and_without_a_palette() {
    let two_bit_png = |palette: Option<&[u8]>| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 4, 1);
        encoder.set_depth(png::BitDepth::Two);
        if let Some(palette) = palette {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette);
        }
        encoder.write_header().unwrap().write_image_data(&[0b00_01_10_11]).unwrap();
        bytes
    };
    assert_pixels(&two_bit_png(None), &[0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0], 1e-7);
    let palette = [255, 255, 255, 255, 0, 0, 0, 0, 255, 0, 0, 0];
    assert_pixels(&two_bit_png(Some(&palette)), &[1.0, 0.2126, 0.0722, 0.0], 1e-7);
}

#[test]
fn truncated_files_are_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = GrayImage::from_fn(64, 64, |_, _| Luma([random.u8(..)]));
    let files = FORMATS.map(|format| encode(noise.clone(), format));
    for bytes in files.iter().chain([&float_tiff(&[0.5; 300])]) {
        for length in [12, bytes.len() / 2, bytes.len() - 40] {
            assert_refused(&bytes[..length], "truncated");
        }
    }
}

#[test]
fn a_jpeg_thumbnail_does_not_pass_for_the_end_of_the_file() {
    let jpeg = encode(GrayImage::from_fn(64, 64, |x, y| Luma([(x * y) as u8])), ImageFormat::Jpeg);
    let segment_with_end_marker = [0xFF, 0xE5, 0, 4, 0xFF, 0xD9];
    let bytes = [&jpeg[..2], &segment_with_end_marker, &jpeg[2..], b"trailer"].concat();
    assert_eq!(open(&bytes).unwrap().size(), Size { width: 64, height: 64 });
    assert_refused(&bytes[..bytes.len() - 100], "truncated");
}

#[test]
fn an_oversized_image_is_refused_from_its_header() {
    assert_refused(b"P5 100000 100000 255\n\0", "too large (100000 x 100000)");
}

#[test]
fn other_bad_files_name_their_cause() {
    assert_refused(b"", "empty");
    assert_refused(b"a shopping list", "not a PNG, JPEG, TIFF, BMP or PGM image");
    assert_refused(b"GIF89a\x01\0\x01\0", "not a PNG, JPEG, TIFF, BMP or PGM image");
    assert_refused(&float_tiff(&[0.5, f32::NAN]), "pixel 1,0 is NaN");
}

#[test]
fn a_missing_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("absent.png");
    let error = Picture::open(&path).err().unwrap();
    assert_eq!(error.to_string(), format!("cannot read {path:?}"));
    assert_eq!(error.downcast_ref::<std::io::Error>().unwrap().kind(), std::io::ErrorKind::NotFound);
}
