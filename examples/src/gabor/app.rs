//! The command-line program.

use super::bank::{Bank, DeviceImage};
use super::filter::FILTERS;
use super::geometry::{Point, Size};
use super::picture::Picture;
use super::report;
use super::summary::{REGION, Summary};
use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;
use clap::Parser;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

const FEATURES: &str = "features.csv";
const JET: &str = "jet.csv";
const RESPONSES: &str = "responses.png";

/// Filters an image with 40 complex Gabor filters (5 scales, 8 orientations) on an OpenCL device.
#[derive(Parser)]
#[command(
    name = "gabor",
    after_help = "\
Results:
  features.csv   the mean and standard deviation of each response's magnitude
  jet.csv        the 40 complex responses at one pixel
  responses.png  the 40 magnitudes, a row for each scale

Set CL_RUNTIME_DEVICE to gpu, cpu, host or part of a device's name to choose the device."
)]
pub struct Options {
    /// A PNG, JPEG, TIFF, BMP or PGM file; colour becomes Rec. 709 grey
    #[arg(required_unless_present = "demo")]
    image: Option<PathBuf>,

    /// Filter a generated test card instead of a file
    #[arg(long, conflicts_with = "image")]
    demo: bool,

    /// The folder for the results; it is created if need be
    #[arg(long, value_name = "DIR", default_value = "gabor-results")]
    out: PathBuf,

    /// The column and row of the pixel for jet.csv, from 0,0 at the top left [default: the centre]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    jet: Option<String>,
}

/// What a run did. It displays as a message for the user.
#[derive(Debug)]
pub struct Outcome {
    size: Size,
    device: &'static str,
    folder: PathBuf,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Applied {FILTERS} filters to {} pixels on {}.", self.size, self.device)?;
        write!(f, "Wrote {FEATURES}, {JET} and {RESPONSES} to {}", self.folder.display())
    }
}

/// Filters the image and writes the results. No file is touched until all three are computed.
pub fn run(options: &Options) -> Result<Outcome> {
    let picture = match &options.image {
        Some(path) => {
            ensure_not_overwritten(path, &options.out)?;
            Picture::open(path)?
        }
        None => Picture::demo(),
    };
    let size = picture.size();
    let point = jet_point(options.jet.as_deref(), size)?;
    let folder = options.out.clone();
    fs::create_dir_all(&folder).with_context(|| format!("cannot create the folder {folder:?}"))?;

    let queue = Queue::new()?;
    let image = DeviceImage::new(&queue, &picture).with_context(|| format!("cannot hold an image of {size}"))?;
    drop(picture);
    let mut bank = Bank::new(&queue, REGION.clipped_to(size))?;
    let summary = Summary::compute(&queue, &mut bank, &image)?;
    let jets = bank.jets(&image, &[point])?;

    let files = [
        (FEATURES, report::features_csv(&summary).into_bytes()),
        (JET, report::jet_csv(&jets[0]).into_bytes()),
        (RESPONSES, report::contact_sheet(&summary)?),
    ];
    for (name, contents) in files {
        let path = folder.join(name);
        fs::write(&path, contents).with_context(|| format!("cannot write {path:?}"))?;
    }
    Ok(Outcome { size, device: queue.device().name(), folder })
}

/// Parsed here and not by clap, so that every bad pixel gets the same kind of one-line error.
fn jet_point(text: Option<&str>, size: Size) -> Result<Point> {
    let Some(text) = text else { return Ok(Point { x: size.width / 2, y: size.height / 2 }) };
    let point: Point = text.parse().with_context(|| format!("--jet {text} is not a pixel"))?;
    let last = Point { x: size.width - 1, y: size.height - 1 };
    ensure!(size.contains(point), "--jet {point} is outside the {size} image, whose last pixel is {last}");
    Ok(point)
}

fn ensure_not_overwritten(image: &Path, folder: &Path) -> Result<()> {
    let Ok(input) = image.canonicalize() else { return Ok(()) };
    let is_input = |name: &&str| folder.join(name).canonicalize().is_ok_and(|output| output == input);
    ensure!(
        ![FEATURES, JET, RESPONSES].iter().any(is_input),
        "the results would overwrite {image:?}; use another --out"
    );
    Ok(())
}
