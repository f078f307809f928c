//! From a kernel's definition to a built program, each step taken once.

use super::host::Footprint;
use super::{Facts, Rewrite, Trust, hazards};
use crate::site::{Site, Variant, VariantKey, dump};
use crate::sync::{Memo, Retry};
use crate::{Error, Result};
use cl_codegen::definition::Inlining;
use cl_codegen::{DeviceProfile, KernelDef, Module, Plan, Program};
use std::sync::{Arc, LazyLock};

/// Its address identifies a kernel with its generic arguments. One kernel may have several addresses.
pub(crate) type Define = fn() -> KernelDef;

/// The definition, as the environment amends it.
pub(super) fn definition(define: Define) -> KernelDef {
    let mut definition = define();
    if std::env::var_os("CL_RUNTIME_INLINE").is_some_and(|value| value == "0") {
        definition.inlining = Inlining::WhereNeeded;
    }
    definition
}

/// A kernel that is not yet tied to a device.
pub(crate) struct Compiled {
    pub(crate) define: Define,
    pub(crate) module: Module,
    pub(crate) checks_overflow: bool,
    /// What the host executor needs to know of its program.
    pub(crate) footprint: Retry<Footprint>,
}

impl Compiled {
    pub(super) fn of(define: Define) -> Result<Arc<Self>> {
        static COMPILED: LazyLock<Memo<usize, Arc<Compiled>>> = LazyLock::new(Memo::default);
        COMPILED.get_or_make(define as usize, || {
            let definition = definition(define);
            let module = Module::compile(&definition).map_err(Error::compile)?;
            Ok(Arc::new(Self {
                define,
                module,
                checks_overflow: definition.overflow_checks,
                footprint: Retry::default(),
            }))
        })
    }

    /// The program that fits any launch. It knows no sizes, so it runs one item in each work-item.
    pub(super) fn general_variant(&self, site: &Site) -> Result<Arc<Variant>> {
        let plan = Plan::default();
        site.variant(self.key(&plan), self.module.name, || self.program(site.device.profile(), &plan))
    }

    /// The program for one launch, and for those that are like it.
    pub(super) fn variant_for(&self, site: &Site, launch: &Facts, trust: Trust) -> Result<Arc<Variant>> {
        let profile = site.device.profile();
        let plan = self.module.plan(profile, launch).map_err(Error::compile)?;
        site.variant(self.key(&plan), self.module.name, || {
            let program = self.trusted_program(site, profile, &plan, launch, trust)?;
            hazards::warn(&site.device, self.module.name, launch.grid, &program);
            Ok(program)
        })
    }

    /// Plainer code stands in for a rewrite that the driver gets wrong, or has no room for.
    fn trusted_program(
        &self,
        site: &Site,
        profile: &DeviceProfile,
        plan: &Plan,
        launch: &Facts,
        trust: Trust,
    ) -> Result<Program> {
        let program = self.program(profile, plan)?;
        let Some(rewrite) = Rewrite::of(&program, launch) else { return Ok(program) };
        let is_trusted = !profile.workarounds.probe_rewrites || trust(rewrite);
        if is_trusted && (rewrite != Rewrite::NativeSubGroups || !site.refuses_group_of(&program)) {
            return Ok(program);
        }
        self.trusted_program(site, &rewrite.removed_from(profile.clone()), plan, launch, trust)
    }

    fn key(&self, plan: &Plan) -> VariantKey {
        VariantKey { kernel: self.define as usize, plan: plan.number }
    }

    fn program(&self, profile: &DeviceProfile, plan: &Plan) -> Result<Program> {
        dump::ir(self.module.name, || Module::trace(&definition(self.define), profile, plan));
        self.module.program_for(profile, plan).map_err(Error::compile)
    }
}
