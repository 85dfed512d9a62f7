//! "This was wrong", and taking that back.

use sakshi_supervisor::{FindingKind, Mute};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Fault, Home};

#[derive(Deserialize)]
pub(super) struct Wish {
    kind: FindingKind,
    command: Option<String>,
    /// A project's name; none for all projects.
    project: Option<String>,
    muted: bool,
}

pub(super) fn set(home: &Home, wish: Wish) -> Answer {
    let mut store = home.required()?;
    let mute = Mute::new(wish.kind, wish.command.as_deref());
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
