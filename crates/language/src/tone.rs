//! What a person's message says about the agent's work.
//!
//! Only the opening of a message is read, and only phrases that are aimed at the agent count:
//! a bug report is full of words like "wrong" and blames nobody.

use sakshi_text::{among, any_among, begin_with, contains_any, head, lowered, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Correction,
    Thanks,
    Plain,
}

/// Phrases that correct wherever they stand.
const CORRECTIONS: &[&str] = &[
    "that's wrong",
    "that is wrong",
    "this is wrong",
    "still wrong",
    "you're wrong",
    "you are wrong",
    "that's incorrect",
    "that is incorrect",
    "that's not right",
    "that is not right",
    "that's not correct",
    "that is not correct",
    "not what i asked",
    "not what i wanted",
    "not what i meant",
    "not what i said",
    "i told you",
    "i already said",
    "i didn't ask",
    "i did not ask",
    "i asked you",
    "you broke",
    "you forgot",
    "you ignored",
    "you missed",
    "you didn't",
    "you did not",
    "you haven't",
    "you keep",
    "you were supposed",
    "you shouldn't have",
    "why did you",
    "why are you",
    "stop doing",
    "don't do that",
    "do not do that",
    "undo that",
    "revert that",
    "still broken",
    "still fails",
    "still failing",
    "still doesn't work",
    "still does not work",
    "still not working",
    "that didn't work",
    "that did not work",
    "that doesn't work",
    "that does not work",
    "the wrong file",
    "the wrong branch",
    "made it worse",
];
/// Phrases that praise unless something before them in the clause denies it.
const PRAISE: &[&str] = &[
    "thanks",
    "thank you",
    "thx",
    "well done",
    "good job",
    "great job",
    "nice work",
    "great work",
    "good work",
    "looks good",
    "looks great",
    "lgtm",
    "that works",
    "that worked",
    "works now",
    "that fixed it",
    "that's great",
    "that is great",
    "that's perfect",
    "that is perfect",
];
const DENIALS: &str = "no not never don't doesn't didn't isn't hardly if whether until sure";
const CHINESE_CORRECTIONS: &[&str] =
    &["不对", "你错了", "搞错了", "还是不行", "不是我要的", "我说过"];
const CHINESE_PRAISE: &[&str] = &["谢谢", "多谢", "太好了", "干得好", "ありがとう"];

pub fn tone(message: &str) -> Tone {
    let opening = opening(message);
    let clauses: Vec<Vec<&str>> = opening
        .split(['.', ',', '!', '?', ';', ':', '\n', '—'])
        .map(|clause| words(clause).collect::<Vec<_>>())
        .filter(|clause| !clause.is_empty())
        .collect();
    let corrects = clauses.first().is_some_and(|first| opens_with_correction(first, clauses.len()))
        || clauses.iter().any(|it| has_phrase(it, CORRECTIONS) || has_denied_praise(it))
        || (contains_any(&opening, CHINESE_CORRECTIONS)
            && !contains_any(&opening, &["对不对", "哪里不对"]));
    let praises = clauses.first().is_some_and(|first| opens_with_praise(first))
        || clauses.iter().any(|clause| has_phrase(clause, PRAISE))
        || contains_any(&opening, CHINESE_PRAISE);
    let only_polite = ["in advance", "no thanks", "no, thanks", "thanks to"];
    match (corrects, praises && !contains_any(&opening, &only_polite)) {
        (true, _) => Tone::Correction,
        (false, true) => Tone::Thanks,
        (false, false) => Tone::Plain,
    }
}

/// Whether the message says yes to what the agent has just asked.
pub(crate) fn consents(message: &str) -> bool {
    let opening = opening(message);
    let said: Vec<_> = words(&opening).collect();
    let agrees =
        said.first().is_some_and(|first| among(first, "yes yep yeah y approved confirmed"))
            || has_phrase(&said, &["go ahead", "do it", "go for it"]);
    let hedges = any_among(&said, "no not don't never but wait instead unless first");
    agrees && !hedges && !opening.contains('?') && said.len() <= 12
}

/// The start of a message in lower case, without what it quotes.
fn opening(message: &str) -> String {
    let unquoted =
        head(message, 400).split(['`', '"', '“', '”']).step_by(2).collect::<Vec<_>>().join(" ");
    let own_lines = unquoted.lines().filter(|line| !line.trim_start().starts_with('>'));
    lowered(&own_lines.collect::<Vec<_>>().join("\n"))
}

fn opens_with_correction(first: &[&str], clauses: usize) -> bool {
    // A bare "no" answers a question; with more after it, it turns the agent round.
    matches!(first, ["wrong" | "incorrect" | "stop"])
        || (clauses > 1 && matches!(first, ["no" | "nope"]))
}

fn opens_with_praise(first: &[&str]) -> bool {
    matches!(first, [word] if among(word, "great perfect nice excellent awesome brilliant good"))
}

fn has_denied_praise(clause: &[&str]) -> bool {
    let denies = |it: &[&str]| among(it[0], "not isn't") && among(it[1], "great good helpful");
    clause.len() <= 5
        && clause.windows(2).any(denies)
        && clause.first().is_some_and(|first| among(first, "that that's this not"))
}

fn has_phrase(clause: &[&str], phrases: &[&str]) -> bool {
    let stands_at = |at: &usize| phrases.iter().any(|phrase| begin_with(&clause[*at..], phrase));
    let first = (0..clause.len()).find(stands_at);
    first.is_some_and(|at| !clause[..at].iter().any(|word| among(word, DENIALS)))
}

#[cfg(test)]
mod tests {
    use super::{Tone, consents, tone};

    fn all_read_as(expected: Tone, messages: &[&str]) {
        for message in messages {
            assert_eq!(tone(message), expected, "{message}");
        }
    }

    #[test]
    fn corrections_are_aimed_at_the_agent() {
        all_read_as(
            Tone::Correction,
            &[
                "That's wrong.",
                "No, use pnpm",
                "That is not great",
                "Thanks, but you broke the build",
                "it’s not what I asked for",
                "still failing",
                "不对，再试一次",
            ],
        );
    }

    #[test]
    fn thanks_are_thanks() {
        all_read_as(Tone::Thanks, &["Thanks!", "Perfect. Now the docs", "ok that works", "谢谢"]);
    }

    #[test]
    fn talk_about_the_code_is_neither() {
        all_read_as(
            Tone::Plain,
            &[
                "what is wrong with the parser?",
                "The total is wrong when the cart is empty",
                "continue",
                "no",
                "No problem, go on",
                "Change the banner to \"thanks, that's wrong\"",
                "Check whether that works on Windows",
                "If you didn't commit yet, add the docs",
                "Write a great README, thanks in advance",
                "Stop the server before migrating",
                "这样对不对？",
            ],
        );
    }

    #[test]
    fn consent_is_plain_and_unconditional() {
        for message in ["yes", "Yes, go ahead.", "ok do it"] {
            assert!(consents(message), "{message}");
        }
        for message in ["", "no", "don't do it", "yes, but not on main", "why do it?", "continue"] {
            assert!(!consents(message), "{message}");
        }
    }
}
