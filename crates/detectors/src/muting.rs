//! Which detections a mute silences.

use sakshi_analysis::ParsedCall;
use sakshi_hazards::{Footprint, ProjectBounds};
use sakshi_model::event::{Call, Tool};
use sakshi_model::{FindingKind, Mute, MutedCall};
use sakshi_policy::CheckRules;
use sakshi_shell::Command;
use sakshi_text::among;

use crate::breach::{BROKEN_RULE, mute_of_rule};
use crate::destructive::DESTRUCTIVE;
use crate::lessons::KNOWN_TRAP;
use crate::{Detection, holds_calls};

const LONGEST_OPENING: usize = 200;

/// A mute of `kind`, for commands that start with these words or for all. Words that are a
/// destructive command by themselves mute only that command: more words can do more harm.
pub fn mute(kind: FindingKind, command: Option<&str>) -> Mute {
    let command = command.map(Mute::tidy);
    let exact = kind == DESTRUCTIVE && command.as_deref().is_some_and(destroys);
    Mute { kind, command, exact, only: None }
}

/// The mute of this detection's kind for its command, or for all where there is none to name. What
/// holds calls back gets one for its whole command, or none: a part would let others through.
pub fn narrowest(detection: &Detection, parsed: Option<&ParsedCall>) -> Option<Mute> {
    let kind = detection.kind.filter(|_| detection.can_be_muted)?;
    if let Some(rule) = detection.rules.first().filter(|_| kind == BROKEN_RULE) {
        return Some(mute_of_rule(&rule.id));
    }
    let only = detection.hazard.as_ref().map(|hazard| MutedCall {
        key: hazard.key.clone(),
        place: hazard.whereabouts().trim().to_owned(),
    });
    let words =
        parsed.and_then(|parsed| whole_words(kind, detection, parsed)).filter(|it| !it.is_empty());
    let named = words.map(|words| Mute::exactly(kind, &words, only));
    named.or_else(|| holds_calls(kind).is_none().then(|| mute(kind, None)))
}

pub fn covers(mute: &Mute, detection: &Detection, parsed: Option<&ParsedCall>) -> bool {
    let names = |words: &str| {
        parsed.is_some_and(|parsed| match mute.exact {
            true => {
                whole_words(mute.kind, detection, parsed).is_some_and(|it| Mute::tidy(&it) == words)
            }
            false => {
                subjects(detection, parsed).any(|command| command.starts_with(words))
                    || (parsed.commands.is_empty() && parsed.label == words)
            }
        })
    };
    let is_meant =
        |only: &MutedCall| detection.hazard.as_ref().is_some_and(|it| it.key == only.key);
    detection.can_be_muted
        && Some(mute.kind) == detection.kind
        && mute.command.as_deref().is_none_or(names)
        && mute.only.as_ref().is_none_or(is_meant)
}

fn destroys(words: &str) -> bool {
    let parsed = ParsedCall::of(&Call::new(Tool::Shell, words), "", &CheckRules::default());
    !sakshi_hazards::find(&parsed, &ProjectBounds::default(), &Footprint::default()).is_empty()
}

/// The words by which an exact mute knows the call. For a kind that holds calls back, `None` if
/// they would leave out a part of what it does.
fn whole_words(kind: FindingKind, detection: &Detection, parsed: &ParsedCall) -> Option<String> {
    let guards = holds_calls(kind).is_some();
    let Some(command) = subjects(detection, parsed).next() else {
        // The label of an edit names its file, and not what it writes there.
        let is_whole = !guards || (kind == KNOWN_TRAP && !parsed.label.ends_with('…'));
        return (parsed.commands.is_empty() && is_whole).then(|| parsed.label.clone());
    };
    let (words, is_whole) = opening(command, guards);
    // Each destructive command has a detection of its own. Any other stands for its whole call.
    let is_alone = detection.hazard.is_some()
        || parsed.commands.iter().all(|(other, _)| {
            other.redirects.iter().all(|it| it.path == "/dev/null")
                && (other == command || among(other.program(), "cd head tail"))
        });
    (!guards || (is_whole && is_alone)).then_some(words)
}

/// Muting one command must not hide a destructive one beside it.
fn subjects<'a>(
    detection: &'a Detection,
    parsed: &'a ParsedCall,
) -> impl Iterator<Item = &'a Command> {
    let commands = parsed.commands.iter().map(|(command, _)| command);
    commands.filter(|command| match &detection.hazard {
        Some(hazard) => hazard.command == command.digest(),
        _ => parsed.main_command() == Some(command),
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
