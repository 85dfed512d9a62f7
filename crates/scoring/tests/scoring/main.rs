//! Scoring, through its public interface.
#![cfg(test)]

mod baselines;
mod labels;
mod scores;
