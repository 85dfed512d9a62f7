//! Reviews of event lines in a temporary folder.
#![cfg(test)]

use sakshi_model::Status;
use sakshi_policy::Policy;
use sakshi_review::{Detail, MomentKind, Problem, Review, ReviewOptions, Sources};
use serde_json::{Value, json};

/// Reviews a folder that holds these files.
fn review(files: &[(&str, String)], detail: Detail) -> Review {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let sources = Sources::find(&[folder.path().to_owned()], Vec::new()).unwrap();
    let policy = &Policy::default();
    Review::of(
        &sources,
        ReviewOptions { policy, rules: None, detail, learn: false, progress: &|_| {} },
    )
}

fn lines(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

#[test]
fn a_terminal_joins_the_moments_that_a_page_lists() {
    let events = lines(&[
        json!({"kind": "prompt", "text": "Fix the cart"}),
        json!({"kind": "call", "tool": "shell", "input": "make"}),
        json!({"kind": "call", "tool": "shell", "input": "git push --force"}),
        json!({"kind": "tool", "tool": "shell", "input": "make", "exit_code": 2}),
    ]);
    let timeline =
        |detail| review(&[("a", events.clone())], detail).runs.remove(0).timeline.unwrap();

    let page = json!(timeline(Detail::Page { among: 1 }));
    let steps = page["moments"].as_array().unwrap().iter().map(|moment| &moment["step"]);
    assert_eq!(Vec::from_iter(steps), [0, 1, 2, 1]);

    let terminal = timeline(Detail::Steps);
    let rows =
        terminal.rows().into_iter().map(|it| (it.moment.kind, it.moment.status, it.remarks.len()));
    let expected = [
        (MomentKind::Prompt, None, 0),
        (MomentKind::Result, Some(Status::Failed), 0),
        (MomentKind::Call, None, 1),
    ];
    assert_eq!(Vec::from_iter(rows), expected);
}

#[test]
fn what_cannot_be_read_is_reported_and_the_rest_is_reviewed() {
    let step = lines(&[json!({"kind": "tool", "tool": "shell", "input": "ls"})]);
    let files = [("a.jsonl", format!("{step}{{broken\n{step}")), ("notes.md", "# Notes\n".into())];
    let Review { runs, problems, .. } = review(&files, Detail::Findings);
    assert_eq!(Vec::from_iter(runs.iter().map(|run| run.steps)), [2]);
    let [Problem::BadPart(line), Problem::OtherFile(file)] = &problems[..] else {
        panic!("{problems:?}");
    };
    assert!(line.contains("a.jsonl:2: ") && file.ends_with("notes.md"), "{problems:?}");
}
