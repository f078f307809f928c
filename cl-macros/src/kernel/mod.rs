//! `#[kernel]`: a function that makes a launch, and a type of the same name that holds the kernel itself.

mod check;

use crate::body::Function;
use crate::errors::Errors;
use crate::options::{Floats, Options};
use crate::parameter::{self, Kind, SetLifetimes, respan};
use crate::twins::AddTwins;
use crate::{barriers, braces, companion, items, spelling};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{FnArg, GenericParam, Generics, Ident, Item, ItemFn, Lifetime, Pat, Type, TypeParamBound, parse_quote};

pub fn expand(options: &Options, item: TokenStream) -> TokenStream {
    let mut function = match syn::parse2(item.clone()) {
        Ok(Item::Fn(function)) => function,
        Ok(_) => {
            let error = syn::Error::new(Span::call_site(), "`#[kernel]` goes on a function with a body");
            return [error.into_compile_error(), item].into_iter().collect();
        }
        Err(error) => return [error.into_compile_error(), item].into_iter().collect(),
    };
    let mut errors = Errors::default();
    if let Some(FnArg::Receiver(receiver)) = function.sig.inputs.first() {
        errors.at(receiver, "a kernel cannot be a method; pass the value as a parameter, or use `lambda!`");
        return quote!(#errors #item);
    }
    let item_type = check::signature(&mut function, options, &mut errors);
    check::parameters(&function, &item_type, &mut errors);
    check::group_methods(&function, &mut errors);
    name_impl_traits(&mut function);
    let kernel = Kernel::new(&function, item_type, options);
    let (signature, block) = (&function.sig, &function.block);
    let device_signature = companion::signature(signature, format_ident!("__kernel"), options);
    let device_body = match errors.is_empty() {
        true => {
            companion::body(Function { signature, is_free: true, tracks_caller: false }, block, options, &mut errors)
        }
        false => companion::stand_in(options),
    };
    let (mut host_signature, mut host_body) = (signature.clone(), (**block).clone());
    barriers::prepare(&mut host_signature, &mut host_body, true, options, &mut errors);
    braces::claim(&mut host_body);
    let (constructor, entry_points) =
        (kernel.constructor(errors.is_empty()), kernel.entry_points(&host_signature, &host_body, errors.is_empty()));
    let (name, conditions, quiet) = (&signature.ident, companion::conditions(&function.attrs), companion::quiet());
    let (namespace, visibility) = (items::namespace(&function, &mut errors), &function.vis);
    quote! {
        #errors
        #constructor
        #namespace
        #conditions
        impl #name {
            #quiet #device_signature #device_body
            // To device code that calls it, a kernel is an unmarked function.
            #quiet #visibility const __device: () = ();
            #entry_points
        }
    }
}

/// The kernel's functions pass their generics to each other, so each needs a name.
fn name_impl_traits(function: &mut ItemFn) {
    for (index, input) in function.sig.inputs.iter_mut().enumerate() {
        if let FnArg::Typed(typed) = input
            && let Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) = spelling::bare(&typed.ty)
        {
            let name = format_ident!("Argument{index}", span = typed.ty.span());
            function.sig.generics.params.push(parse_quote!(#name: #bounds));
            *typed.ty = parse_quote!(#name);
        }
    }
}

struct Kernel<'a> {
    function: &'a ItemFn,
    options: &'a Options,
    item: Type,
    /// The generics as the launch sees them: without lifetimes, with twins, and with closures from host code.
    generics: Generics,
    closures: Vec<Ident>,
    /// The parameters after the work-item.
    parameters: Vec<(Ident, Type)>,
}

impl<'a> Kernel<'a> {
    fn new(function: &'a ItemFn, item: Type, options: &'a Options) -> Self {
        let (mut generics, private) = (function.sig.generics.clone(), options.private());
        generics.params =
            generics.params.into_iter().filter(|param| !matches!(param, GenericParam::Lifetime(_))).collect();
        AddTwins(options).visit_generics_mut(&mut generics);
        let mut closures = Vec::new();
        let mut from_host = |name: &Ident, bounds: &mut syn::punctuated::Punctuated<TypeParamBound, syn::Token![+]>| {
            let calls = |bound: &TypeParamBound| matches!(bound, TypeParamBound::Trait(bound) if ["Fn", "FnMut", "FnOnce"].iter().any(|f| spelling::last(&bound.path) == f));
            if bounds.iter().any(calls) {
                *bounds = parse_quote!(#private::KernelClosure<Native: #bounds>);
                closures.push(name.clone());
            }
        };
        generics.type_params_mut().for_each(|param| from_host(&param.ident, &mut param.bounds));
        for predicate in generics.where_clause.iter_mut().flat_map(|clause| &mut clause.predicates) {
            if let syn::WherePredicate::Type(predicate) = predicate
                && let Some(name) = spelling::head(&predicate.bounded_ty)
            {
                from_host(name, &mut predicate.bounds);
            }
        }
        let parameters = function.sig.inputs.iter().enumerate().skip(1).filter_map(|(index, input)| {
            let FnArg::Typed(typed) = input else { return None };
            let name = if let Pat::Ident(binding) = &*typed.pat {
                binding.ident.clone()
            } else {
                format_ident!("argument{index}")
            };
            let mut ty = (*typed.ty).clone();
            SetLifetimes(&Lifetime::new("'_", ty.span())).visit_type_mut(&mut ty);
            Some((name, ty))
        });
        let parameters: Vec<_> = parameters.collect();
        // What the launch passes must be able to cross to the device; saying so here spares the user the bound.
        for (_, ty) in &parameters {
            let element = match Kind::of(ty) {
                Kind::Buffer { element, .. } => element,
                Kind::Other => ty,
                _ => continue,
            };
            if generics.type_params().any(|param| {
                !closures.contains(&param.ident) && spelling::mentions(element, &|name| *name == param.ident)
            }) {
                generics.make_where_clause().predicates.push(parse_quote!(#element: #private::DeviceType));
            }
        }
        Self { function, options, item, generics, closures, parameters }
    }

    fn is_closure(&self, ty: &Type) -> bool {
        spelling::head(ty).is_some_and(|head| self.closures.contains(head))
    }

    /// The generics to pass on, to the launch's own functions or to the kernel's body.
    fn turbofish(&self, to_body: bool) -> TokenStream {
        let private = self.options.private();
        let arguments = self.generics.params.iter().filter_map(|param| match param {
            GenericParam::Type(syn::TypeParam { ident, .. }) if to_body && self.closures.contains(ident) => {
                Some(quote!(<#ident as #private::KernelClosure>::Native))
            }
            GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
                Some(quote!(#ident))
            }
            GenericParam::Lifetime(_) => None,
        });
        quote!(::<#(#arguments),*>)
    }

    fn param(&self, ty: &Type) -> TokenStream {
        let private = self.options.private();
        if self.is_closure(ty) { quote!(<#ty as #private::KernelClosure>) } else { Kind::of(ty).param(ty, &private) }
    }

    fn constructor(&self, is_sound: bool) -> TokenStream {
        let (private, item, launch) = (self.options.private(), &self.item, Lifetime::new("'launch", Span::call_site()));
        let ItemFn { attrs, vis, sig, .. } = self.function;
        let arguments = Ident::new("arguments", Span::mixed_site());
        let (mut inputs, mut bindings) = (Vec::new(), Vec::new());
        let mut generics = self.generics.clone();
        generics.params.insert(0, parse_quote!(#launch));
        for (index, (name, ty)) in self.parameters.iter().enumerate() {
            let (kind, param) = (Kind::of(ty), self.param(ty));
            let span = parameter::blame(ty);
            let value = match kind {
                Kind::FixedLocal => quote!(()),
                _ => {
                    let argument = if !is_sound {
                        quote!(impl Sized)
                    } else if self.is_closure(ty) {
                        quote!(<&#launch #ty as #private::Outliving>::Itself)
                    } else if matches!(kind, Kind::Struct) {
                        // A struct of arguments may be kept for many launches, and must not make this one last as long.
                        let kept = Lifetime::new(&format!("'argument{index}"), Span::call_site());
                        generics.params.insert(1, parse_quote!(#kept: #launch));
                        kind.argument(ty, &self.generics, &kept, &private)
                    } else {
                        kind.argument(ty, &self.generics, &launch, &private)
                    };
                    inputs.push(quote!(#name: #argument));
                    respan(&quote!(#name), span)
                }
            };
            bindings.push(quote_spanned!(span=> #param::bind(#value, &mut #arguments);));
        }
        let (name, count, turbofish, where_clause) =
            (&sig.ident, self.parameters.len(), self.turbofish(false), &generics.where_clause);
        let body = match is_sound {
            true => quote! {
                let mut #arguments = #private::Arguments::with_capacity(#count);
                #(#bindings)*
                // Both functions and the arguments come from one signature.
                unsafe {
                    #private::Launch::new(
                        #name::__define #turbofish,
                        |item, inputs| #name::__host #turbofish(item, #private::Inputs::new(inputs)),
                        #arguments,
                    )
                }
            },
            false => quote!(loop {}),
        };
        let attrs = attrs.iter().filter(|attribute| !attribute.path().is_ident("expect"));
        let quiet = quote!(#[allow(unused_mut, unused_variables, non_snake_case, clippy::all, clippy::pedantic)]);
        // With the user's span, a kernel that is unused or undocumented gets the warning that a function would.
        quote_spanned! {sig.fn_token.span=>
            #(#attrs)*
            #quiet
            #vis fn #name #generics(#(#inputs),*) -> #private::Launch<#launch, #item> #where_clause { #body }
        }
    }

    fn entry_points(&self, host_signature: &syn::Signature, host_body: &syn::Block, is_sound: bool) -> TokenStream {
        let (private, item, quiet) = (self.options.private(), &self.item, companion::quiet());
        let (generics, where_clause) = (&self.generics, &self.generics.where_clause);
        // rustc lints no item that is wholly the macro's. `allow(dead_code)` would keep the kernel alive too.
        let vis = self.function.vis.to_token_stream().into_iter().map(|mut token| {
            token.set_span(Span::call_site());
            token
        });
        let vis = TokenStream::from_iter(vis);
        let (turbofish, to_body) = (self.turbofish(false), self.turbofish(true));
        let source = |body| {
            quote! {
                /// The OpenCL C of this kernel. It needs no device.
                #[allow(clippy::missing_errors_doc, clippy::multiple_bound_locations)]
                #vis fn source #generics() -> #private::Result<::std::string::String> #where_clause { #body }
            }
        };
        if !is_sound {
            return source(quote!(loop {}));
        }
        // Naming the kernel checks its parameters again. With their span, rustc sees the repeat for what it is.
        let name = &self.function.sig.ident;
        let is_value =
            |ty: &&Type| matches!(Kind::of(ty), Kind::Other) && !spelling::head(ty).is_some_and(spelling::is_primitive);
        let span = self.parameters.iter().map(|(_, ty)| ty).find(is_value).map_or(name.span(), parameter::blame);
        let mention = respan(&if generics.params.is_empty() { quote!(#name) } else { quote!(#name #turbofish) }, span);
        let source = source(quote! {
            // A kernel whose source is asked for is not dead code.
            let _ = #mention;
            #private::source(Self::__define #turbofish)
        });
        let params: Vec<_> = self.parameters.iter().map(|(_, ty)| self.param(ty)).collect();
        let anything = (0..=params.len()).map(|_| quote!(#private::any()));
        let floats = match self.options.floats {
            Floats::Exact => quote!(Exact),
            Floats::Fused => quote!(Fused),
            Floats::Fast => quote!(Fast),
        };
        let host = self.host(host_signature, host_body);
        quote! {
            #source

            #quiet
            fn __define #generics() -> #private::KernelDef #where_clause {
                let slot = #private::Slot::NEW;
                let _ = || {
                    loop {}
                    Self::__kernel #to_body(#(#anything),*).returned(slot)
                };
                #private::KernelDef {
                    function: #private::callee(slot),
                    parameters: ::std::vec![<#item as #private::WorkItem>::PARAMETER, #(#params::parameter()),*],
                    overflow_checks: ::core::cfg!(debug_assertions),
                    floats: #private::FloatMode::#floats,
                    inlining: #private::Inlining::WhileSmall,
                }
            }

            #host
        }
    }

    /// The kernel as native Rust. Its parameters are bound by `let`, because rustc tells LLVM that nothing else touches
    /// what a `&mut` argument points to, and across a barrier other work-items do.
    fn host(&self, signature: &syn::Signature, body: &syn::Block) -> TokenStream {
        let (private, item, mut generics) = (self.options.private(), &self.item, self.generics.clone());
        // Every reference gets the lifetime of the inputs, which the body knows only to outlive the kernel's own.
        let own_lifetimes = signature.generics.lifetimes().map(|param| &param.lifetime);
        generics.params.extend(signature.generics.lifetimes().cloned().map(GenericParam::Lifetime));
        generics.params.push(parse_quote!('__inputs: #(#own_lifetimes)+*));
        let [work_item, inputs] = ["item", "inputs"].map(|name| Ident::new(name, Span::mixed_site()));
        let written_types = signature.inputs.iter().skip(1).filter_map(|input| match input {
            FnArg::Typed(typed) => Some(&*typed.ty),
            FnArg::Receiver(_) => None,
        });
        let values = self.parameters.iter().zip(written_types).map(|((_, ty), written)| {
            let (param, span) = (self.param(ty), parameter::blame(ty));
            let source = parameter::inputs_for(written, quote_spanned!(span=> &mut #inputs));
            quote_spanned!(span=> #param::on_host(#source))
        });
        // Only its lifetime shows that a struct must be borrowed anew at each barrier.
        let lifetimes = spelling::is_named(item, "NdItem").then(|| quote!(#[deny(elided_lifetimes_in_paths)]));
        let bindings =
            signature.inputs.iter().zip([quote!(#work_item)].into_iter().chain(values)).map(|(input, value)| {
                let FnArg::Typed(syn::PatType { attrs, pat, colon_token, ty }) = input else { return quote!() };
                let is_opaque = matches!(Kind::of(ty), Kind::Other);
                let lifetimes = lifetimes.as_ref().filter(|_| is_opaque);
                // An alias may hide a `'static`, so such a type is written only where the lint needs it.
                let is_written = !self.is_closure(ty) && (!is_opaque || lifetimes.is_some());
                let annotation = is_written.then(|| quote!(#colon_token #ty));
                quote!(#(#attrs)* #lifetimes #[allow(clippy::no_effect_underscore_binding)] let #pat #annotation = #value;)
            });
        let is_lint = |attribute: &&syn::Attribute| {
            ["allow", "expect", "warn", "deny"].iter().any(|level| attribute.path().is_ident(level))
        };
        let (lints, where_clause) = (self.function.attrs.iter().filter(is_lint), &generics.where_clause);
        // Here a closure is `Copy`, and clippy would advise what the kernel's own signature does not allow.
        let borrows = (!self.closures.is_empty()).then(|| quote!(#[allow(clippy::needless_borrows_for_generic_args)]));
        quote! {
            #(#lints)*
            #borrows
            #[allow(clippy::multiple_bound_locations)]
            fn __host #generics(#work_item: #item, mut #inputs: #private::Inputs<'__inputs>) #where_clause {
                #(#bindings)*
                #body
            }
        }
    }
}
