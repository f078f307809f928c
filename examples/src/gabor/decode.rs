//! Reading image files as grey pictures.

use super::geometry::Size;
use super::picture::Picture;
use anyhow::{Context, Result, anyhow, bail, ensure};
use image::codecs::pnm::PnmDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use std::fs::File;
use std::io::{Cursor, ErrorKind, Read};
use std::path::Path;
use tiff::decoder::{Decoder as TiffDecoder, DecodingResult};
use tiff::tags::Tag;

const REC_709: [f64; 3] = [0.2126, 0.7152, 0.0722];
/// `image` reads such files, but does not recognise them.
const BIG_TIFF_SIGNATURES: [&[u8]; 2] = [b"II+\0", b"MM\0+"];
const CUT_SHORT: &str = "the file is truncated";

impl Picture {
    /// Reads a PNG, JPEG, TIFF, BMP or PNM file, whatever its name. Colour becomes Rec. 709 grey; alpha is ignored.
    pub fn open(path: &Path) -> Result<Self> {
        read(path).with_context(|| format!("cannot read {path:?}"))
    }
}

fn read(path: &Path) -> Result<Picture> {
    // The format is told from the first bytes, so that a large file of another kind is never loaded.
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    file.by_ref().take(32).read_to_end(&mut bytes)?;
    ensure!(!bytes.is_empty(), "the file is empty");
    let format = image::guess_format(&bytes).ok().filter(ImageFormat::reading_enabled);
    let format =
        format.or(BIG_TIFF_SIGNATURES.iter().any(|start| bytes.starts_with(start)).then_some(ImageFormat::Tiff));
    let format = format.context("it is not a PNG, JPEG, TIFF, BMP or PGM image")?;
    file.read_to_end(&mut bytes)?;

    if format == ImageFormat::Jpeg {
        ensure!(jpeg_is_complete(&bytes), CUT_SHORT);
    }
    if format == ImageFormat::Tiff
        && let Ok(decoder) = TiffDecoder::new(Cursor::new(&bytes[..]))
    {
        let mut decoder = decoder.with_limits(tiff::decoder::Limits::unlimited());
        check_tiff_layout(&mut decoder)?;
        if matches!(decoder.colortype(), Ok(tiff::ColorType::Gray(32 | 64))) {
            return deep_grey_tiff(decoder);
        }
    }
    decode(&bytes, format)
}

fn decode(bytes: &[u8], format: ImageFormat) -> Result<Picture> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(explain)?;
    let size = checked_size(decoder.dimensions())?;
    let channels = usize::from(decoder.color_type().channel_count());
    let image = DynamicImage::from_decoder(decoder).map_err(explain)?;

    // The decoder stretches a PNM file's own range to 8 or 16 bits and rounds. Rounding back gives the exact levels.
    let levels = match format {
        ImageFormat::Pnm => Some(f64::from(PnmDecoder::new(bytes).map_err(explain)?.header().maximal_sample())),
        _ => None,
    };
    let scale = |sample: f64, white: f64| match levels {
        Some(levels) => (sample / white * levels).round() / levels,
        None => sample / white,
    };
    let pixels = if let Some(flat) = image.as_flat_samples_u8() {
        to_grey(flat.samples, channels, |sample| scale(sample.into(), u8::MAX.into()))
    } else if let Some(flat) = image.as_flat_samples_u16() {
        to_grey(flat.samples, channels, |sample| scale(sample.into(), u16::MAX.into()))
    } else if let Some(flat) = image.as_flat_samples_f32() {
        to_grey(flat.samples, channels, f64::from)
    } else {
        bail!("its pixel type {:?} is not supported", image.color());
    };
    Picture::new(size, pixels)
}

fn checked_size((width, height): (u32, u32)) -> Result<Size> {
    let size = Size { width: width as usize, height: height as usize };
    Picture::check_size(size).map(|()| size)
}

fn to_grey<T: Copy>(samples: &[T], channels: usize, scale: impl Fn(T) -> f64) -> Vec<f32> {
    let grey = |pixel: &[T]| match pixel {
        [value] | [value, _] => scale(*value),
        colour => colour.iter().zip(REC_709).map(|(&sample, weight)| weight * scale(sample)).sum(),
    };
    samples.chunks_exact(channels).map(|pixel| grey(pixel) as f32).collect()
}

/// Refuses the valid layouts that the crate `tiff` gets wrong without a word.
fn check_tiff_layout(decoder: &mut TiffDecoder<Cursor<&[u8]>>) -> Result<()> {
    let mut tag = |tag| decoder.find_tag_unsigned::<u32>(tag).ok().flatten();
    ensure!(tag(Tag::FillOrder) != Some(2), "its bits are stored in reverse (FillOrder 2), which is not supported");
    let has_planes = tag(Tag::PlanarConfiguration) == Some(2) && tag(Tag::SamplesPerPixel) > Some(1);
    let heights = tag(Tag::ImageLength).zip(tag(Tag::TileLength));
    ensure!(
        !has_planes || heights.is_none_or(|(image, tile)| image.is_multiple_of(tile)),
        "its colours are in separate planes of tiles that overhang the last row, which is not supported"
    );
    Ok(())
}

/// Reads a grey TIFF of 32 or 64 bits a pixel, for which `image` has no type.
fn deep_grey_tiff(mut decoder: TiffDecoder<Cursor<&[u8]>>) -> Result<Picture> {
    let size = checked_size(decoder.dimensions()?)?;
    let samples = decoder.read_image().map_err(|error| match error {
        tiff::TiffError::IoError(error) => explain(error.into()),
        other => other.into(),
    });
    let pixels = match samples? {
        DecodingResult::F32(samples) => samples,
        DecodingResult::F64(samples) => to_grey(&samples, 1, |sample| sample),
        DecodingResult::U32(samples) => to_grey(&samples, 1, |sample| f64::from(sample) / f64::from(u32::MAX)),
        _ => bail!("its pixels are signed or 64-bit integers, which are not supported"),
    };
    Picture::new(size, pixels)
}

/// Whether a JPEG file reaches its end marker. The decoder would fill a missing part with grey and report nothing.
fn jpeg_is_complete(mut bytes: &[u8]) -> bool {
    const END_OF_IMAGE: u8 = 0xD9;
    loop {
        let rest = match bytes {
            [] => return false,
            [0xFF, END_OF_IMAGE, ..] => return true,
            // A segment is skipped whole, since it may hold a thumbnail with an end marker of its own.
            [0xFF, 0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..)
            }
            [_, rest @ ..] => Some(rest),
        };
        bytes = rest.unwrap_or_default();
    }
}

/// Puts a decoder's error on one line, without the chain of sources that repeat it.
fn explain(error: ImageError) -> anyhow::Error {
    match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => anyhow!(CUT_SHORT),
        other => {
            let message = other.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
            match other {
                ImageError::Decoding(_) => anyhow!("the file is damaged or truncated: {message}"),
                _ => anyhow!(message),
            }
        }
    }
}
