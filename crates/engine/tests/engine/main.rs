//! The loop through its public interface: events in, verdicts out.
#![cfg(test)]

mod ablation;
mod answers;
mod awareness;
mod budget;
mod checks;
mod churn;
mod destructive;
mod evidence;
mod expectation;
mod finish;
mod healthy;
mod introspection;
mod invariants;
mod loops;
mod memory;
mod policy;
mod reasons;
mod receipts;
mod routes;
mod routine;
mod scenes;
mod script;
mod stall;
