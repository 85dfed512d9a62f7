use sakshi_notation::Record;

#[test]
fn the_short_form_is_one_line() {
    let cases = [
        (
            "[PREFERENCE] [js] pnpm>npm>yarn|lockfile+speed",
            "Prefer pnpm over npm and yarn (lockfile and speed).",
        ),
        ("[PREFERENCE] [git] !--no-verify|hooks matter", "Avoid --no-verify (hooks matter)."),
        ("[PREFERENCE] [git] small-diffs+!force-push", "Prefer small-diffs and not force-push."),
        (
            "[DECISION] [q] docker-compose>k8s|<20k-msg/s",
            "Chose docker-compose over k8s (<20k-msg/s).",
        ),
        ("[FAILURE] [s] scan>index|9s", "Dead end: scan instead of index (9s)."),
        (
            "[GOTCHA] [d] copy-before-install→cache_miss→{a,b}",
            "Beware: copy before install causes cache_miss, then a and b.",
        ),
        ("[x] allocator→fragments?→heap", "allocator perhaps fragments heap."),
        ("[SOLUTION] [c] `a->b|c`→edit src/a_b.rs", "Fix: `a->b|c` leads to edit src/a_b.rs"),
        (
            "[x] a→b @a.rs G:0 A:0,0\n[ε] cd x\nmake",
            "a leads to b. See `a.rs`. Detail: cd x ⏎ make",
        ),
        ("Use a->b.\nAsk @dana", "Use a->b. Ask @dana"),
    ];
    for (text, short) in cases {
        assert_eq!(Record::parse(text).english().short(), short);
    }
}

#[test]
fn the_full_form_has_everything() {
    let record = Record::parse(
        "[PATTERN] [py] lock→flush @db.py G:3 A:+0.3,0.1 F:CORE <=@4,5 src:PEP343 →@io\n\
         [ε] with lock:\n    flush()\n[TRIPLET] flush_all depends_on lock @2026-01-02\n[CITE] db.py:4 here",
    );
    let expected = "\
Pattern: lock leads to flush.
Detail:
    with lock:
        flush()
About: py
Where: db.py
Scope: a reusable procedure
Feeling: good and routine (valence 0.3, arousal 0.1)
Marks: a foundation
Inferred from: 4, 5
Source: PEP343
Related: io
Facts: flush_all depends on lock (since 2026-01-02)
Cites: db.py:4 here";
    assert_eq!(record.english().full(), expected);
}

#[test]
fn prose_renders_as_itself() {
    for text in ["**Facts:**\n- a→b\n", "[net] It fell. We waited G:0 A:0,0", ""] {
        assert_eq!(Record::parse(text).english().to_string(), text);
    }
}
