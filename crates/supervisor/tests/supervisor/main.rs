//! The loop through its public interface: events in, verdicts out.
#![cfg(test)]

mod awareness;
mod churn;
mod destructive;
mod expectation;
mod healthy;
mod invariants;
mod loops;
mod policy;
mod script;
