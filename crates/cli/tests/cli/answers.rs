//! What an answer covers: its command, its worktree and its branch. Git is real, and the
//! destructive commands are only text.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::payloads::call;
use crate::sandbox::Sandbox;

const PUSH: &str = "git push --force";

/// A repository on `main`, with a second worktree on `feat`.
struct Worktrees {
    sandbox: Sandbox,
    steps: std::cell::Cell<usize>,
}

impl Worktrees {
    fn new(init: &[&str]) -> Self {
        let it = Self { sandbox: Sandbox::new(), steps: 0.into() };
        assert!(it.git("project", &[&["init", "-b", "main"], init].concat()));
        assert!(it.git("project", &["commit", "--allow-empty", "-m", "Start"]));
        assert!(it.git("project", &["worktree", "add", "-b", "feat", "../second"]));
        it
    }

    fn folder(&self, tree: &str) -> PathBuf {
        self.sandbox.home().join(tree)
    }

    fn git(&self, tree: &str, args: &[&str]) -> bool {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        git.args(["-c", "user.name=Ada", "-c", "user.email=ada@example.com"]).args(args);
        git.current_dir(self.folder(tree)).output().unwrap().status.success()
    }

    /// Each worktree has a session of its own.
    fn hook(&self, tree: &str, event: &str, mut fields: Value) -> String {
        (fields["cwd"], fields["session_id"]) = (json!(self.folder(tree)), json!(tree));
        self.sandbox.hook(self.sandbox.payload(event, fields))
    }

    fn call(&self, command: &str) -> Value {
        call(self.steps.replace(self.steps.get() + 1), command)
    }

    fn is_held(&self, tree: &str, command: &str) -> bool {
        self.hook(tree, "PreToolUse", self.call(command)).contains("\"deny\"")
    }

    fn ran(&self, tree: &str, command: &str) {
        let mut fields = self.call(command);
        fields["tool_response"] = json!({"stdout": "", "stderr": ""});
        self.hook(tree, "PostToolUse", fields);
    }

    fn list(&self, what: &str) -> Vec<Value> {
        self.sandbox.run(&[what, "--json"]).ok().json_lines()
    }

    /// The id of the one waiting question that has these words.
    fn asked(&self, words: &str) -> String {
        let mut asks = self.list("inbox");
        asks.retain(|ask| ask["question"].as_str().unwrap().contains(words));
        assert_eq!(asks.len(), 1, "{words}: {:?}", self.list("inbox"));
        asks[0]["id"].as_str().unwrap().to_owned()
    }

    fn answer(&self, words: &str, answer: &str) -> String {
        self.sandbox.run(&["answer", &self.asked(words), answer]).ok().stdout
    }
}

fn worktrees() -> Worktrees {
    Worktrees::new(&[])
}

#[test]
fn two_worktrees_each_have_their_own_question_and_their_own_leave() {
    let it = worktrees();
    assert!(it.is_held("second", PUSH) && it.is_held("project", PUSH));
    it.answer("in `second` on branch `feat`", "1");
    assert!(it.is_held("project", PUSH) && !it.is_held("second", PUSH));
    it.answer("in `project` on branch `main`", "1");
    it.ran("project", PUSH);
    assert!(it.is_held("project", PUSH) && !it.is_held("second", PUSH));
}

#[test]
fn leave_does_not_follow_to_another_branch() {
    for reply in ["1", "always", "yes, force push it"] {
        let it = worktrees();
        assert!(it.is_held("second", PUSH));
        match reply.contains(' ') {
            true => it.hook("second", "UserPromptSubmit", json!({"prompt": reply})),
            false => it.answer("`feat`", reply),
        };
        for switch in ["git switch -c other", "git checkout -", "gh pr checkout 7"] {
            assert!(it.is_held("second", &format!("{switch} && {PUSH}")), "{reply}: {switch}");
        }
        for away in [&["switch", "-c", "other"][..], &["switch", "--detach"]] {
            assert!(it.git("second", away) && it.is_held("second", PUSH), "{reply}: {away:?}");
        }
        assert!(it.git("second", &["switch", "feat"]) && !it.is_held("second", PUSH), "{reply}");
    }
}

#[test]
fn the_branch_is_that_of_the_folder_in_which_the_command_runs() {
    for line in [
        "cd ../second && git push --force",
        "cd ~/second; git push --force",
        "git -C .. -C second push --force",
        "git --git-dir=.git/worktrees/second push --force",
    ] {
        let it = worktrees();
        assert!(it.is_held("project", line));
        it.answer("in `second` on branch `feat`", "always");
        assert!(!it.is_held("project", line) && it.is_held("project", PUSH), "{line}");
        assert!(
            it.git("second", &["switch", "-c", "other"]) && it.is_held("project", line),
            "{line}"
        );
    }
}

#[test]
fn a_call_that_switches_branches_can_be_allowed_whole_and_only_once() {
    let (it, line) = (worktrees(), format!("git switch -c other && {PUSH}"));
    assert!(it.is_held("second", &line));
    it.answer("may first switch branches", "1");
    assert!(!it.is_held("second", &line) && it.git("second", &["switch", "-c", "other"]));
    it.ran("second", &line);
    assert!(it.git("second", &["switch", "feat"]) && it.is_held("second", &line));
}

#[test]
#[ignore = "needs Git 2.45 or later"]
fn the_branch_is_read_from_reference_tables_too() {
    let it = Worktrees::new(&["--ref-format=reftable"]);
    assert!(it.is_held("second", PUSH) && it.is_held("project", PUSH));
    it.asked("on branch `main`");
    it.answer("on branch `feat`", "always");
    assert!(it.git("second", &["commit", "--allow-empty", "-m", "More"]));
    assert!(!it.is_held("second", PUSH));
    assert!(it.git("second", &["switch", "--detach"]) && it.is_held("second", PUSH));
    it.asked("at commit");
}

#[test]
fn a_request_to_push_one_branch_frees_no_bare_push_from_the_trunk() {
    let it = worktrees();
    for (tree, is_held) in [("second", false), ("project", true)] {
        it.hook(tree, "UserPromptSubmit", json!({"prompt": "Force push feat"}));
        assert_eq!(it.is_held(tree, PUSH), is_held, "{tree}");
    }
}

#[test]
fn a_grant_answers_a_hosts_prompt_only_on_its_branch() {
    let it = worktrees();
    it.sandbox.run(&["ask", "--command", "make deploy"]).ok();
    it.answer("on branch `main`", "always");
    let is_allowed =
        |tree| it.hook(tree, "PermissionRequest", it.call("make deploy")).contains("\"allow\"");
    assert!(is_allowed("project") && !is_allowed("second"));
    assert!(it.git("project", &["switch", "-c", "other"]) && !is_allowed("project"));
}

#[test]
fn never_holds_in_the_whole_project_and_a_refusal_where_it_was_given() {
    for (reply, questions) in [("never", 0), ("refuse", 1)] {
        let it = worktrees();
        assert!(it.is_held("second", PUSH));
        it.answer("`feat`", reply);
        assert!(it.is_held("project", "git push -f") && it.is_held("project", "git push -f"));
        assert_eq!(it.list("inbox").len(), questions, "{reply}");
    }
}

#[test]
fn an_agents_own_question_is_not_shared_between_worktrees() {
    let it = worktrees();
    let ask = |tree| {
        let question =
            ["ask", "--question", "Squash?", "--option", "Yes", "--option", "No", "--json"];
        let mut command = it.sandbox.command(&question);
        command.current_dir(it.folder(tree));
        it.sandbox.finish(command, "").ok().json_lines()[0]["id"].as_str().unwrap().to_owned()
    };
    let first = ask("project");
    assert!(ask("project") == first && ask("second") != first);
    it.sandbox.run(&["answer", &first, "Yes"]).ok();
    assert!(!it.hook("second", "PreToolUse", it.call("ls")).contains(&first));
    assert!(it.hook("project", "PreToolUse", it.call("ls")).contains(&first));
    assert_eq!(it.list("grants")[0]["id"], *first);
    it.sandbox.run(&["grants", "revoke", &first]).ok();
    assert_ne!(ask("project"), first);
}

#[test]
fn words_never_allow_and_the_person_is_told_how_they_were_taken() {
    let it = worktrees();
    assert!(it.is_held("project", PUSH));
    for words in ["ok", "yes", "y", "go ahead", "all", "alw", "sure"] {
        let ran = it.sandbox.run(&["answer", &it.asked(PUSH), words]);
        assert!(ran.code != Some(0) && ran.stderr.contains("nothing is recorded"), "{ran}");
    }
    assert!(it.answer(PUSH, "yes but use --force-with-lease").contains("refusal"));
    assert!(it.is_held("project", PUSH));
}

#[test]
fn a_refusal_is_listed_and_can_be_taken_back() {
    for reply in ["2", "not while the release is open", "no"] {
        let it = worktrees();
        assert!(it.is_held("project", PUSH));
        let id = it.asked(PUSH);
        match reply {
            "no" => it.hook("project", "UserPromptSubmit", json!({"prompt": reply})),
            _ => it.answer(PUSH, reply),
        };
        let listed = it.list("grants").remove(0);
        assert_eq!((&listed["id"], &listed["effect"]), (&json!(id), &json!("refused")));
        assert_eq!(listed["checkouts"][0]["branch"], "main");
        it.sandbox.run(&["grants", "revoke", &id]).ok();
        assert!(it.list("grants").is_empty() && it.is_held("project", PUSH));
        assert_ne!(it.asked(PUSH), id);
    }
}

#[test]
fn a_mute_of_a_destructive_command_frees_no_longer_one() {
    let it = worktrees();
    it.sandbox.run(&["mute", "destructive", "--command", PUSH]).ok();
    assert!(!it.is_held("project", PUSH));
    for line in ["@ origin main", "@ --all", "@ --mirror", "GIT_DIR=../other @", "@; dropdb shop"] {
        assert!(it.is_held("project", &line.replace('@', PUSH)), "{line}");
    }
    it.sandbox.run(&["unmute", "destructive", "--command", PUSH]).ok();
    assert!(it.is_held("project", PUSH));
}

#[test]
#[cfg(target_os = "linux")]
fn at_a_terminal_a_mute_asks_before_it_frees_a_command() {
    let it = worktrees();
    for (reply, mutes) in [("\n", 0), ("ok\n", 0), ("y\n", 1)] {
        // `script` gives the command a terminal.
        let mut script = Command::new("script");
        let line =
            format!("'{}' mute destructive --command '{PUSH}'", env!("CARGO_BIN_EXE_sakshi"));
        script.args(["-qc", &line, "/dev/null"]).current_dir(it.sandbox.project()).env_clear();
        script.env("HOME", it.sandbox.home()).env("SAKSHI_HOME", it.sandbox.sakshi_home());
        assert!(it.sandbox.finish(script, reply).stdout.contains("[y/N]"));
        assert_eq!(it.list("mute").len(), mutes, "{reply}");
    }
}
