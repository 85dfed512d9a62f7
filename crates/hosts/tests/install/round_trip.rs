//! Properties over settings files in every layout.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use sakshi_hosts::Host;
use sakshi_hosts::install::{Problem, Request};

use crate::scratch::{Scratch, files_beside, hooks_only, text, write};

/// Marks a place between tokens, where [`laid_out`] puts space or a comment.
const GAP: char = '·';

fn bracketed(open: char, items: &[String], close: char) -> String {
    let items: Vec<_> = items.iter().map(|item| format!("{item}{GAP}")).collect();
    format!("{open}{GAP}{}{close}", items.join(&format!(",{GAP}")))
}

fn skeleton() -> impl Strategy<Value = String> {
    let group = select(vec![r#"{·"hooks":·[·{"command": "sakshi runs"}·]·}"#, r#"{"hooks":[]}"#]);
    let groups = prop::collection::vec(group.prop_map(String::from), 0..3);
    let names = subsequence(vec!["SessionStart", "Stop", "AfterTool", "Other"], 0..=4);
    let hooks = (names, prop::collection::vec(groups, 4)).prop_map(|(names, groups)| {
        let event =
            |(name, groups): (_, Vec<_>)| format!("\"{name}\":·{}", bracketed('[', &groups, ']'));
        let events: Vec<_> = names.into_iter().zip(groups).map(event).collect();
        format!("\"hooks\":·{}", bracketed('{', &events, '}'))
    });
    let others = vec![r#""é":·"}, // ]""#, r#""n":·1.50"#, r#""statusLine": {"command": "x"}"#];
    (prop::option::of(hooks), subsequence(others, 0..=3))
        .prop_map(|(hooks, others)| others.into_iter().map(String::from).chain(hooks).collect())
        .prop_shuffle()
        .prop_map(|keys: Vec<_>| format!("·{}·", bracketed('{', &keys, '}')))
}

pub(crate) fn laid_out() -> impl Strategy<Value = String> {
    let gaps =
        vec!["", "", " ", "\n", "\n  ", "\n\t", " \n\n    ", " // a, ] \n", "/* }, */", "\r\n"];
    let gaps = prop::collection::vec(select(gaps), 1..12);
    let file = (skeleton(), gaps).prop_map(|(skeleton, gaps)| {
        let pieces = skeleton.split(GAP).zip(gaps.iter().cycle());
        pieces.flat_map(|(piece, gap)| [piece, gap]).collect::<String>()
    });
    let body = prop_oneof![20 => file, 1 => "[ \n]{0,2}"];
    (select(vec!["", "\u{feff}"]), body).prop_map(|(mark, body)| format!("{mark}{body}"))
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn install_is_idempotent_and_uninstall_gives_back_the_bytes(
        original in laid_out(),
        host in select(Host::ALL.to_vec()),
        status_line: bool,
        server: bool,
    ) {
        let scratch = Scratch::new();
        let file = scratch.user_with(host, &original);
        let request = Request::Install { launcher: &scratch.launcher(), status_line, server };
        let foreseen = file.preview(request).unwrap();
        prop_assert_eq!(file.apply(request).unwrap(), foreseen);
        let inspection = scratch.inspect(host);
        let is_gap = |problem: &Problem| problem.detail.contains("has no sakshi hook for");
        prop_assert!(inspection.is_installed() && !inspection.problems.iter().any(is_gap));
        prop_assert!(file.apply(request).unwrap().is_empty());

        file.apply(Request::Uninstall).unwrap();
        prop_assert_eq!(text(&file), original);
        prop_assert_eq!(files_beside(&file), 1);
    }

    #[test]
    fn our_hook_comes_out_of_any_layout_and_the_comments_stay(layout in laid_out()) {
        let scratch = Scratch::new();
        let file = scratch.user_with(Host::Codex, layout.replace("sakshi runs", "sakshi hook codex"));
        let left = file.preview(Request::Uninstall).unwrap().after.unwrap_or_default();
        prop_assert!(!left.contains("sakshi"));
        prop_assert_eq!(left.contains("1.50"), layout.contains("1.50"));
        for comment in ["// a, ]", "/* }, */"] {
            prop_assert_eq!(left.matches(comment).count(), layout.matches(comment).count());
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_round_trips(
        original in laid_out(),
        place: prop::sample::Index,
        byte in select(b"\"{}[],:/*\\\r\n\x0c\xff x".to_vec()),
    ) {
        let scratch = Scratch::new();
        let mut bytes = original.into_bytes();
        bytes.insert(place.index(bytes.len() + 1), byte);
        let file = scratch.user(Host::Gemini);
        write(file.path(), &bytes);
        if file.apply(hooks_only(&scratch.launcher())).is_ok() {
            file.apply(Request::Uninstall).unwrap();
        }
        prop_assert_eq!(std::fs::read(file.path()).unwrap(), bytes);
    }
}
