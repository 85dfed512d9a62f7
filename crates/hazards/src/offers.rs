//! The agent's questions and announcements, reworded as the requests that a yes makes of them.

use sakshi_language::sentence::{last_question, sentences};
use sakshi_text::{among, contains_any, lowered, starts_with_any, tail, words};

/// What leads from a question to the act that it offers.
const OFFERING: [&str; 17] = [
    "want me to ",
    "like me to ",
    "for me to ",
    "should i ",
    "shall i ",
    "may i ",
    "can i ",
    "should we ",
    "shall we ",
    "ok to ",
    "okay to ",
    "ok if i ",
    "okay if i ",
    "ready to ",
    "want to ",
    "like to ",
    "permission to ",
];
/// What leads from a statement to the act that it announces.
const ANNOUNCING: [&str; 11] = [
    "will ",
    "i'll ",
    "need to ",
    "needs to ",
    "about to ",
    "going to ",
    "need a ",
    "needs a ",
    "require a ",
    "requires a ",
    "requires ",
];
const FILLERS: [&str; 7] =
    ["proceed with ", "go ahead with ", "go ahead and ", "confirm ", "also ", "the ", "a "];
/// An offer of only these words asks for approval to do what was said before it.
const VAGUE: &str = "proceed continue go ahead do run execute apply it that this them these now ok \
    okay is with so sound sounds good";
const MOST_READ: usize = 1500;

/// What a yes to the message's last question asks for.
pub fn offered(message: &str) -> String {
    let message = lowered(tail(message, MOST_READ));
    let Some((before, question)) = last_question(&message) else { return String::new() };
    let is_open = starts_with_any(question, &["how ", "what ", "which ", "why ", "where "]);
    let is_open = is_open || sakshi_language::assent::offers_a_choice(question);
    if is_open || contains_any(&question.replace(" or not", ""), &[" or ", "rather"]) {
        return String::new();
    }
    let act = after(question, &OFFERING).unwrap_or(question);
    let is_vague = words(act).all(|word| among(word, VAGUE));
    let mut requests = Vec::new();
    if is_vague {
        requests.push(announced(sentences(before).pop().unwrap_or_default()));
    }
    // "Shall I also …" takes for granted the commands that were just shown.
    if is_vague || act.starts_with("also ") {
        requests.extend(last_block(before).map(|block| format!("run\n```{block}```")));
    }
    requests.push(as_request(act));
    requests.join("\n")
}

/// What the description of an option says that choosing it does.
pub(crate) fn described(description: &str) -> String {
    let description = lowered(description);
    let requests = sentences(&description).into_iter().map(|sentence| match announced(sentence) {
        act if act.is_empty() => as_request(sentence),
        act => act,
    });
    requests.collect::<Vec<_>>().join("\n")
}

fn announced(sentence: &str) -> String {
    let acts = std::iter::successors(after(sentence, &ANNOUNCING), |act| {
        ANNOUNCING.iter().find_map(|lead| act.strip_prefix(lead))
    });
    acts.last().map(as_request).unwrap_or_default()
}

/// What follows the first of the leads, unless a negation comes before it.
fn after<'a>(sentence: &'a str, leads: &[&str]) -> Option<&'a str> {
    let found = leads.iter().filter_map(|lead| Some((sentence.find(lead)?, lead.len())));
    let (start, length) = found.min()?;
    let is_negated =
        words(&sentence[..start]).any(|word| among(word, "no not never") || word.ends_with("n't"));
    (!is_negated).then(|| &sentence[start + length..])
}

fn as_request(act: &str) -> String {
    let bare =
        FILLERS.iter().fold(act.trim(), |act, filler| act.strip_prefix(filler).unwrap_or(act));
    let (verb, rest) = bare.split_once(' ').unwrap_or((bare, ""));
    // The agent's "my changes" are, from the user, "your changes".
    let turned = rest.split(' ').map(|word| match word {
        "my" => "your",
        "your" => "my",
        "i" => "you",
        "i've" => "you've",
        "you" => "i",
        other => other,
    });
    format!("{} {}", crate::requests::plain_verb(verb), turned.collect::<Vec<_>>().join(" "))
}

/// The last fenced block, unless the sentences around it warn against it.
fn last_block(text: &str) -> Option<&str> {
    let mut parts = text.rsplitn(3, "```");
    let (following, block, leading) = (parts.next()?, parts.next()?, parts.next()?);
    let mut around = words(following).chain(words(sentences(leading).pop().unwrap_or_default()));
    (!around.any(|word| among(word, "not never avoid instead blocked") || word.ends_with("n't")))
        .then_some(block)
}
