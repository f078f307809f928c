//! The arguments of the attributes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;
use syn::{Ident, Path, parse_quote};

#[derive(Clone, Copy, PartialEq)]
pub enum Attribute {
    Kernel,
    Device,
    Library,
}

#[derive(Clone, Copy)]
pub enum Floats {
    Exact,
    Fused,
    Fast,
}

#[derive(Clone)]
pub struct Options {
    /// The path of `cl_runtime`.
    pub krate: Path,
    pub floats: Floats,
    /// A trait is to be implemented for slices, and so cannot stay `dyn` compatible.
    pub for_slices: bool,
    pub library: bool,
    /// A library impl of a std trait, which std's bounds need as well as its twin.
    pub with_std: bool,
    /// The trait to declare for a library impl block on a foreign type.
    pub extension: Option<Ident>,
}

impl Default for Options {
    fn default() -> Self {
        Self::new(parse_quote!(::cl_runtime))
    }
}

impl Options {
    pub fn new(krate: Path) -> Self {
        Self { krate, floats: Floats::Exact, for_slices: false, library: false, with_std: false, extension: None }
    }

    /// The options, and an error if there was one.
    pub fn parse(arguments: TokenStream, attribute: Attribute) -> (Self, TokenStream) {
        let library = attribute == Attribute::Library;
        let mut options = if library { Self { library, ..Self::new(parse_quote!(crate)) } } else { Self::default() };
        let parser = syn::meta::parser(|meta| {
            let name = meta.path.get_ident().map(Ident::to_string).unwrap_or_default();
            match (attribute, &name[..]) {
                (_, "crate") => options.krate = meta.value()?.parse()?,
                (Attribute::Kernel, "fused") => options.floats = Floats::Fused,
                (Attribute::Kernel, "fast_math") => options.floats = Floats::Fast,
                (Attribute::Device, "slices") => options.for_slices = true,
                (Attribute::Library, "with_std") => options.with_std = true,
                (Attribute::Library, "extension") => options.extension = Some(meta.value()?.parse()?),
                (Attribute::Kernel, _) => return Err(meta.error("expected `fused`, `fast_math` or `crate = path`")),
                _ => return Err(meta.error("expected `slices` or `crate = path`")),
            }
            Ok(())
        });
        let error = parser.parse2(arguments).err().map(syn::Error::into_compile_error);
        (options, error.unwrap_or_default())
    }

    /// From `#[device_type(crate = path)]` on a type.
    pub fn of_derive(attributes: &[syn::Attribute]) -> syn::Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("device_type")) {
            attribute.parse_nested_meta(|meta| match meta.path.is_ident("crate") {
                true => meta.value()?.parse().map(|path| options.krate = path),
                false => Err(meta.error("expected `crate = path`")),
            })?;
        }
        Ok(options)
    }

    /// The module that expansions use.
    pub fn private(&self) -> TokenStream {
        let krate = &self.krate;
        quote!(#krate::__private)
    }
}
