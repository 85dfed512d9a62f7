//! The declarations, as `--model` and `--set` change them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};
use sakshi_studies::{Declarations, Study, StudyError};

use crate::models::{Source, located, refusal};
use crate::terminal;

pub(super) struct Changes {
    pub(super) declarations: Declarations,
    /// The file that each replaced declaration came from.
    files: BTreeMap<Study, String>,
    pub(super) described: Vec<String>,
}

impl Changes {
    pub(super) fn load(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut declarations = Declarations::built_in()?;
        let (mut files, mut described) = (BTreeMap::new(), Vec::new());
        for path in paths {
            let source @ Source { name, .. } = &Source::open(Some(path))?;
            for model in source.models()? {
                let study =
                    declarations.replace(model).map_err(|it| anyhow!(located(name, &it)))?;
                if let Some(other) = files.insert(study, name.clone()) {
                    bail!("{other} and {name} both declare the {study} study");
                }
                described.push(format!("The {study} study is declared by {name}."));
            }
        }
        Ok(Self { declarations, files, described })
    }

    pub(super) fn replaced(&self) -> Vec<Study> {
        self.files.keys().copied().collect()
    }

    /// Applies the overrides, and checks every declaration that `studies` will read.
    pub(super) fn apply(&mut self, overrides: &[String], studies: &[Study]) -> anyhow::Result<()> {
        let read: BTreeSet<Study> =
            studies.iter().flat_map(|it| it.builds_on().iter().chain([it])).copied().collect();
        if let Some((study, file)) = self.files.iter().find(|(study, _)| !read.contains(study)) {
            bail!("{file} declares the {study} study, which this run does not use");
        }
        for text in overrides {
            let (key, value) = text
                .split_once('=')
                .with_context(|| format!("--set takes KEY=VALUE, not `{text}`"))?;
            let (key, candidates) = match key.trim().split_once('.') {
                Some((study, key)) => (key, vec![super::named(study)?]),
                None => (key.trim(), studies.to_vec()),
            };
            if let Some(unused) = candidates.iter().find(|study| !read.contains(study)) {
                bail!("--set {text}: this run does not use the {unused} study");
            }
            let key = key.replace('-', "_");
            for study in self.owners(&key, &candidates, &read)? {
                let model = self.declarations.model_mut(study);
                model.set(&key, value).map_err(|it| anyhow!(located("", &it)))?;
                self.described.push(format!("In the {study} study, {key} is set to {value}."));
            }
        }
        for study in read {
            let unread = self.declarations.check(study).map_err(|error| self.explained(error))?;
            for warning in self.declarations.model(study).warnings.iter().chain(&unread) {
                terminal::warning(&located(self.file(study), warning));
            }
        }
        Ok(())
    }

    pub(super) fn explained(&self, error: StudyError) -> anyhow::Error {
        match error {
            StudyError::Declaration { study, problems } => refusal(self.file(study), &problems),
            other => other.into(),
        }
    }

    /// Those of the `candidates` that have the setting.
    fn owners(
        &self,
        key: &str,
        candidates: &[Study],
        read: &BTreeSet<Study>,
    ) -> anyhow::Result<Vec<Study>> {
        let keys = |study: &Study| {
            self.declarations.model(*study).settings().filter(|key| *key != "study")
        };
        let has_it = |study: &&Study| keys(study).any(|known| known == key);
        let owners: Vec<Study> = candidates.iter().filter(has_it).copied().collect();
        match (candidates, read.iter().find(has_it)) {
            _ if !owners.is_empty() => Ok(owners),
            (_, Some(other)) => {
                bail!("`{key}` belongs to the {other} study; write --set {other}.{key}=…")
            }
            ([study], None) => {
                let known = Vec::from_iter(keys(study)).join(", ");
                bail!("the {study} study has no setting `{key}`; it has {known}")
            }
            _ => bail!("no study has a setting `{key}`; `sakshi study NAME --print` shows them"),
        }
    }

    fn file(&self, study: Study) -> &str {
        self.files.get(&study).map_or(study.name(), String::as_str)
    }
}
