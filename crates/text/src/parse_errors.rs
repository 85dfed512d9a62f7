//! Parsers' error messages, reworded for people.

/// What the error says, without its line and column.
pub fn cause_of(error: &serde_json::Error) -> String {
    let mut message = error.to_string();
    if error.line() > 0 {
        message.truncate(message.rfind(" at line ").unwrap_or(message.len()));
    }
    message
}

/// A message of serde's without the names of Rust's types.
pub fn in_plain_words(message: &str) -> String {
    const WORDS: [(&str, &str); 9] = [
        ("expected f64", "expected a number"),
        ("expected i32", "expected a whole number"),
        ("expected i64", "expected a whole number"),
        ("expected u16", "expected a whole number, 0 or more"),
        ("expected u32", "expected a whole number, 0 or more"),
        ("expected u64", "expected a whole number, 0 or more"),
        ("expected usize", "expected a whole number, 0 or more"),
        ("recursion limit exceeded", "it nests more than 128 deep"),
        ("EOF while parsing", "it ends in the middle of"),
    ];
    WORDS.iter().fold(message.to_owned(), |message, (rust, plain)| message.replace(rust, plain))
}
