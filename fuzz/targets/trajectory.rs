//! A benchmark's trajectory. It is read as a transcript is, but has seeds of its own.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sakshi_fuzz::reading::check(bytes));
