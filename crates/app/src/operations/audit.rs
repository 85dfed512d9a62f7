//! The weakened checks and the unfinished work in a diff. It needs no run and no store.

mod accepting;

use std::cell::RefCell;

use sakshi_audit::{Inspection, Versions};
use sakshi_changes::{ChangedFile, Changes, Range};
use sakshi_secrets::redact;
use serde::Serialize;

use crate::{Access, Context, Effect, Operation, Result};
pub use accepting::{Accepted, AcceptedBy};
use accepting::{Comment, Offers};
pub use sakshi_audit::Finding;
pub use sakshi_changes::Unread;

pub struct Audit<'a> {
    /// `BASE` or `BASE..HEAD`.
    pub range: &'a str,
    pub is_staged: bool,
    /// Each is `PATH: REASON`.
    pub accept: &'a [String],
}

#[derive(Debug, Serialize)]
pub struct Audited {
    /// The commit that the diff starts from. There is none before the first.
    pub base: Option<String>,
    /// How many changed files the rules have read.
    pub files: usize,
    /// Those that nobody has accepted.
    pub findings: Vec<Finding>,
    pub accepted: Vec<Accepted>,
    pub unread: Vec<Unread>,
    /// Of acceptances that accept nothing.
    pub warnings: Vec<String>,
}

impl Operation for Audit<'_> {
    const NAME: &'static str = "audit";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Audited;

    fn run(self, cx: &Context<'_>) -> Result<Audited> {
        let range = Range::parse(self.range, self.is_staged)?;
        let changes = Changes::find(&cx.environment.working_folder, range, sakshi_audit::is_read)?;
        let (read, unread) = changes.read(|ChangedFile { path, old, new }| {
            let comments = Comment::all_in(path, new.unwrap_or_default());
            (sakshi_audit::inspect(&Versions { path, old, new }), comments)
        })?;
        let files = read.len();
        let (inspections, comments): (Vec<_>, Vec<_>) = read.into_iter().unzip();
        let found = judge(&changes, inspections)?;
        // A long range has many commits, and without a finding their trailers do not matter.
        let commits = if found.is_empty() { Vec::new() } else { changes.commits()? };
        let offers = Offers { comments: &comments.concat(), commits: &commits, flags: self.accept };
        let (findings, accepted, warnings) = offers.settle(found);
        Ok(Audited { base: changes.base(), files, findings, accepted, unread, warnings })
    }
}

fn judge(changes: &Changes, inspections: Vec<Inspection>) -> Result<Vec<Finding>> {
    let failure = RefCell::new(None);
    let tests = |source: &str| {
        let texts = changes.base_texts(|paths| sakshi_audit::tests_for(source, paths));
        texts.map_err(|error| failure.replace(Some(error))).unwrap_or_default()
    };
    let found = sakshi_audit::findings(inspections, &tests);
    if let Some(error) = failure.into_inner() {
        return Err(error.into());
    }
    // A detail quotes the diff, and ends up in logs that more people read.
    let shown = |it: Finding| Finding { detail: redact(&it.detail).into_owned(), ..it };
    Ok(found.into_iter().map(shown).collect())
}
