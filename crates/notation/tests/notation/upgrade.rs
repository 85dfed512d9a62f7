use sakshi_notation::{
    Affect, Granularity, Known, Record, Skip, UpgradeError, is_bare_error, upgrade,
};

fn upgraded(text: &str, known: &Known) -> Result<String, UpgradeError> {
    upgrade(&Record::parse(text), known).map(|record| record.text().to_owned())
}

#[test]
fn what_is_missing_comes_from_what_is_known() {
    let nothing = Known::default();
    let known = Known::default()
        .with_affect(Affect::new(0.5, 0.2))
        .with_domain("my shop")
        .with_sources(["7"]);
    let cases = [
        ("a→b", &known, "[my-shop] a→b G:1 A:+0.5,0.2 <=@7\n[TRIPLET] a leads_to b"),
        ("[x] a→b A:-1,1 <=@6", &known, "[x] a→b G:2 A:-1,1 <=@6,7\n[TRIPLET] a leads_to b"),
        ("[x] a→b. G:3 A:0,0\n[TRIPLET] c d e", &known, "[x] a→b G:3 A:0,0 <=@7\n[TRIPLET] c d e"),
        ("[x] pay @a.rb:1", &nothing, "[x] pay @a.rb:1 G:0 A:0,0\n[TRIPLET] pay source_loc a.rb:1"),
        (
            "[PREFERENCE] [x] brief\n[ε] Lead with the result.\nwidth = 80",
            &nothing,
            "[PREFERENCE] [x] brief|Lead with the result|`width = 80` G:0 A:0,0\n[TRIPLET] user prefers brief",
        ),
    ];
    for (old, known, new) in cases {
        assert_eq!(upgraded(old, known).as_deref(), Ok(new));
    }
}

#[test]
fn judgement_is_asked_for_with_its_reason() {
    let cases = [
        ("[x] a→b G:0 A:0,0", UpgradeError::AlreadyValid),
        ("It broke.", UpgradeError::Prose),
        ("[x] a→b. Then c. A:0,0", UpgradeError::Prose),
        ("[x] a→b A:0,0\nand more", UpgradeError::Prose),
        ("a→b", UpgradeError::NoDomain),
        ("[x] a→b G:2 A:0,0 →@tag", UpgradeError::NoProvenance(Granularity::Claim)),
        ("[SOLUTION] [x] restart", UpgradeError::NoTriplet),
        ("[DECISION] [x] a>b\n[ε] if a:\n  b", UpgradeError::UnfoldableHint),
    ];
    for (text, error) in cases {
        assert_eq!(upgraded(text, &Known::default()), Err(error), "{text}");
    }
    let error = upgraded("[x] a→b G:7 A:0,0", &Known::default()).unwrap_err();
    assert_eq!(error.to_string(), "`G:7` is malformed; write one of `G:0` to `G:4`");
}

#[test]
fn a_separator_after_a_fence_is_no_code() {
    for end in ["```\n---", "```sh\n---\n\n---\n```"] {
        let new = upgraded(&format!("[x] a→b\n{end}"), &Known::default());
        assert_eq!(new.as_deref(), Ok("[x] a→b G:0 A:0,0\n[TRIPLET] a leads_to b"), "{end}");
    }
}

#[test]
fn the_skip_rule_counts_characters() {
    let of_length =
        |length: usize| Record::parse(&format!(" → G:9 A:{}\n", "é".repeat(length - 8)));
    assert_eq!(of_length(99).skip(), Some(Skip::Compact));
    assert_eq!(of_length(100).skip(), None);
    assert_eq!(Record::parse("[x] a->b G:0 A:0,0").skip(), None);
    assert_eq!(Record::parse("fatal: not a git repository").skip(), Some(Skip::BareError));
}

#[test]
fn an_error_is_bare_only_without_a_lesson() {
    let bare = [
        "error[E0502]: cannot borrow `items` as mutable because it is also borrowed as immutable",
        "TypeError: Cannot read properties of undefined (reading 'map')",
        "Traceback (most recent call last):\n  File \"a.py\", line 3\n    go()\nKeyError: 'id'",
        "main.c:3:1: error: expected ';'",
        "bash: pnpm: command not found",
        "ENOENT: no such file or directory, open 'a'",
        "thread 'main' panicked at src/main.rs:2:5",
    ];
    let lessons = [
        "TypeError: x is undefined. Guard it with a null check",
        "error: linker failed\nInstall clang first",
        "KeyError: happens when the cache is cold",
        "ERROR: use the staging database",
        "Error handling: return results",
        "EXPECTED: two replicas",
        "The build prints error: no space",
        "",
    ];
    bare.iter().for_each(|text| assert!(is_bare_error(text), "{text}"));
    lessons.iter().for_each(|text| assert!(!is_bare_error(text), "{text}"));
}
