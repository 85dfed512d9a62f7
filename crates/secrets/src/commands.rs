//! Secrets that are known by their place in a command, a statement or a call.

use std::ops::Range;

use sakshi_text::{among, head, strip_any_case, tail};

use crate::names::before_part;
use crate::rules::{Attached, FLAGS, Flag, POSITIONS, Position};
use crate::sieve::{last_letters, rows_ending_like};
use crate::value::{argument, is_mixed, is_placeholder, quoted, shell_word};
use crate::{line_after, line_before, place_of};

const LAST_LETTERS: [u16; POSITIONS.len()] = last_letters(POSITIONS);

pub(crate) fn find(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    let by_flag = || FLAGS.iter().find_map(|(flag, _)| after_flag(text, word, flag));
    let by_position = || {
        let mut rows = rows_ending_like(POSITIONS, &LAST_LETTERS, name);
        rows.find_map(|(known, position, _)| {
            let before = before_part(name, known)?;
            let (line, after) = (|| line_before(text, word.start), || line_after(text, word.end));
            match *position {
                Position::Argument(index) => in_arguments(head(&text[word.end..], 1024), index),
                _ if !before.is_empty()
                    || (known.starts_with(char::is_uppercase) && name != *known) =>
                {
                    None
                }
                Position::After(words, skipped) => after_words(after(), words, skipped),
                Position::Logon => in_logon(after()),
                Position::Piped if name == "sudo" && !text[word.end..].starts_with(" -S") => None,
                Position::Piped => echoed(line()),
            }
        })
    };
    let value = name.starts_with('-').then(by_flag).flatten().or_else(by_position)?;
    Some(place_of(text, value))
}

fn after_flag<'a>(text: &'a str, word: &Range<usize>, flag: &Flag) -> Option<&'a str> {
    let typed = &text[word.clone()];
    let known =
        flag.flags.iter().find(|it| typed == **it || (it.len() == 2 && typed.starts_with(**it)))?;
    // Looking back for the program costs most, so a flag without a value goes first.
    let is_apart = typed.len() == known.len();
    if (is_apart && text[word.end..].starts_with(" -"))
        || (!is_apart && flag.attached == Attached::Apart)
    {
        return None;
    }
    let before = tail(&text[..word.start], 300);
    // A backslash continues the command on the next line.
    let is_break = |(at, mark): &(usize, &str)| match *mark {
        "\n" => !before[..*at].ends_with('\\'),
        _ => before[at + 1..].starts_with(' '),
    };
    let start = before.rmatch_indices(['\n', ';', '|', '&']).find(is_break).map_or(0, |it| it.0);
    let mut words = before[start..].rsplit([' ', '\n', '/', '"', '\'', '(', '`', ';', '|', '&']);
    // A later program has flags of its own.
    let program = words.find(|word| among(word, flag.programs) || among(word, "ssh scp run"))?;
    let rest = line_after(text, word.start + known.len());
    let rest = match rest.strip_prefix([' ', '=']) {
        Some(apart) if flag.attached != Attached::Joined && !apart.starts_with('-') => apart,
        None if flag.attached != Attached::Apart => rest,
        _ => return None,
    };
    among(program, flag.programs).then_some(())?;
    let Some(mark) = flag.mark else { return argument(rest) };
    let (_, mut password) = quoted(rest).unwrap_or_else(|| shell_word(rest)).split_once(mark)?;
    if password.is_empty() {
        password = quoted(&rest[place_of(rest, password).end..])?;
    }
    (!is_placeholder(password)).then_some(password)
}

fn after_words<'a>(line: &'a str, words: &str, skipped: usize) -> Option<&'a str> {
    let mut rest = line.strip_prefix(' ')?;
    for word in words.split_whitespace() {
        rest = strip_any_case(rest.trim_start(), word)?.strip_prefix(' ')?;
    }
    let word =
        head(rest, 1024).split_whitespace().filter(|word| !word.starts_with('-')).nth(skipped)?;
    let rest = &rest[place_of(rest, word).start..];
    // In a sentence, a plain word may follow the same words.
    argument(rest).filter(|value| {
        is_mixed(value)
            || (quoted(rest).is_some() && !line.starts_with(" by \""))
            || line.starts_with(" BY ") && value.len() > 8
    })
}

fn in_arguments(after: &str, index: usize) -> Option<&str> {
    let mut rest = after.trim_start_matches([' ', '=']).strip_prefix('(')?.trim_start();
    for _ in 0..index {
        let end = quoted(rest).map_or(0, |content| place_of(rest, content).end);
        let (_, next) = rest[end..].split_once(',').filter(|it| !it.0.contains(')'))?;
        rest = next.trim_start();
    }
    quoted(rest).filter(|value| is_mixed(value) && !is_placeholder(value))
}

fn in_logon(line: &str) -> Option<&str> {
    let logon = head(line, 512).split_whitespace().find(|word| !word.starts_with('-'))?;
    let (user, rest) = logon.split_once('/')?;
    let password = rest.rsplit_once('@').map_or(rest, |it| it.0).trim_matches(['"', '\'']);
    (!user.is_empty() && !user.contains('@') && !is_placeholder(password)).then_some(password)
}

fn echoed(before: &str) -> Option<&str> {
    let (feeder, reader) = before.rsplit_once('|').filter(|(feeder, _)| !feeder.ends_with('|'))?;
    let start =
        ["echo ", "printf "].iter().filter_map(|it| Some(feeder.rfind(it)? + it.len())).max()?;
    let rest = ["-n ", "%s ", "'%s' ", "\"%s\" "]
        .iter()
        .fold(&feeder[start..], |rest, it| rest.trim_start_matches(it));
    let value = argument(rest)?;
    let is_all = feeder[place_of(feeder, value).end..].trim_matches(['"', '\'', ' ']).is_empty();
    (is_all && !reader.contains(['&', ';']) && !reader.contains("grep")).then_some(value)
}
