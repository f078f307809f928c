//! Compares what a kernel does before any pass with what it does after them.

mod buffers;
pub mod device;
pub mod interpreter;
pub mod tunings;

use crate::constant::Constant;
use crate::element::Element;
use crate::launches::Trial;
use crate::program::Kernel;
use cl_codegen::oracle::Argument;
use tunings::Choice;

/// Launches to run in order, and the tunings to run them under.
pub struct Series {
    pub trials: Vec<Trial>,
    pub tunings: Vec<Choice>,
}

/// The launch, for a report. It leaves out what slices hold, which the seed gives.
pub fn describe(kernel: &Kernel, trial: &Trial) -> String {
    let launch = &trial.launch;
    let mut text = format!("over {:?} in groups of {:?}", &launch.range[..kernel.rank], &launch.group[..kernel.rank]);
    let mut arguments = launch.arguments.iter();
    for parameter in &kernel.parameters {
        text += &format!(", {} =", parameter.local);
        for (element, argument) in parameter.kind.elements().into_iter().zip(arguments.by_ref()) {
            text += &format!(" {}", describe_argument(element, argument));
        }
    }
    match trial.expected.faults.first() {
        Some(first) => {
            let count = trial.expected.faults.len();
            format!("{text}; {count} items fault, such as {:?} at line {}: {}", first.item, first.line, first.text)
        }
        None if trial.expected.missed_barrier => format!("{text}; some items miss a barrier"),
        None => text,
    }
}

fn describe_argument(element: Element, argument: &Argument) -> String {
    match argument {
        Argument::Value(bytes) => {
            let show = |(offset, ty)| Constant::read(ty, &bytes[offset..]).to_string();
            let numbers: Vec<_> = element.numbers().into_iter().map(show).collect();
            if let [only] = &numbers[..] { only.clone() } else { format!("({})", numbers.join(", ")) }
        }
        Argument::Slice { len, offset, .. } => {
            let start = offset / element.device_type().size();
            format!("[{start}..{}]", start + len)
        }
        Argument::Local(len) => format!("[..{len}]"),
    }
}
