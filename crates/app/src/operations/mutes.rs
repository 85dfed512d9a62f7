//! Silencing a kind of finding, and taking that back.

use sakshi_git::Project;
use sakshi_model::{FindingKind, Mute, MutedCall};
use sakshi_store::StoredMute;
use serde::Deserialize;

use crate::{Access, Context, Effect, Error, Operation, Result};

/// Lists the mutes of all projects.
pub struct ListMutes;

impl Operation for ListMutes {
    const NAME: &'static str = "list_mutes";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Vec<StoredMute>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        cx.read(|store| store.mutes())
    }
}

/// Adds or removes a mute. The output says whether there was anything to change.
pub struct SetMute<'a> {
    pub mute: &'a Mute,
    /// Where; `None` for all projects.
    pub project: Option<&'a Project>,
    /// False to remove it.
    pub muted: bool,
}

impl Operation for SetMute<'_> {
    const NAME: &'static str = "set_mute";
    const ACCESS: Access = Access::PersonInAnyShell("mute a finding");
    const EFFECT: Effect = Effect::Replaces;
    type Output = bool;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Self { mute, project, muted } = self;
        Ok(cx.store()?.change(|writer| match muted {
            true => writer.mute(project, mute),
            false => writer.unmute(project, mute),
        })?)
    }
}

/// "This was wrong": mutes or unmutes just what one finding was about, and lists the mutes.
#[derive(Deserialize)]
pub struct MuteFinding {
    kind: FindingKind,
    command: Option<String>,
    only: Option<MutedCall>,
    /// A project's name; none for all projects.
    project: Option<String>,
    muted: bool,
}

impl Operation for MuteFinding {
    const NAME: &'static str = "mute_finding";
    const ACCESS: Access = Access::Person("mute a finding");
    const EFFECT: Effect = Effect::Replaces;
    type Output = Vec<StoredMute>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        if sakshi_detectors::kind_named(self.kind.as_str()).is_none() {
            return Err(Error::Invalid(format!("`{}` is no kind of finding", self.kind)));
        }
        let known = cx.required_store()?.projects()?;
        let mute = match (&self.command, sakshi_detectors::holds_calls(self.kind)) {
            (Some(command), _) => Mute::exactly(self.kind, command, self.only),
            (None, Some(calls)) if self.muted => {
                let cause = format!("name the command to mute; without one, all {calls} would run");
                return Err(Error::Refused(cause));
            }
            (None, _) => sakshi_detectors::muting::mute(self.kind, None),
        };
        // A folder that has become a repository is two projects of one name.
        let projects: Vec<_> = match &self.project {
            Some(name) => known.iter().filter(|it| it.name() == name).map(Some).collect(),
            None => vec![None],
        };
        if projects.is_empty() {
            return Err(Error::NotFound("There is no such project.".into()));
        }
        for project in projects {
            cx.call(SetMute { mute: &mute, project, muted: self.muted })?;
        }
        cx.call(ListMutes)
    }
}
