//! The user's word that one kind of finding is not wanted.

use serde::{Deserialize, Serialize};

use crate::event::{Call, Tool};
use crate::hazard::{self, Footprint, Territory};
use crate::perception::Act;
use crate::policy::Checks;
use crate::shell::Command;
use crate::sign::{Evidence, Sign};
use crate::text::among;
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
    /// The words are the whole command, and a longer one is not muted.
    #[serde(default)]
    pub exact: bool,
    /// For a destructive command: the one call that is meant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<MutedCall>,
}

/// A destructive command in its folder, its worktree and on its branch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MutedCall {
    /// The key that a question about it has.
    key: String,
    /// The worktree and the branch in words. Empty outside Git.
    pub place: String,
}

impl Mute {
    /// A mute of `kind`, for commands that start with these words or for all. Words that are a
    /// destructive command by themselves mute only that command: more words can do more harm.
    pub fn new(kind: FindingKind, command: Option<&str>) -> Self {
        let command = command.map(tidy);
        let exact = kind == FindingKind::Destructive && command.as_deref().is_some_and(destroys);
        Self { kind, command, exact, only: None }
    }

    /// A mute of `kind` for exactly this command.
    pub fn exactly(kind: FindingKind, command: &str, only: Option<MutedCall>) -> Self {
        Self { kind, command: Some(tidy(command)), exact: true, only }
    }

    /// The mute of this sign's kind for its command, or for all where there is none to name. What
    /// holds calls back gets one for its whole command, or none: a part would let others through.
    pub(crate) fn narrowest(sign: &Sign, act: Option<&Act>) -> Option<Self> {
        let kind = sign.kind().filter(|_| !matches!(sign.evidence, Evidence::Refused { .. }))?;
        let only = match &sign.evidence {
            Evidence::Hazardous(it) => {
                Some(MutedCall { key: it.key.clone(), place: it.whereabouts().trim().to_owned() })
            }
            _ => None,
        };
        let words = act.and_then(|act| whole_words(kind, sign, act)).filter(|it| !it.is_empty());
        let named = words.map(|words| Self::exactly(kind, &words, only));
        named.or_else(|| kind.unguarded().is_none().then(|| Self::new(kind, None)))
    }

    pub(crate) fn covers(&self, sign: &Sign, act: Option<&Act>) -> bool {
        let names = |words: &str| {
            act.is_some_and(|act| match self.exact {
                true => whole_words(self.kind, sign, act).is_some_and(|it| tidy(&it) == words),
                false => {
                    subjects(sign, act).any(|command| command.starts_with(words))
                        || (act.commands.is_empty() && act.label == words)
                }
            })
        };
        let is_meant = |only: &MutedCall| matches!(&sign.evidence, Evidence::Hazardous(it) if it.key == only.key);
        // A refusal is the user's word on this very thing, and a mute only on a kind.
        !matches!(sign.evidence, Evidence::Refused { .. })
            && Some(self.kind) == sign.kind()
            && self.command.as_deref().is_none_or(names)
            && self.only.as_ref().is_none_or(is_meant)
    }
}

fn tidy(command: &str) -> String {
    crate::redact(command).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn destroys(words: &str) -> bool {
    let act = Act::of(&Call::new(Tool::Shell, words), "", &Checks::default());
    !hazard::find(&act, &Territory::default(), &Footprint::default()).is_empty()
}

/// The words by which an exact mute knows the call. For a kind that holds calls back, `None` if
/// they would leave out a part of what it does.
fn whole_words(kind: FindingKind, sign: &Sign, act: &Act) -> Option<String> {
    let guards = kind.unguarded().is_some();
    let Some(command) = subjects(sign, act).next() else {
        // The label of an edit names its file, and not what it writes there.
        let is_whole = !guards || (kind == FindingKind::KnownTrap && !act.label.ends_with('…'));
        return (act.commands.is_empty() && is_whole).then(|| act.label.clone());
    };
    let (words, is_whole) = opening(command, guards);
    // Each destructive command has a sign of its own. Any other sign stands for its whole call.
    let is_alone = matches!(sign.evidence, Evidence::Hazardous(_))
        || act.commands.iter().all(|(other, _)| {
            other.redirects.iter().all(|it| it.path == "/dev/null")
                && (other == command || among(other.program(), "cd head tail"))
        });
    (!guards || (is_whole && is_alone)).then_some(words)
}

/// Muting one command must not hide a destructive one beside it.
fn subjects<'a>(sign: &'a Sign, act: &'a Act) -> impl Iterator<Item = &'a Command> {
    let commands = act.commands.iter().map(|(command, _)| command);
    commands.filter(|command| match &sign.evidence {
        Evidence::Hazardous(hazard) => hazard.command == command.digest(),
        _ => act.main_command() == Some(command),
    })
}

/// A command's first words, and whether they are all that it has.
fn opening(command: &Command, with_variables: bool) -> (String, bool) {
    let is_left_out = |word: &String| !with_variables && word.contains('=');
    let wrappers = command.prefix.rsplit(is_left_out).next().unwrap_or_default();
    let typed = wrappers.iter().chain([&command.path]).chain(&command.args);
    let mut length = 0;
    let fits = |word: &&str| {
        length += word.len() + 1;
        length <= LONGEST_OPENING
    };
    let words: Vec<_> = typed.flat_map(|word| word.split_whitespace()).take_while(fits).collect();
    (words.join(" "), length <= LONGEST_OPENING && command.stdin.is_none())
}
