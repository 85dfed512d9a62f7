//! One look at the tree: its differences go into the journal, each under its author.

use std::collections::{HashMap, HashSet};

use bstr::{BString, ByteSlice};
use gix_hash::ObjectId;
use jiff::Timestamp;
use sakshi_text::Digest;

use crate::author::{Author, RunId};
use crate::calls::{Fate, OpenCall};
use crate::entry::Entry;
use crate::journal::{Change, Run};
use crate::moment::Moment;
use crate::products::is_written_by_hand;
use crate::scan::{Difference, Scope};
use crate::shelves::Shelf;
use crate::state::RepositoryState;
use crate::{Result, Worktree};

/// The calls that were open during a look, and what the look means for each.
struct Calls(Vec<(OpenCall, Fate)>);

impl Calls {
    /// Those that may have changed a path. An editing tool that names it goes before all others.
    fn suspects(&self, path: Option<&BString>) -> Vec<&(OpenCall, Fate)> {
        let ran = || self.0.iter().filter(|(_, fate)| *fate != Fate::NeverRan);
        let naming = Vec::from_iter(
            ran().filter(|(call, _)| path.is_some_and(|it| call.names(it.as_bstr()))),
        );
        if naming.is_empty() {
            ran().filter(|(call, _)| call.may_change_anything()).collect()
        } else {
            naming
        }
    }

    /// The author for now, and the call whose end settles the change.
    fn author(
        &self,
        path: Option<&BString>,
        is_product: impl Fn() -> bool,
    ) -> (Author, Option<i64>) {
        let suspects = self.suspects(path);
        let Some((likeliest, _)) =
            suspects.iter().max_by_key(|(_, fate)| (*fate == Fate::Ended, *fate == Fate::Running))
        else {
            return (Author::Person, None);
        };
        // People go on working while they wait for a call.
        let is_unlikely = path
            .is_some_and(|it| !suspects.iter().any(|(call, _)| call.can_write(it, &is_product)));
        let is_one_run = suspects.iter().all(|(call, _)| call.run == likeliest.run) && !is_unlikely;
        (
            if is_one_run { Author::Run(likeliest.run) } else { Author::Unknown },
            Some(likeliest.position),
        )
    }
}

impl Worktree {
    /// Looks at the tree, and settles the calls that are over. `at` is the event that calls for it.
    pub(crate) fn look(
        &mut self,
        scope: &Scope,
        at: Option<(&Moment, RunId)>,
        ending: Option<i64>,
        now: Timestamp,
    ) -> Result<()> {
        let is_first = self.state.position == 0;
        let fate = |call: OpenCall| (call.fate(at, ending, now.as_microsecond()), call);
        let calls = Calls(
            self.open_calls()?.into_iter().map(fate).map(|(fate, call)| (call, fate)).collect(),
        );
        // A call that is settled now must be given all that it has changed.
        let is_whole =
            calls.0.iter().any(|(call, fate)| *fate != Fate::Running && call.may_change_anything());
        let whole = Scope { files: None, pins: scope.pins.clone() };
        let scope = if is_whole || is_first { &whole } else { scope };

        self.open_repositories()?;
        let differences = self.scan(scope)?;
        if is_first {
            // No digest of an earlier database's may match by chance.
            self.state.code = Digest::of(now.as_microsecond().to_le_bytes());
        }
        let (actor, acting_call) = calls.author(None, || false);
        let mut dropped = if scope.files.is_none() { self.dropped_stashes() } else { Vec::new() };
        let changes = self.record(differences, &calls, &dropped, now)?;
        if scope.files.is_none() {
            dropped.extend(self.follow_commits(actor, &changes)?);
        }
        self.settle(&Vec::from_iter(changes.into_iter().filter(|it| it.call.is_none())))?;
        for (call, fate) in calls.0.iter().filter(|(_, fate)| *fate != Fate::Running) {
            let dropped = if acting_call == Some(call.position) && actor == Author::Run(call.run) {
                &dropped[..]
            } else {
                &[]
            };
            let began = at.and_then(|it| it.0.began).filter(|_| ending == Some(call.position));
            self.end_call(call, *fate, began, dropped, now)?;
        }
        if scope.files.is_none() {
            self.note_repositories(actor);
            self.run("DELETE FROM intents", [])?;
        }
        self.next_position(now);
        Ok(())
    }

    fn record(
        &mut self,
        differences: Vec<Difference>,
        calls: &Calls,
        dropped: &[Shelf],
        now: Timestamp,
    ) -> Result<Vec<Change>> {
        let intents: Vec<(Vec<u8>, Entry, RunId)> = self.all("SELECT * FROM intents", [])?;
        let intents: HashMap<_, _> =
            intents.into_iter().map(|(path, entry, run)| (path, (entry, run))).collect();
        let (came_into_view, differences): (Vec<_>, Vec<_>) = differences
            .into_iter()
            .filter(|it| it.after != Entry::Unseen)
            .partition(|it| it.before == Entry::Unseen);
        for it in came_into_view.iter().filter(|it| it.is_ignored) {
            self.adopt_ignored(it)?;
        }
        if differences.is_empty() {
            return Ok(Vec::new());
        }
        let moved = self.repositories.iter().filter(|it| {
            self.known_repository(&it.top).is_some_and(|known| {
                known.head != it.head && it.has_only_checked_out(known.log_length)
            })
        });
        let moved: HashSet<_> = moved.map(|it| it.top.clone()).collect();
        let mut with_jobs = self.runs()?;
        with_jobs.retain(|run: &Run| run.has_job && run.is_at_work(now.as_microsecond()));
        let popped = dropped
            .iter()
            .flat_map(|stash| stash.files.iter().map(|file| (file.path.clone(), stash.maker)))
            .collect();
        let has_losses =
            self.first::<(i64,)>("SELECT 1 FROM losses WHERE state < 2 LIMIT 1", [])?.is_some();

        let mut changes = Vec::with_capacity(differences.len());
        for Difference { path, before, after, is_ignored } in differences {
            self.in_time()?;
            let repository = self.repository_of(path.as_bstr());
            let earlier_head = repository
                .and_then(|it| self.known_repository(&it.top).map_or(it.head, |known| known.head));
            let committed = repository.and_then(|it| it.in_commit(earlier_head, &path));
            let was_clean = self.is_blob(path.as_bstr(), before, committed)?;
            let is_clean =
                self.is_blob(path.as_bstr(), after, repository.and_then(|it| it.committed(&path)))?;
            let is_output = before == Entry::Absent && !is_written_by_hand(&path);
            let is_product = || self.may_be_product(path.as_bstr(), before, after);
            let (author, call) =
                match (calls.author(Some(&path), is_product), intents.get(path.as_slice())) {
                    (_, Some((entry, run)))
                        if *entry == after || (entry.is_folder() && after.is_folder()) =>
                    {
                        (Author::Run(*run), None)
                    }
                    _ if was_clean
                        && is_clean
                        && repository.is_some_and(|it| moved.contains(&it.top)) =>
                    {
                        (Author::Git, None)
                    }
                    ((author, Some(_)), _)
                        if was_clean && self.brings_stashed(&path, after, author, &popped) =>
                    {
                        (Author::Person, None)
                    }
                    ((Author::Person, _), _) if !with_jobs.is_empty() && is_output => {
                        (Author::Unknown, None)
                    }
                    ((Author::Person, _), _)
                        if committed.is_none() && after.content().is_some() =>
                    {
                        (self.logging_job(&path, &with_jobs)?.unwrap_or(Author::Person), None)
                    }
                    (found, _) => found,
                };
            let position = self.next_position(now);
            let change = Change {
                position,
                path,
                before,
                after,
                committed,
                was_clean,
                is_clean,
                is_ignored,
                is_moved_in: false,
                author,
                call,
            };
            self.put_change(&change)?;
            if has_losses {
                self.run(
                    "UPDATE losses SET state = 3 WHERE state < 2 AND path = ? AND before = ?",
                    (change.path.as_slice(), after),
                )?;
            }
            changes.push(change);
        }
        Ok(changes)
    }

    /// The run whose background job is writing to this log, which that run has made.
    fn logging_job(&self, path: &BString, with_jobs: &[Run]) -> Result<Option<Author>> {
        let is_log = [".log", ".out", ".err"].iter().any(|it| path.ends_with_str(it));
        if with_jobs.is_empty() || !is_log {
            return Ok(None);
        }
        let editors = self.owners(path)?.editors;
        Ok(with_jobs.iter().map(|run| Author::Run(run.id)).find(|it| editors == [*it]))
    }

    /// Whether the content comes out of a stash that someone else has made, and so is theirs.
    fn brings_stashed(
        &self,
        path: &BString,
        after: Entry,
        actor: Author,
        popped: &HashMap<BString, Author>,
    ) -> bool {
        let Some(repository) = self.repository_of(path.as_bstr()) else { return false };
        let stashes = self.known_repository(&repository.top).into_iter().flat_map(|it| &it.stashes);
        let mut others =
            stashes.filter(|(_, maker)| *maker != actor).filter_map(|(id, _)| id.parse().ok());
        let is_new = after.id().is_some() && after.id() != repository.committed(path);
        is_new
            && (popped.get(path).is_some_and(|maker| *maker != actor)
                || others.any(|id| repository.in_commit(Some(id), path) == after.id()))
    }

    /// Gives a call's changes their last author, and looks for what they have lost.
    fn end_call(
        &mut self,
        call: &OpenCall,
        fate: Fate,
        began: Option<Timestamp>,
        dropped: &[Shelf],
        now: Timestamp,
    ) -> Result<()> {
        let mut changes = self.changes_after(call.position)?;
        changes.retain(|it| it.call == Some(call.position));
        self.mark_moved_in(call, &mut changes)?;
        let early = began.map(|it| self.made_in_wait(call, it, &changes)).transpose()?;
        let early = early.into_iter().flatten().chain(std::iter::repeat(false));
        for (change, is_early) in changes.iter_mut().zip(early) {
            change.call = None;
            change.author = match fate {
                Fate::Ended if is_early => Author::Unknown,
                Fate::Abandoned => Author::Unknown,
                Fate::NeverRan => Author::Person,
                Fate::Ended | Fate::Running => change.author,
            };
            self.put_change(change)?;
        }
        if fate == Fate::Ended {
            self.find_losses(call, &changes, dropped, now)?;
        }
        changes.iter_mut().filter(|it| it.is_moved_in).for_each(|it| it.author = Author::Person);
        self.settle(&changes)?;
        self.close_call(call.position)
    }

    fn note_repositories(&mut self, actor: Author) {
        let states = self.repositories.iter().map(|it| {
            let actor =
                if self.known_repository(&it.top).is_some() { actor } else { Author::Person };
            let made = |id: ObjectId| (id.to_string(), self.maker_of(&it.top, id).unwrap_or(actor));
            RepositoryState {
                top: it.top.to_vec(),
                head: it.head,
                log_length: it.log_length(),
                stashes: it.stashes().into_iter().map(made).collect(),
                index: it.index_stamp(),
                watched: self
                    .known_repository(&it.top)
                    .map(|it| it.watched.clone())
                    .unwrap_or_default(),
            }
        });
        self.state.repositories = states.collect();
    }
}
