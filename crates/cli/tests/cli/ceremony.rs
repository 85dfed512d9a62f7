//! `sakshi memory yajna`, with shell scripts as converters.
#![cfg(target_os = "linux")]

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, eventually};

const PROSE: &str =
    "Whenever the mirror is unreachable, we patiently give up on it after 3 tries, and not before.";
const RECORD: &str =
    "[SOLUTION] [net] mirror→3 tries→stop G:0 A:+0.4,0.1\n[TRIPLET] mirror has limit";
const MIXED: [(&str, &str); 7] = [
    ("v3", "[GOTCHA] [db] long-transaction→lock-wait A:-0.4,0.6"),
    ("v2", "[SOLUTION] [ci] cache→fast-builds"),
    ("prose", PROSE),
    ("v4", "[db] wal→durable G:0 A:0,0"),
    ("compact", "[db] a→b G:9 A:0,0"),
    ("error", "TypeError: undefined is not a function"),
    (
        "faulty",
        "[DECISION] [arch] sqlite>postgres|single-file+no-daemon+easy-backups+good-enough-for-now G:0 F:PIVOT",
    ),
];

fn holding(memories: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    let line = |(id, text): &(&str, &str)| format!("{}\n", json!({"id": id, "text": text}));
    sandbox.write("notes.jsonl", memories.iter().map(line).collect::<String>());
    sandbox.run(&["memory", "import", "notes.jsonl"]).ok();
    sandbox.write("record", RECORD);
    sandbox
}

fn yajna(sandbox: &Sandbox, flags: &[&str]) -> Ran {
    sandbox.run(&[&["memory", "yajna"], flags].concat())
}

fn tally(sandbox: &Sandbox, flags: &[&str]) -> Value {
    yajna(sandbox, &[flags, &["--json"]].concat()).json_lines().remove(0)
}

fn export(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.run(&["memory", "export"]).ok().json_lines()
}

/// Waits until the process that wrote its id to the file `pid` has ended.
fn await_end(sandbox: &Sandbox) {
    let id = fs::read_to_string(sandbox.project().join("pid")).unwrap();
    let state = || fs::read_to_string(format!("/proc/{}/stat", id.trim()));
    eventually(|| state().map_or(true, |state| state.contains(") Z ")));
}

#[test]
fn the_report_counts_each_memory_once() {
    let sandbox = holding(&MIXED);
    let before = export(&sandbox);
    let dry = yajna(&sandbox, &["--dry-run", "--with", "cat record"]).ok();
    assert_eq!(export(&sandbox), before);
    let mechanical = sandbox.run(&["memory", "distill"]).ok();
    insta::assert_snapshot!(format!("{dry}\n=====\n{mechanical}"));

    let again = tally(&sandbox, &[]);
    assert_eq!([&again["already"], &again["skipped"], &again["remaining"]], [4, 2, 1]);
    assert_eq!(tally(&Sandbox::new(), &[])["remaining"], 0);
}

#[test]
fn a_converted_memory_is_whole_and_found_by_its_old_words() {
    let sandbox = holding(&[("D1:3", "It failed."), ("prose", PROSE)]);
    let edge = ["--subject", "prose", "--predicate", "abstracted_from", "--object", "D1:3"];
    sandbox.run(&[&["memory", "connect"], &edge[..]].concat()).ok();
    sandbox.write("record", RECORD.replace("G:0", "G:1 <=@D1-3"));
    let converter = "test \"$SAKSHI_OFF\" = 1 && grep -q '^D1-3$' && cat record";
    assert_eq!(tally(&sandbox, &["prose", "--with", converter])["from_legacy"], 1);

    let memory = &export(&sandbox)[1];
    assert_eq!((&memory["id"], &memory["type"]), (&json!("prose"), &json!("solution")));
    assert_eq!(memory["tags"], json!(["ε-processed", "ssl-v0.4"]));
    assert_eq!(memory["affect"], json!({"valence": 0.4, "arousal": 0.1}));
    assert_eq!(memory["history"][0]["text"], PROSE);
    let found = sandbox.run(&["memory", "recall", "patiently unreachable", "--json"]).ok();
    assert!(found.stdout.contains("3 tries→stop"), "{found}");
    for (subject, predicate) in [("mirror", "has"), ("prose", "granularity")] {
        assert!(sandbox.run(&["memory", "query", "--subject", subject]).stdout.contains(predicate));
    }
}

#[test]
fn a_rule_holds_a_call_back_after_its_conversion_too() {
    let sandbox = Sandbox::new();
    sandbox.run(&["memory", "remember", "Use pnpm, never npm."]).ok();
    sandbox.write("record", "[GOTCHA] [js] only pnpm→calm G:0 A:0,0.2\n[TRIPLET] repo uses pnpm");
    assert_eq!(tally(&sandbox, &["--with", "cat record"])["from_legacy"], 1);
    assert!(sandbox.hook(sandbox.before(1, "npm install")).contains("\"deny\""));
}

#[test]
fn a_refused_rewrite_gets_one_more_try_with_its_violations() {
    let sandbox = holding(&[("prose", PROSE)]);
    let stubborn = tally(&sandbox, &["--with", "echo >> calls; sed s/3/30/ record"]);
    assert!(stubborn["left"][0]["reasons"][0].as_str().unwrap().contains("the number `3` is lost"));
    assert_eq!(fs::read(sandbox.project().join("calls")).unwrap().len(), 2);

    let teachable = "if grep -q 'is lost or changed'; then cat record; else sed s/3/30/ record; fi";
    assert_eq!(tally(&sandbox, &["--with", teachable])["from_legacy"], 1);
}

#[test]
fn a_converter_that_misbehaves_loses_nothing_and_leaves_no_process() {
    let sandbox = holding(&[("prose", PROSE)]);
    let before = export(&sandbox);
    for (converter, timeout, reason) in [
        ("cat record; sleep 600 & echo $! > pid; wait", "1", "did not finish in 1 s"),
        ("echo $$ > pid; exec yes", "60", "printed more than 4096 KB"),
        ("cat record; echo 'no credit' >&2; exit 7", "60", "exited with 7: no credit"),
        ("no-such-model", "60", "exited with 127"),
        ("cat", "60", "the reply has no record"),
        ("printf '\\377\\376[\\000'; sleep 600 & echo $! > pid", "60", "the reply has no record"),
    ] {
        let ran = yajna(&sandbox, &["--with", converter, "--timeout", timeout]);
        assert!(
            ran.to_string().contains(reason) && ran.stdout.contains("| Remaining | 1 |"),
            "{ran}"
        );
        assert_eq!(export(&sandbox), before);
        await_end(&sandbox);
    }
}

/// Prose without exact values, and a converter that answers every label.
fn notes(count: u8) -> (Sandbox, &'static str) {
    let texts: Vec<_> = (b'a'..b'a' + count)
        .map(|it| format!("The mirror of team {} is slow.", it as char))
        .collect();
    let sandbox = holding(&Vec::from_iter(texts.iter().map(|text| (&text[19..20], &**text))));
    (
        sandbox,
        "sed -n 's/^>>> //p' | while read label; do echo \"### $label\"; cat record; echo; done",
    )
}

#[test]
fn batches_run_side_by_side() {
    let (sandbox, converter) = notes(5);
    let meeting = "echo >> here; until [ $(wc -l < here) -ge 3 ]; do sleep 0.02; done";
    let flags = ["--with", &format!("{meeting}; {converter}"), "--batch", "2", "--timeout", "30"];
    assert_eq!(tally(&sandbox, &flags)["from_legacy"], 5);
}

#[test]
fn a_broken_converter_is_not_tried_for_ever() {
    let (sandbox, _) = notes(12);
    let ran = yajna(&sandbox, &["--with", "echo >> calls; false", "--batch", "1", "--jobs", "1"]);
    assert!(ran.code == Some(1) && ran.stdout.contains("| Remaining | 12 |"), "{ran}");
    assert_eq!(fs::read(sandbox.project().join("calls")).unwrap().len(), 8);
}

#[test]
fn a_killed_ceremony_takes_its_converter_along_and_is_resumed() {
    let (sandbox, converter) = notes(3);
    let once = format!("if mkdir once; then {converter}; else echo $$ > pid; exec sleep 600; fi");
    let arguments = ["memory", "yajna", "--with", &once, "--batch", "2", "--jobs", "1"];
    let mut ceremony = sandbox.command(&arguments).spawn().unwrap();
    eventually(|| fs::read(sandbox.project().join("pid")).is_ok_and(|id| !id.is_empty()));
    eventually(|| tally(&sandbox, &["--dry-run"])["already"] == 2);
    ceremony.kill().and_then(|()| ceremony.wait()).unwrap();
    await_end(&sandbox);

    let resumed = tally(&sandbox, &["--with", converter]);
    assert_eq!([&resumed["already"], &resumed["from_legacy"]], [2, 1]);
}

#[test]
fn a_memory_that_is_changed_meanwhile_is_not_overwritten() {
    let sandbox = holding(&[("prose", PROSE)]);
    let sakshi = env!("CARGO_BIN_EXE_sakshi");
    let editing =
        format!("'{sakshi}' memory update prose --content 'Now 5 tries.' >&2; cat record");
    assert_eq!(
        tally(&sandbox, &["--with", &editing])["left"][0]["reasons"][0],
        "it was changed meanwhile"
    );
    assert_eq!(export(&sandbox)[0]["text"], "Now 5 tries.");
}

#[test]
fn undo_restores_exactly_and_leaves_later_edits() {
    let sandbox = holding(&MIXED);
    let memory = |arguments: &[&str]| sandbox.run(&[&["memory"], arguments].concat()).ok();
    memory(&["tag", "v2", "--add", "ssl-v0.4,mine"]);
    memory(&["set_affect", "prose", "--valence", "0.123", "--arousal", "1"]);
    let before = export(&sandbox);
    yajna(&sandbox, &["--with", "cat record"]).ok();
    assert_eq!(yajna(&sandbox, &["--undo", "--dry-run"]).stdout, "Would restore 4 memories.\n");
    assert_eq!(yajna(&sandbox, &["--undo"]).stdout, "Restored 4 memories.\n");
    assert_eq!(export(&sandbox), before);
    assert!(!memory(&["query", "--subject", "mirror"]).stdout.contains("limit"));

    yajna(&sandbox, &["--with", "cat record"]).ok();
    memory(&["update", "v3", "--content", "My own words."]);
    memory(&["tag", "prose", "--add", "later"]);
    memory(&["set_affect", "prose", "--valence", "1", "--arousal", "0"]);
    assert_eq!(tally(&sandbox, &["--undo"])["edited"], json!(["v3"]));
    let after = export(&sandbox);
    assert_eq!((&after[0]["text"], &after[2]["text"]), (&json!("My own words."), &json!(PROSE)));
    assert_eq!(
        (&after[2]["tags"], &after[2]["affect"]["valence"]),
        (&json!(["later"]), &json!(1.0))
    );
}
