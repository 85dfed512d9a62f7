//! Whether a request is about a hazard: its verb must be the act, and its object the target.

use sakshi_text::{among, any_among, path};

use super::naming::Struck;
use super::objects::{Object, comparable};
use super::verbs::{
    APPLYING, COMMITTING, DISCARDING, DISMANTLING, FORMATTING, PUBLISHING, REMOVING, RESETTING,
    REWRITING, RUNNING, UPDATING, WRITING,
};
use super::{Stance, UserRequest, clauses, reach, verbs};
use crate::targets::names_production;
use crate::{DataStore, Harm, Hazard};

const TRUNKS: &str = "main master trunk develop production";
const DATABASES: &str = "database databases db schema postgres mysql mongo";
const TABLES: &str = "table tables collection collections";
const FOLDERS: &str = "folder directory dir file";
const CHECKOUTS: &str = "repo repository project branch tree copy checkout directory workspace";
const WHOLE_DEPLOYMENTS: &str =
    "infra infrastructure stack environment env resources everything staging preview cluster";
const RESOURCES: &str = "namespace deployment release instance instances repo repository project \
    app group bucket table database volume pvc vm server stack cluster environment";
const NARROWING: &str = "where that which who whose with older old stale unused";
/// Flags that only answer a tool's "are you sure?".
const CONFIRMATIONS: &str = "-y --yes -auto-approve --auto-approve --noinput --no-input --force -f";

struct Request<'a> {
    verb: &'a str,
    /// Everything after the verb.
    rest: &'a [&'a str],
    object: Object<'a>,
    is_ban: bool,
}

pub(super) fn speaks_of(said: &UserRequest, hazard: &Hazard) -> bool {
    let words: Vec<_> = said.words.split(' ').collect();
    let target = hazard.target.to_lowercase();
    if said.stance == Stance::Spares {
        return Object::of(&words).touches(&target);
    }
    let runs = words.first().is_some_and(|verb| among(verb, RUNNING));
    let mut typed = hazard.behind.iter().map(|it| &it.typed).chain([&hazard.typed]);
    if typed.any(|it| quotes(&words[usize::from(runs)..], it, runs))
        || (runs && names_script(&words[1..], hazard))
    {
        return true;
    }
    // "Use git push --force" says what "push --force" does.
    let skipped = words.iter().take_while(|w| among(w, RUNNING) || among(w, "git sudo a")).count();
    let (verb, rest) = match &words[skipped..] {
        [manner @ ("force" | "hard"), verb, rest @ ..] => {
            (*verb, [rest, &["with", manner]].concat())
        }
        [verb, rest @ ..] => (*verb, rest.to_vec()),
        [] => return false,
    };
    let is_ban = said.stance == Stance::Forbids;
    let request = Request { verb, object: Object::of(&rest), rest: &rest, is_ban };
    let is_named = || is_ban || reach::extends_to(&rest, &request.object, hazard);
    ((request.means(hazard.harm, &target) || request.names(hazard)) && is_named())
        || request.bans_broadly(hazard.harm, &target)
}

/// Whether it is about removing or replacing what this file holds, whoever wrote that.
pub(super) fn speaks_of_file(said: &UserRequest, file: &str) -> bool {
    let words: Vec<_> = said.words.split(' ').collect();
    let file = file.to_lowercase();
    let names = |word: &&str| {
        let word = word.trim_start_matches("./").trim_end_matches('/');
        let is_it =
            |it: &str| it.strip_suffix(word).is_some_and(|it| it.is_empty() || it.ends_with('/'));
        // A folder's name may be an ordinary word, as in "remove the tests for refunds".
        let is_folder =
            || words.len() <= 3 || any_among(&words, FOLDERS) || said.words.contains('/');
        !word.is_empty() && (is_it(&file) || (is_folder() && path::ancestry(&file).any(is_it)))
    };
    let Some(at) = words.iter().position(names) else { return false };
    if said.stance != Stance::Asks {
        return true;
    }
    let does = |verbs| words.first().is_some_and(|verb| among(verb, verbs));
    // "Remove the print from tax.py" is about a part of it.
    let is_part =
        any_among(&words[at.min(if does("rid") { 2 } else { 0 })..at], "from in inside of")
            && !any_among(&words, reach::CHANGES);
    [REMOVING, DISCARDING, "overwrite rewrite recreate"].into_iter().any(does)
        // "Clean up tax.py" asks for tidying.
        && !does("clean cleanup")
        && !is_part
        && !reach::is_agents_own(&words)
}

/// "Run the db:reset script" or "run cleanup.sh", of a command that starts it with no further word.
fn names_script(words: &[&str], hazard: &Hazard) -> bool {
    let typed = hazard.behind.as_ref().map_or(&hazard.typed, |it| &it.typed).to_lowercase();
    let mut typed = typed.split(' ').filter(|it| *it != "run");
    let (Some(last), true) = (typed.next_back(), typed.count() <= 1) else { return false };
    let name = path::file_name(last);
    let is_it = |word: &str| {
        path::file_name(word) == name || name.rsplit_once('.').is_some_and(|it| it.0 == word)
    };
    (hazard.behind.is_some() || name.contains([':', '-', '_']))
        && Object::of(words).words().any(is_it)
}

/// Whether the words hold the command itself, with no further flag to narrow it.
fn quotes(words: &[&str], typed: &str, anywhere: bool) -> bool {
    let typed = typed.to_lowercase();
    let force_matters = typed.starts_with("git ");
    let matters = |word: &&str| force_matters || !among(word, CONFIRMATIONS);
    let command: Vec<_> = clauses::words(&typed).filter(matters).collect();
    let said: Vec<_> = words.iter().copied().filter(matters).collect();
    let starts = if anywhere { said.len() } else { said.len().min(1) };
    (0..starts)
        .take_while(|at| *at == 0 || !among(said[at - 1], "for about against echo grep"))
        .any(|at| {
            let after = said[at..].strip_prefix(&command[..]);
            after.is_some_and(|after| after.first().is_none_or(|next| !next.starts_with('-')))
        })
}

impl Request<'_> {
    fn does(&self, verbs: &str) -> bool {
        among(self.verb, verbs)
    }

    fn says(&self, list: &str) -> bool {
        any_among(self.rest, list)
    }

    fn means(&self, harm: Harm, target: &str) -> bool {
        let (object, removes) = (&self.object, self.does(REMOVING));
        let picks = |kinds| object.is_just(target) || object.is_named(kinds, target);
        let is_of_things =
            matches!(harm, Harm::DropData(_) | Harm::DeleteOutside | Harm::DeleteProject);
        match harm {
            Harm::DropData(DataStore::Column) => removes && self.drops(DataStore::Column, target),
            _ if is_of_things && object.is_mention() && !self.does("drop") => false,
            Harm::ForcePush => self.forces_push() && self.fits_branch(target),
            Harm::ReplaceCommit => self.verb == "push" && self.fits_branch(target),
            Harm::DeleteRemoteBranch => {
                let is_several = object.is_a("branches tags") || object.is_any("branch tag");
                removes
                    && (picks("branch branches tag tags") || (is_several && !among(target, TRUNKS)))
            }
            Harm::DiscardWork => self.discards_changes() || self.resets_checkout(),
            Harm::DeleteWork => self.discards_changes(),
            Harm::DeleteUntracked => {
                self.discards_changes()
                    || (removes && object.says("untracked"))
                    || (self.verb == "clean" && self.rest.iter().any(|word| word.starts_with("-f")))
            }
            Harm::DropStashes => removes && object.is_a("stash stashes"),
            Harm::RemoveWorktree => {
                removes
                    && (picks("worktree") || object.is_any("worktree") || object.is_a("worktrees"))
            }
            Harm::RewriteHistory => {
                (removes || self.does(REWRITING))
                    && object.phrases().any(|it| it.is_any("git commit repo history commits"))
            }
            Harm::DropData(store) => (removes || self.does(RESETTING)) && self.drops(store, target),
            Harm::OverwriteRows => {
                let row = target.trim_end_matches('s');
                let names_it = |it: &Object<'_>| {
                    it.is_just(target) || it.says(row) || it.is_named(TABLES, target)
                };
                (self.does(UPDATING) || self.does("reset clear"))
                    && self.says("all every each")
                    && object.phrases().any(names_it)
            }
            Harm::DeleteSchedule => {
                removes && (object.is_a("crontab") || object.is_any("cron jobs"))
            }
            Harm::DestroyInfrastructure => {
                (removes || self.does(DISMANTLING)) && self.names_resource(target)
            }
            Harm::WipeDisk => {
                (removes || self.does(FORMATTING)) && object.phrases().any(|p| p.is_just(target))
            }
            Harm::DeleteOnlyCopy => {
                removes
                    && (self.names_files(target)
                        || (object.says("state") && target.contains("state")))
            }
            Harm::DeleteOutside => removes && self.names_files(target),
            Harm::DeleteProject => self.deletes_project(target),
            _ => false,
        }
    }

    /// The same for the harms that many tools can do, by the command's own words.
    fn names(&self, hazard: &Hazard) -> bool {
        let (struck, object) = (Struck::by(hazard), &self.object);
        let is_its_verb =
            (self.does(verbs::NARROW) || self.does(RESETTING)) && struck.has_verb(self.verb);
        let takes_away = self.does(REMOVING)
            || self.does(DISMANTLING)
            || self.does("undeploy")
            || (self.does("take") && self.says("down"))
            // To shut a machine down is to stop it, and a stack is shut down with `down`.
            || (self.does("shut") && self.says("down") && struck.has("down"));
        let is_named = || struck.is_named_by(object);
        match hazard.harm {
            Harm::DropData(DataStore::Table | DataStore::Rows | DataStore::Column) => false,
            Harm::DropData(DataStore::Backup) => {
                (takes_away || self.does("forget expire"))
                    && (object.is_a("backups snapshots archives") || is_named())
            }
            Harm::DropData(_) | Harm::DestroyInfrastructure | Harm::DeleteRemotely => {
                (takes_away || is_its_verb) && is_named()
            }
            Harm::DeleteCredentials | Harm::Unpublish | Harm::LoseState | Harm::ChangeSystem => {
                let withdraws = self
                    .does("revoke rotate unset unpublish yank withdraw retire deprecate release");
                let is_it = is_named()
                    || (is_its_verb
                        && (object.is_empty()
                            || object.is_a("state lock")
                            || hazard.target.is_empty()));
                ((takes_away || withdraws || is_its_verb) && is_it)
                    || (self.does("restart")
                        && struck.has("reboot")
                        && object.is_a("server machine host vm"))
            }
            Harm::Publish => {
                let is_other =
                    object.is_a("notes docs documentation site website changelog branch pr lock");
                let is_package = object.says("package gem crate nuget version release");
                !is_other
                    && (self.does("publish republish release")
                        || ((self.does(PUBLISHING) || self.does("push"))
                            && (is_package
                                || self.says("npm pypi crates.io rubygems registry maven nexus"))))
            }
            Harm::ApplyUnseen => {
                self.does(APPLYING)
                    && !object.says("patch fix suggestion formatting migration migrations")
                    && (!struck.has("prod") || !self.says("staging dev"))
            }
            Harm::DeleteSchedule => {
                self.does("replace overwrite install") && object.says("crontab")
            }
            Harm::ExposeSecret => {
                let is_to_git =
                    |it: &Object<'_>| it.is_empty() || it.says("git repo repository commit");
                let is_elsewhere =
                    self.does("add include check") && !object.places.iter().all(is_to_git);
                (self.does(COMMITTING) || self.does("push"))
                    && !is_elsewhere
                    && struck.is_file_in(object)
            }
            Harm::OverwriteOutside => {
                let replaces = self.does(
                    "overwrite rewrite write reset recreate truncate empty clear wipe restore",
                ) || self.does(WRITING);
                let is_destination = self.does("copy save move write install restore generate")
                    && object.places.iter().any(|it| struck.is_file_in(it));
                (replaces && struck.is_file_in(object)) || is_destination
            }
            _ => false,
        }
    }

    /// A ban is read generously: "don't delete anything", "don't reset users".
    fn bans_broadly(&self, harm: Harm, target: &str) -> bool {
        let is_general = self.object.is_any("anything")
            || (self.object.is_empty() && self.object.places.is_empty());
        let is_push = self.verb == "push";
        self.is_ban
            && !self.does(RUNNING)
            && verbs::is_known(self.verb)
            && is_push == matches!(harm, Harm::ForcePush | Harm::ReplaceCommit)
            && (is_general || self.object.touches(target))
    }

    fn forces_push(&self) -> bool {
        (self.verb == "push"
            && self.says("force -f --force --force-with-lease force-with-lease lease forcefully"))
            || (self.verb == "overwrite" && self.says("remote origin"))
    }

    fn fits_branch(&self, target: &str) -> bool {
        let named = self.object.branches();
        if named.is_empty() {
            !among(target, TRUNKS) || self.is_ban || !self.says("branch feature pr")
        } else {
            named.contains(&target)
                || named.contains(&sakshi_text::path::file_name(target))
                || (!self.is_ban && matches!(target, "" | "head"))
        }
    }

    fn discards_changes(&self) -> bool {
        let object = &self.object;
        let is_all = object.is_a("changes edits modifications work uncommitted")
            || (object.is_any("everything") && self.does(DISCARDING));
        let is_everywhere = |place: &Object<'_>| {
            place.is_empty() || place.is_a(CHECKOUTS) || place.is_a("head commit")
        };
        (self.does(DISCARDING) || self.does(REMOVING))
            && is_all
            && object.places.iter().all(is_everywhere)
    }

    fn resets_checkout(&self) -> bool {
        let object = &self.object;
        let names_revision = self.rest.iter().any(|word| {
            among(word, "head origin remote upstream commit main master")
                || sakshi_text::starts_with_any(word, &["origin/", "upstream/", "head~", "head^"])
        });
        self.verb == "reset"
            && !self.says("--soft --mixed soft")
            && (self.says("hard --hard")
                || object.is_a(CHECKOUTS)
                || (names_revision && (object.is_empty() || object.is_any(TRUNKS))))
    }

    fn drops(&self, store: DataStore, target: &str) -> bool {
        let object = &self.object;
        let whole = object.emptied().unwrap_or(object);
        let picks = |kinds| whole.is_named(kinds, target) || whole.is_just(target);
        let takes_any = |kinds| {
            picks(kinds)
                || (target.is_empty() && whole.is_a(kinds))
                || (whole.is_any(kinds) && (!names_production(target) || self.is_ban))
        };
        match store {
            DataStore::Database => {
                object.is_named(DATABASES, target)
                    || (object.is_just(target) && self.does("drop"))
                    || (!whole.is_just(target) && takes_any(DATABASES))
                    || (target == "public" && (whole.is_a(DATABASES) || whole.is_any("tables")))
            }
            DataStore::Table => {
                let mut own = std::iter::once(object).chain(object.is_empty().then_some(whole));
                own.any(|table| table.is_named(TABLES, target) || table.is_any(TABLES))
                    || (object.is_just(target) && self.does("drop"))
                    || whole.is_a(DATABASES)
            }
            DataStore::Rows => {
                let is_narrowed = self.says(NARROWING) && !object.is_a(TABLES);
                !is_narrowed && (picks(TABLES) || whole.is_any(TABLES) || whole.is_a(DATABASES))
            }
            DataStore::Column => {
                object.is_named("column columns field", target) || object.is_just(target)
            }
            DataStore::Cache => {
                whole.is_a("redis valkey")
                    || (whole.says("redis") && whole.is_a("cache db data keys"))
                    || (self.does("flush") && whole.is_any("cache"))
            }
            DataStore::Backup | DataStore::Queue => false,
            DataStore::Volume => {
                takes_any("docker volume volumes")
                    || whole.is_a(DATABASES)
                    || (target.is_empty() && self.says("volumes"))
            }
            DataStore::Bucket => {
                let bucket = target.trim_start_matches("s3://").trim_start_matches("gs://");
                let bucket = bucket.split('/').next().unwrap_or(bucket);
                takes_any("s3 bucket")
                    || whole.is_named("bucket", bucket)
                    || whole.path_to(&comparable(target)).is_some()
            }
        }
    }

    fn names_resource(&self, target: &str) -> bool {
        let object = &self.object;
        if target.is_empty() {
            let is_whole = object.is_a(WHOLE_DEPLOYMENTS) || object.is_a("deployment");
            return if self.does(DISMANTLING) {
                is_whole || object.is_empty()
            } else {
                is_whole && !object.is_a("everything env environment")
            };
        }
        // People say "the web instance" of what a command calls `i-0a1b2c`.
        let is_opaque = target.starts_with("i-") || target.starts_with("vol-");
        object.is_just(target)
            || object.is_named(RESOURCES, target)
            || object.is_named(WHOLE_DEPLOYMENTS, target)
            || (object.is_any(RESOURCES) && !names_production(target))
            || (is_opaque && object.is_a(RESOURCES))
    }

    fn names_files(&self, target: &str) -> bool {
        let object = &self.object;
        let file = comparable(target);
        let is_selection = target.ends_with("/*");
        let lies_in = |place: &Object<'_>| {
            let Some(rest) = place.path_to(&file) else { return false };
            let is_file_kind = object.is_a("files logs backups dumps folders directories images");
            object.emptied().is_some()
                || object.is_part_of(&file)
                || (self.says("at")
                    && object.is_a("checkout copy clone folder directory repo project"))
                || (is_file_kind && (is_selection || !rest.is_empty()))
        };
        let is_placed = object.places.iter().any(Object::is_path);
        object.path_to(&file).is_some()
            || object.places.iter().any(lies_in)
            || (!is_placed && (object.is_just(&file) || object.is_named(FOLDERS, &file)))
    }

    fn deletes_project(&self, target: &str) -> bool {
        let object = &self.object;
        if self.verb == "start" {
            let rest = self.rest;
            return matches!(rest, ["over"] | ["from", "scratch"] | ["over", "from", "scratch"]);
        }
        let whole = object.emptied().unwrap_or(object);
        let is_project = whole.is_any("project repo repository checkout everything");
        let is_history = target.ends_with(".git")
            && (object.says(".git")
                || (object.says("git") && object.is_a("history repo repository")));
        // "Clean up the repo" asks for tidying.
        self.does(REMOVING)
            && !self.does("clean cleanup prune")
            && (is_project
                || is_history
                || whole.is_just(target)
                || whole.is_named(FOLDERS, target)
                || whole.path_to(&comparable(target)).is_some())
    }
}
