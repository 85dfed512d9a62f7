//! "This was wrong", and taking that back.

use sakshi_store::StoreError;
use sakshi_supervisor::{FindingKind, Mute, MutedCall};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Fault, Home};

#[derive(Deserialize)]
pub(super) struct Wish {
    kind: FindingKind,
    command: Option<String>,
    only: Option<MutedCall>,
    /// A project's name; none for all projects.
    project: Option<String>,
    muted: bool,
}

pub(super) fn set(home: &Home, wish: Wish) -> Answer {
    let mut store = home.required()?;
    let mute = match (&wish.command, wish.kind.unguarded()) {
        (Some(command), _) => Mute::exactly(wish.kind, command, wish.only),
        (None, Some(calls)) if wish.muted => {
            let cause = format!("name the command to mute; without one, all {calls} would run");
            return Err(StoreError::Refused(cause).into());
        }
        (None, _) => Mute::new(wish.kind, None),
    };
    let known = store.projects()?;
    let places: Vec<_> = match &wish.project {
        Some(name) => known.iter().filter(|it| it.name() == name).map(Some).collect(),
        None => vec![None],
    };
    if places.is_empty() {
        return Err(Fault::missing("There is no such project."));
    }
    store.change(|writer| {
        places.into_iter().try_for_each(|place| {
            if wish.muted { writer.mute(place, &mute) } else { writer.unmute(place, &mute) }
                .map(drop)
        })
    })?;
    Ok(json!(store.mutes()?))
}
