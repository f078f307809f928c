//! Points where control flow meets, with a value.
//!
//! Branches and inlined calls hand their values straight to the join that wants them. If only one does, its value
//! needs no variable. A join may also sieve what arrives: an iterator's `None` then jumps out of the loop at once, and
//! no `Option` is ever built.

use super::value::{Compound, Value, tag};
use super::{Flow, Lowering, Stop};
use crate::definition::Callee;
use crate::ir::{Binary, Block, Label, Stmt};
use std::collections::HashMap;
use std::rc::Rc;

pub struct Join {
    label: Label,
    sieve: Option<Sieve>,
    /// Each value that arrives, and the placeholder for storing it.
    pub exits: Vec<(Value, Option<Label>)>,
}

/// Where a value goes, and how many references deep the type expected there is.
#[derive(Clone, Copy)]
pub struct Dest {
    join: usize,
    depth: Option<usize>,
}

impl Dest {
    pub fn is_same_join(self, other: Self) -> bool {
        self.join == other.join
    }

    pub fn coercing_to(self, depth: Option<usize>) -> Self {
        Self { depth: self.depth.into_iter().chain(depth).min(), ..self }
    }
}

/// Lets some values through, and sends the rest elsewhere.
#[derive(Clone, Copy)]
pub enum Sieve {
    Truth(bool, Dest),
    Variant(&'static str, Dest),
    /// `?`: failures go to the `Dest`, with errors converted.
    Success(Callee, Dest),
}

impl Lowering {
    pub(super) fn join(&mut self, body: impl FnOnce(&mut Self, Dest) -> Flow<()>) -> Flow<Value> {
        self.sieved(None, body)
    }

    /// Runs `body`, which must not fall through, and says whether anything jumped to its end.
    pub(super) fn escape(&mut self, body: impl FnOnce(&mut Self, Dest) -> Flow<()>) -> Flow<()> {
        self.join(body).map(drop)
    }

    pub(super) fn sieved(
        &mut self,
        sieve: Option<Sieve>,
        body: impl FnOnce(&mut Self, Dest) -> Flow<()>,
    ) -> Flow<Value> {
        let label = self.symbols.new_label();
        let start = self.block.len();
        self.joins.push(Join { label, sieve, exits: Vec::new() });
        let outcome = body(self, Dest { join: self.joins.len() - 1, depth: None });
        let mut exits = self.joins.pop().map_or(Vec::new(), |join| join.exits);
        if let Err(Stop::Error(error)) = outcome {
            return Err(Stop::Error(error));
        }
        if exits.len() == 1 && self.block.len() > start && self.block.last() == Some(&Stmt::Break(label)) {
            let placeholders = usize::from(exits[0].1.is_some());
            self.block.truncate(self.block.len() - 1 - placeholders);
        } else if !exits.is_empty() {
            let inner = self.block.split_off(start);
            self.emit(Stmt::Labelled(label, inner));
        }
        if exits.iter().all(|(value, _)| *value == exits[0].0) {
            return exits.pop().map(|(value, _)| value).ok_or(Stop::Diverged);
        }
        let depth = exits.iter().map(|(value, _)| self.depth(value)).min();
        let cell = self.new_cell("result");
        for (value, placeholder) in exits {
            let stores = self.branch(|l| {
                let value = l.coerce(value, depth)?;
                l.write_cell(cell, &[], &value)
            })?;
            self.patches.extend(placeholder.map(|placeholder| (placeholder, stores)));
        }
        self.cells[cell.0].is_final = true;
        self.read_cell(cell, &[])
    }

    pub(super) fn leave<T>(&mut self, dest: Dest) -> Flow<T> {
        self.deliver(dest, Value::unit())
    }

    pub(super) fn deliver<T>(&mut self, dest: Dest, value: Value) -> Flow<T> {
        let mut value = self.coerce(value, dest.depth)?;
        if let Some(sieve) = self.joins[dest.join].sieve {
            value = self.sift(sieve, value)?;
        }
        let placeholder = (!value.is_empty()).then(|| self.symbols.new_label());
        self.block.extend(placeholder.map(|placeholder| Stmt::Labelled(placeholder, Block::new())));
        self.emit(Stmt::Break(self.joins[dest.join].label));
        self.joins[dest.join].exits.push((value, placeholder));
        Err(Stop::Diverged)
    }

    fn sift(&mut self, sieve: Sieve, value: Value) -> Flow<Value> {
        if let Sieve::Truth(wanted, otherwise) = sieve {
            let truth = self.scalar(value)?;
            let failed = if wanted { self.not(truth) } else { truth };
            self.when(failed, |l| l.leave(otherwise))?;
            return Ok(Value::unit());
        }
        let Value::Compound(compound) = &value else { return Ok(value) };
        let Some(adt) = compound.as_enum() else { return Ok(value) };
        let wanted = adt.variants.iter().position(|variant| match sieve {
            Sieve::Variant(name, _) => variant.name == name,
            _ => matches!(variant.name, "Some" | "Ok"),
        });
        let Some(wanted) = wanted else { return Ok(value) };
        let passes = match compound.variants[wanted] {
            Some(_) => self.binary(Binary::Eq, compound.tag, tag(wanted)),
            None => crate::ir::Operand::FALSE,
        };
        self.unless(passes, |l| match sieve {
            Sieve::Success(convert, to) => {
                let failed = 1 - wanted;
                let errors = compound.variants[failed].clone().ok_or(Stop::Diverged)?;
                let errors = errors.into_iter().map(|error| l.call(convert, vec![error])).collect::<Flow<_>>()?;
                l.deliver(to, Value::variant(adt, failed, errors))
            }
            Sieve::Truth(_, otherwise) | Sieve::Variant(_, otherwise) => l.leave(otherwise),
        })?;
        let only = |(variant, fields): (usize, &Option<Vec<Value>>)| fields.clone().filter(|_| variant == wanted);
        let variants = compound.variants.iter().enumerate().map(only).collect();
        Ok(Value::Compound(Rc::new(Compound { head: compound.head.clone(), tag: tag(wanted), variants })))
    }
}

/// Replaces each placeholder with its statements, if it has any.
pub fn apply_patches(block: Block, patches: &mut HashMap<Label, Block>) -> Block {
    let mut patched = Block::with_capacity(block.len());
    for mut stmt in block {
        match &stmt {
            Stmt::Labelled(label, body) if body.is_empty() => {
                let stores = patches.remove(label).unwrap_or_default();
                patched.extend(apply_patches(stores, patches));
            }
            _ => {
                stmt.blocks_mut().for_each(|inner| *inner = apply_patches(std::mem::take(inner), patches));
                patched.push(stmt);
            }
        }
    }
    patched
}
