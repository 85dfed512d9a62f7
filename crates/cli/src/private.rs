//! Files that only their user can read.

// SWEEP
pub(crate) use sakshi_files::private::write;
