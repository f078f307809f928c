//! Makes a failing kernel smaller, by leaving out each statement that the failure does not need.

use crate::child::{self, Failed};
use crate::supervisor::Campaign;
use anyhow::Result;
use std::time::Instant;

pub fn shrink(campaign: &Campaign, mut smallest: Failed) -> Result<Failed> {
    let start = Instant::now();
    let mut without = Vec::new();
    loop {
        let left_out_before = without.len();
        // Later statements first, since they need the variables of earlier ones.
        for statement in smallest.listing.statements.clone().into_iter().rev() {
            if start.elapsed() >= campaign.time_to_shrink {
                return Ok(smallest);
            }
            if !smallest.listing.statements.contains(&statement) {
                continue;
            }
            let candidate = [&without[..], &[statement]].concat();
            let (_, failed) = child::run(campaign.target, &[smallest.seed], &candidate, campaign.timeout)?;
            if let Some(failed) = failed.filter(|failed| failed.problem.symptom == smallest.problem.symptom) {
                smallest = failed;
                without = candidate;
            }
        }
        if without.len() == left_out_before {
            return Ok(smallest);
        }
    }
}
