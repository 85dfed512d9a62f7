//! Pairs the numbers of one line with the words that say what they count.

use super::tokens::{self, Token, Word};
use crate::CheckKind;
use crate::counts::{Counts, add};

const LONGEST_SUMMARY: usize = 200;

/// What one line of a summary says.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct SummaryLine {
    pub(super) counts: Counts,
    pub(super) errors: Option<u32>,
    pub(super) issues: Option<u32>,
    pub(super) has_warnings: bool,
    /// It says in words that all went well, or that it did not.
    pub(super) verdict: Option<bool>,
    /// The kind that it names.
    pub(super) subject: Option<CheckKind>,
    /// It speaks of tests or of passing, as the report of a batch job would not.
    pub(super) is_firm: bool,
    /// It gives the passes as a part of the whole, as in `8/10`.
    pub(super) is_ratio: bool,
}

/// A number and the words that belong to it.
struct Item<'a> {
    count: u32,
    total: Option<u32>,
    words: &'a [Token],
}

fn has(tokens: &[Token], word: Word) -> bool {
    tokens.contains(&Token::Word(word))
}

fn is_number(token: &Token) -> bool {
    matches!(token, Token::Number(..))
}

fn is_status(token: &Token) -> bool {
    use Word::{Errors, Failed, Passed, Skipped, Succeeded};
    matches!(token, Token::Word(Passed | Succeeded | Failed | Errors | Skipped))
}

fn means_something(words: &[Token]) -> bool {
    words.iter().any(|token| matches!(token, Token::Word(word) if *word != Word::Filler))
}

impl SummaryLine {
    /// `None` unless the whole line is made of a summary's words.
    pub(super) fn read(text: &str) -> Option<Self> {
        if text.len() > LONGEST_SUMMARY || is_of_one_case(text) {
            return None;
        }
        let tokens = tokens::of(text)?;
        // `Step 2: …`
        if tokens.windows(2).any(|pair| is_number(&pair[0]) && pair[1] == Token::Colon) {
            return None;
        }
        let (heading, body) = split_heading(&tokens)?;
        let mut line = Self::default();
        let mut loose_words = Vec::new();
        let mut items = Vec::new();
        for phrase in body.split(|token| *token == Token::Break) {
            loose_words.extend(pair(phrase, &mut items)?);
        }
        for item in &items {
            line.count(item, items.len())?;
        }
        let subjects = [(Word::Tests, CheckKind::Test), (Word::Build, CheckKind::Build)];
        let mut subjects = subjects.into_iter().chain([(Word::Lint, CheckKind::Lint)]);
        line.subject = subjects.find(|(word, _)| has(&tokens, *word)).map(|(_, kind)| kind);
        line.is_firm = line.subject == Some(CheckKind::Test) || has(&tokens, Word::Passed);
        line.verdict = verdict(&loose_words, !items.is_empty(), heading)?;
        // `Test Suites: 1 failed, 2 passed` counts no tests.
        let lead = tokens.iter().position(is_number).map_or(&tokens[..], |at| &tokens[..at]);
        if has(lead, Word::Units) {
            line.verdict = line.counts.has_failures().then_some(false);
            (line.counts, line.is_ratio) = (Counts::default(), false);
        }
        let says_nothing = Self { subject: line.subject, is_firm: line.is_firm, ..Self::default() };
        (line != says_nothing).then_some(line)
    }

    fn count(&mut self, item: &Item<'_>, items: usize) -> Option<()> {
        let says = |word| has(item.words, word);
        let has_status = item.words.iter().any(is_status);
        // `3 browser tests passed`
        let names_suite = matches!(item.words, [Token::Word(Word::Unknown), Token::Word(Word::Tests), status] if is_status(status));
        if says(Word::Unknown) && !names_suite {
            // `0 measured` may stand beside other counts, but `3 uploads failed` is no test's.
            let is_total = says(Word::Tests) && !has_status && items > 1;
            if is_total {
                add(&mut self.counts.total, item.count);
            }
            return (!has_status && items > 1).then_some(());
        }
        if says(Word::Units) && !says(Word::Errors) && !says(Word::Issues) {
            if says(Word::Failed) && item.count > 0 && items > 1 {
                add(&mut self.errors, item.count);
            }
            return Some(());
        }
        let counts = &mut self.counts;
        let slot = if says(Word::Expected) {
            &mut counts.tolerated
        } else if says(Word::Failed) {
            &mut counts.failed
        } else if says(Word::Errors) {
            // `Error: 404`
            if items == 1 && item.words.contains(&Token::Colon) && item.count >= 100 {
                return None;
            }
            &mut self.errors
        } else if says(Word::Passed) || says(Word::Succeeded) {
            self.is_ratio = item.total.is_some();
            &mut counts.passed
        } else if says(Word::Skipped) {
            &mut counts.skipped
        } else if says(Word::Issues) {
            &mut self.issues
        } else if says(Word::Warnings) {
            self.has_warnings |= item.count > 0;
            // `2 problems (2 warnings)`
            self.issues = self.issues.map(|issues| issues.saturating_sub(item.count));
            return Some(());
        } else if says(Word::Tests) || says(Word::Total) {
            &mut counts.total
        } else {
            return Some(());
        };
        add(slot, item.count);
        counts.total = counts.total.max(item.total);
        Some(())
    }
}

/// `Test 3 passed` and `ok 3` report on one case, `Test failed` and `error: all failed` may, and `Expected: …` quotes.
fn is_of_one_case(text: &str) -> bool {
    let mut words = text.trim_start_matches(|c: char| !c.is_alphanumeric()).split(' ');
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is = |list: &[&str]| list.iter().any(|word| first.eq_ignore_ascii_case(word));
    let is_numbered = second.trim_start_matches('#').starts_with(|c: char| c.is_ascii_digit());
    let is_message = is(&["error:"]) && !text.contains(|c: char| c.is_ascii_digit());
    is(&["expected", "expected:", "received:", "actual:", "got:", "want:"])
        || is_message
        || (is(&["test", "case", "example", "scenario", "check", "ok", "error"]) && is_numbered)
        || (is(&["test", "case", "example", "scenario"])
            && words.next().is_none()
            && !text.contains(|c: char| c.is_ascii_digit()))
}

/// Words of any sort may come before a colon, or before `found`.
fn split_heading(tokens: &[Token]) -> Option<(bool, &[Token])> {
    let lead = tokens.iter().position(is_number).unwrap_or(tokens.len());
    let Some(unknown) = tokens[..lead].iter().rposition(|it| *it == Token::Word(Word::Unknown))
    else {
        return Some((false, tokens));
    };
    let ends = |token: &Token| matches!(token, Token::Colon | Token::Word(Word::Found));
    match tokens[unknown..lead].iter().position(ends) {
        // In `Uploads failed: 3` the words before the colon say what is counted.
        Some(end) if tokens[..unknown + end].iter().any(is_status) => Some((false, tokens)),
        Some(end) => Some((true, &tokens[unknown + end + 1..])),
        // `All browser tests passed`
        None if tokens.first() == Some(&Token::Word(Word::Whole))
            && tokens.get(unknown + 1) == Some(&Token::Word(Word::Tests)) =>
        {
            Some((false, &tokens[unknown + 1..]))
        }
        None => None,
    }
}

/// Adds the items of a phrase, and returns the words that belong to no number.
fn pair<'a>(phrase: &'a [Token], items: &mut Vec<Item<'a>>) -> Option<&'a [Token]> {
    let gaps: Vec<_> = phrase.split(is_number).collect();
    let [first, .., last] = gaps[..] else { return Some(phrase) };
    // `Passed: Total 3`
    let heading = first.iter().position(|token| *token == Token::Colon).map_or(0, |at| at + 1);
    let first = if means_something(&first[heading..]) { &first[heading..] } else { first };
    let before_last = gaps[gaps.len() - 2];
    // `passed: 3 failed: 1` and `PASS (3) FAIL (1)`, but not `Tests: 3 passed (3)`.
    let words_lead = !last.iter().any(is_status)
        && (first.iter().any(is_status)
            || (has(first, Word::Total) && gaps.len() > 3)
            || before_last.last() == Some(&Token::Colon))
        && (!means_something(last) || before_last.last() == Some(&Token::Colon));
    let numbers = phrase.iter().filter_map(|token| match token {
        Token::Number(count, total) => Some((*count, *total)),
        _ => None,
    });
    let mut unused = if words_lead { &[][..] } else { first };
    for (at, (count, total)) in numbers.enumerate() {
        let mut words =
            if words_lead && at == 0 { first } else { gaps[at + usize::from(!words_lead)] };
        if at == 0 && !means_something(words) {
            // A line that starts with a bare number is one of a listing.
            words = Some(std::mem::take(&mut unused))
                .filter(|it| !it.is_empty() || !items.is_empty())?;
        }
        items.push(Item { count, total, words });
    }
    Some(unused)
}

/// What the words without a number say. `None` if they make the line a sentence.
fn verdict(words: &[Token], has_counts: bool, has_heading: bool) -> Option<Option<bool>> {
    use Word::{Build, Failed, Lint, Passed, Succeeded, Tests, Unknown, Whole};
    if has(words, Unknown) && !has_counts {
        return None;
    }
    let is_verdict = |token: &Token| matches!(token, Token::Word(Passed | Succeeded | Failed));
    let Some(at) = words.iter().position(is_verdict) else { return Some(None) };
    let has_subject = [Tests, Build, Lint, Whole].iter().any(|word| has(&words[..at], *word));
    // `Tests failed:` heads a list, which may be empty.
    let stands_alone = has_subject && !has_heading && words.last() != Some(&Token::Colon);
    Some((has_counts || stands_alone).then(|| !has(words, Failed)))
}
