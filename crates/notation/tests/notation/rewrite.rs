use sakshi_notation::{REWRITE_GUIDE, Record, Violation, check_rewrite};

use crate::objections;

/// A valid record around a body, and a hint if there is a second line.
fn record(content: &str) -> String {
    let (body, hint) = content
        .split_once('\n')
        .map_or((content, String::new()), |(body, hint)| (body, format!("\n[ε] {hint}")));
    format!("[x] {body} G:0 A:+0.3,0.2{hint}\n[TRIPLET] a uses b")
}

/// An original, a faithful rewrite, a damaged one, and what that one loses.
const CASES: &[[&str; 4]] = &[
    ["Retry 3 times at most.", "retry→3x", "retry→30x", "3 times"],
    ["We keep 3 replicas.", "keep→3-replicas", "keep→30 replicas", "3"],
    ["We keep 3 replicas.", "replicas→3", "replicas→3.5", "3"],
    ["We keep 3 replicas.", "a+3 replicas", "replicas→-3", "3"],
    ["The ratio is 0.3 now.", "ratio→0.3", "ratio→set", "0.3"],
    ["The ratio is 0.2 now.", "ratio→0.2", "ratio→set\nA:+0.3,0.2", "0.2"],
    ["Exit with 0 always.", "exit→0", "exit→zero", "0"],
    ["It takes 200ms.", "takes→200 ms", "takes→200s", "200ms"],
    ["Stock is held for 15 minutes.", "stock→15min hold", "stock→15 hours", "15 minutes"],
    ["The cap is 1,000 rows.", "cap→1,000 rows", "cap→1 row", "1,000"],
    ["Only 1 writer.", "writers→1", "writers→1,000", "1"],
    ["The offset is -5.", "offset→-5", "offset-5", "-5"],
    ["It costs $40 a seat.", "seat→$40", "seat→€40", "$40"],
    ["Coverage fell by 12%.", "coverage→down 12%", "coverage→down 12", "12%"],
    ["Use a rate of 1e-5.", "rate→1e-5", "rate→1e-6", "1e-5"],
    ["Use a rate of .5 here.", "rate→.5", "rate→5", ".5"],
    ["Latency must be < 50ms.", "need-<50ms", "need >50ms", "< 50ms"],
    ["Keep at least 2 nodes.", "nodes≥2", "nodes≤2", "at least 2"],
    ["Wait 3 to 5 seconds.", "wait→3-5s", "wait→5s", "3"],
    ["Frozen on 2026-03-02.", "frozen→2026-03-02", "frozen→2026-02-03", "2026-03-02"],
    ["Pin it to v2.1.3.", "pin-v2.1.3", "pin→v2.1.30", "v2.1.3"],
    ["Pin it to 2.1.", "pin→2.1", "pin→2.1.3", "2.1"],
    ["超时是200毫秒。", "超时→200毫秒", "超时→200秒", "200毫秒"],
    ["Accept when τ > 0.6.", "τ>0.6→accept", "τ<0.6→accept", "τ > 0.6"],
    [
        "Accept when τ > 0.6 AND ψ > 0.6.",
        "gate\nτ > 0.6 AND ψ > 0.6",
        "gate\nτ > 0.6 OR ψ > 0.6",
        "τ > 0.6 AND ψ > 0.6",
    ],
    [
        "So s = r · (1 + α · ε), roughly.",
        "s\ns = r·(1 + α·ε)",
        "s\ns = r·(1 - α·ε)",
        "s = r · (1 + α · ε)",
    ],
    ["Keep α ∈ [0.5, 2.0] always.", "α ∈ [0.5, 2.0]", "α ∈ [2.0, 0.5]", "α ∈ [0.5, 2.0]"],
    ["Fuse the ranks (k = 60) first.", "fuse→k=60", "fuse→k=600", "k = 60"],
    ["Set MODE=\"fast\".", "set→MODE=\"fast\"", "set→MODE=\"faster\"", "MODE=\"fast\""],
    ["Call `flush(true)` first.", "flush(true)→safe", "flush(false)→safe", "flush(true)"],
    [
        "Push with `git push\n--force` there.",
        "`git push --force`",
        "`git push --force-with-lease`",
        "git push --force",
    ],
    [
        "Run cargo build --release before that.",
        "`cargo build --release`",
        "cargo-build→--release",
        "cargo build --release",
    ],
    ["Always run npm ci, never less.", "npm ci→clean", "npm install→clean", "npm ci"],
    ["Do this:\n$ frob all now", "a\nfrob all now", "a\nfrob all", "frob all now"],
    ["Do this:\n\n    frob all now", "a\nfrob all now", "a\nfrob all", "frob all now"],
    ["The logic is in src/pay.rs.", "logic @src/pay.rs", "logic @pay.rs", "src/pay.rs"],
    ["See pay.rs, line 42 (or e.g. read/write).", "see @pay.rs:42", "see @old-pay.rs:42", "pay.rs"],
    ["So a.rs\\rightarrow b.", "`a.rs\\rightarrow b`", "a→b", "a.rs"],
    ["Edit /etc/hosts.", "edit→/etc/hosts", "edit→~/etc/hosts", "/etc/hosts"],
    ["Edit **.env**!", "edit→.env", "edit→.env.local", ".env"],
    ["Look in C:\\Temp\\logs.", "logs→C:\\Temp\\logs", "logs→C:\\Temp", "C:\\Temp\\logs"],
    ["请修改src/main.rs文件。", "修改→src/main.rs", "修改→main.rs", "src/main.rs"],
    [
        "See [it](https://x.test/a?b=1).",
        "see src:https://x.test/a?b=1",
        "see→https://x.test/a?b=12",
        "https://x.test/a?b=1",
    ],
    ["Steps:\n1. Stop it\n2) Wait 9s\n### 3. Go\nStep 4: end", "stop→9s→go", "stop→go", "9s"],
    ["Do (1) stop, (2) wait 9s.", "stop→9s", "stop→wait", "9s"],
    [
        "Like so:\n```py\n  if a:\n\n      b()\n```",
        "a\nif a:\n    b()",
        "a\nif a:\nb()",
        "if a: b()",
    ],
    ["Like so:\n```\nstop\nstart\n```", "a\nstop\nstart", "a\nstart\nstop", "stop start"],
    ["[x] a→b\n[ε] frob the lot", "a→`frob the lot`", "a→frob", "frob the lot"],
];

#[test]
fn a_literal_may_move_but_not_change() {
    let mut wrong = Vec::new();
    for [original, faithful, damaged, lost] in CASES {
        let said = objections(original, &record(faithful), &[]);
        if !said.is_empty() {
            wrong.push(format!("{original:?} as {faithful:?}: {said:?}"));
        }
        let said = objections(original, &record(damaged), &[]);
        if !matches!(&said[..], [only] if only.contains(&format!(" `{lost}` is lost"))) {
            wrong.push(format!("{original:?} as {damaged:?}: {said:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_violation_is_reported() {
    let original = "[GOTCHA] [db] a→b @a.rs A:-0.5,0.5 F:CORE →@tag\n[TRIPLET] a is b @2026-01-02\n[CITE] c.rs";
    let rewrite = "[db] a→b. G:1 A:-0.50,.5 src:RFC1";
    let expected = [
        "line 1 is not valid v0.4: a full stop makes prose of the body; drop it, or put code between backticks",
        "there is no triplet; add a line `[TRIPLET] subject predicate object`",
        "the triplet `a is b @2026-01-02` is lost; copy its line unchanged",
        "`G:1` needs `<=@` with a known source; if there is none, write `G:0`",
        "the original does not mention `RFC1`; remove the `src:`",
        "the original's `[GOTCHA]` is lost or changed; copy it unchanged",
        "the original's `[CITE] c.rs` is lost or changed; copy it unchanged",
        "the original's `@a.rs` is lost or changed; copy it unchanged",
        "the original's `F:CORE` is lost or changed; copy it unchanged",
        "the original's `→@tag` is lost or changed; copy it unchanged",
    ];
    assert_eq!(objections(original, rewrite, &[]), expected);
    assert_eq!(objections("Note.", "I cannot do that.", &[]).len(), 1);
}

#[test]
fn provenance_comes_from_the_original_or_the_known_sources() {
    let rewrite = "[x] a→b G:2 A:0,0 <=@own,run-7,tag →@tag\n[TRIPLET] a is b";
    assert_eq!(
        objections("[x] a→b A:0,0 <=@own →@tag", rewrite, &["run:7"]),
        ["`tag` is not a known source; take it out of `<=@`, and write `G:0` if none is left"]
    );
}

#[test]
fn a_number_in_a_name_of_another_memory_is_not_kept() {
    let rewrite = "[x] a→b G:1 A:0,0 <=@42 →@42\n[TRIPLET] a is b";
    assert_eq!(objections("Use 42 threads.", rewrite, &["42"]).len(), 1);
}

#[test]
fn a_table_of_values_is_too_large_to_be_one_record() {
    let numbers: String = (0..1001).map(|number| format!("{number} ")).collect();
    let violations =
        check_rewrite(&Record::parse(&numbers), &Record::parse(&record(&numbers)), &[]);
    assert_eq!(violations, [Violation::TooLarge]);
}

#[test]
fn the_examples_of_the_guide_pass() {
    let examples: Vec<_> = REWRITE_GUIDE.split("\nMemory").skip(1).collect();
    assert_eq!(examples.len(), 3);
    for example in examples {
        let (label, rest) = example.split_once('\n').unwrap();
        let known: Vec<_> = label.split(|c: char| !c.is_ascii_digit()).collect();
        let (memory, rewrite) = rest.split_once("\nRecord:\n").unwrap();
        assert_eq!(objections(memory, rewrite, &known), [""; 0]);
        assert_eq!(Record::parse(rewrite).warnings(), []);
    }
}

#[test]
fn a_fenced_separator_in_prose_is_code_to_keep() {
    let original = Record::parse("Each page starts with this line:\n```\n---\n```");
    let rewrite = Record::parse("[x] page→line G:0 A:0,0\n[TRIPLET] page starts_with line");
    let violations = check_rewrite(&original, &rewrite, &[]);
    assert!(matches!(&violations[..], [Violation::Lost(it)] if it.text == "---"), "{violations:?}");
}
