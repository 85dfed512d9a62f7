//! A workflow, a task file or a manifest, and the same text as a result from CI.
#![no_main]

use sakshi_ci::{Files, learn};
use sakshi_fuzz::watch::{POLICY, play, ran};
use sakshi_fuzz::{parts, through_json};

struct OneFile<'a> {
    path: &'a str,
    text: &'a str,
}

impl Files for OneFile<'_> {
    fn read(&self, path: &str) -> Option<String> {
        (path == self.path).then(|| self.text.to_owned())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let below = self.path.strip_prefix(folder).unwrap_or_default().trim_start_matches('/');
        below.split('/').take(1).map(String::from).collect()
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [path, text] = parts(text);
    let project = learn(&OneFile { path, text });
    assert_eq!(through_json(&project), project);
    assert_eq!(project.covered_by(&[(text, "")]).len(), project.checks.len());
    play(&POLICY, ["gh pr checks", "gh run view", "gh run list"].map(|it| ran(it, text, 1)));
});
