//! What people's and agents' sentences say, as far as rules can tell.

pub mod assent;
mod phrase;
pub mod request;
pub mod sentence;
pub mod shortcut;
pub mod statement;
pub mod tone;
