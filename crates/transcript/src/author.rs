//! Who wrote a message that a host sends in the user's name.

use sakshi_model::MARK;
use sakshi_model::event::Via;
use sakshi_text::starts_with_any;

const PASTE: &str = "pasted_content";
/// Elements that carry someone else's message. So does any that names its sender.
const ENVELOPES: [&str; 6] = [
    "agent-message",
    "teammate-message",
    "cross-session-message",
    "channel",
    "task-notification",
    "heartbeat",
];
const SENDER_ATTRIBUTES: [&str; 4] = [" from=", " source=", " sender=", " teammate_id="];
/// How hosts begin a message that they pass on or have scheduled.
const HEADINGS: [&str; 8] = [
    "[SCHEDULED TASK",
    "# Autonomous loop",
    "# /loop tick",
    "<<autonomous-loop",
    "<<loop.md",
    "The following one-shot scheduled task",
    "Activity was observed in the bound conversation",
    "Message Type: ",
];
/// How the first line of such a message ends.
const LEAD_INS: [&str; 4] = [
    "NOT USER INPUT]",
    " sent a message:",
    " sent a message while you were working:",
    " hook feedback:",
];
const LONGEST_TAG: usize = 2 << 10;
/// Each costs a search of the rest of the text.
const MOST_TAGS: usize = 256;

/// A prompt's text, and how it came if the person did not type it.
pub type Part = (Option<Via>, String);

/// The message as prompts: what was pasted and then what the person typed, or all of it as relayed.
pub fn split(message: &str) -> Vec<Part> {
    let relayed = || vec![(Some(Via::Relayed), message.to_owned())];
    let first_line = message.lines().next().unwrap_or_default().trim_end();
    if starts_with_any(message, &HEADINGS) || LEAD_INS.iter().any(|it| first_line.ends_with(it)) {
        return relayed();
    }
    let (mut typed, mut pasted, mut has_paste) = (String::new(), String::new(), false);
    let (mut copied, mut budget) = (0, MOST_TAGS);
    for (at, _) in message.match_indices('<') {
        let Some(tag) = (at >= copied).then(|| Tag::read(&message[at..])).flatten() else {
            continue;
        };
        if message[..at].ends_with('`') && message[at + tag.length..].starts_with('`') {
            continue;
        }
        let starts_line = at == 0 || message[..at].trim_end_matches(' ').ends_with('\n');
        if tag.is_envelope(starts_line) {
            return relayed();
        }
        // Hosts give their own elements names of several words.
        let is_block = at == 0 || starts_line && tag.name.contains(['-', '_']);
        if tag.name != PASTE && (!is_block || budget == 0) {
            continue;
        }
        budget = budget.saturating_sub(1);
        let body = &message[at + tag.length..];
        let unclosed = (tag.name == PASTE).then_some((body.len(), body.len()));
        let Some((inside, end)) = tag.close(body).filter(|_| budget > 0).or(unclosed) else {
            continue;
        };
        typed.extend([&message[copied..at], "\n"]);
        pasted.extend([body[..inside].trim(), "\n"]);
        has_paste |= tag.name == PASTE;
        copied = at + tag.length + end;
    }
    typed.push_str(&message[copied..]);
    let typed = without_own_words(&typed);
    if typed.is_empty() && !has_paste {
        return relayed();
    }
    let parts = [(Some(Via::Pasted), pasted.trim().to_owned()), (None, typed)];
    parts.into_iter().filter(|(_, text)| !text.is_empty()).collect()
}

/// The text of a slash command without what was pasted into its arguments.
pub fn without_pastes(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some(at) = text.find(&format!("<{PASTE}")) {
        kept.push_str(&text[..at]);
        let after = Tag::read(&text[at..]).and_then(|tag| {
            let body = &text[at + tag.length..];
            body.get(tag.close(body)?.1..)
        });
        text = after.unwrap_or_default();
    }
    kept + text
}

/// The supervisor's messages name the held command, and people paste them back.
fn without_own_words(text: &str) -> String {
    let lines = text.split('\n').map(|line| line.split(MARK).next().unwrap_or_default());
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

struct Tag<'a> {
    name: &'a str,
    attributes: &'a str,
    length: usize,
}

impl<'a> Tag<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let head = text.get(1..text.floor_char_boundary(LONGEST_TAG))?;
        let end = head.find(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c))?;
        let (name, rest) = head.split_at(end);
        if !name.starts_with(char::is_alphabetic) || !rest.starts_with(['>', ' ', '\t', '\n']) {
            return None;
        }
        let attributes = rest.split_once('>')?.0;
        Some(Self { name, attributes, length: name.len() + attributes.len() + "<>".len() })
    }

    /// In the middle of a line, a person may be speaking of such an element.
    fn is_envelope(&self, starts_line: bool) -> bool {
        let names_sender = SENDER_ATTRIBUTES.iter().any(|it| self.attributes.contains(it));
        let is_known = ENVELOPES.contains(&self.name);
        if starts_line { is_known || names_sender } else { is_known && names_sender }
    }

    /// Where in `body` the element's content ends, and where its closing tag does. The content may
    /// hold closing tags of its own, so the last one before the next such element counts.
    fn close(&self, body: &str) -> Option<(usize, usize)> {
        let closing = format!("</{}", self.name);
        // A host may repeat a paste's random id in its closing tag.
        let with_id = (!self.attributes.is_empty())
            .then(|| body.find(&format!("{closing}{}>", self.attributes)));
        let start = with_id.flatten().or_else(|| {
            let first = body.find(&closing)?;
            let next = body[first..].find(&format!("<{}", self.name));
            body[..next.map_or(body.len(), |next| first + next)].rfind(&closing)
        })?;
        Some((start, body[start..].find('>').map_or(body.len(), |end| start + end + 1)))
    }
}
