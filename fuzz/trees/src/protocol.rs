//! What the supervisor and a worker say to each other, as lines of JSON.

use crate::tally::Tally;
use cl_codegen::oracle::Failure;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Interpreter,
    Device,
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub target: Target,
    pub seeds: Vec<u64>,
    /// The statements to [leave out](crate::program::prune).
    pub without: Vec<usize>,
    /// The file that is the worker's standard error, where kernels print.
    pub log: PathBuf,
}

/// For each seed in turn, a worker sends any number of kernels, and then a verdict on the last.
#[derive(Serialize, Deserialize)]
pub enum Message {
    Kernel(Listing),
    Verdict(Result<Tally, Problem>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Listing {
    pub source: String,
    /// The numbers of its statements.
    pub statements: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Problem {
    pub symptom: Symptom,
    pub details: String,
    /// The IR before and after the guilty pass, if that is known.
    pub ir: String,
}

/// A smaller kernel stands for a larger one only if it has the same symptom.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum Symptom {
    Refused,
    Miscompiled {
        pass: String,
    },
    /// The device did something else than the interpreter.
    Mismatch,
    RuntimeError,
    Crash,
    Hang,
}

impl Problem {
    pub fn new(symptom: Symptom, details: impl Into<String>) -> Self {
        Self { symptom, details: details.into(), ir: String::new() }
    }

    /// Says what was going on.
    pub fn during(self, context: &str) -> Self {
        Self { details: format!("{}\n{context}", self.details), ..self }
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(error) => Self::new(Symptom::Refused, error.to_string()),
            Failure::Miscompiled(finding) => Self {
                details: format!("after `{}`, the kernel {}", finding.pass, finding.problem),
                symptom: Symptom::Miscompiled { pass: finding.pass },
                ir: finding.listing,
            },
        }
    }
}

impl From<cl_codegen::CompileError> for Problem {
    fn from(error: cl_codegen::CompileError) -> Self {
        Failure::from(error).into()
    }
}

impl From<cl_runtime::Error> for Problem {
    fn from(error: cl_runtime::Error) -> Self {
        Self::new(Symptom::RuntimeError, error.to_string())
    }
}
