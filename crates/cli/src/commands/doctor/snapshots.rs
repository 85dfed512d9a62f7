//! Whether hooks can take snapshots of the working directory's tree.

use std::path::Path;

use jiff::Timestamp;
use sakshi_model::event::tree::name_files;
use sakshi_worktree::{Error, Health};

use super::{Diagnosis, Severity};
use crate::terminal::counted;
use crate::{places, policy_files};

const SUBJECT: &str = "Snapshots";

pub(super) fn examine() -> Vec<Diagnosis> {
    let (project, policy) = (places::project(), policy_files::own());
    let place =
        places::environment().tree_at(Path::new(project.root().unwrap_or_default()), &policy);
    let examined = place.and_then(|place| {
        Ok((place.check_pause(Timestamp::now()).and_then(|()| place.examine())?, place.size()))
    });
    let (Health { files, large_files }, size) = match examined {
        Ok(examined) => examined,
        Err(error) => return vec![failure(&error)],
    };
    let rules = policy.snapshots;
    let kept = format!(
        "{} here; changes are kept for {}; {} MB are in use, and the limit is {}",
        counted(files as u64, "file"),
        counted(rules.days.into(), "day"),
        size.div_ceil(1 << 20),
        rules.tree_megabytes
    );
    let skipped = (!large_files.is_empty()).then(|| {
        let named = name_files(large_files.iter().map(String::as_str), 0);
        Severity::Note
            .of(SUBJECT, format!("not saved, being over {} MB: {named}", rules.file_megabytes))
    });
    [Severity::Ok.of(SUBJECT, kept)].into_iter().chain(skipped).collect()
}

fn failure(error: &Error) -> Diagnosis {
    let detail = format!(
        "none are taken here, since {error}. Commands are judged by their text, and there is no undo"
    );
    match error {
        Error::Disabled => Severity::Note.of(SUBJECT, detail),
        Error::HomeFolder => Severity::Note.of(SUBJECT, detail).remedy("Start agents in a project's folder."),
        Error::Paused(_) | Error::TimedOut | Error::TooLarge => Severity::Warning
            .of(SUBJECT, detail)
            .remedy("Have Git ignore large folders that are no source. Hooks try again within six hours, or after `sakshi snapshots delete`."),
        _ => Severity::Warning.of(SUBJECT, detail),
    }
}
