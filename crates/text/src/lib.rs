//! Text from outside: decoding it, searching it, comparing it and showing parts of it safely.

mod decoding;
mod digest;
pub mod files;
pub mod glob;
mod matching;
mod parse_errors;
pub mod path;
mod quoting;
mod word_filter;

pub use decoding::{Decoded, decode, decode_sheet, decoding_reader};
pub use digest::Digest;
pub use matching::{
    among, any_among, as_typed, begin_with, contains_any, difference, lowered, split_at_each,
    starts_with_any, strip_any_case, until, words,
};
pub use parse_errors::{cause_of, in_plain_words};
pub use quoting::{clean, escaped, excerpt, head, steers, tail, without_escapes};
pub use word_filter::WordFilter;
