use super::of;

#[test]
fn what_varies_between_reruns_is_ignored() {
    for (first, second) in [
        ("=== 1 failed in 0.52s ===", "== 1 failed in 12.07s =="),
        ("FAIL a (12 ms)\nTime: 1.2 s", "FAIL a (7 ms)\nTime: 10.31 s"),
        ("BUILD FAILED in 1m12s", "BUILD FAILED in 48s"),
        ("2026-01-02T03:04:05.678Z ERROR: down", "2026-01-03T13:14:15.001Z ERROR: down"),
        ("[03:04:05] error: down", "[9:14:15] error: down"),
        ("TypeError: <A at 0x7f3a2c10>", "TypeError: <A at 0x55d0e4f8>"),
        ("src/a.c:12:3: error: no x", "src/a.c:140:17: error: no x"),
        ("a.ts(12,3): error TS2304", "a.ts(13,9): error TS2304"),
        ("[ERROR] A.java:[12,3] no x", "[ERROR] A.java:[15,31] no x"),
        ("bash: line 15270: x: not found", "bash: line 9: x: not found"),
        ("error: no /tmp/pytest-of-a/pytest-3/x", "error: no /tmp/pytest-of-a/pytest-4/x"),
        ("error: no /var/folders/ab/T/q1", "error: no /var/folders/ab/T/z9"),
        (
            "thread 'a' (412) panicked at a.rs:1:2:\nboom",
            "thread 'a' (977) panicked at a.rs:9:2:\nboom",
        ),
        (
            "error: job 123e4567-e89b-12d3-a456-426614174000",
            "error: job 00000000-aaaa-42d3-b456-abcdefabcdef",
        ),
        ("error: pid 41 died in 9f86d081", "error: pid 977 died in 60303ae2"),
        ("FAILED a\nFAILED b", "FAILED b\nFAILED a"),
        ("\x1b[31merror:\x1b[0m no x\r\n", "error: no x\n"),
        ("bash: line 1: 812 Segmentation fault ./a", "bash: line 1:  97 Segmentation fault ./a"),
        ("a.sh: line 3: 812 Killed  ./a", "a.sh: line 3: 977 Killed  ./a"),
        ("(node:40123) Error: x", "(node:977) Error: x"),
        (
            "Run options: --seed 8\n..F.\nFinished in 0.1s, 81.1 runs/s\n1 failures",
            "Run options: --seed 97\nF...\nFinished in 0.2s, 7.5 runs/s\n1 failures",
        ),
        (
            "Time: 00:00.011, Memory: 6.00 MB\nFAILURES!",
            "Time: 00:01.2, Memory: 8.00 MB\nFAILURES!",
        ),
        ("FAIL a\nTime: 1.2 s, estimated 2 s", "FAIL a\nTime: 3 s"),
        ("[gw11] [ 50%] FAILED a::b", "[gw2] [100%] FAILED a::b"),
        ("1 failed in 59.1s", "1 failed in 65.2s (0:01:05)"),
        ("BUILD FAILED in 1m 2s", "BUILD FAILED in 900 ms"),
        ("Error: 500 (req_aZ3kQ9xLm2)", "Error: 500 (req_Hn4vC6sDe1)"),
        (
            r"Error: C:\Users\u\AppData\Local\Temp\ab\x",
            r"Error: C:\Users\u\AppData\Local\Temp\cd\x",
        ),
        ("Error: web-7d9f8b6c5-x2k9p is down", "Error: web-5c8bd7fzq4-bkwtn is down"),
        ("Error: ECONNREFUSED 127.0.0.1:40123", "Error: ECONNREFUSED 127.0.0.1:51877"),
        ("AssertionError: Foo@1b6d3586", "AssertionError: Foo@74014482"),
        ("** (MatchError) #PID<0.412.0>", "** (MatchError) #PID<0.97.0>"),
        ("Tue Jan 6 10:00:11 2026 ERROR x", "Wed Jan 7 09:00:17 2026 ERROR x"),
        ("#8 3.412 error: no x", "#8 12.07 error: no x"),
        ("[3/90] FAILED: a.o", "[7/12] FAILED: a.o"),
        ("✕ gives the expected sum (12 ms)", "✕ gives the expected sum (7 ms)"),
        ("10:00:01 error: expected 200 after 31ms", "10:00:09 error: expected 200 after 7ms"),
        ("error: down\nerror: down", "error: down"),
        ("debug: x=1\nKeyError: 'a'", "debug: y=2\ndebug: z\nKeyError: 'a'"),
    ] {
        assert_eq!(of(first).digest, of(second).digest, "{first:?} and {second:?}");
    }
}

#[test]
fn an_error_that_moves_is_another_error() {
    for (first, second) in [
        ("FAILED a: expected 5, got 6", "FAILED a: expected 5, got 7"),
        ("E   assert 0.5 == 1", "E   assert 0.75 == 1"),
        ("E   assert f(1,2) == [3]", "E   assert f(1,3) == [3]"),
        ("5 failed, 1 passed", "4 failed, 2 passed"),
        ("KeyError: 'a'", "KeyError: 'b'"),
        ("panicked at a.rs:1:2:\nboom", "panicked at a.rs:1:2:\nbang"),
        ("error: x\n  left: 1\n right: 3", "error: x\n  left: 2\n right: 3"),
        ("score 0.41\nFAIL", "score 0.47\nFAIL"),
        ("a.ts(1,5): error TS2532: x\na.ts(9,5): error TS2532: x", "a.ts(1,5): error TS2532: x"),
        ("a.c:1:5: error: no ;\na.c:9:5: error: no ;", "a.c:1:5: error: no ;"),
        ("Failure/Error: x\nexpected: 5\n got: 1", "Failure/Error: x\nexpected: 5\n got: 2"),
        ("AssertionError: differ\n- 1\n+ 5", "AssertionError: differ\n- 2\n+ 5"),
        (
            "File \"c.py\", line 3, in lex\n  raise\nNotImplementedError",
            "File \"c.py\", line 3, in parse\n  raise\nNotImplementedError",
        ),
        (
            "File \"a.py\", line 3\n  ^\nSyntaxError: x",
            "File \"b.py\", line 3\n  ^\nSyntaxError: x",
        ),
        ("def lex():\n> raise\nE   KeyError", "def parse():\n> raise\nE   KeyError"),
        ("Error: todo\n  at lex (a.js:1:2)", "Error: todo\n  at parse (a.js:1:2)"),
        (
            "AssertionError: '2024-01-01' != '2024-01-05'",
            "AssertionError: '2024-01-02' != '2024-01-05'",
        ),
        ("E   assert '10:10:00' == '10:45:00'", "E   assert '10:20:00' == '10:45:00'"),
        ("Error: took 900ms, limit 100ms", "Error: took 400ms, limit 100ms"),
        ("Error: no parseUtf8String", "Error: no parseUtf16String"),
        ("Error: ECONNREFUSED localhost:5432", "Error: ECONNREFUSED localhost:6379"),
        ("wrong colour", "wrong size"),
    ] {
        assert_ne!(of(first).digest, of(second).digest, "{first:?} and {second:?}");
    }
}

#[test]
fn the_headline_is_the_cause() {
    for (output, headline) in [
        (
            "Traceback:\n  raise KeyError(k)\nKeyError: 'a'\nDuring...\nValueError: b",
            "ValueError: b",
        ),
        ("error[E0425]: no `x`\nerror[E0308]: y\nerror: could not compile", "error[E0425]: no 'x'"),
        ("test a ... FAILED\npanicked at a.rs:1:2:\nboom\nerror: test failed, to rerun", "boom"),
        ("running 1 test\nFAILED test_add: expected 5", "FAILED test_add: expected 5"),
        (">  assert a == 5\nE   assert 6 == 5\n== 1 failed ==", "assert 6 == 5"),
        ("usage: x\nbad flag", "bad flag"),
        ("", ""),
        ("Failed to edit (a\nb) in x. Not found, no edits", "Failed to edit (a"),
        ("ERROR:\nNo replacement was made", "No replacement was made"),
        (&format!("{0} 1 failed {0}", "=".repeat(500)), "1 failed"),
    ] {
        assert_eq!(of(output).headline, headline);
    }
}

#[test]
fn the_whole_output_changes_only_with_something_new() {
    let printed = |prints: &str| of(&format!("{prints}\nKeyError: 'a'")).whole;
    assert_eq!(printed("x=1\ny=2 in 3ms"), printed("y=2 in 9ms\nx=1"));
    assert_ne!(printed("x=1"), printed("x=1\ny=2"));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_output_has_a_signature(output in "(got |/tmp|C:|10:00:00| ms|[é0-9a µ\n:(\\[#/.\\\\-]){0,30}") {
        of(&output);
    }
}
