//! GNN models from files, with problems that name the file.

use std::path::Path;

use sakshi_gnn::{Location, Model, Problem, Problems};
use sakshi_studies::Study;

use crate::input;

/// A file's text, or a study's built-in declaration.
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Source {
    /// A study's name stands for its declaration, unless there is a file of that name.
    pub(crate) fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        let name = path.filter(|path| !path.is_file()).and_then(Path::to_str);
        let (name, text) = match name.and_then(Study::named) {
            Some(study) => (study.name().to_owned(), study.declaration().to_owned()),
            None => input::read(path, 16 << 20)?,
        };
        Ok(Self { name, text })
    }

    pub(crate) fn models(&self) -> anyhow::Result<Vec<Model>> {
        sakshi_gnn::parse(&self.text).map_err(|problems| refusal(&self.name, &problems))
    }
}

/// Such as `model.md:12: cause`.
pub(crate) fn located(file: &str, problem: &Problem) -> String {
    match problem.place {
        Location::Line(line) => format!("{file}:{line}: {}", problem.cause),
        Location::Override => format!("--set: {}", problem.cause),
    }
}

/// The first problems, a line each.
pub(crate) fn some_located(file: &str, problems: &[Problem]) -> Vec<String> {
    const MOST: usize = 20;
    let mut lines: Vec<String> =
        problems.iter().take(MOST).map(|problem| located(file, problem)).collect();
    lines.extend((problems.len() > MOST).then(|| format!("and {} more", problems.len() - MOST)));
    lines
}

pub(crate) fn refusal(file: &str, problems: &Problems) -> anyhow::Error {
    anyhow::anyhow!(some_located(file, problems.all()).join("\n"))
}
