//! Whether one model can be run.

use sakshi_gnn::{Model, Problem, Problems};
use sakshi_studies::{Declarations, Study, StudyError};
use serde::Serialize;

use crate::models::some_located;
use crate::terminal::{ALERT, BAD, DIM, GOOD, clean, paint};

#[derive(Default, Serialize)]
pub(super) struct Examination {
    file: String,
    parsed: bool,
    pub(super) admitted: bool,
    name: Option<String>,
    digest: Option<String>,
    /// The study that it declares.
    study: Option<&'static str>,
    pub(super) errors: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl Examination {
    pub(super) fn of(file: &str, model: &Model) -> Self {
        let study = model.parameter("study").and_then(|entry| Study::named(&entry.value));
        let checked = match study {
            Some(study) => as_study(study, model),
            None => model.admit().map(|_| Vec::new()),
        };
        let warnings = [&model.warnings[..], checked.as_deref().unwrap_or_default()].concat();
        Self {
            file: file.to_owned(),
            parsed: true,
            admitted: checked.is_ok(),
            name: Some(model.name.clone()),
            digest: Some(model.digest()),
            study: study.map(Study::name),
            errors: checked.err().map_or_else(Vec::new, |it| some_located(file, it.all())),
            warnings: some_located(file, &warnings),
        }
    }

    pub(super) fn unreadable(file: &str, problems: &Problems) -> Self {
        Self {
            file: file.to_owned(),
            errors: some_located(file, problems.all()),
            ..Self::default()
        }
    }

    pub(super) fn verdict(&self) -> String {
        match (self.parsed, self.admitted, self.study) {
            (false, ..) => "cannot be read".to_owned(),
            (true, false, _) => "parses, but cannot be run".to_owned(),
            (true, true, Some(study)) => format!("admitted, and runs as the {study} study"),
            (true, true, None) => "admitted; it names no study to run".to_owned(),
        }
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let verdict = paint(if self.admitted { GOOD } else { BAD }, self.verdict());
        let digest =
            self.digest.iter().map(|digest| paint(DIM, format!(" (sha256 {})", &digest[..12])));
        let mut lines =
            vec![format!("{}: {verdict}{}", clean(&self.file), digest.collect::<String>())];
        for (style, label, problems) in
            [(BAD, "error", &self.errors), (ALERT, "warning", &self.warnings)]
        {
            let label = paint(style, label);
            lines.extend(problems.iter().map(|problem| format!("  {label}: {}", clean(problem))));
        }
        lines
    }
}

/// Admission, and then the study's own reading of its settings.
fn as_study(study: Study, model: &Model) -> Result<Vec<Problem>, Problems> {
    let mut declarations = Declarations::built_in()?;
    declarations.replace(model.clone())?;
    declarations.check(study).map_err(|error| match error {
        StudyError::Declaration { problems, .. } => problems,
        other => Problem::new(model.place, other.to_string()).into(),
    })
}
