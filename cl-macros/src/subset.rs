//! Types and signatures that device code cannot have.

use crate::errors::Errors;
use crate::spelling;
use syn::visit::Visit;
use syn::{Ident, ReturnType, Signature, Type};

pub const NO_HEAP: &str = "devices have no heap; use an array, or a slice of a buffer";
pub const NO_STRINGS: &str = "device code has no `String`; text can only be a literal in a panic or `println!`";
pub const NO_WIDE_INTEGERS: &str = "devices have no 128-bit integers; use `carrying_mul`, or a pair of `u64`";
pub const NO_RAW_POINTERS: &str = "device code has no raw pointers; use a reference, or an index into a slice";
pub const OPAQUE_WITHOUT_RECEIVER: &str =
    "in device code, only a free function or a method that takes `self` can return `impl Trait`";
pub const NO_ASYNC: &str = "device code cannot be `async`; await the launch's `Event` on the host instead";

/// Why a type of this name cannot be used.
pub fn refusal(name: &Ident) -> Option<&'static str> {
    match &name.to_string()[..] {
        "Vec" | "Box" | "Rc" | "Arc" | "VecDeque" | "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" => Some(NO_HEAP),
        "String" => Some(NO_STRINGS),
        "u128" | "i128" => Some(NO_WIDE_INTEGERS),
        _ => None,
    }
}

pub fn check_type(ty: &Type, errors: &mut Errors) {
    Checker(errors).visit_type(ty);
}

pub fn check_signature(signature: &Signature, errors: &mut Errors) {
    if let Some(keyword) = signature.asyncness {
        errors.at(keyword, NO_ASYNC);
    }
    signature.inputs.iter().for_each(|input| Checker(errors).visit_fn_arg(input));
    if let ReturnType::Type(_, ty) = &signature.output {
        check_type(ty, errors);
    }
}

pub fn returns_impl_trait(signature: &Signature) -> bool {
    matches!(&signature.output, ReturnType::Type(_, ty) if has_impl_trait(ty))
}

pub fn has_impl_trait(ty: &Type) -> bool {
    spelling::mentions(ty, &|ident| ident == "impl")
}

struct Checker<'a>(&'a mut Errors);

impl Visit<'_> for Checker<'_> {
    fn visit_type(&mut self, ty: &Type) {
        let problem = match ty {
            Type::Ptr(_) => Some(NO_RAW_POINTERS),
            Type::TraitObject(_) => Some("devices have no `dyn`; use a generic parameter or an enum"),
            Type::BareFn(_) => Some("devices have no function pointers; take `impl Fn(..)` instead"),
            Type::Path(path) => refusal(spelling::last(&path.path)),
            _ => None,
        };
        match problem {
            Some(problem) => self.0.at(ty, problem),
            None => syn::visit::visit_type(self, ty),
        }
    }

    // The host evaluates array lengths and const arguments.
    fn visit_expr(&mut self, _: &syn::Expr) {}
}
