//! What an *addition* would break: a `match` with no wildcard, a struct literal, an impl of a trait, or `dyn`.

use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum, StructKind, VariantKind};

/// The facts about an item that fail if it gains a member.
pub fn of(item: &Item, items: &Crate) -> Vec<String> {
    let exactly = |members: &str, ids: &[Id]| {
        let mut names = Vec::from_iter(ids.iter().filter_map(|id| items.index.get(id)?.name.as_deref()));
        names.sort_unstable();
        format!("has exactly the {members} {{{}}}", names.join(", "))
    };
    if item.attrs.contains(&Attribute::NonExhaustive) {
        return Vec::new();
    }
    match &item.inner {
        ItemEnum::Enum(definition) if !definition.has_stripped_variants => {
            vec![exactly("variants", &definition.variants)]
        }
        ItemEnum::Struct(definition) => match &definition.kind {
            StructKind::Plain { fields, has_stripped_fields: false } => vec![exactly("fields", fields)],
            StructKind::Unit => vec!["is a unit struct".to_owned()],
            // The signature of a tuple struct shows its fields.
            StructKind::Plain { .. } | StructKind::Tuple(_) => Vec::new(),
        },
        ItemEnum::Variant(definition) => match &definition.kind {
            VariantKind::Struct { fields, has_stripped_fields: false } => vec![exactly("fields", fields)],
            VariantKind::Struct { .. } | VariantKind::Plain | VariantKind::Tuple(_) => Vec::new(),
        },
        ItemEnum::Trait(definition) => {
            let mut required = definition.items.clone();
            required.retain(|id| items.index.get(id).is_some_and(is_required));
            let mut facts = vec![exactly("required items", &required)];
            if definition.is_dyn_compatible {
                facts.push("is dyn compatible".to_owned());
            }
            facts
        }
        _ => Vec::new(),
    }
}

fn is_required(member: &Item) -> bool {
    match &member.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        ItemEnum::AssocType { type_, .. } => type_.is_none(),
        _ => false,
    }
}
