//! The records in which kernels report their faults.

use super::stream::MAX_IN_FLIGHT;
use crate::driver::Mem;
use crate::site::{Site, Variant};
use crate::{Error, Fault, Result};
use cl_codegen::FAULT_WORDS;
use std::sync::Arc;

/// What it takes to make sense of a launch's record.
pub(crate) struct FaultSource {
    pub(crate) variant: Arc<Variant>,
    pub(crate) rank: usize,
}

/// A stream's zeroed records, used in turn. A launch that does not fault leaves its record zero, ready for reuse.
#[derive(Default)]
pub(super) struct Ring {
    mem: Option<Arc<Mem>>,
    next: usize,
}

pub(crate) struct Record {
    pub(crate) mem: Arc<Mem>,
    slot: usize,
    source: FaultSource,
}

impl Ring {
    /// The record for the next launch. There is one for each command in flight, so its last user has been collected.
    pub(super) fn peek(&mut self, site: &Site, source: FaultSource) -> Result<Record> {
        let mem = match &mut self.mem {
            Some(mem) => mem,
            empty => empty.insert(Arc::new(site.context.allocate_copy(&vec![0u64; MAX_IN_FLIGHT * FAULT_WORDS])?)),
        };
        Ok(Record { mem: Arc::clone(mem), slot: self.next, source })
    }

    pub(super) fn advance(&mut self) {
        self.next = (self.next + 1) % MAX_IN_FLIGHT;
    }

    /// The outcomes of launches that have ended, with one read for each run of neighbouring records.
    pub(super) fn read(&mut self, site: &Site, records: &[&Record]) -> Vec<Result<()>> {
        let mut outcomes = Vec::with_capacity(records.len());
        for run in records.chunk_by(|a, b| Arc::ptr_eq(&a.mem, &b.mem) && a.slot + 1 == b.slot) {
            let first = run[0];
            let words = site.transfers.download_words(&first.mem, first.word(), run.len() * FAULT_WORDS);
            // Replacing a used ring is simpler than clearing it, and cannot half fail.
            let clean = words.as_ref().is_ok_and(|words| words.iter().all(|&word| word == 0));
            self.mem.take_if(|mem| !clean && Arc::ptr_eq(mem, &first.mem));
            match words {
                Ok(words) => outcomes.extend(run.iter().zip(words.as_chunks().0).map(|(it, words)| it.decode(words))),
                Err(error) => outcomes.extend(run.iter().map(|_| Err(error.clone()))),
            }
        }
        outcomes
    }
}

impl Record {
    /// The word of `mem` at which the record starts.
    pub(crate) fn word(&self) -> usize {
        self.slot * FAULT_WORDS
    }

    fn decode(&self, words: &[u64; FAULT_WORDS]) -> Result<()> {
        if words[0] == 0 {
            return Ok(());
        }
        let FaultSource { variant, rank } = &self.source;
        let Some(fault) = variant.program.fault(words) else {
            return Err(Error::Internal { detail: format!("`{}` left the fault record {words:?}", variant.name) });
        };
        let item = fault.item.map(|id| id as usize);
        Err(Error::Fault(Fault::new(variant.name, fault.message, fault.file, fault.line, &item[..*rank])))
    }
}
