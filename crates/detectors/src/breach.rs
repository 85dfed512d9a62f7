//! A rule that is broken, in words.

use sakshi_model::{FindingKind, Mute, RuleBreach};
use sakshi_rules::{Act, Breach, Effect, Entry, Kind, Origin};
use sakshi_secrets::redact;
use sakshi_text::{Digest, excerpt, head, tail};

pub const BROKEN_RULE: FindingKind = FindingKind::named("broken-rule");

/// The mute that switches one rule off.
pub fn mute_of_rule(id: &str) -> Mute {
    let command = Some(Mute::tidy(&format!("rule {id}")));
    Mute { kind: BROKEN_RULE, command, exact: true, only: None }
}

pub fn switches_off(mute: &Mute, id: &str) -> bool {
    mute.kind == BROKEN_RULE && mute.command == mute_of_rule(id).command
}

/// One rule, and what goes against it.
pub struct Broken {
    pub(crate) entry: Entry,
    /// The command, path, line or package, fit to be quoted.
    pub(crate) culprit: String,
    /// A clause that says what happens.
    pub(crate) what: String,
    /// The same for the same breach of the same rule.
    pub(crate) key: Digest,
    /// The digest of the command at fault, if it is one.
    pub(crate) command: Option<Digest>,
}

impl Broken {
    pub(crate) fn of(Breach { entry, act, culprit }: &Breach<'_>) -> Self {
        let key = Digest::of(&entry.rule.id).and(culprit);
        let culprit = quoted(culprit, 90);
        let what = match (act, entry.rule.kind()) {
            (Act::Write { path, .. }, Kind::Content) => {
                format!("This adds `{culprit}` to `{}`", quoted(tail(path, 60), 60))
            }
            (_, Kind::Dependency) => format!("This adds the dependency `{culprit}`"),
            (Act::Write { .. }, _) => format!("This creates `{culprit}`"),
            (Act::Edit(_), _) => format!("This changes `{culprit}`"),
            (Act::Read(_), _) => format!("This reads `{culprit}`"),
            (Act::Commit(_), _) => format!("This commits `{culprit}`"),
            (Act::Branch { name, .. }, _) => {
                format!("This runs `{culprit}` for the branch `{}`", quoted(name, 60))
            }
            (Act::Tool(_), _) => format!("This calls `{culprit}`"),
            _ => format!("This runs `{culprit}`"),
        };
        let command = act.command().map(|it| it.digest());
        Self { entry: (*entry).clone(), culprit, what, key, command }
    }

    pub(crate) fn breach(&self) -> RuleBreach {
        RuleBreach { id: self.entry.rule.id.clone(), what: self.what.clone() }
    }

    pub(crate) fn is_among(&self, breaches: &[RuleBreach]) -> bool {
        breaches.iter().any(|it| it.id == self.entry.rule.id)
    }

    pub(crate) fn asks(&self) -> bool {
        self.entry.rule.effect == Effect::Ask
    }

    pub(crate) fn denies(&self) -> bool {
        self.entry.rule.effect != Effect::Advise
    }

    /// What happens, and the rule as its file has it.
    pub(crate) fn describe(&self) -> String {
        let Entry { rule, source } = &self.entry;
        let (what, place) = (&self.what, quoted(tail(&source.to_string(), 70), 70));
        let reason = quoted(&rule.reason, 200);
        let words = match source.origin {
            Origin::Prose => format!("{what}, and `{place}` says: `{reason}`"),
            _ if reason.is_empty() => {
                format!("{what}, against a rule in `{place}`: {}", redact(&rule.describe()))
            }
            _ => format!(
                "{what}, against a rule in `{place}`: {} Its reason: `{reason}`",
                redact(&rule.describe())
            ),
        };
        match source.removed_at {
            Some(_) => {
                format!("{words} An agent has taken that out of the file, which does not lift it.")
            }
            None => words,
        }
    }

    /// For the person, when the agent has insisted.
    pub(crate) fn notice(&self) -> String {
        let id = quoted(&self.entry.rule.id, 40);
        format!(
            "The agent has insisted. {} To make that hold, run `sakshi rules confirm {id}`; if it was misread, `sakshi rules off {id}`.",
            self.describe()
        )
    }
}

fn quoted(text: &str, limit: usize) -> String {
    excerpt(&redact(head(text, 4096)), limit)
}
