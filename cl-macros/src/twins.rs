//! Foreign traits cannot be given companions, so each has a *twin* in the library that holds them. Wherever device
//! code names such a trait in a bound, its companion needs the twin too.

use crate::options::Options;
use crate::spelling;
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{GenericArgument, Path, PathArguments, Token, TypeParamBound, parse_quote_spanned};

const OPERATORS: [&str; 10] = ["Add", "Sub", "Mul", "Div", "Rem", "BitAnd", "BitOr", "BitXor", "Shl", "Shr"];
const OTHERS: [&str; 29] = [
    "Neg",
    "Not",
    "Index",
    "IndexMut",
    "PartialEq",
    "Eq",
    "PartialOrd",
    "Ord",
    "Clone",
    "Default",
    "From",
    "Into",
    "Iterator",
    "IntoIterator",
    "DoubleEndedIterator",
    "ExactSizeIterator",
    "Sum",
    "Product",
    "Zero",
    "One",
    "Num",
    "NumAssign",
    "Signed",
    "PrimInt",
    "Float",
    "FloatConst",
    "NumCast",
    "ToPrimitive",
    "FromPrimitive",
];

/// The twin of a trait. A user's own trait of such a name is told apart by a path, as in `self::Float`.
pub fn twin_of(path: &Path, options: &Options) -> Option<Path> {
    let segment = path.segments.last()?;
    let name = segment.ident.to_string();
    let known = OTHERS.contains(&&name[..]) || OPERATORS.contains(&name.strip_suffix("Assign").unwrap_or(&name));
    let homes = ["std", "core", "ops", "cmp", "iter", "convert", "clone", "default", "num", "traits", "num_traits"];
    let parent = path.segments.iter().rev().nth(1);
    if !known || parent.is_some_and(|parent| !homes.iter().any(|home| parent.ident == home)) {
        return None;
    }
    let (private, mut segment) = (options.private(), segment.clone());
    if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
        let is_binding =
            |arg: &GenericArgument| matches!(arg, GenericArgument::AssocType(_) | GenericArgument::Constraint(_));
        arguments.args = std::mem::take(&mut arguments.args).into_iter().filter(|arg| !is_binding(arg)).collect();
    }
    Some(parse_quote_spanned!(spelling::last(path).span()=> #private::twin::#segment))
}

/// Adds twins to each list of bounds that it visits.
pub struct AddTwins<'a>(pub &'a Options);

impl AddTwins<'_> {
    pub fn extend(&self, bounds: &mut Punctuated<TypeParamBound, Token![+]>) {
        let twins = bounds.iter().filter_map(|bound| {
            let TypeParamBound::Trait(bound) = bound else { return None };
            Some(TypeParamBound::Trait(syn::TraitBound { path: twin_of(&bound.path, self.0)?, ..bound.clone() }))
        });
        bounds.extend(twins.collect::<Vec<_>>());
    }
}

macro_rules! visit_bounds {
    ($($method:ident: $node:ty),*) => {$(
        fn $method(&mut self, node: &mut $node) {
            syn::visit_mut::$method(self, node);
            self.extend(&mut node.bounds);
        }
    )*};
}

impl VisitMut for AddTwins<'_> {
    visit_bounds!(
        visit_type_param_mut: syn::TypeParam,
        visit_predicate_type_mut: syn::PredicateType,
        visit_type_impl_trait_mut: syn::TypeImplTrait,
        visit_constraint_mut: syn::Constraint,
        visit_trait_item_type_mut: syn::TraitItemType
    );

    /// `&mut impl Iterator + Twin` would be ambiguous.
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        syn::visit_mut::visit_type_reference_mut(self, reference);
        if let syn::Type::ImplTrait(target) = &*reference.elem
            && target.bounds.len() > 1
        {
            *reference.elem = syn::parse_quote!((#target));
        }
    }
}
