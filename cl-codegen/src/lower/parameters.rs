//! The kernel's parameters.

use super::value::{Base, Head, Location, Value, Window};
use super::{Flow, Lowering};
use crate::definition::{FnDef, KernelDef, Parameter};
use crate::ir::{Axis, Binary, Operand, Query, Space};
use crate::syntax::Pat;
use crate::{Input, InputKind, Type};

impl Lowering {
    pub(super) fn run_kernel(&mut self, definition: &KernelDef) -> Flow<()> {
        let FnDef::Source(function, _) = *self.define(definition.function) else { return self.expected("a kernel") };
        self.shared.kernel.name = function.name;
        self.shared.kernel.file = function.file;
        self.shared.kernel.line = function.position.line;
        self.shared.kernel.column = function.position.column;
        let mut args = Vec::new();
        for (parameter, (pat, _)) in definition.parameters.iter().zip(function.code.params) {
            let name = match pat {
                Pat::Bind(local, ..) => function.locals[*local as usize].name,
                _ => "argument",
            };
            args.push(self.parameter(name, parameter)?);
        }
        if self.commits.is_empty() {
            return self.call(definition.function, args).map(drop);
        }
        let inside = if self.shared.kernel.grouped { Operand::TRUE } else { self.is_inside_range() };
        self.when(inside, |l| l.call(definition.function, args).map(drop))?;
        std::mem::take(&mut self.commits).into_iter().try_for_each(|(commit, args)| self.call(commit, args).map(drop))
    }

    /// The id is computed from its parts, since the optimiser takes the global id itself to be inside.
    fn is_inside_range(&mut self) -> Operand {
        self.shared.kernel.skips_excess_items = true;
        (0..3).fold(Operand::TRUE, |inside, dimension| {
            let axes = [Axis::GroupId, Axis::LocalSize, Axis::LocalId, Axis::GlobalSize];
            let [group, width, lane, size] = axes.map(|axis| self.query(Query::Axis(axis, dimension)));
            let first = self.binary(Binary::Mul, group, width);
            let id = self.binary(Binary::Add, first, lane);
            let within = self.binary(Binary::Lt, id, size);
            self.binary(Binary::And, inside, within)
        })
    }

    fn parameter(&mut self, name: &str, parameter: &Parameter) -> Flow<Value> {
        let input = self.inputs.len();
        let mut take = |ty: &Type, kind, space, memory_type: Type| {
            self.inputs.push(Input { name: name.into(), ty: ty.clone(), kind });
            (self.symbols.new_memory(name, space, memory_type.clone()), memory_type)
        };
        let any_length = |element: &Type| Type::array(element.clone(), 0);
        let ((memory, ty), len) = match *parameter {
            Parameter::Item | Parameter::GroupItem => {
                self.shared.kernel.grouped = matches!(parameter, Parameter::GroupItem);
                return Ok(Value::record(Head::WorkItem, Vec::new()));
            }
            Parameter::Struct(adt, ref fields) => {
                let names = adt.variants.first().map_or(&[][..], |variant| variant.fields);
                let fields = fields.iter().enumerate().map(|(index, field)| match names.get(index) {
                    Some(field_name) if names.len() > 1 => self.parameter(&format!("{name}.{field_name}"), field),
                    _ => self.parameter(name, field),
                });
                return Ok(Value::record(Head::Adt(adt), fields.collect::<Flow<_>>()?));
            }
            Parameter::Reduction { adt, ref target, ref identity, commit } => {
                let target = self.parameter(name, target)?;
                let total = Value::Ref(self.variable(name, &super::memory::constant(identity))?.into());
                self.commits.push((commit, vec![target, total.clone()]));
                return Ok(Value::record(Head::Adt(adt), vec![total, Value::unit()]));
            }
            Parameter::Closure(callee, ref captures) => {
                return Ok(Value::record(Head::HostClosure(callee), vec![self.parameter(name, captures)?]));
            }
            Parameter::Value(ref ty) => {
                let (memory, _) = take(ty, InputKind::Value, Space::Argument(input), ty.clone());
                return self.read_memory(memory, &[], ty);
            }
            Parameter::Single { ref ty, writable } => {
                let (memory, _) =
                    take(ty, InputKind::Single { writable }, Space::Global { input, writable }, any_length(ty));
                let only = vec![crate::ir::Step::Index(Operand::usize(0))];
                return Ok(Value::Ref(Location::from(Base::Memory(memory, only, ty.clone())).into()));
            }
            Parameter::Slice { ref element, writable } => {
                let space = Space::Global { input, writable };
                (take(element, InputKind::Slice { writable }, space, any_length(element)), None)
            }
            Parameter::FloatSum(ref element) => {
                (take(element, InputKind::FloatSum, Space::Global { input, writable: true }, any_length(element)), None)
            }
            Parameter::Shares(ref element) => {
                (take(element, InputKind::Shares, Space::Global { input, writable: true }, any_length(element)), None)
            }
            Parameter::Local { ref element, len: None } => {
                (take(element, InputKind::Local, Space::LocalSizedAtLaunch(input), any_length(element)), None)
            }
            Parameter::Local { ref element, len: Some(len) } => {
                (take(element, InputKind::Local, Space::Local, Type::array(element.clone(), len)), Some(len))
            }
        };
        let len = len.map_or_else(|| self.query(Query::Len(input)), Operand::usize);
        let window = Some(Window { start: Operand::usize(0), len });
        Ok(Value::Ref(Location { base: Base::Memory(memory, Vec::new(), ty), window, loan: None }.into()))
    }
}
