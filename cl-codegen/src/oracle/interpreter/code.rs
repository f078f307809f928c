//! A kernel as a flat list with jumps, so that a work-item can stop anywhere and go on later.

use crate::ir::{Jump, Kernel, Label, Operand, Stmt, Var};

pub enum Instruction<'a> {
    /// A statement without blocks, and not a break.
    Run(&'a Stmt),
    JumpUnless(Operand, usize),
    Jump(usize),
    EnterLoop,
}

pub struct Code<'a> {
    pub instructions: Vec<Instruction<'a>>,
    /// The register of each variable. Most variables are no longer in the body, and those all get register 0.
    registers: Vec<usize>,
    pub register_count: usize,
}

impl<'a> Code<'a> {
    pub fn of(kernel: &'a Kernel) -> Self {
        let mut code =
            Self { instructions: Vec::new(), registers: vec![0; kernel.symbols.vars.len()], register_count: 1 };
        code.labelled(Label::EXIT, &kernel.body, &mut Vec::new());
        code
    }

    pub fn register(&self, var: Var) -> usize {
        self.registers[var.0]
    }

    pub fn stmt(&self, at: usize) -> Option<&'a Stmt> {
        if let Instruction::Run(stmt) = self.instructions[at] { Some(stmt) } else { None }
    }

    /// `breaks` holds the jumps whose labels have not ended yet.
    fn labelled(&mut self, label: Label, body: &'a [Stmt], breaks: &mut Vec<(Label, usize)>) {
        self.block(body, breaks);
        for (_, jump) in breaks.extract_if(.., |(target, _)| *target == label) {
            self.land(jump);
        }
    }

    fn block(&mut self, block: &'a [Stmt], breaks: &mut Vec<(Label, usize)>) {
        for stmt in block {
            if let Some(var) = stmt.target().filter(|var| self.registers[var.0] == 0) {
                self.registers[var.0] = self.register_count;
                self.register_count += 1;
            }
            match stmt {
                Stmt::If(condition, then, otherwise) => {
                    let past_then = self.push(Instruction::JumpUnless(*condition, 0));
                    self.block(then, breaks);
                    let past_otherwise = self.push(Instruction::Jump(0));
                    self.land(past_then);
                    self.block(otherwise, breaks);
                    self.land(past_otherwise);
                }
                Stmt::Loop(body, _) => {
                    let start = self.push(Instruction::EnterLoop) + 1;
                    self.block(body, breaks);
                    self.push(Instruction::Jump(start));
                }
                Stmt::Labelled(label, body) => self.labelled(*label, body, breaks),
                Stmt::Break(label) => breaks.push((*label, self.push(Instruction::Jump(0)))),
                _ => {
                    self.push(Instruction::Run(stmt));
                    if stmt.effects().jump == Some(Jump::Fault) {
                        breaks.push((Label::EXIT, self.push(Instruction::Jump(0))));
                    }
                }
            }
        }
    }

    fn push(&mut self, instruction: Instruction<'a>) -> usize {
        self.instructions.push(instruction);
        self.instructions.len() - 1
    }

    /// Makes a jump lead to the next instruction.
    fn land(&mut self, jump: usize) {
        let here = self.instructions.len();
        if let Instruction::Jump(target) | Instruction::JumpUnless(_, target) = &mut self.instructions[jump] {
            *target = here;
        }
    }
}
