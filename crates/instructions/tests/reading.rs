//! What is read from prose, judged by the calls that the rules stop.

#![allow(clippy::unwrap_used)]

use std::time::Duration;

use cpu_time::ThreadTime;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sakshi_instructions::read;
use sakshi_rules::{Act, Effect, Moment, NoFiles, Rule, acts};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    says: Vec<String>,
    breaks: Vec<String>,
    advises: Vec<String>,
    keeps: Vec<String>,
}

fn cases() -> Vec<Case> {
    let mut file: toml::Table = toml::from_str(include_str!("orders.toml")).unwrap();
    file.remove("case").unwrap().try_into().unwrap()
}

fn is_broken(rule: &Rule, steps: &str) -> bool {
    let mut due = Vec::new();
    steps.split(" ; ").any(|step| {
        let commands = sakshi_shell::commands(step, "/p");
        let mut moments = Vec::from_iter(commands.iter().filter_map(acts::moment_of));
        moments.extend((step == "stop").then_some(Moment::Stop));
        let acts = match step.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["read", path] => vec![Act::Read(path.into())],
            ["write", path, text] => {
                due.extend(rule.require.iter().filter(|_| rule.in_scope("", path).is_some()));
                vec![
                    Act::Edit(path.into()),
                    Act::Write { path: path.into(), old: None, new: text.into() },
                ]
            }
            _ => acts::of_commands(&commands, "/p", |_| Some("main".into())),
        };
        due.retain(|required| !commands.iter().any(|it| rule.is_met_by(required, it)));
        let is_due = !due.is_empty() && moments.iter().any(|it| rule.moments().contains(it));
        is_due || acts.iter().any(|act| rule.broken_by(act, &NoFiles).is_some())
    })
}

#[test]
fn each_wording_stops_what_it_means_and_no_more() {
    let mut wrong = Vec::new();
    for case in cases() {
        let lists = [
            (&case.breaks, Some(Effect::Deny)),
            (&case.advises, Some(Effect::Advise)),
            (&case.keeps, None),
        ];
        for text in &case.says {
            let rules = Vec::from_iter(read(text).orders.into_iter().flat_map(|it| it.rules));
            for (steps, expected) in
                lists.iter().flat_map(|(all, it)| all.iter().map(move |steps| (steps, it)))
            {
                let effect =
                    rules.iter().filter(|it| is_broken(it, steps)).map(|it| it.effect).max();
                wrong.extend(
                    (effect != *expected).then(|| format!("{text:?} on {steps:?}: {effect:?}")),
                );
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn orders_are_listed_with_their_lines_and_descriptions_are_not() {
    let text = "---\nglobs: '*'\n---\n# Shop\n\nThe shop sells tea. Keep functions\nshort. **Never** guess.\n\n\
        Never run:\n- `make clean`\n\n## Commands\n- `make test` - run the tests\n";
    let listed =
        Vec::from_iter(read(text).orders.into_iter().map(|it| (it.line, it.text, it.rules.len())));
    let expected = [
        (6, "Keep functions short.", 0),
        (7, "Never guess.", 0),
        (10, "Never run: `make clean`", 1),
    ];
    assert_eq!(listed, expected.map(|(line, text, rules)| (line, text.to_owned(), rules)));
}

#[test]
fn imports_are_paths_outside_code() {
    let long = format!("See AGENTS.md. {}", "The shop sells tea. ".repeat(30));
    for (text, imports) in [
        ("@AGENTS.md", &["AGENTS.md"][..]),
        (
            "See @docs/git_flow.md and @~/.claude/mine.md.\n@../up.md",
            &["docs/git_flow.md", "~/.claude/mine.md", "../up.md"],
        ),
        ("Ask @alice or a@b.md about @types/node and `@a.md`.\n```\n@b.md\n```", &[]),
        ("# CLAUDE.md\n\nSee [AGENTS.md](AGENTS.md).", &["AGENTS.md"]),
        ("Follow [the guide](../AGENTS.md).", &["../AGENTS.md"]),
        ("AGENTS.md", &["AGENTS.md"]),
        (&long, &[]),
    ] {
        assert_eq!(read(text).imports, imports, "{text}");
    }
}

#[test]
fn line_ends_marks_and_curly_quotes_change_nothing() {
    for text in cases().iter().flat_map(|it| &it.says).filter(|it| !it.starts_with("---")) {
        let odd = format!("\u{feff}{}", text.replace('\n', "\r\n").replace('\'', "’"));
        assert_eq!(read(&odd), read(text), "{text}");
    }
}

#[test]
fn time_grows_with_the_length() {
    let pieces = [
        "never run `a`, ",
        "Never run `npm x`. Run `npm x y`.\n",
        "In `a/`:\n\n",
        "- ",
        "(",
        "“a ",
        "`a`\n",
        "| a ",
        "@a.md\n",
        "[a](",
        "# No:\n",
    ];
    for (start, piece) in ["", "```\n"].into_iter().flat_map(|start| pieces.map(|it| (start, it))) {
        let time = |bytes: usize| {
            let text = format!("{start}{}", piece.repeat(bytes / piece.len()));
            let began = ThreadTime::now();
            read(&text);
            began.elapsed()
        };
        let (short, long) = (time(4_000), time(40_000));
        assert!(long < short * 40 + Duration::from_millis(100), "{piece:?}: {short:?}, {long:?}");
    }
}

fn jumbles() -> impl Strategy<Value = String> {
    let texts = cases().into_iter().flat_map(|it| it.says);
    let words =
        Vec::from_iter(texts.flat_map(|it| Vec::from_iter(it.split(' ').map(String::from))));
    let piece = prop_oneof![12 => prop::sample::select(words), 2 => "[-`:,;()|#\n❌é.'/*]{1,2}", 1 => ".{0,3}"];
    prop::collection::vec(piece, 0..24).prop_map(|it| it.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_sound_rules_on_its_own_lines(text in jumbles()) {
        for order in read(&text).orders {
            prop_assert!((1..=text.split(['\n', '\r']).count()).contains(&order.line));
            prop_assert!(!order.text.is_empty() && !order.text.contains(char::is_control));
            prop_assert!(order.rules.iter().all(|it| it.check().is_ok() && it.effect != Effect::Ask));
        }
    }
}

#[test]
fn a_well_known_list_of_paths_is_called_by_its_name() {
    let reading = sakshi_instructions::read("Never use `.unwrap()`.");
    let text = sakshi_instructions::describe(&reading.orders[0].rules[0]);
    assert_eq!(text, "Do not add `.unwrap()` in `*.rs`, except in tests.");
}

#[test]
fn any_line_end_gives_the_same_orders() {
    let text = "# Shop\n\nNever run:\n- `make deploy`\n";
    let clean = sakshi_instructions::read(text);
    assert_eq!(clean.orders[0].line, 4);
    for end in ["\r\n", "\r"] {
        assert_eq!(sakshi_instructions::read(&text.replace('\n', end)), clean);
    }
}
