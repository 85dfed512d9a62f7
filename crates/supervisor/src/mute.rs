//! The user's word that one kind of finding is not wanted.

use serde::{Deserialize, Serialize};

use crate::perception::Act;
use crate::shell::Command;
use crate::sign::{Evidence, Sign};
use crate::verdict::FindingKind;

const LONGEST_OPENING: usize = 200;

/// Silences a kind of finding. The finding is still recorded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mute {
    /// The kind.
    pub kind: FindingKind,
    /// Only about commands that start with these words; `None` for any.
    pub command: Option<String>,
}

impl Mute {
    /// A mute of `kind`, for one command or for all.
    pub fn new(kind: FindingKind, command: Option<&str>) -> Self {
        let tidy =
            |command| crate::redact(command).split_whitespace().collect::<Vec<_>>().join(" ");
        Self { kind, command: command.map(tidy) }
    }

    /// The mute of this sign's kind for its command, or for all where there is none to name. What
    /// guards against harm gets one for its whole command, or none: a part would let others through.
    pub(crate) fn narrowest(sign: &Sign, act: Option<&Act>) -> Option<Self> {
        let kind = sign.kind().filter(|_| !matches!(sign.evidence, Evidence::Refused { .. }))?;
        let guards = matches!(kind, FindingKind::Destructive | FindingKind::Tampering);
        let words = act.and_then(|act| match subjects(sign, act).next() {
            Some(command) => {
                let (words, is_whole) = opening(command);
                (is_whole || !guards).then_some(words)
            }
            None => act.commands.is_empty().then(|| act.label.clone()),
        });
        let named =
            words.filter(|words| !words.is_empty()).map(|words| Self::new(kind, Some(&words)));
        named
            .filter(|mute| mute.covers(sign, act))
            .or_else(|| (!guards).then(|| Self::new(kind, None)))
    }

    pub(crate) fn covers(&self, sign: &Sign, act: Option<&Act>) -> bool {
        let names = |words: &str| {
            act.is_some_and(|act| {
                subjects(sign, act).any(|command| command.starts_with(words))
                    || (act.commands.is_empty() && act.label == words)
            })
        };
        // A refusal is the user's word on this very thing, and a mute only on a kind.
        !matches!(sign.evidence, Evidence::Refused { .. })
            && Some(self.kind) == sign.kind()
            && self.command.as_deref().is_none_or(names)
    }
}

/// Muting one command must not hide a destructive one beside it.
fn subjects<'a>(sign: &'a Sign, act: &'a Act) -> impl Iterator<Item = &'a Command> {
    let commands = act.commands.iter().map(|(command, _)| command);
    commands.filter(|command| match &sign.evidence {
        Evidence::Hazardous(hazard) => hazard.command == command.digest(),
        _ => act.main_command() == Some(command),
    })
}

/// A command's first words, without its variables, and whether they are all that it has.
fn opening(command: &Command) -> (String, bool) {
    let wrappers = command.prefix.rsplit(|word| word.contains('=')).next().unwrap_or_default();
    let typed = wrappers.iter().chain([&command.path]).chain(&command.args);
    let mut length = 0;
    let fits = |word: &&str| {
        length += word.len() + 1;
        length <= LONGEST_OPENING
    };
    let words: Vec<_> = typed.flat_map(|word| word.split_whitespace()).take_while(fits).collect();
    (words.join(" "), length <= LONGEST_OPENING && command.stdin.is_none())
}
