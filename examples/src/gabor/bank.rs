//! Running the filter bank on a device.

use super::filter::{FILTERS, Filter, ORIENTATIONS, SCALES};
use super::geometry::{Point, Region, Size};
use super::kernels::{BAND_HEIGHT, BandColumn, GROUP_SIZE, MARGINS, TILE_HEIGHT, TILE_WIDTH};
use super::kernels::{GaborFeature, cut_bands, filter_tiles, sample_jets};
use super::picture::Picture;
use super::strips::{STRIP, filter_strips};
use crate::limits::name_what_is_missing;
use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use cl_runtime::{Launch, Parallelism};

const TILE: Size = Size { width: TILE_WIDTH, height: TILE_HEIGHT };

/// A grey image in a device's memory.
pub struct DeviceImage {
    pixels: Buffer<f32>,
    size: Size,
}

impl DeviceImage {
    /// Copies `picture` to the device.
    pub fn new(queue: &Queue, picture: &Picture) -> Result<Self> {
        Ok(Self { pixels: queue.buffer(picture.pixels())?, size: picture.size() })
    }

    /// The image's size.
    pub fn size(&self) -> Size {
        self.size
    }
}

/// The 40 filters on a device, with room for their responses to one region of an image.
pub struct Bank<'q> {
    queue: &'q Queue,
    all: Buffer<Filter>,
    /// The filters whose wave runs along the rows alone, along the columns alone, and at angles in between.
    horizontal: Buffer<Filter>,
    vertical: Buffer<Filter>,
    oblique: Buffer<Filter>,
    capacity: Size,
    /// A CPU needs none.
    bands: Option<Buffer<BandColumn>>,
    planes: Buffer<f32>,
}

impl<'q> Bank<'q> {
    /// Prepares to filter regions no larger than `capacity`. That takes about 170 bytes a pixel.
    pub fn new(queue: &'q Queue, capacity: Size) -> Result<Self> {
        let upload = |orientations: std::ops::Range<usize>| {
            let of_scale = |scale| orientations.clone().map(move |orientation| Filter::new(scale, orientation));
            queue.buffer(&(0..SCALES).flat_map(of_scale).collect::<Vec<_>>())
        };
        let upright = ORIENTATIONS / 2;
        let tiles = capacity.in_blocks(TILE);
        let is_cpu = queue.device().preferences().parallelism == Parallelism::Vectors;
        Ok(Self {
            queue,
            all: upload(0..ORIENTATIONS)?,
            horizontal: upload(0..1)?,
            oblique: upload(1..upright)?,
            vertical: upload(upright..upright + 1)?,
            capacity,
            bands: if is_cpu { None } else { Some(queue.zeroed(band_width(tiles) * tiles.height)?) },
            planes: queue.zeroed(FILTERS * capacity.area())?,
        })
    }

    /// Starts computing the magnitude of every response in `region`, and returns the buffer that will hold them.
    ///
    /// The buffer begins with one plane of `region.size` for each filter, each stored row by row.
    pub fn magnitudes(&mut self, image: &DeviceImage, region: Region) -> Result<&Buffer<f32>> {
        let Self { queue, horizontal, vertical, oblique, capacity, bands, planes, .. } = self;
        let Region { origin, size } = region;
        ensure!(size.clipped_to(*capacity) == size, "a region of {size} is too large for a bank made for {capacity}");

        let run = |filters: &Buffer<Filter>, blocks: Size, group: usize, kernel: Launch<NdItem>| {
            let range = NdRange::new([blocks.width * group, blocks.height, filters.len()], [group, 1, 1]);
            queue.parallel_for(range, kernel).map_err(name_what_is_missing)
        };
        let Some(bands) = bands else {
            let (strips, pixels) = (size.in_blocks(STRIP), &image.pixels);
            run(oblique, strips, 1, filter_strips::<true, true>(oblique, pixels, image.size, region, planes))?;
            run(horizontal, strips, 1, filter_strips::<true, false>(horizontal, pixels, image.size, region, planes))?;
            run(vertical, strips, 1, filter_strips::<false, true>(vertical, pixels, image.size, region, planes))?;
            return Ok(planes);
        };

        let tiles = size.in_blocks(TILE);
        let band_range = [BAND_HEIGHT, band_width(tiles), tiles.height];
        queue.parallel_for(band_range, cut_bands(&image.pixels, image.size, origin, bands))?;
        run(oblique, tiles, GROUP_SIZE, filter_tiles::<true, true>(oblique, bands, size, planes))?;
        run(horizontal, tiles, GROUP_SIZE, filter_tiles::<true, false>(horizontal, bands, size, planes))?;
        run(vertical, tiles, GROUP_SIZE, filter_tiles::<false, true>(vertical, bands, size, planes))?;
        Ok(planes)
    }

    /// The complex responses at each of `points`.
    pub fn jets(&self, image: &DeviceImage, points: &[Point]) -> Result<Vec<GaborFeature>> {
        let mut jets = self.queue.filled(points.len(), GaborFeature { data: [Complex::ZERO; FILTERS] })?;
        let points = self.queue.buffer(points)?;
        let kernel = sample_jets(&self.all, &image.pixels, image.size, &points, &mut jets);
        self.queue.parallel_for([FILTERS, points.len()], kernel)?;
        Ok(jets.to_vec()?)
    }
}

fn band_width(tiles: Size) -> usize {
    tiles.width * TILE_WIDTH + MARGINS
}
