//! What a kernel cannot be, take or do.

use crate::errors::Errors;
use crate::options::Options;
use crate::parameter::Kind;
use crate::spelling;
use syn::visit::Visit;
use syn::{Expr, FnArg, Ident, ItemFn, Pat, ReturnType, Type, parse_quote};

const GROUP_METHODS: [&str; 5] = ["barrier", "local_id", "local_size", "group_id", "group_count"];
const USE_GROUPS: &str = "take an `NdItem`, and launch over an `NdRange`";

/// Checks the signature and mends it, so that one mistake gives one error. Returns the type of the work-item.
pub fn signature(function: &mut ItemFn, options: &Options, errors: &mut Errors) -> Type {
    let (signature, private) = (&mut function.sig, options.private());
    if let ReturnType::Type(_, ty) = std::mem::replace(&mut signature.output, ReturnType::Default)
        && !matches!(&*ty, Type::Tuple(unit) if unit.elems.is_empty())
    {
        errors.at(ty, "a kernel cannot return a value; write it to a `&mut [T]` or `&mut T` parameter");
    }
    if let Some(keyword) = signature.unsafety {
        errors.at(keyword, "a kernel cannot be `unsafe`; put an `unsafe` block inside it");
    }
    match signature.inputs.first() {
        Some(FnArg::Typed(first)) if ["Item", "NdItem"].iter().any(|name| spelling::is_named(&first.ty, name)) => {
            (*first.ty).clone()
        }
        _ => {
            errors.at(
                &signature.ident,
                "a kernel's first parameter must be its work-item: `it: Item`, or `it: NdItem` for work-groups",
            );
            signature.inputs.insert(0, parse_quote!(_: #private::Item));
            parse_quote!(#private::Item)
        }
    }
}

pub fn parameters(function: &ItemFn, item: &Type, errors: &mut Errors) {
    for input in &function.sig.inputs {
        let FnArg::Typed(syn::PatType { ty, .. }) = input else { continue };
        match Kind::of(ty) {
            Kind::Local | Kind::FixedLocal if spelling::is_named(item, "Item") => {
                errors.at(ty, format_args!("`Local` memory belongs to a work-group; {USE_GROUPS}"));
            }
            Kind::Buffer { element, .. } if spelling::is_named(element, "str") => {
                errors.at(ty, "a kernel cannot take text; pass its bytes in a buffer, as `&[u8]`");
            }
            Kind::Buffer { element: Type::Path(syn::TypePath { path, .. }), .. }
                if path.segments[0].ident == "Buffer" && !path.segments[0].arguments.is_none() =>
            {
                errors.at(
                    ty,
                    "a kernel sees a buffer as a slice; take `&[T]` or `&mut [T]`, and launch it with the buffer",
                );
            }
            _ => {}
        }
    }
}

/// Refuses the methods of `NdItem` on an `Item`.
pub fn group_methods(function: &ItemFn, errors: &mut Errors) {
    if let Some(FnArg::Typed(first)) = function.sig.inputs.first()
        && let Pat::Ident(item) = &*first.pat
        && spelling::is_named(&first.ty, "Item")
    {
        let mut finder = GroupMethods { item: &item.ident, is_hidden: false, first: None };
        finder.visit_block(&function.block);
        if let Some(method) = finder.first {
            errors.at(method, format_args!("an `Item` has no work-group, and so no `{method}`; {USE_GROUPS}"));
        }
    }
}

struct GroupMethods<'a> {
    item: &'a Ident,
    /// Another variable may have taken the item's name.
    is_hidden: bool,
    first: Option<&'a Ident>,
}

impl<'a> Visit<'a> for GroupMethods<'a> {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.is_hidden |= binding.ident == *self.item;
    }

    fn visit_expr_method_call(&mut self, call: &'a syn::ExprMethodCall) {
        let on_item = !self.is_hidden && matches!(&*call.receiver, Expr::Path(path) if path.path.is_ident(self.item));
        if on_item && GROUP_METHODS.iter().any(|method| call.method == method) {
            self.first.get_or_insert(&call.method);
        }
        syn::visit::visit_expr_method_call(self, call);
    }
}
