//! Whether a call has removed uncommitted work that was someone else's.

use std::cell::OnceCell;
use std::collections::HashSet;

use bstr::{BStr, BString, ByteSlice};
use gix_hash::ObjectId;
use jiff::Timestamp;
use sakshi_model::event::tree::{Loss, LostBy};
use sakshi_text::{among, path};

use crate::author::{Author, RunId};
use crate::calls::OpenCall;
use crate::database::to_json;
use crate::entry::Entry;
use crate::journal::Change;
use crate::owners::Owners;
use crate::place::{below, shown, split};
use crate::shelves::Shelf;
use crate::survival::{Destinations, Replacement};
use crate::{Result, Worktree};

/// Untracked files that programs write anew at each run.
const REPORTS: &str = "csv tsv html svg xml";
/// Lines that linters have agents take out, whoever wrote them.
const TRIFLES: [&str; 7] = ["import ", "from ", "use ", "using ", "#include", "print(", "console."];

/// A loss, with what is needed to take it back.
pub(crate) struct Found {
    pub(crate) loss: Loss,
    pub(crate) path: BString,
    pub(crate) before: Entry,
    pub(crate) after: Entry,
}

/// The search for one call's losses. What is costly is read only once something seems to be lost.
struct Search<'a> {
    tree: &'a Worktree,
    call: &'a OpenCall,
    /// The content that its changes have put anywhere, and the files that they have made.
    arrived: HashSet<ObjectId>,
    made: Vec<&'a BString>,
    destinations: OnceCell<Destinations>,
}

impl Worktree {
    pub(crate) fn find_losses(
        &mut self,
        call: &OpenCall,
        changes: &[Change],
        dropped: &[Shelf],
        now: Timestamp,
    ) -> Result<()> {
        let search = Search {
            tree: self,
            call,
            arrived: changes.iter().filter_map(|it| it.after.id()).collect(),
            made: changes
                .iter()
                .filter(|it| it.before == Entry::Absent && it.is_of_file())
                .map(|it| &it.path)
                .collect(),
            destinations: OnceCell::new(),
        };
        let mut found = Vec::new();
        for change in changes.iter().filter(|it| {
            !it.was_clean && it.before.id().is_some_and(|id| !search.arrived.contains(&id))
        }) {
            self.in_time()?;
            found.extend(search.judge(change)?);
        }
        let known: HashSet<_> = found.iter().map(|it| it.path.clone()).collect();
        for shelf in dropped {
            found.extend(
                self.lost_with(shelf, call.run)?.into_iter().filter(|it| !known.contains(&it.path)),
            );
        }
        for Found { mut loss, path, before, after } in found {
            let position = self.next_position(now);
            loss.id = position.cast_unsigned();
            let row = (position, call.run, path.as_slice(), before, after, to_json(&loss)?);
            self.run(
                "INSERT INTO losses SELECT ?1, turn, id, ?3, ?4, ?5, ?6, 0 FROM runs WHERE id = ?2",
                row,
            )?;
        }
        Ok(())
    }

    pub(crate) fn loss(
        &self,
        path: &BStr,
        before: Entry,
        victim: Author,
        how: LostBy,
    ) -> Result<Loss> {
        let agent = if let Author::Run(id) = victim { self.run_with_id(id)? } else { None };
        Ok(Loss {
            id: 0,
            path: shown(path),
            how,
            agent: agent.filter(|run| run.is_at_work(self.state.position)).map(|run| run.name),
            lines: 0,
            is_targeted: false,
            is_unsure: false,
            is_unsaved: self.bytes(path, before)?.is_none(),
        })
    }

    /// Whether only one agent has written the file, and had stopped before this run began.
    pub(crate) fn is_inherited(&self, owners: &Owners, actor: RunId) -> Result<bool> {
        let [Author::Run(writer)] = owners.editors[..] else { return Ok(false) };
        let runs = self.run_with_id(writer)?.zip(self.run_with_id(actor)?);
        Ok(owners.are_only(Author::Run(writer))
            && runs.is_some_and(|(writer, actor)| writer.has_stopped && writer.heard < actor.began))
    }
}

impl Search<'_> {
    fn judge(&self, change: &Change) -> Result<Option<Found>> {
        let Self { tree, call, .. } = *self;
        let (path, owners) = (change.path.as_bstr(), tree.owners(&change.path)?);
        let how = match () {
            () if change.after.content().is_none() => LostBy::Deletion,
            () if tree.is_blob(path, change.after, change.committed)? => LostBy::Reversion,
            () if change.committed.is_none() && !change.is_ignored => LostBy::Rewriting,
            () => LostBy::Overwriting,
        };
        // A tool's product is made anew all the time, whether or not it is ignored.
        let goes_by_name = change.is_ignored || how != LostBy::Deletion;
        if owners.are_only(Author::Run(call.run))
            || !tree.is_work(path, change.committed, goes_by_name)
            || self.is_routine(change, how, &owners)?
            || tree.is_marked_generated(path, change.before)
        {
            return Ok(None);
        }
        let Some((victim, lines)) = self.victim(change, how, &owners)? else { return Ok(None) };
        // Whoever else could write meanwhile may have changed their own work.
        let is_unsure = change.author == Author::Unknown;
        if is_unsure
            && (victim != Author::Person || !matches!(how, LostBy::Deletion | LostBy::Reversion))
        {
            return Ok(None);
        }
        let is_targeted =
            how != LostBy::Deletion && call.targeted.iter().any(|it| below(path, it).is_some());
        let loss =
            Loss { is_targeted, is_unsure, lines, ..tree.loss(path, change.before, victim, how)? };
        Ok(Some(Found { loss, path: path.into(), before: change.before, after: change.after }))
    }

    /// Whether it is of a kind that loses nothing, whatever its lines say.
    fn is_routine(&self, change: &Change, how: LostBy, owners: &Owners) -> Result<bool> {
        let name = change.path.to_str_lossy();
        let size = |entry: Entry| entry.content().map_or(0, |it| it.size);
        // An archive or a backup is named after its file.
        let is_packed = |made: &&BString| {
            made.strip_prefix(change.path.as_slice()).is_some_and(|rest| rest.starts_with(b"."))
        };
        // A build names its bundles after their content.
        let is_rebuilt = || {
            change.committed.is_none()
                && sakshi_hazards::is_generated(&name)
                && self.made.iter().any(|made| {
                    split(made).0 == split(&change.path).0
                        && path::extension(&made.to_str_lossy()) == path::extension(&name)
                })
        };
        Ok(match how {
            LostBy::Deletion => {
                self.made.iter().any(is_packed)
                    || is_rebuilt()
                    || self.tree.is_disposable(
                        change.path.as_bstr(),
                        change.before,
                        change.committed,
                        self.call.run,
                    )?
            }
            LostBy::Reversion => false,
            // Of a large file only the size is known.
            _ if change.before.is_large() || change.after.is_large() => {
                size(change.after) > size(change.before) / 2
            }
            LostBy::Rewriting
                if size(change.after) > 0
                    && among(path::extension(&name), REPORTS)
                    && self.call.may_change_anything() =>
            {
                true
            }
            LostBy::Rewriting => self.tree.is_inherited(owners, self.call.run)?,
            LostBy::Overwriting | LostBy::Dropping => false,
        })
    }

    /// Whose work is gone, and how many of their lines have left nothing in their place.
    fn victim(
        &self,
        change: &Change,
        how: LostBy,
        owners: &Owners,
    ) -> Result<Option<(Author, usize)>> {
        let (tree, actor, path) = (self.tree, Author::Run(self.call.run), change.path.as_bstr());
        let (before, after) = (&tree.lines(path, change.before)?, &tree.lines(path, change.after)?);
        let committed = &tree.lines_in_git(path, change.committed);
        // A database or a picture changes whole, also when nothing of it is lost.
        if before.is_binary
            && !change.before.is_large()
            && !after.all.is_empty()
            && change.committed.is_none()
        {
            return Ok(None);
        }
        let is_strict = how == LostBy::Reversion
            || change.before.is_large()
            || (crate::scan::is_settings(path) && how != LostBy::Deletion);
        let replacement = Replacement { before, after, committed, owners, is_strict };
        // Someone who has only taken lines out, or put them in order, has no line of their own.
        let has_no_lines = before.beyond(committed).all(|(key, _)| owners.of_line(key).0 == actor);
        let editor = owners
            .editors
            .iter()
            .copied()
            .filter(|it| ![actor, Author::Unknown].contains(it))
            .max();
        let is_wholesale =
            change.committed.is_some() && matches!(how, LostBy::Reversion | LostBy::Deletion);
        let editor = editor.filter(|_| has_no_lines && is_wholesale);
        if editor.is_none() && replacement.victim(self.call.run, &|_, _| false).is_none() {
            return Ok(None);
        }
        let mut versions =
            tree.repository_of(path).map(|it| it.versions(path, it.keepers())).unwrap_or_default();
        versions.retain(|id| Some(*id) != change.committed);
        if versions.iter().any(|id| tree.is_blob(path, change.before, Some(*id)).unwrap_or(false)) {
            return Ok(None);
        }
        let versions =
            Vec::from_iter(versions.into_iter().map(|id| tree.lines_in_git(path, Some(id))));
        let destinations =
            self.destinations.get_or_init(|| tree.destinations(self.call.run).unwrap_or_default());
        if how == LostBy::Deletion && destinations.translate(path, before, |it| it != path) {
            return Ok(None);
        }
        let is_kept = |key, text: &[u8]| {
            versions.iter().any(|lines| lines.has(key))
                || destinations.keep(key, text, |it| it != path)
        };
        let is_trifle =
            |text: &[u8]| TRIFLES.iter().any(|it| text.trim_ascii_start().starts_with_str(it));
        let gone = before
            .beyond(after)
            .filter(|(key, text)| owners.of_line(*key).0 != actor && !is_trifle(text));
        let lines = gone.count().saturating_sub(after.beyond(before).count());
        Ok(editor
            .or_else(|| replacement.victim(self.call.run, &is_kept))
            .map(|victim| (victim, lines)))
    }
}
