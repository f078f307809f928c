//! Gives real launches to the compiler's oracle, if `CL_RUNTIME_ORACLE` is set. That runs the code of every sample
//! profile on the kernels and the data of any test, though no such device is there.

use super::compiled::definition;
use super::{Arguments, Bindings, Compiled, Grid, Supplied};
use crate::site::Site;
use crate::sync::lock;
use crate::{Error, Result};
use cl_codegen::oracle::{Argument, Launch, Oracle};
use cl_codegen::{DeviceProfile, InputKind, Module};
use cl_lang::__private::partial_sums_for;
use std::collections::HashMap;
use std::mem::MaybeUninit;
use std::sync::{Arc, LazyLock, Mutex};

/// Interpreting is slow, so only small launches are checked, and only the first few of each kernel.
const MAX_ITEMS: u64 = 1 << 12;
const MAX_LAUNCHES: usize = 4;

/// Any group will do for an `Item` kernel.
const GROUP: [usize; 3] = [32, 2, 1];

pub(super) fn check(site: &Arc<Site>, compiled: &Compiled, grid: &Grid, arguments: &Arguments) -> Result<()> {
    static IS_WANTED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("CL_RUNTIME_ORACLE").is_some());
    static LAUNCHES: LazyLock<Mutex<HashMap<usize, usize>>> = LazyLock::new(Mutex::default);
    if !*IS_WANTED || grid.items() > MAX_ITEMS {
        return Ok(());
    }
    // With many groups, a sum of floats goes to memory that is not among the arguments.
    let sums_floats = compiled.module.inputs.iter().any(|input| input.kind == InputKind::FloatSum);
    if sums_floats && partial_sums_for(grid.items() as usize).is_some() {
        return Ok(());
    }
    // So do the shares of two groups, and the oracle's groups need not be the launch's.
    if arguments.collectors().next().is_some() && grid.items() > 1 {
        return Ok(());
    }
    let earlier = *lock(&LAUNCHES).entry(compiled.define as usize).and_modify(|count| *count += 1).or_default();
    if earlier >= MAX_LAUNCHES {
        return Ok(());
    }

    let (bindings, dependencies) = arguments.bind(Some(site))?;
    // A fault that the launch inherits is the launch's to report.
    let _inherited = dependencies.wait();
    let inputs = (0..arguments.supplied.len()).map(|input| copy(site, &compiled.module, arguments, &bindings, input));
    let launch =
        Launch { range: grid.global, group: grid.local.unwrap_or(GROUP), arguments: inputs.collect::<Result<_>>()? };
    let profiles = DeviceProfile::samples().map(|(_, profile)| profile);
    let mut oracle = Oracle::new(&definition(compiled.define)).map_err(Error::compile)?;
    match oracle.check(&launch, &profiles) {
        Ok(_) => Ok(()),
        Err(failure) => Err(Error::Internal { detail: format!("the oracle found that {failure}") }),
    }
}

fn copy(site: &Site, module: &Module, arguments: &Arguments, bindings: &Bindings, input: usize) -> Result<Argument> {
    let supplied = &arguments.supplied[input];
    let (Supplied::Memory { view, .. }, Some(prepared)) = (supplied, bindings.get(input)) else {
        let value = arguments.with_value(module, input, frozen);
        return Ok(value.map_or(Argument::Local(supplied.len()), Argument::Value));
    };
    let range = prepared.replica.bytes(&view.range);
    let mut bytes = vec![MaybeUninit::new(0); range.len()];
    if let Some(mem) = prepared.replica.mem().filter(|_| !range.is_empty()) {
        site.transfers.download(mem, range.start, &mut bytes)?;
    }
    Ok(Argument::Slice { bytes: frozen(&bytes), len: supplied.len(), offset: range.start })
}

/// Copies bytes of which some may be padding.
fn frozen(bytes: &[MaybeUninit<u8>]) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    // SAFETY: the assembly does nothing, but the compiler must assume that it has written every byte.
    unsafe { std::arch::asm!("/* {0} */", in(reg) copy.as_mut_ptr(), options(nostack, preserves_flags)) };
    // SAFETY: so each byte now has some value.
    copy.into_iter().map(|byte| unsafe { byte.assume_init() }).collect()
}
