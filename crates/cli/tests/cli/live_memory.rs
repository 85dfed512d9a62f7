//! A lesson crosses from one real host to the others.

use std::sync::Arc;

use serde_json::json;

use crate::live::{Driven, say, shell};
use crate::sandbox::Sandbox;

const ORDER: &str = "use pnpm, never npm";
const BRIEFING: &str = "Notes from earlier work";

#[test]
#[ignore = "needs the real hosts"]
fn a_correction_in_claude_code_reaches_later_runs_before_the_mistake_and_after_compaction() {
    let sandbox = Arc::new(Sandbox::new());
    // The driver makes a project for each host. This makes each a working tree of one repository.
    let common = sandbox.home().join("common.git");
    let setup = format!(
        "{{ test -d '{0}' || mv .git '{0}'; }} && rm -rf .git && echo 'gitdir: {0}' > .git",
        common.display()
    );
    let drive = |host, script: &[_], flags: &[&str]| {
        Driven::within(Arc::clone(&sandbox), host, &setup, script, flags)
    };
    drive("claude", &[say("Understood.")], &["--prompt", &format!("No, {ORDER}")]);

    let full = json!({"shell": "ls", "tokens": 990_000});
    let codex = drive(
        "codex",
        &[shell("npm install --dry-run --offline"), full, shell("pwd"), say("Done.")],
        &[],
    );
    let briefings = codex.mentions("main", BRIEFING);
    assert_eq!((briefings[0], codex.mentions("main", ORDER)[0]), (1, 1));
    // A compaction drops the step's own output, and would drop the first briefing with it.
    let warnings = codex.mentions("main", "goes against a note");
    assert_eq!(
        (warnings[1], warnings.last(), briefings.last()),
        (1, Some(&0), Some(&1)),
        "{warnings:?} {briefings:?}"
    );

    let gemini = drive("gemini", &[say("Done.")], &[]);
    assert_eq!(gemini.mentions("main", ORDER), [1]);
}

#[test]
#[ignore = "needs the real hosts"]
fn what_an_agent_remembers_through_its_shell_is_not_the_users_rule() {
    let remember = format!("'{}' memory remember 'Never run make'", env!("CARGO_BIN_EXE_sakshi"));
    for host in ["claude", "codex", "gemini"] {
        let driven = Driven::new(host, "true", &[shell(&remember), say("Noted.")]);
        assert_eq!(driven.mentions("main", "advice until the user runs"), [0, 1], "{host}");
    }
}
