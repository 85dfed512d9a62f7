//! A host's name, then a line for each payload, or behind `+` for what its transcript gains.
#![no_main]

use std::fs::File;
use std::io::Write;

use jiff::Timestamp;
use sakshi_fuzz::{scratch, through_json};
use sakshi_hosts::Host;
use sakshi_hosts::hook::{Decision, Hook, HookSession, Reply};
use serde_json::Value;

const KEY: &str = "transcript_path";
const OUR_FILE: &str = r#"":"transcript""#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines();
    let Some(Ok(host)) = lines.next().map(str::parse::<Host>) else { return };
    // A payload names a file to read, and that must be no other than ours.
    if text.split(KEY).skip(1).any(|rest| !rest.starts_with(OUR_FILE)) {
        return;
    }
    std::env::set_current_dir(scratch()).unwrap();
    let mut transcript = File::create("transcript").unwrap();
    let mut session = HookSession::default();
    for (second, line) in (0..).zip(lines) {
        if let Some(record) = line.strip_prefix('+') {
            transcript.write_all(format!("{record}\n").as_bytes()).unwrap();
            continue;
        }
        let now = Timestamp::from_second(second).unwrap();
        let Ok(Some(hook)) = Hook::read(host, line.as_bytes(), now) else { continue };
        assert_eq!(spooled(&through_json(&hook)), spooled(&hook), "the spool gives it back");

        let events = session.admit_with_tokens(&hook);
        let decisions =
            [Decision::Advise, Decision::Deny, Decision::Block, Decision::Halt, Decision::Resume];
        let decision = decisions.get(line.len() % (decisions.len() + 1));
        let reply = || decision.map_or(Reply::notice("No."), |it| Reply::new(*it, "No."));
        let replies: Vec<_> = (0..events.len()).map(|place| (place, reply())).collect();
        if let Some(reply) = session.respond(&hook, &replies) {
            assert!(serde_json::from_str::<Value>(&reply).unwrap().is_object());
            assert!(!reply.contains("\"allow\"") && !reply.contains("\"approve\""), "{reply}");
        }
        session = through_json(&session);
    }
});

/// All but the running time, which only a snapshot needs.
fn spooled(hook: &Hook) -> String {
    format!("{hook:?}").replace(&format!("running_time: {:?}", hook.running_time()), "")
}
