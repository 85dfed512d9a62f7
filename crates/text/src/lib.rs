//! Text from outside: turning bytes into it, and showing parts of it safely.

mod decoding;
mod parse_errors;

pub use decoding::{Decoded, decode, decoding_reader};
pub use parse_errors::{cause_of, in_plain_words};
