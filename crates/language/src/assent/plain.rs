//! Plain answers and questions in the commonest languages.
//!
//! We know none of their grammars. So a yes counts only if every word of the message is known, and
//! of one language: a word that we do not know may be a condition.

use sakshi_text::{among, head, lowered};

use super::Assent;
use super::languages::{BORROWED, ENGLISH, LANGUAGES, Language};

/// A longer message is not read to its end, and so is no yes.
const LONGEST: usize = 1000;
/// Stands for any punctuation.
const PAUSE: &str = ",";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Part {
    Yes,
    Doubtful,
    No,
    Unclear,
    Idle,
    Condition,
    Pause,
    Unknown,
}

/// In lower case, with one space between words, and [`PAUSE`] as a word.
fn evened(text: &str) -> String {
    let mut even = String::new();
    for c in lowered(text).chars() {
        match c {
            'أ' | 'إ' | 'آ' => even.push('ا'),
            // Letters that keyboards type in one piece or in two.
            '\u{9df}' => even.push_str("\u{9af}\u{9bc}"),
            '\u{9dc}' => even.push_str("\u{9a1}\u{9bc}"),
            '\u{95b}' => even.push_str("\u{91c}\u{93c}"),
            '\u{95d}' => even.push_str("\u{922}\u{93c}"),
            '\u{64b}'..='\u{652}' | '\u{640}' | '\u{200c}'..='\u{200f}' => {}
            '`' | '*' | '¡' | '¿' | '👍' => even.push(' '),
            _ if ".,;:!?()\n—–。，、；：！？（）،؛؟۔।".contains(c) => {
                even.push_str(" , ")
            }
            _ => even.push(c),
        }
    }
    Vec::from_iter(even.split_whitespace()).join(" ")
}

/// Whether it is of a script in which words, or their endings, follow without a space.
fn is_wide(c: char) -> bool {
    c >= '\u{3040}' && c.is_alphabetic()
}

/// The length of the phrase, if the text begins with it.
fn opening(text: &str, phrase: &str) -> Option<usize> {
    let rest = text.strip_prefix(phrase).filter(|_| !phrase.is_empty())?;
    let ends = rest.is_empty() || rest.starts_with(' ') || rest.starts_with(is_wide);
    (ends || phrase.ends_with(is_wide)).then_some(phrase.len())
}

/// Cuts an evened text into the longest phrases of these lists. Of two as long, the earlier list's counts.
fn cut<'a>(text: &'a str, lists: &'a [(&str, Part)]) -> impl Iterator<Item = Part> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let word = rest.find(|c| c == ' ' || is_wide(c)).unwrap_or(rest.len());
        let unknown = (word.max(first.len_utf8()), Part::Unknown);
        let lists = lists.iter().filter(|(list, _)| list.contains(&rest[..unknown.0]));
        let phrases = lists.flat_map(|(list, part)| list.split('|').map(|it| (it, *part)));
        let found = phrases.filter_map(|(phrase, part)| Some((opening(rest, phrase)?, part)));
        let (length, part) = found.rev().max_by_key(|it| it.0).unwrap_or(unknown);
        rest = rest[length..].trim_start();
        Some(part)
    })
}

fn has(text: &str, list: &str) -> bool {
    cut(text, &[(list, Part::Idle)]).any(|part| part == Part::Idle)
}

fn foreign() -> impl Iterator<Item = &'static Language> {
    LANGUAGES.iter().filter(|language| language.code != ENGLISH)
}

/// The code of the language that a text's common words point to, such as `es`.
pub fn language_of(text: &str) -> Option<&'static str> {
    let prose = evened(&Vec::from_iter(head(text, 4 * LONGEST).split('`').step_by(2)).join(" "));
    let count = |language: &Language| {
        let is_there = |mark: &&str| match mark.starts_with(is_wide) {
            true => prose.contains(mark),
            false => among(mark, &prose),
        };
        language.marks.split(' ').filter(is_there).count()
    };
    let counted = LANGUAGES.iter().rev().map(|language| (count(language), language.code));
    counted.filter(|it| it.0 > 0).max_by_key(|it| it.0).map(|it| it.1)
}

/// What a message comes to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Plain {
    Says(Assent),
    /// It opens like an answer, and is none.
    Unclear,
}

/// `asked_in` is the language of the question, if that is known.
pub(super) fn answer(message: &str, command: &str, asked_in: Option<&str>) -> Option<Plain> {
    let (text, command) = (evened(head(message, LONGEST)), evened(&command.replace('|', " ")));
    let text = text.trim_start_matches([',', ' ']);
    let is_whole = message.len() <= LONGEST && !message.contains(['?', '？', '؟', '¿']);
    let read = |language: &Language| {
        let is_at_home = asked_in.is_none_or(|code| code == ENGLISH || code == language.code);
        let lists = [
            (PAUSE, Part::Pause),
            (language.unclear, Part::Unclear),
            (language.no, Part::No),
            (language.yes, Part::Yes),
            (if is_at_home { language.doubtful } else { "" }, Part::Doubtful),
            (language.conditions, Part::Condition),
            (language.idle, Part::Idle),
            (BORROWED, Part::Yes),
            (&*command, Part::Idle),
        ];
        // Most prompts are no answer, and show that at once.
        let first = cut(text, &lists).next()?;
        (first != Part::Unknown).then(|| judge(&Vec::from_iter(cut(text, &lists)), is_whole))?
    };
    // The most careful reading wins.
    let order = [Assent::No, Assent::YesIf, Assent::Yes].map(Plain::Says);
    let readings = Vec::from_iter(foreign().filter_map(read));
    [Plain::Unclear].into_iter().chain(order).find(|it| readings.contains(it))
}

fn judge(parts: &[Part], is_whole: bool) -> Option<Plain> {
    let start = parts.iter().position(|part| !matches!(part, Part::Idle | Part::Pause))?;
    let (first, rest) = parts[start..].split_first()?;
    let clause = rest.split(|part| *part == Part::Pause).next().unwrap_or_default();
    let is_known = |part: &Part| matches!(part, Part::Yes | Part::Idle | Part::Pause);
    let assent = match first {
        Part::Unclear => return Some(Plain::Unclear),
        // What follows in the clause is what it denies, as in "不要执行".
        Part::No if clause.iter().all(|it| is_known(it) || *it == Part::No) => Assent::No,
        Part::Doubtful if !clause.is_empty() => return None,
        Part::Yes | Part::Doubtful if rest.iter().all(is_known) && is_whole => Assent::Yes,
        Part::Yes | Part::Doubtful if rest.contains(&Part::Condition) => Assent::YesIf,
        // The "si" of "sí, si pasa" is "if".
        Part::Yes if rest.windows(2).any(|it| it[0] == Part::Doubtful && it[1] != Part::Pause) => {
            Assent::YesIf
        }
        _ => return None,
    };
    Some(Plain::Says(assent))
}

/// Whether a question is made only of the words with which one asks for leave.
pub(super) fn asks_only_for_leave(question: &str) -> bool {
    let text = evened(&head(question, LONGEST).replace('/', " "));
    LANGUAGES.iter().any(|it| {
        let lists = [PAUSE, BORROWED, it.asking, it.yes, it.idle].map(|list| (list, Part::Idle));
        cut(&text, &lists).all(|part| part == Part::Idle)
    })
}

/// Whether a question offers something in the place of a step.
pub fn offers_another_way(question: &str) -> bool {
    let text = evened(head(question, LONGEST));
    LANGUAGES.iter().any(|language| has(&text, language.instead))
}

/// Whether a question in another language than English leaves a choice, which a yes does not make.
pub fn offers_a_choice(question: &str) -> bool {
    let (text, code) = (evened(head(question, LONGEST)), language_of(question));
    let mut likely = foreign().filter(|it| code.is_none_or(|code| code == it.code));
    likely.any(|language| has(&text, language.or) || has(&text, language.instead))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_is_spelled_as_it_is_looked_for() {
        for it in LANGUAGES {
            let lists =
                [it.yes, it.doubtful, it.no, it.unclear, it.idle, it.conditions, it.asking, it.or];
            for phrase in lists.into_iter().chain([it.instead]).flat_map(|list| list.split('|')) {
                assert_eq!(evened(phrase), phrase, "{}", it.code);
            }
            assert_eq!(evened(it.marks), it.marks);
        }
    }
}
