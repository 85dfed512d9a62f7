//! The library, through its public API.
#![cfg(test)]

mod catalogue;
mod mended;
mod mind;
mod ranges;
mod seeds;
mod storage;
mod tuning;
mod turning;
mod vectors;

use sakshi_appraisal::{Appraisal, Contact, Gate, Mind, Outcome, Seeds, Tuning};

const MINUTE: i64 = 60_000;
const DAY: i64 = 24 * 60 * MINUTE;

/// A mind with its seeds, and a clock that moves five seconds with each contact.
struct Run {
    tuning: Tuning,
    mind: Mind,
    seeds: Seeds,
    now_ms: i64,
}

impl Run {
    fn new(tuning: Tuning) -> Self {
        Self { tuning, mind: Mind::new(0), seeds: Seeds::new(), now_ms: 0 }
    }

    /// The next contact, as strong as a tool result gets.
    fn contact(&mut self, gate: Gate, outcome: Outcome, situation: &str) -> Contact {
        self.now_ms += 5000;
        Contact::new(self.now_ms, gate, outcome, 0.6, situation)
    }

    fn take(&mut self, contact: &Contact) -> Appraisal {
        self.mind.meet(&self.tuning, contact, &mut self.seeds)
    }

    fn meet(&mut self, gate: Gate, outcome: Outcome, situation: &str) -> Appraisal {
        let contact = self.contact(gate, outcome, situation);
        self.take(&contact)
    }

    fn repeat(&mut self, times: usize, gate: Gate, outcome: Outcome) -> Vec<Appraisal> {
        (0..times).map(|_| self.meet(gate, outcome, "shell:make")).collect()
    }
}

/// The same few hundred cases on every run.
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
}
