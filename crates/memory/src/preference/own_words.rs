//! The part of a prompt that its author says, as against what they paste or quote.

use sakshi_language::sentence::{self, Clause, Word, after, holds};
use sakshi_text::{among, starts_with_any};

use super::vocabulary::{REPEATED, RULE_FILES};
use crate::directive;
use crate::directive::vocabulary::{OWN_LEAD_IN, REPORTS};

/// A message with more than this is a brief or a document, whatever it looks like.
const LONGEST_CHAT: usize = 1000;
const MOST_CHAT_LINES: usize = 12;

const DOCUMENTS: &str = "doc docs document documentation readme guide guidelines contributing wiki handbook \
    manual ticket story spec page email article post text snippet excerpt output log changelog \
    feedback review comment comments prompt message plan instructions skill template error errors task";

/// Asking for one of these makes the rest of the message the material.
const WORK_ON_TEXT: &[&str] = &[
    "summarize|summarise|translate|proofread|rephrase|reword|paraphrase",
    "review|rewrite|critique|shorten|explain|read this|these",
    "what do you think|make",
    "what does this",
    "is this|that true|right|correct",
    "thoughts",
];

#[derive(Debug, Default)]
pub(super) struct OwnWords<'a> {
    pub(super) sentences: Vec<&'a str>,
    pub(super) is_chat: bool,
}

pub(super) fn of(prompt: &str) -> OwnWords<'_> {
    let mut own: Vec<&str> = Vec::new();
    let mut lines = prompt.trim().lines().peekable();
    let mut is_marked_up = false;
    while let Some(line) = lines.next() {
        let text = line.trim();
        if let Some(end) = block_end(text) {
            is_marked_up |= end.starts_with('<');
            if !text[1..].contains(&end) {
                lines.find(|line| line.contains(&end));
            }
            continue;
        }
        let is_alone = own.is_empty() && lines.peek().is_none();
        if starts_with_any(text, &["---", "===", "$ ", "[Pasted"])
            || (text.starts_with('#') && !is_alone)
        {
            break;
        }
        if text.starts_with(['>', '|']) || starts_with_any(line, &["    ", "\t"]) {
            continue;
        }
        let next = lines.clone().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        let is_set_apart = next.starts_with('>') || block_end(next).is_some();
        if !next.is_empty() && !is_set_apart && is_title(text) {
            break;
        }
        let sentences = sentence::sentences(sentence::without_bullet(text));
        let lead_in = sentences.iter().position(|sentence| presents_material(sentence));
        own.extend(&sentences[..lead_in.map_or(sentences.len(), |at| at + 1)]);
        if lead_in.is_some() && !is_set_apart {
            break;
        }
    }
    let works_on_text = |sentence: &&str| {
        let clauses = sentence::clauses(sentence);
        clauses.iter().any(|clause| {
            let words = after(&clause.words, &["please", "can|could you"]).unwrap_or(&clause.words);
            after(words, WORK_ON_TEXT).is_some()
        })
    };
    let is_chat = !is_marked_up
        && own.len() <= MOST_CHAT_LINES
        && own.iter().map(|sentence| sentence.len()).sum::<usize>() <= LONGEST_CHAT;
    // A prompt that casts the agent in a role was written for a program's run.
    let casts = |first: &&str| starts_with_any(first, &["You are ", "You're a", "Act as "]);
    if (is_chat && own.iter().any(works_on_text)) || own.first().is_some_and(casts) {
        own.clear();
    }
    OwnWords { sentences: own, is_chat }
}

/// "Contributing guide", "From their wiki": a line that names a document and says nothing.
fn is_title(line: &str) -> bool {
    if line.ends_with(['.', '!', '?']) {
        return false;
    }
    let words = super::words_of(line);
    words.len() <= 7
        && words.iter().any(|word| word.is(DOCUMENTS) || word.text.ends_with(".md"))
        && directive::read(line).is_none()
}

/// What closes the fence or the tag that this line opens.
fn block_end(line: &str) -> Option<String> {
    if let Some(fence) = ["```", "~~~", "\"\"\""].into_iter().find(|fence| line.starts_with(fence))
    {
        return Some(fence.to_owned());
    }
    let name = line.strip_prefix('<')?.split(['>', ' ']).next()?;
    name.starts_with(char::is_alphabetic).then(|| format!("</{name}"))
}

/// "The README says", "Here is the log:", "Somebody sent me this".
fn presents_material(sentence: &str) -> bool {
    let clauses = sentence::clauses(sentence);
    let presents =
        ["here's|heres", "here is|are", "the following", "pasted|pasting|attached|below"];
    let points = |pair: &[Word]| pair[0].is("this their") && pair[1].is(DOCUMENTS);
    let leads_in = |Clause { words, introduces, .. }: &Clause| {
        let shows = holds(words, &presents)
            || holds(words, &["sent|found|got|copied me|us|this"])
            || words.windows(2).any(points);
        // A whole sentence before a colon leads into its author's own list.
        let is_label = *introduces
            && !words.last().is_some_and(|word| among(&word.text, RULE_FILES))
            && !holds(words, REPEATED)
            && !holds(words, &["tell you"])
            && (words.len() < 4
                || words.iter().any(|it| it.is(DOCUMENTS) || it.text.contains('.')));
        let reports = words.iter().any(|word| !word.is_code && among!(&word.text, REPORTS));
        (is_label || shows || reports) && !words.iter().all(|word| word.is(OWN_LEAD_IN))
    };
    sentence.contains('：') || clauses.iter().any(leads_in)
}
