//! The examples of every built-in rule, judged as calls.

use sakshi_hazards::{failed_examples, packs};
use sakshi_rules::{Origin, Rule};

#[test]
fn each_example_behaves_as_its_list_says() {
    let failed = packs().entries().flat_map(|it| {
        failed_examples(&it.rule).into_iter().map(|example| format!("{}: {example:?}", it.rule.id))
    });
    let failed = Vec::from_iter(failed);
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

#[test]
fn an_example_in_the_wrong_list_is_named() {
    let entry = packs().entries().find(|it| it.rule.id == "git-clean").unwrap();
    assert_eq!((entry.source.origin, entry.source.file.as_str()), (Origin::Pack, "git"));
    let (breaks, keeps) = (vec!["git clean -n".into()], vec!["git clean -fd".into()]);
    let swapped = Rule { breaks, keeps, ..entry.rule.clone() };
    assert_eq!(failed_examples(&swapped), [("git clean -n", true), ("git clean -fd", false)]);
}
