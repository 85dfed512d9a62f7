//! Redaction and quoting.
#![no_main]

use sakshi_secrets::{redact, redact_and_shorten};
use sakshi_text::excerpt;

/// No input has its `§`, so none can spell it, not even with colour codes between the letters.
const SECRET: &str = "sw§rdfish";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let redacted = redact(text);
    assert!(redacted == text || redacted.contains("REDACTED_"));

    let quoted = excerpt(text, 80);
    assert!(quoted.chars().count() <= 80, "{quoted}");
    assert!(!quoted.contains(|c: char| c.is_control() || c == '`'), "{quoted:?}");

    if !text.contains('§') {
        let text = format!("{text}\n\n. PASSWORD={SECRET}");
        assert!(!redact(&text).contains(SECRET));
        assert!(!redact_and_shorten(&text, 20).contains(SECRET));
    }
});
