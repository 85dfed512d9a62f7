//! Text as the terms that recall compares.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::english;

const LONGEST_TERM: usize = 96;

/// How a term came out of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Word,
    /// One of the words of an identifier.
    Part,
    /// An identifier or a path whose parts were given too.
    Whole,
    /// Two characters of a script without spaces.
    Pair,
    /// One character from within such a run.
    Character,
}

impl Role {
    /// Whether it adds to a text's length, rather than saying the same again.
    pub(crate) fn takes_room(self) -> bool {
        !matches!(self, Self::Whole | Self::Pair)
    }
}

/// Calls `emit` with each term, in reading order.
pub(crate) fn each_term(text: &str, mut emit: impl FnMut(&str, Role)) {
    let text = fold(text);
    let mut rest = &*text;
    while let Some(start) = rest.find(char::is_alphanumeric) {
        rest = &rest[start..];
        let unspaced = rest.starts_with(is_unspaced);
        let belongs = |c: char| match unspaced {
            true => is_unspaced(c),
            false => (is_letter(c) && !is_unspaced(c)) || "_-./\\:'+#".contains(c),
        };
        let (run, after) = rest.split_at(rest.find(|c| !belongs(c)).unwrap_or(rest.len()));
        match unspaced {
            true => characters(run, &mut emit),
            false => compound(run, &mut emit),
        }
        rest = after;
    }
}

/// Without accents, ligatures and full-width forms.
fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut folded = String::with_capacity(text.len());
    for c in text.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}')).nfc() {
        match c {
            'ß' => folded.push_str("ss"),
            'æ' | 'Æ' => folded.push_str("ae"),
            'œ' | 'Œ' => folded.push_str("oe"),
            'ø' | 'Ø' => folded.push('o'),
            'ł' | 'Ł' => folded.push('l'),
            'đ' | 'Đ' => folded.push('d'),
            'ı' => folded.push('i'),
            '’' => folded.push('\''),
            c => folded.push(c),
        }
    }
    folded.into()
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && unicode_normalization::char::is_combining_mark(c))
}

fn is_han(c: char) -> bool {
    matches!(c, '\u{3005}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

/// A Han character other than the commonest particles and pronouns.
fn has_meaning(c: char) -> bool {
    is_han(c) && !"的了是在和吗呢吧我你他她它这那".contains(c)
}

/// Han, kana, Hangul, Thai, Lao, Burmese and Khmer, whose words cannot be told by spaces.
fn is_unspaced(c: char) -> bool {
    let in_script = is_han(c)
        || matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
        || matches!(c, '\u{3041}'..='\u{30ff}' | '\u{ac00}'..='\u{d7a3}');
    in_script && is_letter(c)
}

fn characters(run: &str, emit: &mut impl FnMut(&str, Role)) {
    let mut before: Option<(usize, char)> = None;
    for (at, c) in run.char_indices() {
        let end = at + c.len_utf8();
        // Between kana or particles, one Han character is a word.
        let is_lone = has_meaning(c)
            && !before.is_some_and(|(_, before)| has_meaning(before))
            && !run[end..].starts_with(has_meaning);
        let is_word = is_lone || run.len() == c.len_utf8();
        emit(&run[at..end], if is_word { Role::Word } else { Role::Character });
        if let Some((start, _)) = before {
            emit(&run[start..end], Role::Pair);
        }
        before = Some((at, c));
    }
}

/// Such as `src/cart/lineItems.ts`, `don't` or `C++`.
fn compound(run: &str, emit: &mut impl FnMut(&str, Role)) {
    let bare = run.trim_end_matches(|c| !is_letter(c));
    if bare.len() == 1 && run[1..].starts_with(['+', '#']) {
        return emit(&run[..2].to_ascii_lowercase(), Role::Word);
    }
    if bare.ends_with("n't") {
        return;
    }
    let is_path = |link: &str| link.contains(['.', '/', '\\', ':']);
    for link in bare.split(['+', '#', '\'']) {
        for name in link.split(['.', '/', '\\', ':']) {
            identifier(name, emit);
        }
        if is_path(link) && link.len() <= LONGEST_TERM {
            emit(&link.to_lowercase().replace('\\', "/"), Role::Whole);
        }
    }
}

/// `lineItems`, `line_items` and `lineitems` all give the term of the last.
fn identifier(name: &str, emit: &mut impl FnMut(&str, Role)) {
    let mut parts = name.split(['_', '-']).flat_map(humps);
    let Some(first) = parts.next() else { return };
    let Some(second) = parts.next() else { return word(first, Role::Word, emit) };
    [first, second].into_iter().chain(parts).for_each(|part| word(part, Role::Part, emit));
    word(&name.replace(['_', '-'], ""), Role::Whole, emit);
}

/// `parseHTTPHeaders` as `parse`, `HTTP` and `Headers`; `URLs` stays whole.
fn humps(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = rest.as_bytes();
        let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
        let starts_hump = |&at: &usize| {
            bytes[at].is_ascii_uppercase()
                && (is_lower(at - 1) || (is_lower(at + 1) && is_lower(at + 2)))
        };
        let hump;
        (hump, rest) = rest.split_at((1..bytes.len()).find(starts_hump).unwrap_or(bytes.len()));
        (!hump.is_empty()).then_some(hump)
    })
}

fn word(word: &str, role: Role, emit: &mut impl FnMut(&str, Role)) {
    let lower = sakshi_text::head(word, LONGEST_TERM).to_lowercase();
    if english::is_filler(&lower) {
        return;
    }
    if lower.len() > 2 && lower.bytes().all(|byte| byte.is_ascii_lowercase()) {
        emit(&Stemmer::create(Algorithm::English).stem(english::regular(&lower)), role);
    } else {
        emit(&lower, role);
    }
}

#[cfg(test)]
mod tests {
    use super::each_term;

    #[test]
    fn text_becomes_terms() {
        for (text, expected) in [
            ("She bought the cafés’ chairs, didn't she?", "buy cafe chair"),
            ("parseHTTPHeaders URLs", "pars http header parsehttphead url"),
            ("src/line_items.rs:12", "src line item lineitem rs 12 src/line_items.rs:12"),
            ("C++ or C#, Ｇｏ", "c+ c# go"),
            ("数据库", "数 据 数据 库 据库"),
            ("用pnpm\0\"*", "用 pnpm"),
        ] {
            let mut terms = Vec::new();
            each_term(text, |term, _| terms.push(term.to_owned()));
            assert_eq!(terms.join(" "), expected);
        }
    }
}
