#![cfg(test)]

mod asking;
mod hostile;
mod learning;
mod results;

use std::collections::BTreeSet;

use sakshi_ci::{Files, ProjectChecks, is_source, learn};

const CI: &str = ".github/workflows/ci.yml";

type File<'a> = (&'a str, &'a str);

struct Project<'a>(&'a [File<'a>]);

impl Files for Project<'_> {
    fn read(&self, path: &str) -> Option<String> {
        assert!(is_source(path), "{path} is read, so it is a source");
        self.0.iter().find(|file| file.0 == path).map(|file| file.1.to_owned())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        assert!(!folder.starts_with(['/', '~']) && !folder.starts_with(".."), "{folder}");
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let names = self.0.iter().filter_map(|file| file.0.strip_prefix(&start)?.split('/').next());
        BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect()
    }
}

fn learned(files: &[File<'_>]) -> ProjectChecks {
    learn(&Project(files))
}

/// A line for each check: its kind, `?` if CI does not run it, and its command.
fn shown(checks: &ProjectChecks) -> Vec<String> {
    let lines = checks.checks.iter().map(|check| {
        let kind = if check.checks_types { "Types".into() } else { format!("{:?}", check.kind) };
        format!("{kind}{} {}", if check.in_ci { "" } else { "?" }, check.command)
    });
    lines.collect()
}

/// A workflow whose one step runs this script.
fn running(script: &str) -> String {
    format!("on: push\njobs:\n  a:\n    steps:\n      - run: {script:?}\n")
}
