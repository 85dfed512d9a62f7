//! The crate `sakshi_terminal`, under a short name.

pub(crate) use sakshi_terminal::*;
