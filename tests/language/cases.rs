//! Compares many expressions with the host at the cost of one kernel.

use crate::support::{fault_of, identical, on_host, queue};
use cl_runtime::Launch;
use cl_runtime::prelude::*;
use std::collections::BTreeMap;
use std::fmt::Debug;

/// Expressions over the same arguments. Each stores its value in its own `Outcome`, if its flag is set.
pub struct Cases<Arguments, Outcome> {
    pub texts: Vec<&'static str>,
    pub host: fn(Arguments, &[bool], &mut [Outcome]),
    pub kernel: Kernel<Arguments, Outcome>,
}

type Kernel<A, O> = for<'k> fn(&'k Slice<A>, &'k Slice<bool>, &'k mut Slice<O>) -> Launch<'k, NdItem>;

/// `cases!(|a: A, b: B| group: Type [expression, ..] ..)`. An outcome has an `Option` field for each group.
macro_rules! cases {
    (|$($name:ident: $ty:ty),*| $($group:ident: $result:ty [$($case:expr),* $(,)?])*) => {{
        #[derive(Clone, Copy, Default, DeviceType)]
        struct Outcome {
            $($group: Option<$result>,)*
        }

        impl std::fmt::Debug for Outcome {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                $(self.$group.iter().try_for_each(|value| write!(f, "{value:?}"))?;)*
                Ok(())
            }
        }

        #[device]
        #[allow(unused_assignments, unused_variables)]
        fn evaluate(($($name,)*): ($($ty,)*), wanted: &[bool], outcomes: &mut [Outcome]) {
            let mut slots = Slots { wanted, next: 0 };
            $($(
                if let Some(at) = slots.advance() {
                    outcomes[at].$group = Some($case);
                }
            )*)*
        }

        #[kernel]
        fn evaluate_all(it: NdItem, inputs: &[($($ty,)*)], wanted: &[bool], outcomes: &mut [Outcome]) {
            let (i, count) = (it.global_id(0), wanted.len() / inputs.len());
            evaluate(inputs[i], &wanted[i * count..][..count], &mut outcomes[i * count..][..count]);
        }

        use $crate::cases::Slots;
        $crate::cases::Cases {
            texts: vec![$($(stringify!($case),)*)*],
            host: evaluate,
            kernel: |inputs, wanted, outcomes| evaluate_all(inputs, wanted, outcomes),
        }
    }};
}

/// Numbers the cases, which a macro cannot.
#[device]
pub struct Slots<'a> {
    pub wanted: &'a [bool],
    pub next: usize,
}

#[device]
impl Slots<'_> {
    pub fn advance(&mut self) -> Option<usize> {
        let at = self.next;
        self.next = at.wrapping_add(1);
        if at < self.wanted.len() && self.wanted[at] { Some(at) } else { None }
    }
}

impl<A: DeviceType + Debug, O: DeviceType + Debug + Default> Cases<A, O> {
    /// Checks that for each input each expression has the host's value, or faults with the host's message.
    #[track_caller]
    pub fn agree(&self, inputs: impl IntoIterator<Item = A>) {
        self.agree_by(inputs, identical);
    }

    /// `same` is given the host's outcome and then the device's.
    #[track_caller]
    pub fn agree_by(&self, inputs: impl IntoIterator<Item = A>, same: impl Fn(&O, &O) -> bool) {
        let (queue, inputs, count) = (queue(), Vec::from_iter(inputs), self.texts.len());
        assert!(!inputs.is_empty());
        let on_device = |inputs: &[A], wanted: &[bool]| {
            let (given, flags) = (queue.buffer(inputs)?, queue.buffer(wanted)?);
            let mut outcomes = queue.filled(wanted.len(), O::default())?;
            // With one group size, a CPU driver compiles the kernel once.
            queue.parallel_for(NdRange::new(inputs.len(), 1), (self.kernel)(&given, &flags, &mut outcomes))?;
            outcomes.to_vec()
        };
        let only = |case: usize| (0..count).map(|other| other == case).collect::<Vec<_>>();
        let flags: Vec<_> = (0..count).map(only).collect();
        let mut scratch = vec![O::default(); count];
        let runs = || inputs.iter().flat_map(|input| (0..count).map(|case| (*input, case)));
        let expected: Vec<_> = runs()
            .map(|(input, case)| on_host(|| (self.host)(input, &flags[case], &mut scratch)).map(|()| scratch[case]))
            .collect();
        let finishing: Vec<bool> = expected.iter().map(Result::is_ok).collect();
        let together = on_device(&inputs, &finishing).map_err(fault_of);

        let mut mismatches = BTreeMap::new();
        for (at, ((input, case), expected)) in runs().zip(expected).enumerate() {
            let found = match (&together, &expected) {
                (Ok(outcomes), Ok(_)) => Ok(outcomes[at]),
                _ => on_device(&[input], &flags[case])
                    .map(|outcomes| outcomes[case])
                    .map_err(|error| fault_of(error).message().to_owned()),
            };
            let agrees = match (&expected, &found) {
                (Ok(expected), Ok(found)) => same(expected, found),
                (expected, found) => expected.as_ref().err() == found.as_ref().err(),
            };
            if !agrees {
                let describe = || format!("`{}` for {input:?}: host {expected:?}, device {found:?}", self.texts[case]);
                mismatches.entry(case).or_insert_with(describe);
            }
        }
        assert!(mismatches.is_empty(), "\n{}", Vec::from_iter(mismatches.into_values()).join("\n"));
        together.unwrap();
    }
}
