//! What a fetched result says.

/// The outcome, the subject after `@`, and the failing jobs. Empty if nothing is known.
fn read(line: &str, output: &str) -> String {
    let Some(result) = sakshi_ci::fetched(&sakshi_shell::commands(line, "")[0], output) else {
        return String::new();
    };
    let subject = result.subject.map(|it| format!("@{it}")).unwrap_or_default();
    format!("{:?}{subject} {}", result.outcome, result.failing.join(", ")).trim().to_owned()
}

#[track_caller]
fn assert_reads(cases: &[(&str, &str, &str)]) {
    for (line, output, expected) in cases {
        assert_eq!(read(line, output), *expected, "{line}\n{output}");
        assert_eq!(read(line, &output.replace('\n', "\r\n")), *expected, "{line}\n{output}");
        for fault in
            ["", "error connecting to api.github.com", r#"{"message":"Not Found","status":"404"}"#]
        {
            assert_eq!(read(line, fault), "", "{line}\n{fault}");
        }
    }
}

#[test]
fn the_checks_of_a_pull_request() {
    let green = "unit\tpass\t9s\thttps://ci/1\t\ndocs\tskipping\t0\thttps://ci/2\t\n";
    let red = "unit (linux)\tfail\t9s\thttps://ci/1\t\nlint\tpending\t0\thttps://ci/2\t\n";
    let waiting = "unit\tpending\t0\thttps://ci/1\t\n";
    let watched = format!("Refreshing checks status every 10 seconds.\n\n{waiting}{green}");
    assert_reads(&[
        ("gh pr checks", green, "Pass"),
        ("gh pr checks -R a/b 12", red, "Fail@12 unit (linux)"),
        ("gh pr checks https://github.com/a/b/pull/12", waiting, "Missing@12"),
        ("gh pr checks --watch -i 5 $PR", &watched, "Pass"),
        ("gh pr checks | grep unit", green, ""),
        ("gh pr checks | grep unit", red, "Fail unit (linux)"),
        ("gh pr checks | head -1", "All checks were successful\n", "Pass"),
        ("gh pr checks", &format!("{green}[40 lines truncated]"), ""),
        ("gh pr checks", "docs\tskipping\t0\t\t\n", ""),
        ("gh pr checks", "no checks reported on the 'topic' branch", ""),
        ("gh pr list", green, ""),
        ("cat checks.txt", red, ""),
    ]);
}

#[test]
fn one_run_and_its_log() {
    let red = "X topic CI a/b#3 · 77\n\nJOBS\n✓ lint in 4s (ID 1)\nX unit in 1m2s (ID 2)\n  X Run tests\n";
    let log = "unit\tRun tests\t2026-03-01T10:00:00.1Z it broke\n";
    assert_reads(&[
        ("gh run view 77", red, "Fail@77 unit"),
        ("gh run view 77", &format!("{red}X The run was canceled by @ada.\n"), ""),
        ("gh run view 77", &red.replacen('X', "✓", 1), "Pass@77"),
        ("gh run view 77", "* topic CI · 77\n✓ lint in 4s (ID 1)\n* unit (ID 2)\n", "Missing@77"),
        ("gh run view 77 | tail -1", "✓ lint in 4s (ID 1)\n", ""),
        ("gh run watch 77", "Run CI (77) has already completed with 'success'\n", "Pass@77"),
        ("gh run watch 77", &format!("{red}X Run CI (77) completed with 'cancelled'\n"), ""),
        ("gh run view 77 --log-failed | tail", log, "Fail@77 unit"),
        ("gh run view 77 --log", log, ""),
        (
            "gh run view --log-failed",
            "run 77 is still in progress; logs will be available when it is complete",
            "Missing",
        ),
    ]);
}

#[test]
fn a_list_counts_the_newest_run_of_each_workflow_on_one_branch() {
    let row = |end: &str, workflow: &str, branch: &str| {
        let status = if end.is_empty() { "queued" } else { "completed" };
        format!(
            "{status}\t{end}\tMend it\t{workflow}\t{branch}\tpush\t77\t9s\t2026-03-01T10:00:00Z\n"
        )
    };
    let red = row("failure", "CI", "topic");
    assert_reads(&[
        ("gh run list -b topic", &(row("success", "CI", "topic") + &red), "Pass@topic"),
        ("gh run list", &(row("success", "Docs", "topic") + &red), "Fail CI"),
        ("gh run list", &(row("", "CI", "topic") + &red), "Missing"),
        ("gh run list", &(row("cancelled", "CI", "topic") + &red), ""),
        ("gh run list", &(row("success", "Docs", "main") + &red), ""),
        ("gh run list --status failure", &red, ""),
        ("gh run list | grep failure", &red, ""),
        ("gh run list -L 1 --json conclusion -q '.[0].conclusion'", "failure\n", "Fail"),
        (
            "gh run list --json conclusion",
            r#"[{"conclusion":"success"},{"conclusion":"failure"}]"#,
            "",
        ),
    ]);
}

#[test]
fn json() {
    let rollup = "gh pr view 3 --json state,statusCheckRollup";
    let api = "gh api repos/a/b/commits/abc123/check-runs";
    let one = r#""check_runs":[{"name":"unit","status":"completed","conclusion":"success"}]"#;
    assert_reads(&[
        (
            "gh pr checks --json name,bucket",
            r#"[{"name":"a","bucket":"pass"},{"name":"b","bucket":"fail"}]"#,
            "Fail b",
        ),
        (
            "gh pr checks --json name,bucket",
            r#"[{"name":"a","bucket":"pass"},{"name":"b","bucket":"cancel"}]"#,
            "",
        ),
        (
            "gh pr checks --json state -q '.[] | select(.name == \"a\")'",
            r#"{"state":"SUCCESS"}"#,
            "",
        ),
        (
            rollup,
            r#"{"state":"OPEN","statusCheckRollup":[{"context":"a","state":"ERROR"}]}"#,
            "Fail@3 a",
        ),
        (
            rollup,
            r#"{"statusCheckRollup":[{"name":"a","conclusion":"","status":"QUEUED"}]}"#,
            "Missing@3",
        ),
        (rollup, r#"{"state":"OPEN","statusCheckRollup":[]}"#, ""),
        (api, &format!("{{\"total_count\":1,{one}}}"), "Pass@abc123"),
        (api, &format!("{{\"total_count\":40,{one}}}"), ""),
        (
            "gh run view 7 --json conclusion,jobs",
            r#"{"conclusion":"success","jobs":[{"name":"a","conclusion":"failure"}]}"#,
            "Pass@7",
        ),
        (
            "gh run view 7 --json jobs",
            "Fetching\n{\"jobs\":[\n{\"name\":\"a\",\"conclusion\":\"timed_out\"}]}\ndone",
            "Fail@7 a",
        ),
        (
            "gh run view 7 --json jobs -q '.jobs'",
            r#"[{"conclusion":"success"},{"conclusion":""}]"#,
            "",
        ),
        ("gh run view 7 --json status", r#"{"status":"completed"}"#, ""),
        ("gh run view 7 --json conclusion --jq .conclusion", "success\n", "Pass@7"),
        ("gh run view 7 --json jobs --jq '.jobs[].conclusion'", "success\n\n", ""),
        (
            "gh run view 7 --json jobs --jq '.jobs[] | .name + \": \" + .conclusion'",
            "a: success\nb: failure\n",
            "Fail@7 b",
        ),
    ]);
}

#[test]
fn gitlab() {
    let jobs = "(failed) • 00m 09s\ttest\t\tunit\n(success) • 00m 04s\ttest\t\tlint\n";
    let list =
        "(success) • #9\t(#2)\ttopic\t(1 hour ago)\n(failed) • #8\t(#1)\ttopic\t(2 hours ago)\n";
    assert_reads(&[
        ("glab ci status -b topic", &format!("{jobs}Pipeline state: failed\n"), "Fail@topic unit"),
        ("glab ci status", &format!("{jobs}Pipeline state: success\n"), "Pass"),
        ("glab ci status", &format!("{jobs}Pipeline state: running\n"), "Missing"),
        ("glab ci status", jobs, ""),
        ("glab ci list", list, "Pass"),
        ("glab ci list", &list.replacen("topic", "main", 1), ""),
        (
            "glab ci list -F json",
            r#"[{"status":"failed","ref":"a"},{"status":"success","ref":"a"}]"#,
            "Fail",
        ),
    ]);
}
