//! Writes `RULES.md` from the tables that the model runs on, and fails when the
//! committed page differs. The prose is in `reference/page.md`, with `{{name}}` for each table.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::Path;
use std::{env, fs};

use crate::tuning::{Setting, Weights};
use crate::{Category, Factor, Feeling, Gate, Grasping, Nature, Tuning, Wisdom};

const REWRITE: &str = "SAKSHI_REWRITE_DOCS";

#[test]
fn the_reference_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("RULES.md");
    let page = page();
    if env::var_os(REWRITE).is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap_or_default().lines().eq(page.lines()),
        "RULES.md is stale; run `{REWRITE}=1 cargo test -p sakshi-appraisal`"
    );
}

/// A table of terms: the columns that all have, then any of their own.
macro_rules! catalogue {
    ($kind:ident $(, $title:literal => $cell:expr)*) => {
        table(
            &["Id", "Plain name", "Sanskrit", "Chinese", "Meaning" $(, $title)*],
            $kind::ALL.map(|term| {
                let names = [term.plain(), term.sanskrit(), term.chinese(), term.meaning()];
                let own: &[String] = &[$($cell(term)),*];
                [&[code(term)][..], &names.map(String::from), own].concat()
            }),
        )
    };
}

fn page() -> String {
    let (published, mended) = (Tuning::published(), Tuning::mended());
    let by_contact = |factor: Factor| {
        let stirred = published.rules.iter().any(|(_, it)| it.factors.get(factor).is_some());
        if stirred { "yes" } else { "no" }.to_owned()
    };
    let tables = [
        ("rules", rules(&published)),
        ("settings", settings(&published)),
        ("mended", differences(&published, &mended)),
        ("gates", catalogue!(Gate)),
        ("feelings", catalogue!(Feeling)),
        ("natures", catalogue!(Nature)),
        ("categories", catalogue!(Category)),
        ("graspings", catalogue!(Grasping, "Remedy" => |it: Grasping| it.remedy().to_owned())),
        ("wisdoms", catalogue!(Wisdom, "Practice" => |it: Wisdom| it.practice().to_owned())),
        (
            "factors",
            catalogue!(
                Factor,
                "Category" => |it: Factor| code(it.category()),
                "Antidote" => |it: Factor| it.antidote().map(code).unwrap_or_default(),
                "Wisdom" => |it: Factor| it.wisdom().map(code).unwrap_or_default(),
                "Stirred by a rule" => by_contact
            ),
        ),
    ];
    let fill = |page: String, (name, table): &(&str, String)| {
        let slot = format!("{{{{{name}}}}}");
        assert!(page.contains(&slot), "the page has no {slot}");
        page.replace(&slot, table)
    };
    tables.iter().fold(include_str!("reference/page.md").to_owned(), fill)
}

fn rules(tuning: &Tuning) -> String {
    let rows = tuning.rules.iter().map(|(rule, effect)| {
        let stirs = weights(&effect.factors, &effect.factor_caps, |it| format!("{it}"));
        let moves = weights(&effect.grasping, &effect.grasping_caps, |it| format!("{it:+}"));
        vec![code(rule), rule.meaning().to_owned(), stirs, moves]
    });
    table(&["Rule", "Fires on", "`factors`", "`grasping`"], rows)
}

fn weights<K: Copy + Ord + Display>(
    weights: &Weights<K>,
    caps: &Weights<K>,
    number: impl Fn(f64) -> String,
) -> String {
    let entry = |(key, weight)| match caps.get(key) {
        Some(cap) => format!("{key} {} (cap {cap})", number(weight)),
        None => format!("{key} {}", number(weight)),
    };
    weights.iter().map(entry).collect::<Vec<_>>().join(", ")
}

fn settings(tuning: &Tuning) -> String {
    let row = |it: Setting| {
        vec![code(&it.key), it.value.to_string(), it.allowed(), it.meaning.trim().to_owned()]
    };
    table(&["Key", "Published", "Range", "Meaning"], tuning.settings().into_iter().map(row))
}

fn differences(published: &Tuning, mended: &Tuning) -> String {
    let [before, after] = [published, mended].map(|tuning| {
        let all = tuning.settings().into_iter().chain(tuning.weights());
        all.map(|it| (it.key, it.value)).collect::<BTreeMap<_, _>>()
    });
    let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let cell = |value: Option<&f64>| value.map_or("none".to_owned(), f64::to_string);
    let changed = keys.into_iter().filter(|key| before.get(*key) != after.get(*key));
    let rows = changed.map(|key| vec![code(key), cell(before.get(key)), cell(after.get(key))]);
    table(&["Key", "Published", "Mended"], rows)
}

fn table(titles: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let head = [format!("| {} |", titles.join(" | ")), "|---".repeat(titles.len()) + "|"];
    let rows = rows.into_iter().map(|cells| format!("| {} |", cells.join(" | ")));
    head.into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

fn code(text: impl Display) -> String {
    format!("`{text}`")
}
