//! A hook that takes a snapshot, beside Git doing the same.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use crate::repository::Repository;

pub(crate) const ROUNDS: usize = 41;

pub(crate) fn print_heading() {
    println!("Median wall time in ms. One file changes in each round, during the call.");
    println!(
        "{:<14} {:>7} {:>6} {:>7} {:>7} {:>7} {:>9} {:>6} {:>6} {:>11}",
        "tree",
        "files",
        "first",
        "Git",
        "before",
        "after",
        "Git/after",
        "edit",
        "read",
        "read before"
    );
}

pub(crate) fn time(command: &mut Command, input: &str) -> anyhow::Result<Duration> {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::null()).spawn()?;
    child.stdin.take().context("no pipe")?.write_all(input.as_bytes())?;
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok(started.elapsed())
}

pub(crate) fn median(times: &mut [Duration]) -> f64 {
    times.sort();
    times.get(times.len() / 2).map_or(f64::NAN, |it| it.as_secs_f64() * 1000.0)
}

/// Prints one row, and returns how many times as fast as Git the slower of a call's two hooks is.
pub(crate) fn compare(repository: &Repository) -> anyhow::Result<f64> {
    let Repository { root, home, program, files, .. } = repository;
    let payload = |event: &str, tool: &str, input: Value, id: String| {
        json!({"session_id": "s", "cwd": root, "hook_event_name": event, "tool_name": tool, "tool_input": input, "tool_use_id": id,
            "tool_response": {"stdout": "", "stderr": "", "interrupted": false}, "source": "startup"}).to_string()
    };
    let hook =
        |payload: String| time(repository.command(program).args(["hook", "claude"]), &payload);
    // Git gets objects and an index of its own, so that it too leaves the repository alone.
    fs::create_dir(home.join("objects"))?;
    fs::copy(root.join(".git/index"), home.join("index"))?;
    let git = |args: &[&str]| {
        let mut git = repository.command("git");
        git.env("GIT_INDEX_FILE", home.join("index"))
            .env("GIT_OBJECT_DIRECTORY", home.join("objects"));
        time(git.env("GIT_ALTERNATE_OBJECT_DIRECTORIES", root.join(".git/objects")).args(args), "")
    };
    let by_git =
        || anyhow::Ok(git(&["-c", "core.safecrlf=false", "add", "-A"])? + git(&["write-tree"])?);
    by_git()?;

    let first = hook(payload("SessionStart", "", json!({}), String::new()))?;
    let is_paused = || {
        fs::read_dir(home.join("sakshi/snapshots")).is_ok_and(|mut all| {
            all.any(|it| it.is_ok_and(|it| it.path().extension().is_some_and(|it| it == "paused")))
        })
    };
    let waiting = Instant::now();
    while is_paused() {
        ensure!(
            waiting.elapsed().as_secs() < 130,
            "no snapshot could be had of {}",
            root.display()
        );
        std::thread::sleep(Duration::from_millis(100));
    }
    let in_background = waiting.elapsed();

    let file = files
        .iter()
        .skip(files.len() / 2)
        .find(|it| it.is_file() && !it.is_symlink())
        .context("no file")?;
    let original = fs::read(file)?;
    let [mut of_git, mut before, mut after, mut edit, mut read, mut read_before] =
        [const { Vec::new() }; 6];
    for round in 0..ROUNDS {
        let shell = |event| {
            payload(
                event,
                "Bash",
                json!({"command": format!("./generate {round}")}),
                format!("s{round}"),
            )
        };
        before.push(hook(shell("PreToolUse"))?);
        Repository::append(file, &format!("# line {round}\n"))?;
        after.push(hook(shell("PostToolUse"))?);
        of_git.push(by_git()?);

        let written = |event| {
            payload(
                event,
                "Edit",
                json!({"file_path": file, "old_string": format!("{round}"), "new_string": "x"}),
                format!("e{round}"),
            )
        };
        hook(written("PreToolUse"))?;
        Repository::append(file, &format!("# edit {round}\n"))?;
        edit.push(hook(written("PostToolUse"))?);

        // Each build runs twice and is timed the second time, so that neither has the warmer caches.
        let look = |turn: u8| {
            let input = json!({"command": format!("cat notes/{round}/{turn}")});
            payload("PostToolUse", "Bash", input, format!("r{round}-{turn}"))
        };
        if let Some(earlier) = std::env::var_os("SAKSHI_BEFORE") {
            let mut earlier = repository.command(earlier);
            earlier.args(["hook", "claude"]).env("SAKSHI_HOME", home.join("earlier"));
            time(&mut earlier, &look(0))?;
            read_before.push(time(&mut earlier, &look(1))?);
        }
        hook(look(0))?;
        read.push(hook(look(1))?);
    }
    let diff = repository.command(program).args(["diff", "--json"]).output()?.stdout;
    fs::write(file, original)?;
    let seen = serde_json::from_slice::<Value>(&diff)?["files"][0]["added"].as_u64();
    ensure!(seen >= Some(2 * ROUNDS as u64), "the hooks saw {seen:?} of the changes");

    let [git, before, after, edit, read, earlier] =
        [&mut of_git, &mut before, &mut after, &mut edit, &mut read, &mut read_before]
            .map(|it| median(it));
    let (name, count, first) = (&repository.name, files.len(), first.as_millis());
    println!(
        "{name:<14} {count:>7} {first:>6} {git:>7.1} {before:>7.1} {after:>7.1} {:>9.2} {edit:>6.1} {read:>6.1} {earlier:>11.1}",
        git / after
    );
    if in_background.as_millis() > 50 {
        println!(
            "{:<14} and {:.1} s in the background for the first snapshot",
            "",
            in_background.as_secs_f64()
        );
    }
    Ok(git / after.max(before))
}
