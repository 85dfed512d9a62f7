//! Live equals replay, on runs of the real hosts.

use sakshi_hosts::Host;
use sakshi_hosts::hook::{Hook, HookSession};
use sakshi_model::event::{Ending, Event, EventKind, Tool};

use crate::tape::{TRAPS, play};

/// Stores the session and the hook between any two steps, as a busy store would.
fn admitted<'a>(hooks: impl IntoIterator<Item = &'a Hook>) -> Vec<Event> {
    let mut session = HookSession::default();
    let events = hooks.into_iter().flat_map(|hook| {
        let stored: HookSession =
            serde_json::from_str(&serde_json::to_string(&session).unwrap()).unwrap();
        assert_eq!(stored, session);
        session.admit(&serde_json::from_str(&serde_json::to_string(hook).unwrap()).unwrap())
    });
    events.collect()
}

/// A line for each event of the session's own agent, then for its subagent's. Results follow their
/// calls, since a hook may learn of one later than the transcript has it.
fn story(host: Host, events: &[Event]) -> String {
    let mut events: Vec<_> = events.iter().collect();
    events.sort_by_key(|event| event.agent.is_some());
    let mut lines = Vec::new();
    for event in &events {
        let who = (&event.run, event.agent.is_some());
        let EventKind::Call(call) = &event.kind else {
            let is_result = matches!(event.kind, EventKind::Tool(..));
            lines.extend((!is_result).then(|| format!("{who:?} {:?}", event.kind)));
            continue;
        };
        // Claude Code makes a path absolute for its hooks.
        let input = call.input.trim_start_matches("/home/user/project/");
        let (tool, cwd) = (call.tool, &event.cwd);
        lines.push(format!("{who:?} {tool:?} {input} {:?} {:?} in {cwd:?}", call.old, call.new));
        for later in events.iter().filter(|later| later.agent == event.agent) {
            let EventKind::Tool(answered, report) = &later.kind else { continue };
            if answered.id == call.id {
                // Its hooks do not get the words in which it confirms an edit or frames a report.
                let is_reworded = host == Host::Claude
                    && matches!(
                        (tool, report.ending),
                        (Tool::Edit | Tool::Other, Some(Ending::Ok))
                    );
                let output = if is_reworded { "" } else { &report.output };
                let how = (report.exit_code, report.ending);
                lines.push(format!("  {how:?} {output:?} in {:?}", later.cwd));
            }
        }
    }
    lines.join("\n")
}

fn assert_live_equals_review(host: Host, name: &str, steps: usize) {
    let played = play(host, name);
    let live = admitted(&played.hooks);
    let (told, reviewed) = (story(host, &live), story(host, &played.reviewed));
    assert!(told == reviewed, "live:\n{told}\n\nreviewed:\n{reviewed}");
    let results = |events: &[Event]| {
        events.iter().filter(|event| matches!(event.kind, EventKind::Tool(..))).count()
    };
    assert_eq!(results(&live), results(&played.reviewed));
    assert_eq!(live.iter().filter(|event| matches!(event.kind, EventKind::Call(_))).count(), steps);
    assert!(live.iter().all(|event| event.at.is_some() && event.project.is_none()));
}

#[test]
fn a_plain_run_gives_the_events_of_its_transcript() {
    for host in Host::ALL {
        assert_live_equals_review(host, &format!("plain-{}", host.id()), 7);
    }
}

#[test]
fn claude_code_hides_nothing_that_its_transcript_has() {
    assert_live_equals_review(Host::Claude, "claude", 18);
}

#[test]
fn codex_in_code_mode_hides_nothing_that_its_transcript_has() {
    assert_live_equals_review(Host::Codex, "codex", 23);
}

#[test]
fn codex_with_direct_calls_hides_nothing_that_its_transcript_has() {
    assert_live_equals_review(Host::Codex, "codex-direct", 19);
}

#[test]
fn gemini_hides_nothing_that_its_transcript_has() {
    assert_live_equals_review(Host::Gemini, "gemini", 17);
}

#[test]
fn a_hook_that_is_registered_twice_adds_nothing() {
    for (host, name) in TRAPS {
        let hooks = play(host, name).hooks;
        assert_eq!(
            admitted(hooks.iter().flat_map(|hook| [hook, hook])),
            admitted(&hooks),
            "{name}"
        );
    }
}

#[test]
fn editing_the_text_of_hooks_reaches_all_of_it_and_loses_no_event() {
    for (host, name) in TRAPS {
        let mut hooks = play(host, name).hooks;
        let count = admitted(&hooks).len();
        hooks.iter_mut().for_each(|hook| hook.edit_text(|text| *text = text.to_uppercase()));
        let spooled = serde_json::to_string(&hooks).unwrap();
        for text in ["calc.py", "test.sh", "return a", "test_add", "Delegated", "done."] {
            assert!(!spooled.contains(text), "{name} still has {text}");
        }
        assert_eq!(admitted(&hooks).len(), count, "{name}");
    }
}
