//! The TOML and JSON that the manual shows.

use sakshi_policy::DEFAULT_TOML;
use serde::de::IgnoredAny;

use crate::page::{Page, Piece};
use crate::project::Project;

pub(crate) fn unloadable(pages: &[Page]) -> Vec<String> {
    let project = Project::new();
    let refusal = |command: &str| {
        let output = project.shell(command).output().unwrap();
        (!output.status.success() || !output.stderr.is_empty())
            .then(|| String::from_utf8(output.stderr).unwrap())
    };
    // TOML is a policy, or else a tuning.
    let load_toml = |piece: &Piece| {
        project.write("sample.toml", &piece.text);
        let cause = refusal("sakshi policy --policy sample.toml")?;
        refusal("sakshi appraise --show-tuning --tuning sample.toml")?;
        Some(format!("{}: {cause}", piece.place))
    };
    let load_json = |piece: &Piece| {
        let mut values = serde_json::Deserializer::from_str(&piece.text).into_iter::<IgnoredAny>();
        values.find_map(Result::err).map(|cause| format!("{}: {cause}", piece.place))
    };
    let defaults: toml::Table = DEFAULT_TOML.parse().unwrap();
    let is_of_the_policy = |piece: &&Piece| {
        piece.text.split(['.', ' ']).next().is_some_and(|key| defaults.contains_key(key))
    };
    let mut complaints = Vec::new();
    for page in pages {
        complaints.extend(page.toml_blocks.iter().filter_map(load_toml));
        complaints.extend(page.json_blocks.iter().filter_map(load_json));
        complaints.extend(page.assignments.iter().filter(is_of_the_policy).filter_map(load_toml));
    }
    complaints
}
