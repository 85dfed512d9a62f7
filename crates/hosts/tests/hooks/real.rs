//! What the real hosts make of halts, resumptions and answers to their prompts.

use std::thread;
use std::time::Duration;

use sakshi_hosts::Host;
use sakshi_hosts::Host::{Claude, Codex, Gemini};
use sakshi_hosts::hook::Permission;
use sakshi_model::event::{Event, EventKind};
use serde_json::{Value, json};

use crate::say;
use crate::stage::{Cue, Played, play};
use crate::tape::review;

/// Without a full stop, which Codex would drop.
const REASON: &str = "[sakshi] The ceiling is reached";

fn touch(name: &str) -> Value {
    json!({"shell": format!("touch {name}")})
}

fn done() -> Value {
    json!({"say": "Done."})
}

/// Codex asks only for a command that wants to leave its sandbox.
fn touch_with_leave(host: Host, name: &str) -> Value {
    let mut step = touch(name);
    if host == Codex {
        step["input"] = json!({"sandbox_permissions": "require_escalated", "justification": "Why"});
    }
    step
}

fn delegating(host: Host, task: &[Value], then: &[Value]) -> Vec<Value> {
    let wait = json!({"tool": "wait_agent", "input": {"timeout_ms": 60_000}});
    let start = [json!({"subagent": task})].into_iter().chain((host == Codex).then_some(wait));
    start.chain(then.iter().cloned()).collect()
}

fn has_call(cue: &Cue) -> bool {
    let is_first =
        |event: &Event| matches!(&event.kind, EventKind::Call(call) if call.input == "touch one");
    cue.events.iter().any(is_first)
}

fn has_result(cue: &Cue) -> bool {
    cue.events.iter().any(|event| matches!(event.kind, EventKind::Tool(..)))
}

/// Halts at the first hook that passes `starts`, and at every later one.
fn halted(host: Host, flags: &[&str], script: &[Value], starts: fn(&Cue) -> bool) -> Played {
    let mut is_halted = false;
    play(host, flags, script, |cue| {
        is_halted |= starts(&cue);
        cue.session.respond(cue.hook, is_halted.then(|| (0, say::halt(REASON))).as_slice())
    })
}

/// Codex cannot be kept from asking its model, which hears the reason each time.
fn assert_ends_after_one_step(host: Host, played: &Played) {
    let expected: &[bool] = if host == Codex { &[false, true, true] } else { &[false] };
    assert_eq!(played.told("main", REASON), expected, "{host:?}");
    assert!(played.shown(REASON), "{host:?}");
}

#[test]
#[ignore = "needs the real hosts"]
fn a_halt_before_a_call_keeps_it_from_running() {
    for host in Host::ALL {
        let played = halted(host, &[], &[touch("one"), touch("two"), done()], has_call);
        assert_eq!(played.made(["one", "two"]), [false, false], "{host:?}");
        assert_ends_after_one_step(host, &played);
    }
}

#[test]
#[ignore = "needs the real hosts"]
fn a_halt_after_a_call_that_passed_or_failed_lets_no_other_run() {
    for host in Host::ALL {
        for first in ["one", "one; exit 3"] {
            let played = halted(host, &[], &[touch(first), touch("two"), done()], has_result);
            assert_eq!(played.made(["one", "two"]), [true, false], "{host:?}");
            assert_ends_after_one_step(host, &played);
        }
    }
}

#[test]
#[ignore = "needs the real hosts"]
fn a_halt_at_a_prompt_asks_no_model() {
    for host in Host::ALL {
        let is_prompt = |cue: &Cue| matches!(cue.name, "UserPromptSubmit" | "BeforeAgent");
        let played = halted(host, &[], &[touch("one")], is_prompt);
        assert_eq!(played.told("main", REASON), [false; 0], "{host:?}");
        assert_eq!(played.shown(REASON), host != Codex, "{host:?}");
    }
}

#[test]
#[ignore = "needs the real hosts"]
fn a_halt_at_a_permission_prompt_keeps_the_call_from_running() {
    for host in [Claude, Codex] {
        let script = [touch_with_leave(host, "one"), touch("two"), done()];
        let played = halted(host, &["--ask"], &script, |cue| cue.hook.permission().is_some());
        assert_eq!(played.made(["one", "two"]), [false, false], "{host:?}");
        assert_ends_after_one_step(host, &played);
    }
}

#[test]
#[ignore = "needs the real hosts"]
fn a_halt_inside_a_subagent_lets_nothing_more_run() {
    for host in Host::ALL {
        let task = [touch("one"), touch("two"), done()];
        let played = halted(host, &[], &delegating(host, &task, &[touch("three")]), has_call);
        assert_eq!(played.made(["one", "two", "three"]), [false; 3], "{host:?}");
        let is_asked_again = |role| played.told(role, REASON).len() > 1;
        assert_eq!(is_asked_again("subagent"), host != Claude, "{host:?}");
        assert_eq!(is_asked_again("main"), host == Codex, "{host:?}");
        assert!(played.shown(REASON), "{host:?}");
    }
}

#[test]
#[ignore = "needs the real hosts"]
fn a_permission_prompt_is_allowed_denied_or_left_to_the_host() {
    for host in [Claude, Codex] {
        let names = ["allowed", "denied", "left"];
        let mut asked = Vec::new();
        let script = names.map(|name| touch_with_leave(host, name));
        let played = play(host, &["--ask"], &script, |cue| {
            let permission = cue.session.permission(cue.hook)?;
            assert!(cue.events.is_empty() && permission.cwd().unwrap().ends_with("/project"));
            asked.push(permission.command().unwrap().to_owned());
            match permission.command() {
                Some("touch allowed") => permission.allow(),
                Some("touch denied") => permission.deny("Never that."),
                _ => cue.session.respond(cue.hook, &[]),
            }
        });
        assert_eq!(asked, names.map(|name| format!("touch {name}")), "{host:?}");
        assert_eq!(played.made(names), [true, false, false], "{host:?}");
        assert_eq!(played.told("main", "Never that.")[..3], [false, false, true], "{host:?}");
        let own_refusal = if host == Codex { "approval review" } else { "permission_denials\":[{" };
        assert!(played.shown(own_refusal), "{host:?}");
    }
}

#[test]
#[ignore = "needs the real hosts"]
fn a_subagents_permission_prompt_names_it() {
    for host in [Claude, Codex] {
        let script = delegating(host, &[touch_with_leave(host, "one"), done()], &[]);
        let played = play(host, &["--ask"], &script, |cue| {
            cue.session.permission(cue.hook).filter(|asked| asked.agent().is_some())?.allow()
        });
        assert_eq!(played.made(["one"]), [true], "{host:?}");
    }
}

/// Headless it prompts only if a hook tells it to, and then waits for ever.
#[test]
#[ignore = "needs the real hosts"]
fn gemini_tells_of_its_prompt_once() {
    let mut asked: Vec<Permission> = Vec::new();
    let played = play(Gemini, &["--timeout", "30"], &[touch("one && ls")], |cue| {
        asked.extend(cue.session.permission(cue.hook));
        let reply = cue.session.respond(cue.hook, &[]);
        if cue.name == "BeforeTool" { Some(r#"{"decision":"ask"}"#.into()) } else { reply }
    });
    let asked: Vec<_> = asked.iter().map(|one| (one.command(), one.is_answerable())).collect();
    assert_eq!(asked, [(Some("touch one && ls"), false)]);
    assert_eq!(played.made(["one"]), [false]);
}

#[test]
#[ignore = "needs the real hosts"]
fn answers_that_a_stop_has_waited_for_reach_the_model() {
    let answers = ["[sakshi] The answer is red.", "[sakshi] The answer is blue."];
    let waits = |host| {
        let mut coming = answers.iter().zip([15, 0]);
        let script = [json!({"say": "Which?"}), json!({"say": "And then?"}), touch("one"), done()];
        let played = play(host, &[], &script, |cue| {
            let may_wait = cue.session.may_wait(cue.hook);
            let reply = cue.session.respond(cue.hook, &[]);
            let Some((answer, seconds)) = may_wait.then(|| coming.next()).flatten() else {
                return reply;
            };
            thread::sleep(Duration::from_secs(seconds));
            cue.session.respond(cue.hook, &[(0, say::resume(answer))])
        });
        assert_eq!(played.told("main", answers[0]), [false, true, true, true], "{host:?}");
        assert_eq!(played.told("main", answers[1]), [false, false, true, true], "{host:?}");
        let prompts = played.events.iter().filter(|e| matches!(e.kind, EventKind::Prompt(_)));
        assert_eq!(prompts.count(), 1, "{host:?}");
    };
    thread::scope(|scope| {
        Host::ALL.into_iter().for_each(|host| drop(scope.spawn(move || waits(host))))
    });
}

/// The tokens at each result and stop, of the session's own agent or of its subagent.
fn counts(events: &[Event], of_subagent: bool) -> Vec<u64> {
    let own = events.iter().filter(|event| event.agent.is_some() == of_subagent);
    let ends = own.filter(|event| matches!(event.kind, EventKind::Tool(..) | EventKind::Stop(_)));
    ends.map(|event| event.tokens.unwrap_or(0)).collect()
}

#[test]
#[ignore = "needs the real hosts"]
fn tokens_are_counted_live_as_a_review_counts_them() {
    // The model reports 10 tokens of output for each reply, and 1,000 of input unless told.
    let step = |tokens: u64| json!({"shell": "sleep 0.5", "tokens": tokens - 10});
    for host in Host::ALL {
        let task = [step(200), step(300), done()];
        let script = [vec![step(5_000), step(7_000)], delegating(host, &task, &[step(9_000)])];
        let played = play(host, &[], &script.concat(), |cue| cue.session.respond(cue.hook, &[]));
        let reviewed = review(&played.transcript);
        for (of_subagent, first) in [(false, [5_000, 12_000]), (true, [200, 500])] {
            let (live, reviewed) =
                (counts(&played.events, of_subagent), counts(&reviewed, of_subagent));
            // Hooks do not see the stop of this subagent of Gemini CLI.
            let seen = if of_subagent && host == Gemini { &reviewed[..2] } else { &reviewed };
            assert_eq!(live, seen, "{host:?}");
            assert_eq!(reviewed[..2], first, "{host:?}");
        }
    }
}
