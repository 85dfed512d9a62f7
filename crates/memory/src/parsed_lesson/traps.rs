//! Reads what a lesson warns against: from a fix, from prose or from the notation.

use sakshi_language::sentence;
use sakshi_notation::{Chain, Kind, Record, Term, Tier};
use sakshi_rules::{Effect, Rule};
use sakshi_text::{among, until, words};

use super::{DISCOURAGES, ENFORCES, FORBIDS, RECOMMENDS, object};
use crate::directive::{self, Directive, Lifetime, is_tool};
use crate::episode::Fix;
use crate::trap::{Target, Trap};

pub(super) fn trap_in_fix(fix: &Fix) -> Trap {
    let line = || Target::Line(fix.command.clone());
    let avoided = Vec::from_iter(fix.condemns_its_command().then(line));
    Trap { avoided, is_qualified: true, ..Trap::default() }
}

/// "Don't run the tests after every edit" bans no one run of them, so a warning would be a guess.
pub(super) fn depends_on_the_moment(said: &str) -> bool {
    let moments = [
        "every|each time|single",
        "after|before|on every|each",
        "before|without running|testing|linting|building",
    ];
    let is_timed_ban = |clause: &sentence::Clause| {
        sentence::holds(&clause.words, &moments)
            && sentence::holds(&clause.words, &["never|not|don't|dont|stop"])
    };
    sentence::clauses(said).iter().any(is_timed_ban)
}

pub(super) fn trap_in_prose(text: &str) -> Trap {
    let orders = sakshi_instructions::read(text).orders.into_iter();
    let stated = Vec::from_iter(orders.flat_map(|order| lasting_rules(&order.text, order.rules)));
    let named = named_in_prose(text);
    let doubtful = named.avoided.iter().filter(|it| is_doubtful(it, text, !stated.is_empty()));
    Trap { doubtful: doubtful.cloned().collect(), stated, ..named }
}

/// A confirmed rule holds against insisting, so one that is only for now or only for some cases
/// must not pass for a plain one. What the latter names is still advised against.
fn lasting_rules(order: &str, mut rules: Vec<Rule>) -> Vec<Rule> {
    let directive = (!rules.is_empty()).then(|| directive::read(order)).flatten();
    let Some(directive) = directive else { return rules };
    if directive.lifetime == Lifetime::Task {
        return Vec::new();
    }
    rules.retain(|it| !loses_a_condition(order, &directive, it) && !is_narrower(it, &directive));
    rules
}

/// In a rule file "use pnpm, never npm" is about installing. Said to an agent, it bans all of `npm`.
fn is_narrower(rule: &Rule, directive: &Directive) -> bool {
    let is_whole = |target: &Target| {
        let is_part = |pattern: &String| until(pattern, b' ') == target.text();
        rule.command.iter().any(is_part) && !target.breaks(rule)
    };
    let mut named = directive.avoided.iter().cloned().chain(directive.rivals());
    !directive.is_qualified && !rule.instead.is_empty() && named.any(|it| is_whole(&it))
}

fn loses_a_condition(order: &str, directive: &Directive, rule: &Rule) -> bool {
    // Every rule yields to the user's own request.
    const LEAVE: &[&str] = &[
        "without asking|permission|approval|confirmation|consent|explicit",
        "without my|user|being",
        "unless i|asked|told|explicitly|instructed|requested",
        "unless the user",
    ];
    let limits = [&rule.paths, &rule.except, &rule.unless, &rule.needs];
    directive.is_qualified
        && limits.iter().all(|it| it.is_empty())
        && directive.avoided.iter().any(|target| target.breaks(rule))
        && !sentence::clauses(order).iter().any(|it| sentence::holds(&it.words, LEAVE))
}

/// Whether words that were taken for a command are more likely none. `is_read` says that the text
/// has given rules in another way.
fn is_doubtful(target: &Target, text: &str, is_read: bool) -> bool {
    let Target::Command(named) = target else { return false };
    let is_quoted = text.contains(&format!("`{named}"));
    let is_plain = named.chars().all(|c| c.is_alphabetic() || c == ' ');
    let is_worded = words(named).any(|word| among(word, "my me your it them the of"))
        || (among(until(named, b' '), "just find") && named.contains(' '));
    match is_tool(named) {
        true => is_plain && !is_quoted && is_worded,
        false => is_read || (is_plain && !is_quoted),
    }
}

/// Words are read in lower case, and `-A` is not `-a`.
fn with_typed_flags(target: Target, text: &str) -> Target {
    let Target::Command(named) = target else { return target };
    let typed = named.split(' ').map(|word| {
        let mut same = text.split([' ', '`', ',', '.']).filter(|it| it.eq_ignore_ascii_case(word));
        same.next().filter(|_| word.starts_with('-') && !text.contains(word)).unwrap_or(word)
    });
    Target::Command(Vec::from_iter(typed).join(" "))
}

/// The commands and files that orders name, also in Chinese and Japanese.
fn named_in_prose(text: &str) -> Trap {
    // Most notes ban nothing, and an import reads them all.
    const SIGNS: &str = "never not don't dont avoid stop quit mustn't shouldn't instead rather over \
        more always prefer use don'ts banned forbidden prohibited limits allowed";
    if text.is_ascii() && !words(&text.to_ascii_lowercase()).any(|word| among(word, SIGNS)) {
        return Trap::default();
    }
    let lines = text.split("```").step_by(2).flat_map(str::lines);
    let sentences =
        lines.flat_map(|line| sentence::sentences(sentence::without_bullet(line.trim())));
    let mut trap = Trap::default();
    for mut directive in
        sentences.filter_map(directive::read).filter(|it| it.lifetime != Lifetime::Task)
    {
        directive.avoided.extend(directive.rivals());
        trap.is_qualified |= directive.is_qualified && !directive.avoided.is_empty();
        trap.avoided.extend(directive.avoided.into_iter().map(|it| with_typed_flags(it, text)));
        trap.preferred.extend(directive.preferred);
    }
    trap
}

pub(super) fn trap_in_notation(record: &Record) -> Trap {
    let body = record.body();
    let mut trap = trap_in_prose(body.text);
    let mut avoid = |term: &Term<'_>| trap.avoided.extend(spellings(term).map(Target::Command));
    let chosen = terms(&body.main).filter(|term| !term.negated);
    match record.kind() {
        Some(Kind::Preference | Kind::Decision | Kind::Correction) => {
            let alternatives = body.alternatives.iter().flat_map(terms);
            alternatives.chain(terms(&body.main).filter(|term| term.negated)).for_each(&mut avoid);
            // A decision records a choice, and gives no order.
            trap.is_qualified |= record.kind() == Some(Kind::Decision);
            if record.tier() == Tier::Two {
                trap.preferred.extend(chosen.flat_map(spellings));
            }
        }
        // One bare word is a topic, and would match every use of a program.
        Some(Kind::Gotcha | Kind::Failure) => {
            let subject = body.main.links.first().into_iter().flat_map(|link| link.terms());
            let is_command =
                |term: &&Term<'_>| term.code().is_some() || term.text.contains([' ', '-']);
            subject.filter(|term| !term.negated).filter(is_command).for_each(&mut avoid);
            trap.is_qualified = true;
        }
        _ => {}
    }
    // What the body only advises against must not harden along with what is forbidden.
    if trap.is_qualified && object(record, FORBIDS).is_some() {
        (trap.stated, trap.avoided, trap.is_qualified) = (Vec::new(), Vec::new(), false);
    }
    for triplet in record.triplets() {
        let named = triplet.object().trim_matches('`').to_owned();
        match triplet.predicate() {
            RECOMMENDS => trap.preferred.push(named),
            DISCOURAGES => {
                trap.avoided.push(Target::Command(named));
                trap.is_qualified = true;
            }
            "avoids" | FORBIDS | "!use" | "!uses" | "!run" | "!runs" => {
                trap.avoided.push(Target::Command(named))
            }
            "protects" | "!edit" | "!edits" => trap.avoided.push(Target::File(named)),
            _ => {}
        }
    }
    if trap.is_qualified {
        trap.stated.iter_mut().for_each(|rule| rule.effect = Effect::Advise);
    }
    let whole = record.triplets().iter().filter(|it| it.predicate() == ENFORCES);
    let whole = whole.filter_map(|it| serde_json::from_str::<Rule>(it.object()).ok());
    trap.stated.extend(whole.filter(|rule| rule.check().is_ok()));
    trap
}

fn terms<'a>(chain: &'a Chain<'_>) -> impl Iterator<Item = &'a Term<'a>> {
    chain.links.iter().flat_map(|link| link.terms())
}

/// The commands that a term may stand for: the notation writes `npm install` as `npm-install`.
fn spellings(term: &Term<'_>) -> impl Iterator<Item = String> + use<> {
    let written = term.code().unwrap_or(term.text).to_owned();
    let spaced = written.replace(['-', '_'], " ");
    let spaced =
        (term.code().is_none() && !written.contains(' ') && spaced != written).then_some(spaced);
    [written].into_iter().chain(spaced).filter(|words| !words.trim().is_empty())
}
