//! Random changes by an agent and a user, and then an undo.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sakshi_model::event::{Call, Tool};

use crate::scratch::{Files, Scratch, files_in};

/// Some are committed, some untracked and one ignored. `a` is a file or a folder by turns.
const PATHS: [&str; 8] =
    ["one.py", "two.py", "src/three.py", "src/deep/four.py", "new.txt", "a", "a/b", ".env"];
const SETUP: &str = "git init -q .; mkdir -p src/deep; echo .env > .gitignore
    for file in one.py two.py src/three.py src/deep/four.py; do seq -f \"$file %g\" 6 > $file; done
    git add -A; git commit -qm first; echo 'before the run' >> two.py; echo KEY=1 > .env";

#[derive(Debug, Clone)]
enum Act {
    Insert(usize),
    RemoveLine(usize),
    Replace(Vec<u8>),
    Delete,
    Chmod(u32),
    Link,
    Rename(usize),
}

#[derive(Debug, Clone)]
struct Step {
    is_agent: bool,
    is_by_tool: bool,
    path: usize,
    act: Act,
}

fn step() -> impl Strategy<Value = Step> {
    let act = prop_oneof![
        5 => (0..9usize).prop_map(Act::Insert),
        2 => (0..9usize).prop_map(Act::RemoveLine),
        1 => prop::collection::vec(any::<u8>(), 0..40).prop_map(Act::Replace),
        1 => Just(Act::Delete),
        1 => prop::sample::select(&[0o600, 0o644, 0o755, 0o640][..]).prop_map(Act::Chmod),
        1 => Just(Act::Link),
        1 => (0..PATHS.len() - 1).prop_map(Act::Rename),
    ];
    (prop::bool::weighted(0.6), any::<bool>(), 0..PATHS.len(), act)
        .prop_map(|(is_agent, is_by_tool, path, act)| Step { is_agent, is_by_tool, path, act })
}

/// Does a step as far as the tree allows it. Each line that it writes is `mark`, which no other has.
fn perform(root: &Path, step: &Step, mark: &str) -> std::io::Result<()> {
    let file = root.join(PATHS[step.path]);
    // Nothing is written through a link.
    if file.parent().is_some_and(Path::is_symlink)
        || (file.is_symlink() && !matches!(step.act, Act::Delete))
    {
        return Ok(());
    }
    fs::create_dir_all(file.parent().unwrap())?;
    let bytes = fs::read(&file).unwrap_or_default();
    let (mut lines, line) =
        (Vec::from_iter(bytes.split_inclusive(|byte| *byte == b'\n')), format!("{mark}\n"));
    match &step.act {
        Act::Insert(at) => lines.insert((*at).min(lines.len()), line.as_bytes()),
        Act::RemoveLine(at) if *at < lines.len() => _ = lines.remove(*at),
        Act::RemoveLine(_) => return Ok(()),
        Act::Replace(other) => lines = vec![line.as_bytes(), other],
        Act::Delete => return fs::remove_file(&file).or_else(|_| fs::remove_dir_all(&file)),
        Act::Chmod(mode) if file.is_file() => {
            return fs::set_permissions(&file, PermissionsExt::from_mode(*mode));
        }
        Act::Link if !file.is_dir() => {
            return fs::remove_file(&file).or(Ok(())).and_then(|()| symlink(mark, &file));
        }
        Act::Rename(to)
            if file.is_file() && !root.join(PATHS[*to]).parent().unwrap().is_symlink() =>
        {
            return fs::rename(&file, root.join(PATHS[*to]));
        }
        Act::Chmod(_) | Act::Link | Act::Rename(_) => return Ok(()),
    }
    fs::write(&file, lines.concat())
}

fn has_mark(files: &Files, mark: &str) -> bool {
    files.values().any(|(_, bytes)| bytes.windows(mark.len()).any(|it| it == mark.as_bytes()))
}

fn check(steps: &[Step]) {
    let scratch = Scratch::new(SETUP);
    let (root, git) = (scratch.root(), files_in(&scratch.root().join(".git"), true));
    let (id, start) = (scratch.snapshot(), scratch.files());
    let mark = |number: usize| format!("<step {number}>");
    // The paths that each side has changed.
    let mut touched = [Vec::new(), Vec::new()];
    for (number, step) in steps.iter().enumerate() {
        let (before, work) = (scratch.files(), || drop(perform(&root, step, &mark(number))));
        let is_edit = step.is_by_tool
            && matches!(step.act, Act::Insert(_) | Act::RemoveLine(_) | Act::Replace(_));
        match step.is_agent {
            true if is_edit => drop(scratch.call(Call::new(Tool::Edit, PATHS[step.path]), work)),
            true => drop(scratch.call(Call::new(Tool::Shell, "./work"), work)),
            false => work(),
        }
        let after = scratch.files();
        let changed =
            before.keys().chain(after.keys()).filter(|path| before.get(*path) != after.get(*path));
        touched[usize::from(step.is_agent)].extend(changed.cloned());
    }
    let end = scratch.files();
    let undone = scratch.undo(Some(&id));
    let (now, [by_user, by_agent]) = (scratch.files(), touched);
    assert_eq!(files_in(&root.join(".git"), true), git);
    assert!(undone.left.is_empty(), "{undone:?}");

    if !undone.conflicts.is_empty() {
        let meet = |one: &Path, other: &Path| one.starts_with(other) || other.starts_with(one);
        assert!(
            by_user.iter().any(|it| by_agent.iter().any(|other| meet(it, other)))
                || steps.iter().any(|it| !it.is_agent && PATHS[it.path].starts_with('a')),
            "{undone:?}"
        );
        return assert_eq!(now, end);
    }
    for path in start.keys().chain(end.keys()).chain(now.keys()) {
        match (by_user.contains(path), by_agent.contains(path)) {
            (false, _) => assert_eq!(now.get(path), start.get(path), "{path:?}"),
            (true, false) => assert_eq!(now.get(path), end.get(path), "{path:?}"),
            (true, true) => {}
        }
    }
    let user_moved = steps.iter().any(|it| !it.is_agent && matches!(it.act, Act::Rename(_)));
    for (number, step) in steps.iter().enumerate() {
        match step.is_agent {
            false => assert!(
                has_mark(&now, &mark(number)) || !has_mark(&end, &mark(number)),
                "the user's step {number}"
            ),
            true => {
                assert!(!has_mark(&now, &mark(number)) || user_moved, "the agent's step {number}")
            }
        }
    }
    if let Some(before) = undone.snapshot_before {
        scratch.undo(Some(&before));
        assert_eq!(scratch.files(), end);
    }
}

fn config() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(96, |it| it.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn undo_gives_back_the_exact_bytes_and_modes_and_keeps_all_of_the_users(steps in prop::collection::vec(step(), 1..12)) {
        check(&steps);
    }

    #[test]
    fn an_agent_alone_is_always_undone_whole(steps in prop::collection::vec(step(), 1..16)) {
        check(&Vec::from_iter(steps.into_iter().map(|it| Step { is_agent: true, ..it })));
    }
}
