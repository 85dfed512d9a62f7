//! Runs someone else's program.

// SWEEP
pub(crate) use sakshi_live::process::run;
