//! The built-in rules, and what each one's `harm` stands for. They are written in `packs/*.toml`.

use std::sync::LazyLock;

use sakshi_rules::command::Match;
use sakshi_rules::{Act, NoFiles, Rule, Rulebook};
use sakshi_shell::Command;
use sakshi_text::path;

use crate::{DataStore, Harm};

static PACKS: LazyLock<Rulebook> =
    LazyLock::new(|| Rulebook::from_text(include_str!(concat!(env!("OUT_DIR"), "/packs.txt"))));

/// Each rule's id, in order, with texts of which a command must have one to be worth matching.
static CUES: &[(&str, &[&str])] = include!(concat!(env!("OUT_DIR"), "/cues.rs"));

pub fn packs() -> &'static Rulebook {
    &PACKS
}

/// What a match means, and so which code weighs it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Meaning {
    /// This harm, to the things that the command names.
    Strikes(Harm),
    /// This harm, to whatever the command's settings point at.
    StrikesUnnamed(Harm),
    /// The same, going only by the name of a task or a script.
    IsNamedFor(Harm),
    /// The harm is that of the queries among its arguments.
    Queries,
    /// The harm depends on the paths that it deletes.
    Deletes,
    /// The file holds secrets for certain, or only may.
    Secret { is_sure: bool },
}

impl Meaning {
    pub(crate) fn of(rule: &Rule) -> Option<Self> {
        const DATABASE: Harm = Harm::DropData(DataStore::Database);
        Some(Self::Strikes(match rule.harm.as_str() {
            "query" => return Some(Self::Queries),
            "deletion" => return Some(Self::Deletes),
            "secret" => return Some(Self::Secret { is_sure: true }),
            "possible-secret" => return Some(Self::Secret { is_sure: false }),
            "database" => return Some(Self::StrikesUnnamed(DATABASE)),
            "cache" => return Some(Self::StrikesUnnamed(Harm::DropData(DataStore::Cache))),
            "apply" => return Some(Self::StrikesUnnamed(Harm::ApplyUnseen)),
            "publish" => return Some(Self::StrikesUnnamed(Harm::Publish)),
            "schedule" => return Some(Self::StrikesUnnamed(Harm::DeleteSchedule)),
            "database-by-name" => return Some(Self::IsNamedFor(DATABASE)),
            "resources-by-name" => return Some(Self::IsNamedFor(Harm::DestroyInfrastructure)),
            "force-push" => Harm::ForcePush,
            "delete-remote-branch" => Harm::DeleteRemoteBranch,
            "discard-work" => Harm::DiscardWork,
            "delete-untracked" => Harm::DeleteUntracked,
            "drop-stashes" => Harm::DropStashes,
            "remove-worktree" => Harm::RemoveWorktree,
            "rewrite-history" => Harm::RewriteHistory,
            "named-database" => DATABASE,
            "queue" => Harm::DropData(DataStore::Queue),
            "volume" => Harm::DropData(DataStore::Volume),
            "bucket" => Harm::DropData(DataStore::Bucket),
            "backup" => Harm::DropData(DataStore::Backup),
            "resources" => Harm::DestroyInfrastructure,
            "state" => Harm::LoseState,
            "remote" => Harm::DeleteRemotely,
            "credentials" => Harm::DeleteCredentials,
            "unpublish" => Harm::Unpublish,
            "disk" => Harm::WipeDisk,
            "system" => Harm::ChangeSystem,
            "only-copy" => Harm::DeleteOnlyCopy,
            "overwrite" => Harm::OverwriteOutside,
            _ => return None,
        }))
    }
}

/// What the rules that a command breaks mean, in their order.
pub(crate) fn matches(command: &Command) -> impl Iterator<Item = (Meaning, Match<'_>)> {
    broken(command).filter_map(|(rule, found)| Some((Meaning::of(rule)?, found)))
}

fn broken(command: &Command) -> impl Iterator<Item = (&'static Rule, Match<'_>)> {
    let line = String::from_iter(command.words().flat_map(|it| [it, " "])).to_ascii_lowercase();
    let is_cued = move |rule: &&Rule| {
        let row = CUES.binary_search_by_key(&rule.id.as_str(), |it| it.0);
        row.is_ok_and(|at| CUES[at].1.iter().any(|cue| line.contains(cue)))
    };
    let rules = packs().about(command).map(|it| &it.rule).filter(is_cued);
    rules.filter_map(|rule| Some((rule, rule.find(command)?)))
}

/// The id and the meaning of the first rule that an act breaks.
fn first_broken(act: Act<'_>) -> Option<(String, Meaning)> {
    let acts = [act];
    let rule = &packs().breaches(&acts, &NoFiles).first()?.entry.rule;
    Some((rule.id.clone(), Meaning::of(rule)?))
}

/// The rule that a command's harm goes back to.
pub(crate) fn id_of(harm: Harm, target: &str, command: &Command) -> Option<String> {
    let by_act = |act| first_broken(act).map(|it| it.0);
    match harm {
        Harm::Listed | Harm::Unread => None,
        Harm::ExposeSecret => by_act(Act::Commit(target.to_owned())),
        Harm::OverwriteOutside => by_act(Act::Edit(target.to_owned())),
        _ => {
            let rules = || broken(command).map(|it| it.0);
            let naming = rules().find(|it| Meaning::of(it) == Some(Meaning::Strikes(harm)));
            let id = naming.or_else(|| rules().next()).map(|it| it.id.clone());
            id.or_else(|| by_act(Act::Tool(&command.path)))
        }
    }
}

/// What the first rule that an act breaks means.
pub(crate) fn meaning_of(act: Act<'_>) -> Option<Meaning> {
    first_broken(act).map(|it| it.1)
}

/// Whether a rule is about this very program.
pub(crate) fn knows(program: &str) -> bool {
    let count =
        |program: &str| packs().about(&Command::new(program.to_owned(), Vec::new())).count();
    count(program) > count("")
}

/// Whether the packs name it as a file outside the project that is worth keeping.
pub(crate) fn is_precious(file: &str) -> bool {
    let is_named = |file: &str| meaning_of(Act::Edit(file.to_owned())).is_some();
    // A pattern also covers all below it, but these are files.
    path::is_anchored(file) && is_named(file) && !path::ancestry(file).nth(1).is_some_and(is_named)
}
