//! A body as one sentence.

use crate::body::{Body, Chain, Link, Term};
use crate::kind::Kind;
use crate::record::Record;

pub(super) fn of(record: &Record) -> String {
    let body = record.body();
    let mut sentence = match record.kind() {
        Some(Kind::Preference) => choice(&body, "Prefer", "over", "Avoid"),
        Some(Kind::Decision) => choice(&body, "Chose", "over", "Decided against"),
        Some(Kind::Failure) => choice(&body, "Dead end:", "instead of", "Dead end: no"),
        Some(Kind::Gotcha) => format!("Beware: {}", chain(&body.main, "causes")),
        kind => {
            let statement = statement(&body.main).unwrap_or_else(|| chain(&body.main, "leads to"));
            format!("{}{statement}", kind.map_or("", label))
        }
    };
    // A full stop would read as part of a path or a URL.
    let last_word = sentence.rsplit(' ').next().unwrap_or_default();
    if !last_word.contains(['/', '\\']) || last_word.ends_with(['`', ')']) {
        sentence.push('.');
    }
    sentence
}

fn label(kind: Kind) -> &'static str {
    match kind {
        Kind::Solution => "Fix: ",
        Kind::Pattern => "Pattern: ",
        Kind::Insight => "Insight: ",
        Kind::Correction => "Correction: ",
        Kind::Event => "Event: ",
        Kind::Belief => "Belief: ",
        Kind::Affect => "Feeling: ",
        _ => "",
    }
}

fn choice(body: &Body<'_>, verb: &str, over: &str, refusal: &str) -> String {
    let chains = |chains: &[Chain<'_>]| {
        chains.iter().map(|each| chain(each, "leads to")).collect::<Vec<_>>()
    };
    let mut sentence = match body.main.links.as_slice() {
        [only] => match sole_term(only) {
            Some(term) if term.negated && !term.uncertain => {
                format!("{refusal} {}", readable(term.text))
            }
            _ => format!("{verb} {}", link(only)),
        },
        links => format!("{verb} {}", links.iter().map(link).collect::<Vec<_>>().join(", then ")),
    };
    if !body.alternatives.is_empty() {
        sentence += &format!(" {over} {}", listed(chains(&body.alternatives)));
    }
    if !body.reasons.is_empty() {
        sentence += &format!(" ({})", chains(&body.reasons).join("; "));
    }
    sentence
}

/// `subject→!verb→object` or `subject→verb?→object`, where the mark bears on the whole.
fn statement(chain: &Chain<'_>) -> Option<String> {
    let [subject, verb, object] = chain.links.as_slice() else { return None };
    let verb = sole_term(verb).filter(|verb| verb.text.chars().all(char::is_lowercase))?;
    let adverb = match (verb.negated, verb.uncertain) {
        (true, true) => "perhaps never",
        (true, false) => "never",
        (false, true) => "perhaps",
        (false, false) => return None,
    };
    Some(format!("{} {adverb} {} {}", link(subject), verb.text, link(object)))
}

fn sole_term<'a>(link: &Link<'a>) -> Option<Term<'a>> {
    let mut terms = link.terms();
    terms.next().copied().filter(|_| terms.next().is_none())
}

fn chain(chain: &Chain<'_>, verb: &str) -> String {
    let links: Vec<_> = chain.links.iter().map(link).collect();
    match links.as_slice() {
        [] => chain.text.to_owned(),
        [only] => only.clone(),
        [first, rest @ ..] => format!("{first} {verb} {}", rest.join(", then ")),
    }
}

fn link(link: &Link<'_>) -> String {
    let options = link.options.iter().map(|terms| listed(terms.iter().map(term).collect()));
    options.collect::<Vec<_>>().join(" or ")
}

fn term(term: &Term<'_>) -> String {
    let perhaps = if term.uncertain { "perhaps " } else { "" };
    let not = if term.negated { "not " } else { "" };
    format!("{perhaps}{not}{}", readable(term.text))
}

fn listed(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Takes the hyphens out of `copy-before-install`. Without such a joining word nothing tells
/// `small-diffs` from a name like `docker-compose`, so both stay.
fn readable(text: &str) -> String {
    const JOINING: [&str; 10] =
        ["after", "and", "because", "before", "instead", "than", "the", "then", "when", "without"];
    let words: Vec<_> = text.split('-').collect();
    let plain = words.iter().all(|word| !word.is_empty() && word.chars().all(char::is_lowercase));
    match words.as_slice() {
        [_, inner @ .., _] if plain && inner.iter().any(|word| JOINING.contains(word)) => {
            words.join(" ")
        }
        _ => text.to_owned(),
    }
}
