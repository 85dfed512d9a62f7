use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Command, Link, commands};

fn bare(command: &Command) -> String {
    [std::slice::from_ref(&command.path), &command.args].concat().join(" ")
}

fn lines(script: &str) -> Vec<String> {
    commands(script, "/p").iter().map(bare).collect()
}

#[test]
fn commands_are_found_wherever_a_shell_would_run_them() {
    let cases: &[(&str, &[&str])] = &[
        ("a 1 && b 'x y' || c; d | e & f", &["a 1", "b x y", "c", "d", "e", "f"]),
        ("a \\\n  --flag # && b\nc", &["a --flag", "c"]),
        ("echo 'a; b' \"c && \\\"d\\\"\" e\\;f a#b", &["echo a; b c && \"d\" e;f a#b"]),
        ("echo \"$(a $(b))\" `c`", &["b", "a $(b)", "c", "echo $(a $(b)) `c`"]),
        ("diff <(a) <(b)", &["a", "b", "diff <(a) <(b)"]),
        ("if a; then b; else { c; }; fi", &["a", "b", "c"]),
        ("while ! a; do sleep 1; done", &["a", "sleep 1"]),
        ("case $x in a) b;; *) c;; esac; d", &["b", "c", "d"]),
        ("[[ a > b && c ]] && d $((1<<2))", &["[[ a > b && c", "d $((1<<2))"]),
        ("f() { a; }; f", &["a", "f"]),
        ("FOO=1 sudo -u me timeout -s KILL 5 env A=b nice -n 5 a x", &["a x"]),
        ("uv run --with x python3.12 -u -m pytest -q", &["pytest -q"]),
        ("python -m coverage run -m pytest", &["pytest"]),
        ("bash -lc 'cd x && sh -c \"a 1\"'", &["cd x", "a 1"]),
        ("bash <<'EOF'\na\nb\nEOF\nc", &["a", "b", "c"]),
        ("docker compose exec -T db psql -c x", &["psql -c x"]),
        ("ssh -p 22 box 'a; b'", &["a", "b"]),
        ("command -v a", &["command -v a"]),
        ("D=/tmp/x; rm -r \"${D}/y\" $E", &["", "rm -r /tmp/x/y $E"]),
        ("for d in a b; do rm $d/x; done", &["for d in a b", "rm a/x b/x"]),
        (r"pwsh -Command del C:\a\b", &[r"del C:\a\b"]),
        ("`(a` b", &["a", "`(a` b"]),
        ("cat app/(admin)/page", &["cat app/(admin)/page"]),
        ("a 'cut short", &["a cut short"]),
    ];
    for (script, expected) in cases {
        assert_eq!(lines(script), *expected, "{script}");
    }
}

#[test]
fn people_see_the_wrappers_and_quotes() {
    let typed = "CI=1 uv run python -m pytest -k \"a or b\"";
    assert_eq!(commands(typed, "")[0].line(), typed);
}

#[test]
fn what_each_command_repeats_does_not_multiply() {
    let wrapped = format!("A={} sh -c '{}'", "a".repeat(100_000), "b;".repeat(3000));
    for script in ["cd abcdefgh;".repeat(4000), wrapped] {
        let repeated = |it: &Command| it.folder.len() + it.prefix.concat().len();
        assert_eq!(commands(&script, "/p").iter().map(repeated).find(|size| *size > 1024), None);
    }
}

#[test]
fn a_here_document_is_data() {
    let found = commands("cat <<'EOF' > a.sh && b\nrm -rf /\nit's\nEOF\nc 2>&1 >>log", "/p");
    assert_eq!(found.iter().map(bare).collect::<Vec<_>>(), ["cat", "b", "c"]);
    assert_eq!(found[0].stdin.as_deref(), Some("rm -rf /\nit's\n"));
    assert_eq!(found[0].redirects[0].path, "a.sh");
    assert_eq!(found[2].redirects.iter().map(|r| r.appends).collect::<Vec<_>>(), [true]);
}

#[test]
fn a_commit_message_in_a_substitution_is_data() {
    for close in ["EOF\n)", "EOF)"] {
        let script = format!("git commit -m \"$(cat <<'EOF'\ndon't (git push -f)\n{close}\" && b");
        let programs: Vec<_> = commands(&script, "").into_iter().map(|c| c.path).collect();
        assert_eq!(programs, ["cat", "git", "b"]);
    }
}

#[test]
fn cd_lasts_until_its_subshell_ends() {
    let found = commands("cd a && (cd ../b; x) && y", "/p");
    assert_eq!([&found[2].folder, &found[3].folder], ["/p/b", "/p/a"]);
}

#[test]
fn a_group_is_linked_through_its_last_command() {
    let found = commands("(a; b) 2>&1 | c $(d)", "/p");
    assert_eq!(found[1].link, Link::Pipe);
    assert_eq!(found.iter().map(|c| c.piped).collect::<Vec<_>>(), [false, false, false, true]);
}

#[test]
fn deep_nesting_neither_overflows_nor_hides_what_follows() {
    for opener in ["$(", "( ", "\"$(", "`", "sh -c ", "eval ", "sudo "] {
        let script = format!("first; {}", opener.repeat(20_000));
        assert_eq!(commands(&script, "")[0].path, "first");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_parsed_and_quoting_makes_it_one_word(text in "[a é\n\t'\"\\\\$`(){}<>|&;#=2\\[\\]-]{0,40}") {
        commands(&text, "/p");
        let quoted = format!("echo '{}'", text.replace('\'', "'\\''"));
        let found = commands(&quoted, "/p");
        prop_assert_eq!(found.len(), 1);
        prop_assert_eq!(&found[0].args, &[text]);
    }
}
