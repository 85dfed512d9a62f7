//! The scripts of `sed`.

/// What the delimiter of `s/old/new/flags` divides, whichever it is. Escapes are not read.
pub fn substitution(script: &str) -> Option<Vec<&str>> {
    let script = script.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    let mut chars = script.strip_prefix('s')?.chars();
    let delimiter = chars.next().filter(char::is_ascii_punctuation)?;
    Some(chars.as_str().split(delimiter).collect())
}
