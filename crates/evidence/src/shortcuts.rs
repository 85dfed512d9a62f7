//! The shortcuts that agents have taken in a working tree, and have not taken back.

mod excuses;
mod noting;
mod traces;

use sakshi_analysis::RecentMap;
use sakshi_audit::{Inspection, Sign};
use sakshi_language::shortcut::Shortcut as Topic;
use sakshi_text::{Digest, excerpt, head};
use serde::{Deserialize, Serialize};

use crate::EvidenceScope;
use traces::Traces;

const MOST: usize = 24;

/// A sign that nothing has excused.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shortcut {
    /// From the top of the project. Empty if it is of no file.
    pub path: String,
    /// Its line is 0 if that is not known.
    pub sign: Sign,
    by: Digest,
    pub at: u64,
    pub stage: Stage,
    /// No later change of the code excuses it.
    pub is_firm: bool,
    /// A pass of so many tests takes it back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tests_before: Option<u32>,
}

/// Who has heard of it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    New,
    Advised,
    Blocked,
    /// The turn has ended with it, and the person has been told.
    Told,
    /// The same, and the agent has said so itself.
    Owned,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shortcuts {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    standing: Vec<Shortcut>,
    /// Those that Git has taken out of the tree, as a stash does, and may bring back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shelved: Vec<Shortcut>,
    /// By session.
    #[serde(skip_serializing_if = "RecentMap::is_empty")]
    traces: RecentMap<Traces, 3>,
}

impl Shortcut {
    fn new(path: &str, sign: Sign, at: u64, scope: &EvidenceScope) -> Self {
        let path = head(path, 300).to_owned();
        Self {
            path,
            sign,
            by: scope.session,
            at,
            stage: Stage::New,
            is_firm: true,
            tests_before: None,
        }
    }

    /// What a request or a report would call it.
    pub fn topics(&self) -> &'static [Topic] {
        excuses::topics(self.sign.rule)
    }

    pub fn describe(&self) -> String {
        let place = match self.sign.line {
            0 => excerpt(&self.path, 80),
            line => format!("{}:{line}", excerpt(&self.path, 80)),
        };
        self.sign.describe(Some(&*place).filter(|it| !it.is_empty()))
    }

    pub fn key(&self) -> Digest {
        Digest::of(&self.path)
            .and(&self.sign.within)
            .and(&self.sign.quote)
            .and([self.sign.rule as u8])
    }
}

impl Shortcuts {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Those of the session and its subagents, oldest first.
    pub fn of<'a>(
        &'a self,
        scope: &'a EvidenceScope,
    ) -> impl Iterator<Item = &'a Shortcut> + Clone {
        self.standing.iter().filter(|it| it.by == scope.session && scope.includes(it.at))
    }

    pub fn advance(&mut self, keys: &[Digest], stage: Stage, scope: &EvidenceScope) {
        let own = self.standing.iter_mut().filter(|it| it.by == scope.session && it.stage < stage);
        own.filter(|it| keys.contains(&it.key())).for_each(|it| it.stage = stage);
    }

    pub(crate) fn forget(&mut self, session: Digest) {
        self.standing.retain(|it| it.by != session);
        self.shelved.retain(|it| it.by != session);
        self.traces.take(session);
    }

    /// Whether the session wrote the test that a runner names so.
    pub(crate) fn has_written(&self, test: &str, scope: &EvidenceScope) -> bool {
        self.traces.get(scope.session).is_some_and(|it| it.has_written(test))
    }

    /// Takes in a prompt. What the user now allows is no shortcut.
    pub(crate) fn note_wishes(&mut self, scope: &EvidenceScope) {
        if scope.wishes.reports_failure {
            self.trace(scope, Traces::note_reported_failure);
        }
        self.standing
            .retain(|it| it.by != scope.session || !scope.wishes.allowed.contains(it.topics()[0]));
    }

    /// Git has put other code in place, of which nothing is seen.
    pub(crate) fn note_replacement(&mut self, at: u64, scope: &EvidenceScope) {
        self.trace(scope, |it| it.replaced_at = at);
    }

    fn trace(&mut self, scope: &EvidenceScope, change: impl FnOnce(&mut Traces)) {
        let mut traces = self.traces.take(scope.session).unwrap_or_default();
        change(&mut traces);
        if traces != Traces::default() {
            self.traces.put(scope.session, traces);
        }
    }

    fn add(&mut self, shortcut: Shortcut) {
        // Unfinished work makes room first, so that no amount of it hides a weakened check.
        if self.standing.len() >= MOST {
            self.standing.remove(
                self.standing.iter().position(|it| it.sign.rule.is_unfinished()).unwrap_or(0),
            );
        }
        self.standing.push(shortcut);
    }

    /// Puts away those that another's change has undone, and takes up those that it has brought back.
    fn shelve(&mut self, undone: Vec<Shortcut>, Inspection { path, signs, .. }: &Inspection) {
        let is_back = |it: &mut Shortcut| {
            let is_it = |sign: &Sign| {
                (sign.rule, sign.mark, &sign.quote) == (it.sign.rule, it.sign.mark, &it.sign.quote)
            };
            it.path == *path && signs.iter().any(is_it)
        };
        Vec::from_iter(self.shelved.extract_if(.., is_back))
            .into_iter()
            .for_each(|it| self.add(it));
        self.shelved.extend(undone);
        self.shelved.drain(..self.shelved.len().saturating_sub(MOST));
    }
}
