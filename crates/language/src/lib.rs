//! What people's and agents' sentences say, as far as rules can tell.
#![allow(missing_docs, reason = "internal: a comment is only for what a name cannot say")]

pub mod assent;
pub mod request;
pub mod sentence;
pub mod statement;
pub mod tone;
