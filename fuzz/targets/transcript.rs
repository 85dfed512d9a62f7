//! A host's transcript.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sakshi_fuzz::reading::check(bytes));
