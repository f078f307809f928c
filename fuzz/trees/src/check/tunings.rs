//! The tunings that kernels are checked under.

use cl_codegen::{DeviceProfile, Tuning};
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Choice {
    /// An index into [`DeviceProfile::samples`]. Without one, a device keeps its own tuning.
    pub sample: Option<usize>,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Real,
    Miniature,
    /// No program is tailored to its launch.
    Unplanned,
    /// In miniature, and with vectors of this many lanes wherever a tuning that has vector code can use them.
    Vectors(usize),
    /// What a driver gets that fails the self-check. Only then does PoCL get the barriers of every kernel.
    Plain,
}

impl Choice {
    /// One for each sample.
    pub fn samples(form: Form) -> Vec<Self> {
        (0..DeviceProfile::samples().len()).map(|sample| Self { sample: Some(sample), form }).collect()
    }

    /// The sample that has vector code, with that forced.
    pub fn vectors(lanes: usize) -> Self {
        let sample = DeviceProfile::samples().iter().position(|(_, profile)| profile.tuning.simd.is_some());
        Self { sample, form: Form::Vectors(lanes) }
    }

    /// Those that a device takes in turn, one for each kernel.
    pub fn for_devices() -> Vec<Self> {
        let own = [Form::Real, Form::Real, Form::Miniature, Form::Unplanned, Form::Vectors(8), Form::Vectors(16)];
        [own.map(|form| Self { sample: None, form }).into(), Self::samples(Form::Miniature)].concat()
    }

    /// The device keeps its capabilities and the workarounds without which it cannot run the code.
    pub fn retune(self, profile: &mut DeviceProfile) {
        let tuning =
            self.sample.map_or(profile.tuning.clone(), |sample| DeviceProfile::samples()[sample].1.tuning.clone());
        profile.tuning = match self.form {
            Form::Real | Form::Plain => tuning,
            Form::Miniature => tuning.miniature(),
            Form::Vectors(lanes) => tuning.miniature().forcing_vectors(lanes),
            Form::Unplanned => Tuning { plans_launches: false, ..tuning },
        };
        if self.form == Form::Plain {
            *profile = profile.clone().without_rewrites();
        }
    }

    /// The whole profile of its sample.
    pub fn profile(self) -> DeviceProfile {
        let mut profile = self.sample.map(|sample| DeviceProfile::samples()[sample].1.clone()).unwrap_or_default();
        self.retune(&mut profile);
        profile
    }
}

/// The numbers of items from which a tuning changes a program.
pub fn thresholds(tuning: &Tuning) -> Vec<usize> {
    let merging = tuning.merging.map(|merging| merging.min_items as usize);
    let simd = tuning.simd.map(|simd| simd.min_items_with_loops);
    [tuning.large_launch, 2 * tuning.large_launch].into_iter().chain(merging).chain(simd).collect()
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.sample {
            Some(sample) => write!(f, "the tuning `{}`", DeviceProfile::samples()[sample].0)?,
            None => f.write_str("the device's own tuning")?,
        }
        match self.form {
            Form::Real => Ok(()),
            Form::Miniature => f.write_str(" in miniature"),
            Form::Vectors(lanes) => write!(f, " with vectors of {lanes} lanes"),
            Form::Unplanned => f.write_str(" without plans"),
            Form::Plain => f.write_str(" with one item in each work-item"),
        }
    }
}
