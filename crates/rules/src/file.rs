//! Rules in a TOML file. Each table is read alone, so that a slip in one costs no other.

use serde::Deserialize;

use crate::Rule;

/// Why a rule is not in force.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// From 1.
    pub line: usize,
    pub cause: String,
}

/// A file's settings, with a blank for each line of a rule, and its rules, with a blank for each
/// other line. The rules are empty if it has none.
pub fn split(text: &str) -> (String, String) {
    let (mut settings, mut rules, mut done) = (String::new(), String::new(), 0);
    let blanks = |part: &str| "\n".repeat(memchr::memchr_iter(b'\n', part.as_bytes()).count());
    for table in tables(text) {
        settings.push_str(&text[done..table.start]);
        rules.reserve_exact(table.end - done);
        rules.push_str(&blanks(&text[done..table.start]));
        rules.push_str(&text[table.clone()]);
        settings.push_str(&blanks(&text[table.clone()]));
        done = table.end;
    }
    (settings + &text[done..], rules)
}

/// The sound rules of a file, each with its line, and what is wrong with the others.
pub fn read(text: &str) -> (Vec<(usize, Rule)>, Vec<Fault>) {
    let (mut rules, mut faults) = (Vec::new(), Vec::new());
    let (mut line, mut done) = (1, 0);
    for table in tables(text).into_iter().flat_map(|run| single_tables(text, run)) {
        line += line_ends(&text[done..table.start]);
        done = table.start;
        match read_table(&text[table]) {
            Ok(rule) => rules.push((line, rule)),
            Err((below, cause)) => faults.push(Fault { line: line + below, cause }),
        }
    }
    (rules, faults)
}

/// The error counts lines from the header.
fn read_table(table: &str) -> Result<Rule, (usize, String)> {
    let (header, body) = table.split_once('\n').unwrap_or((table, ""));
    if header.split('#').next().unwrap_or_default().replace([' ', '\t', '\r'], "") != "[[rules]]" {
        return Err((0, "a rule begins with `[[rules]]`".to_owned()));
    }
    let body = body.trim_end();
    let line_at = |offset: usize| 1 + line_ends(sakshi_text::head(body, offset));
    let describe = |error: toml::de::Error| {
        let cause = sakshi_text::in_plain_words(error.message().trim());
        (error.span().map_or(0, |span| line_at(span.start)), cause)
    };
    let parse = |text: &str| toml::Deserializer::parse(text).and_then(Rule::deserialize);
    let retyped = |error| parse(&sakshi_text::as_typed(body)).map_err(|_| error);
    let rule = parse(body).or_else(retyped).map_err(describe)?;
    rule.check().map_err(|(key, cause)| {
        let sets_key = |line: &str| line.split_once('=').is_some_and(|it| it.0.trim() == key);
        (body.lines().position(sets_key).map_or(0, |at| at + 1), cause)
    })?;
    Ok(rule)
}

type Span = std::ops::Range<usize>;

/// Each run of tables of rules.
fn tables(text: &str) -> Vec<Span> {
    let (mut runs, mut start) = (Vec::new(), None);
    for (at, is_rule) in headers(text) {
        match (is_rule, start) {
            (true, None) => start = Some(at),
            (false, Some(first)) => {
                runs.push(first..at);
                start = None;
            }
            _ => {}
        }
    }
    runs.extend(start.map(|first| first..text.len()));
    runs
}

fn single_tables(text: &str, run: Span) -> Vec<Span> {
    let starts = headers(&text[run.clone()]).map(|(at, _)| run.start + at);
    let edges = Vec::from_iter(starts.chain([run.end]));
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Where each line starts that is a table's header, and whether it is meant as a rule's. A string
/// of several lines is taken to hold no such line, so that an open one cannot swallow later rules.
fn headers(text: &str) -> impl Iterator<Item = (usize, bool)> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'[', bytes).filter_map(move |at| {
        let indent = bytes[..at].iter().rev().take_while(|it| matches!(it, b' ' | b'\t')).count();
        let start = at - indent;
        (start == 0 || bytes[start - 1] == b'\n').then_some(())?;
        let name = text[at..].trim_start_matches(['[', ' ']);
        let length = name.bytes().take_while(|it| it.is_ascii_alphanumeric() || *it == b'_');
        let (name, rest) = name.split_at(length.count());
        let is_closed = rest.trim_start_matches(' ').starts_with([']', '.', '\n', '\r']);
        let is_header = name.starts_with(char::is_alphabetic) && (is_closed || rest.is_empty());
        let is_rule = name.eq_ignore_ascii_case("rules") || name.eq_ignore_ascii_case("rule");
        is_header.then_some((start, is_rule))
    })
}

fn line_ends(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
