//! What a memory's text would have enforced, for showing beside it.

use sakshi_rules::{Effect, Rule};
use serde::Serialize;

use crate::parsed_lesson::ParsedLesson;
use crate::trap::Ban;

/// The rules that a text holds once it is confirmed. One that only ever advises has that effect.
pub fn rules(text: &str) -> Vec<Rule> {
    ParsedLesson::of(text).trap.rules()
}

/// All that calls are held against: also a plain word that may be the name of a program.
pub fn matched_rules(text: &str) -> Vec<Rule> {
    ParsedLesson::of(text).trap.all_rules()
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Bans {
    /// Commands, files and the other things that its rules name.
    pub targets: Vec<String>,
    /// Whether a call can be held back once the lesson is confirmed. Otherwise it only draws advice.
    pub firm: bool,
    /// In plain words: the rules that hold once it is confirmed.
    #[serde(skip)]
    pub enforces: Vec<String>,
    /// Those that only ever advise.
    #[serde(skip)]
    pub advises: Vec<String>,
    /// Why a table in it is no rule.
    #[serde(skip)]
    pub faults: Vec<String>,
}

/// What a text warns of. A learned fix is no ban.
pub fn bans(text: &str) -> Bans {
    let parsed = ParsedLesson::of(text);
    let rules = parsed.trap.rules();
    let mut targets = Vec::from_iter(rules.iter().flat_map(Ban::all_of).map(|ban| ban.name));
    targets.sort();
    targets.dedup();
    let (soft, firm): (Vec<_>, Vec<_>) = rules.iter().partition(|it| it.effect == Effect::Advise);
    let [enforces, advises] = [firm, soft].map(|all| Vec::from_iter(all.into_iter().map(words)));
    let faults = parsed.faults.iter().map(|it| format!("line {}: {}", it.line, it.cause)).collect();
    Bans { targets, firm: !enforces.is_empty(), enforces, advises, faults }
}

/// What a rule demands, and whether the user is asked for an exception.
pub(crate) fn words(rule: &Rule) -> String {
    match rule.effect {
        Effect::Ask => format!("{} The user is asked each time.", rule.describe()),
        _ => rule.describe(),
    }
}

impl Bans {
    /// What comes of the memory, in a sentence or two that claim no more than is checked.
    pub fn standing(&self, is_confirmed: bool) -> String {
        let lead = if is_confirmed { "Enforced" } else { "Enforced once confirmed" };
        let listed = [(lead, &self.enforces), ("Only advised", &self.advises)];
        let listed = listed.into_iter().filter(|(_, rules)| !rules.is_empty());
        let mut parts =
            Vec::from_iter(listed.map(|(lead, it)| format!("{lead}: {}", it.join(" "))));
        parts.extend(self.faults.iter().map(|fault| format!("Not enforced, {fault}.")));
        if parts.is_empty() {
            return "Not enforced: nothing in it can be checked, so agents are only told."
                .to_owned();
        }
        parts.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::bans;

    #[test]
    fn only_what_an_order_bans_is_shown_as_enforced() {
        for (order, enforced) in [
            ("use pnpm, never npm", "Do not run `npm`; use `pnpm`."),
            ("Never git add -A", "Do not run `git add -A`."),
            ("never commit to main, make a branch", "Do not commit to the branch `main`."),
            ("Prefer composition over inheritance", ""),
            ("记住，不要直接推送到 main", ""),
            ("Never use npm in the backend", ""),
            ("Don't run `make ship` for now", ""),
            ("[[rules]]\ncommand = 'make'\nproject = 'shop'\nreason = 'Never run `ls`'", ""),
        ] {
            assert_eq!(bans(order).enforces.join(" "), enforced, "{order}");
        }
        assert!(!bans("Don't commit on my behalf").enforces.concat().contains("behalf"));
    }
}
