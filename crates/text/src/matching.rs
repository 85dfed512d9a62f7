//! Looking for words and phrases in text.

/// The standard search takes this many places at once. With fewer to try, it is slower than a loop.
const VECTOR: usize = 16;

/// Whether `word` is one of the space-separated words of `list`.
#[inline]
pub fn among(word: &str, list: &str) -> bool {
    let Some(first) = word.bytes().next() else { return false };
    let places = (list.len() + 1).saturating_sub(word.len());
    // The search for the bare letters is far quicker, and nearly always says no.
    if places > VECTOR && !list.contains(word) {
        return false;
    }
    let list = list.as_bytes();
    let stands_at = |at: usize| {
        list[at] == first
            && (at == 0 || list[at - 1] == b' ')
            && list[at..].split(|byte| *byte == b' ').next() == Some(word.as_bytes())
    };
    (0..places).any(stands_at)
}

pub fn contains_any(text: &str, needles: &[&str]) -> bool {
    needles.iter().any(|needle| match needle.as_bytes() {
        needle @ [first, ..] if text.len() < needle.len() + VECTOR => {
            text.as_bytes().windows(needle.len()).any(|part| part[0] == *first && part == needle)
        }
        _ => text.contains(needle),
    })
}

/// The text up to the first `mark`, which is ASCII. For a word, this is quicker than `split`.
pub fn until(text: &str, mark: u8) -> &str {
    &text[..text.bytes().position(|byte| byte == mark).unwrap_or(text.len())]
}

/// `text.split(mark)`, without the cost of setting that up where there is nothing to split.
pub fn split_at_each<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = &'a str> {
    let parts = contains_any(text, &[mark]).then(|| text.split(mark));
    parts.is_none().then_some(text).into_iter().chain(parts.into_iter().flatten())
}

/// Whether the words begin with the space-separated words of `phrase`.
#[inline]
pub fn begin_with(words: &[&str], phrase: &str) -> bool {
    let is_said = || {
        let mut said = words.iter();
        phrase.split([' ']).all(|word| said.next() == Some(&word))
    };
    words.first().is_some_and(|first| {
        first.as_bytes().first() == phrase.as_bytes().first()
            && phrase.as_bytes().get(first.len()).is_none_or(|byte| *byte == b' ')
    }) && is_said()
}

#[inline]
pub fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    let first = text.as_bytes().first();
    prefixes.iter().any(|prefix| {
        prefix.is_empty() || (prefix.as_bytes().first() == first && text.starts_with(prefix))
    })
}

/// In lower case, and with plain apostrophes.
pub fn lowered(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.to_lowercase().replace('’', "'")
    }
}

/// Runs of letters, digits and apostrophes.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty())
}

/// Whether any of the words is [`among`] those of `list`.
pub fn any_among(words: &[impl AsRef<str>], list: &str) -> bool {
    words.iter().any(|word| among(word.as_ref(), list))
}

/// `strip_prefix` that ignores ASCII case.
pub fn strip_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// What each list has between the start and the end that they share.
pub fn difference<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> (&'a [T], &'a [T]) {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    (&old[..old.len() - end], &new[..new.len() - end])
}

/// With the quotes and spaces that a word processor puts in turned back.
pub fn as_typed(text: &str) -> String {
    let text = text.replace(['“', '”', '„', '«', '»'], "\"").replace(['‘', '’'], "'");
    text.replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_word_is_among_a_list() {
        for list in ["a rm rmdir", "a rm rmdir and then enough words for the other search"] {
            for word in ["a", "rm", "rmdir"] {
                assert!(among(word, list), "{word} in {list}");
            }
            for word in ["", " ", "r", "dir", "rmd", "rm ", "a rm", "rmdirs", list] {
                assert!(!among(word, list), "{word} in {list}");
            }
        }
    }
}
