//! Which variable or label a name refers to.

use crate::spelling;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Ident, Lifetime, Member};

struct Local {
    name: String,
    /// Whether it lives in a cell.
    mutable: bool,
    span: Span,
}

#[derive(Default)]
pub struct Scopes {
    locals: Vec<Local>,
    visible: Vec<(Ident, u32)>,
    labels: Vec<Label>,
    closures: Vec<OpenClosure>,
    numbers: u32,
    /// In host code, the variables that are used but not declared.
    pub free: Option<Vec<Free>>,
}

/// A use of a host variable, or of a field of one.
pub struct Free {
    pub root: Ident,
    pub fields: Vec<Member>,
    pub access: Access,
}

/// What the code does to a variable. Each kind of access serves for those before it, if the types agree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
    Atomic,
}

struct Label {
    name: Option<Lifetime>,
    id: u32,
    is_loop: bool,
}

struct OpenClosure {
    first_local: u32,
    captures: Vec<TokenStream>,
}

impl Scopes {
    pub fn next_number(&mut self) -> u32 {
        self.numbers += 1;
        self.numbers
    }

    pub fn locals(&self) -> TokenStream {
        let locals = self.locals.iter().map(|Local { name, mutable, span }| {
            let position = super::position(*span);
            quote!(__S::Local { name: #name, mutable: #mutable, position: #position })
        });
        quote!(#(#locals),*)
    }

    pub fn mark(&self) -> usize {
        self.visible.len()
    }

    pub fn close(&mut self, mark: usize) {
        self.visible.truncate(mark);
    }

    /// Declares a variable, unless the pattern that began at `mark` has it in another alternative.
    pub fn declare(&mut self, ident: &Ident, mutable: bool, mark: Option<usize>) -> u32 {
        let twin = mark.and_then(|mark| self.visible[mark..].iter().find(|(known, _)| known == ident));
        if let Some((_, id)) = twin.filter(|(known, _)| same_hygiene(known.span(), ident.span())) {
            return *id;
        }
        self.locals.push(Local { name: spelling::name(ident), mutable, span: ident.span() });
        self.visible.push((ident.clone(), self.locals.len() as u32 - 1));
        self.locals.len() as u32 - 1
    }

    pub fn is_local(&self, ident: &Ident) -> bool {
        self.visible.iter().any(|(known, _)| known.to_string().trim_start_matches("r#") == spelling::name(ident))
    }

    /// A constant expression for the variable's number.
    pub fn resolve(&mut self, ident: &Ident, rebinds: bool) -> Option<TokenStream> {
        let name = spelling::name(ident);
        let candidates: Vec<_> = self.visible.iter().filter(|(_, id)| self.locals[*id as usize].name == name).collect();
        let (innermost, id) = candidates.last()?;
        let (number, oldest) = if ident == "self" || same_hygiene(innermost.span(), ident.span()) {
            (quote!(#id), *id)
        } else {
            // Macros can make two variables of one name. Let rustc say which is meant.
            let bindings = candidates.iter().map(|(name, id)| quote!(let #name = #id;));
            (quote!(const { #(#bindings)* #ident }), candidates[0].1)
        };
        for closure in self.closures.iter_mut().filter(|closure| oldest < closure.first_local) {
            closure.captures.push(quote!(__S::Capture { local: #number, rebinds: #rebinds }));
        }
        Some(number)
    }

    pub fn open_closure(&mut self) {
        self.closures.push(OpenClosure { first_local: self.locals.len() as u32, captures: Vec::new() });
    }

    pub fn close_closure(&mut self) -> Vec<TokenStream> {
        self.closures.pop().map_or(Vec::new(), |closure| closure.captures)
    }

    pub fn open_label(&mut self, label: Option<&syn::Label>, is_loop: bool) -> u32 {
        let id = self.next_number();
        self.labels.push(Label { name: label.map(|label| label.name.clone()), id, is_loop });
        id
    }

    pub fn close_label(&mut self) {
        self.labels.pop();
    }

    /// A constant expression for the number of the loop or block that a `break` or `continue` refers to.
    pub fn target(&self, name: Option<&Lifetime>) -> TokenStream {
        let matches = |label: &&Label| name.map_or(label.is_loop, |name| label.name.as_ref() == Some(name));
        let candidates: Vec<&Label> = self.labels.iter().filter(matches).collect();
        match (name, &candidates[..]) {
            (Some(name), [_, _, ..]) => {
                // As with variables, rustc knows best. A `break` from an inner block returns the block's own number.
                let found = Ident::new("found", Span::mixed_site());
                let nested = candidates.iter().rev().fold(
                    quote!(break #name;),
                    |inner, Label { name, id, .. }| quote!(#name: { #inner } if #found == 0 { #found = #id; }),
                );
                quote!(const { let mut #found = 0; #nested #found })
            }
            _ => {
                let id = candidates.last().map_or(0, |label| label.id);
                quote!(#id)
            }
        }
    }

    /// The free variables. One whose name is also declared inside is captured whole, so that renaming stays safe.
    pub fn take_free(&mut self) -> Vec<Free> {
        let mut free = self.free.take().unwrap_or_default();
        for used in free.iter_mut().filter(|used| self.locals.iter().any(|local| used.root == local.name)) {
            used.fields.clear();
        }
        free
    }
}

/// True only if the two spans resolve names alike. Stable Rust shows a span's hygiene only in its `Debug` text, so a
/// compiler that stops showing it makes this false, which costs time and nothing else.
fn same_hygiene(a: Span, b: Span) -> bool {
    let alike = |a: Span, b: Span| format!("{a:?}") == format!("{:?}", a.resolved_at(b));
    alike(a, b) && !alike(Span::call_site(), Span::mixed_site())
}
