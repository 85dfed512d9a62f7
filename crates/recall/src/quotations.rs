//! Finds and erases quotations of a forgotten memory's words.

use serde_json::Value;

/// What stands in the place of a quotation.
pub const ERASED: &str = "[forgotten]";
/// The start of a phrase before a `…` is a quotation of it from this many letters on.
const SHORTEST_START: usize = 8;
/// What a call is recognised by. Changing it would change what an answer covers.
const IDENTIFYING: [&str; 3] = ["command", "key", "topic"];

/// Erases the phrases from every string in a value. True if there were any.
pub fn erase_in(value: &mut Value, phrases: &[String]) -> bool {
    let any = |changed, value| erase_in(value, phrases) | changed;
    match value {
        Value::String(text) => phrases.iter().fold(false, |changed, phrase| {
            erase(text, phrase).map(|rest| *text = rest).is_some() | changed
        }),
        Value::Array(items) => items.iter_mut().fold(false, any),
        Value::Object(keys) => {
            let free = keys.iter_mut().filter(|(key, _)| !IDENTIFYING.contains(&key.as_str()));
            free.map(|(_, value)| value).fold(false, any)
        }
        _ => false,
    }
}

/// Letters that every quotation has in a row, even one that is cut short.
pub fn clue(phrase: &str) -> String {
    let start = String::from_iter(phrase.to_lowercase().chars().take(SHORTEST_START));
    let words = start.split(|it: char| !it.is_alphanumeric());
    words.max_by_key(|word| word.len()).unwrap_or_default().to_owned()
}

/// The text without the phrase, if it has it. Only letters and digits are compared, since a
/// quotation may have other spaces and quotation marks.
pub fn erase(text: &str, phrase: &str) -> Option<String> {
    let letters = |text: &str| -> Vec<(usize, char)> {
        text.char_indices().filter(|(_, it)| it.is_alphanumeric()).collect()
    };
    let (have, wanted) = (letters(text), letters(phrase));
    let (mut rest, mut copied, mut next) = (String::new(), 0, 0);
    while let Some(&(start, _)) = have.get(next) {
        let pairs = have[next..].iter().zip(&wanted);
        let same = pairs.take_while(|(a, b)| a.1.to_lowercase().eq(b.1.to_lowercase())).count();
        let (last, letter) = have[next + same.saturating_sub(1)];
        let end = last + letter.len_utf8();
        let gap = &text[end..have.get(next + same.max(1)).map_or(text.len(), |it| it.0)];
        let is_within_word = text[..start].ends_with(|it: char| it.is_ascii_alphanumeric())
            || text[end..].starts_with(|it: char| it.is_ascii_alphanumeric());
        let is_cut = same >= SHORTEST_START && gap.contains('…');
        if same > 0 && !is_within_word && (same == wanted.len() || is_cut) {
            rest.extend([&text[copied..start], ERASED]);
            (copied, next) = (end, next + same);
        } else {
            next += 1;
        }
    }
    (copied > 0).then(|| rest + &text[copied..])
}

#[cfg(test)]
mod tests {
    use super::erase;

    #[test]
    fn a_phrase_goes_however_it_is_spaced_quoted_or_cut() {
        for (text, phrase, rest) in [
            ("Fix it. never  run 'make'.", "Never run `make`.", Some("Fix it. [forgotten]'.")),
            ("Fix it. Never run the zeb…", "Never run the zebra", Some("Fix it. [forgotten]…")),
            ("修复。以后不要用npm。", "以后不要用npm", Some("修复。[forgotten]。")),
            ("Never run makefile", "Never run make", None),
            ("Never run the tests", "Never run the zebra", None),
            ("text", "…", None),
        ] {
            assert_eq!(erase(text, phrase).as_deref(), rest, "{text}");
        }
    }
}
