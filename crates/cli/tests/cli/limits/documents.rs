//! Files that are read whole.

use super::{MIB, listed, nested};
use crate::sandbox::{RED, Sandbox};

#[test]
fn an_endless_document_is_refused_at_its_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("run.jsonl", RED);
    for (command, limit) in [
        ("policy --policy /dev/zero", "larger than 256 KiB"),
        ("appraise --tuning /dev/zero", "larger than 64 KiB"),
        ("debate", "larger than 1 MiB"),
        ("triage", "larger than 16 MiB"),
        ("model check", "larger than 16 MiB"),
        ("compare", "larger than 64 MiB"),
        ("review run.jsonl --labels /dev/zero", "larger than 64 MiB"),
        ("memory check", "larger than 2 MiB"),
        ("memory remember -", "larger than 2 MiB"),
        ("memory recall -", "larger than 2 MiB"),
        ("memory import", "larger than 256 MiB"),
        ("team join -", "longer than 16 KiB"),
    ] {
        sandbox.flooded(&command.split(' ').collect::<Vec<_>>(), "", "x").names(1, limit);
    }
    sandbox.flooded(&["status"], r#"{"session_id":""#, "x").ok();
}

#[test]
fn deep_nesting_is_refused_and_overflows_no_stack() {
    let sandbox = Sandbox::new();
    let lists = nested("[", "]");
    let toml = format!("a = {}", "[".repeat(60_000));
    let model = "## GNNSection\nA\n## GNNVersionAndFlags\nGNN v1\n## ModelName\nA\n\
        ## StateSpaceBlock\nA[2]\n## Connections\n## InitialParameterization\nA=";
    sandbox.write("deep.toml", &toml);
    sandbox.write("keys.toml", format!("{}a = 1", "a.".repeat(30_000)));
    for (command, input, words) in [
        ("policy --policy deep.toml", String::new(), "recursion"),
        ("policy --policy keys.toml", String::new(), "recursion"),
        ("appraise --tuning deep.toml", String::new(), "recursion"),
        ("appraise", format!(r#"{{"stir":{lists}}}"#), "`stir`"),
        ("debate", format!(r#"{{"voices":[],"actions":[],"x":{lists}}}"#), "128 deep"),
        (
            "triage",
            format!(r#"{{"items":[{{"id":"a","payload":"p","meta":{{"x":{lists}}}}}]}}"#),
            "128 deep",
        ),
        ("memory import", format!(r#"{{"text":"a","x":{lists}}}"#), "128 deep"),
        ("model check", format!("{model}{}", nested("(", ")")), "16 axes"),
    ] {
        let mut ran = sandbox.capped(&command.split(' ').collect::<Vec<_>>(), &input);
        ran.stderr += &ran.stdout;
        ran.names(1, words);
    }

    let settings = format!(r#"{{"a":{lists}}}"#);
    let file = sandbox.write(sandbox.home().join(".claude/settings.json"), &settings);
    sandbox.capped(&["install", "claude"], "").names(1, "512 deep");
    assert!(std::fs::read_to_string(file).unwrap() == settings);
}

#[test]
fn deep_nesting_that_is_only_text_is_kept() {
    let sandbox = Sandbox::new();
    let record = format!("[db] a→{} G:0 A:0,0", nested("({", "})"));
    sandbox.capped(&["memory", "check", "--json"], &record).ok();
    sandbox.capped(&["memory", "import"], &format!("{} a", nested(">", "["))).ok();
    let row = |task| format!(r#"{{"task":"t{task}","old":0,"new":1,"x":{}}}"#, nested("[", "]"));
    sandbox.capped(&["compare"], &format!("[{}]", listed(3, row))).ok();
}

#[test]
fn a_settings_file_that_is_huge_or_endless_is_left_alone() {
    let sandbox = Sandbox::new();
    let file = sandbox.write(sandbox.home().join(".claude/settings.json"), "");
    std::fs::File::create(&file).unwrap().set_len(1 << 32).unwrap();
    sandbox.capped(&["install", "claude"], "").names(1, "larger than 16 MiB");
    std::fs::remove_file(&file).unwrap();
    std::os::unix::fs::symlink("/dev/zero", &file).unwrap();
    sandbox.capped(&["install", "claude"], "").names(1, "not a regular file");
}

#[test]
fn a_settings_file_with_thousands_of_our_hooks_is_left_alone() {
    let sandbox = Sandbox::new();
    let group = |_| r#"{"hooks":[{"type":"command","command":"sakshi hook claude"}]}"#.to_owned();
    let settings = format!(r#"{{"hooks":{{"Stop":[{}]}}}}"#, listed(10_000, group));
    sandbox.write(sandbox.home().join(".claude/settings.json"), settings);
    for command in ["install", "uninstall"] {
        sandbox.capped(&[command, "claude"], "").names(1, "more than 100 of sakshi's hooks");
    }
}

#[test]
fn a_model_that_declares_an_enormous_tensor_is_refused() {
    let model = "## GNNSection\nA\n## GNNVersionAndFlags\nGNN v1\n## ModelName\nA\n\
        ## StateSpaceBlock\nA[100000,100000,100000]\n## Connections\n\
        ## InitialParameterization\nA={(1)}\n";
    let mut ran = Sandbox::new().capped(&["model", "check"], model);
    ran.stderr += &ran.stdout;
    ran.names(1, "16777216");
}

fn debate(voices: usize, actions: usize, criterion: &str) -> String {
    let voice = |n| {
        format!(
            r#"{{"name":"v{n}","archetype":"a","valence":1,"strength":1,"criterion":"{criterion}"}}"#
        )
    };
    let action = |n| format!(r#"{{"name":"a{n}","affinity":{{"a":0.{n}}}}}"#);
    format!(r#"{{"voices":[{}],"actions":[{}]}}"#, listed(voices, voice), listed(actions, action))
}

#[test]
fn a_debate_cannot_multiply_itself() {
    let sandbox = Sandbox::new();
    let hold = |text: &str| sandbox.capped(&["debate", "--json"], text);
    hold(&debate(100, 100, "fairness")).ok();
    hold(&debate(7000, 7000, "")).names(1, "more than 10000 arguments");
    hold(&debate(1, 10_000, &"x".repeat(MIB / 2)))
        .names(1, "`voices[0].criterion` is longer than 4 KiB");

    let strays = listed(50_000, |n| format!(r#""k{n}":1"#));
    hold(&debate(1, 1, "").replacen('{', &format!("{{{strays},"), 1))
        .names(0, "49980 more keys are ignored");
}

#[test]
fn a_batch_cannot_multiply_itself() {
    let sandbox = Sandbox::new();
    let (long, items) =
        ("x".repeat(MIB), listed(5000, |n| format!(r#"{{"id":"i{n}","payload":"p"}}"#)));
    let flags = listed(20_000, |n| format!(r#""f{n}""#));
    for (batch, limit) in [
        (format!(r#"{{"policy":{{"discard_flags":[{flags}]}},"items":[{items}]}}"#), "256 entries"),
        (format!(r#"{{"policy":{{"name":"{long}"}},"items":[{items}]}}"#), "more than 256 MiB"),
        (format!(r#"{{"streams":[{{"id":"{long}","items":[{items}]}}]}}"#), "at most 4 KiB"),
        (format!(r#"{{"scope":"{long}","items":[{items}]}}"#), "at most 4 KiB"),
        (format!(r#"{{"scope":"{}","items":[{items}]}}"#, "a/".repeat(50)), "more than 50 parts"),
    ] {
        sandbox.capped(&["triage", "--json"], &batch).names(1, limit);
    }
}

#[test]
fn notes_cannot_multiply_themselves() {
    let sandbox = Sandbox::new();
    let (long, items) = ("x".repeat(MIB / 2), "- a\n".repeat(10_000));
    let import = |notes: &str| {
        sandbox.write("notes.md", notes);
        sandbox.capped(&["memory", "import", "notes.md"], "")
    };
    for notes in [
        format!("# {long}\n{items}"),
        format!("{long}:\n{items}"),
        format!("# {long}\n{}", "a\n\n".repeat(10_000)),
        format!("# {long}\n{}", "[db] a→b G:0 A:0,0\n".repeat(10_000)),
    ] {
        import(&notes).names(1, "take more than 64 MiB");
    }
    import(&"- a\n".repeat(3 * MIB)).names(1, "more than 8 MiB of Markdown");
    let line = format!(r#"{{"text":"a","x":[{}0]}}"#, "0,".repeat(9 * MIB));
    sandbox.capped(&["memory", "import"], &line).names(1, "longer than 16 MiB");
}

#[test]
fn a_sheet_cannot_multiply_itself() {
    let sandbox = Sandbox::new();
    let wide = format!("{{{}}}\n", listed(499, |n| format!(r#""c{n}":1"#)));
    let (long, keys) = ("x".repeat(MIB), listed(5000, |n| format!(r#""c{n}":1"#)));
    for (sheet, limit) in [
        (wide + &"{\"z\":1}\n".repeat(200_000), "5000000 cells"),
        (format!(r#"{{"{long}":{{{keys}}}}}"#), "longer than 1 KiB"),
        (format!("task,old,{long}\nt1,0,1"), "longer than 1 KiB"),
    ] {
        sandbox.capped(&["compare"], &sheet).names(1, limit);
    }
}

#[test]
#[ignore = "reads millions of rows"]
fn too_many_rows_or_values_are_refused() {
    let sandbox = Sandbox::new();
    for sheet in [
        ",".repeat(48 * MIB),
        format!("task,old,new\n{}", "t,0,1\n".repeat(2 * MIB)),
        "{}\n".repeat(8 * MIB),
    ] {
        sandbox.capped(&["compare"], &sheet).names(1, "more than 1000000 rows or 5000000 cells");
    }
    sandbox.write("run.jsonl", RED);
    sandbox.write("labels.json", format!(r#"{{"resolved":[{}0]}}"#, r#"{"a":0},"#.repeat(2 * MIB)));
    sandbox
        .capped(&["review", "run.jsonl", "--labels", "labels.json"], "")
        .names(1, "more than 1000000 values");
    sandbox
        .capped(&["memory", "import", "--format", "ssl"], &"a\n\n".repeat(2 * MIB))
        .names(1, "at most 1000000 memories");
}
