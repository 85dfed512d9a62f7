//! Orders in Chinese and Japanese, where the programs that they name stand out in Latin letters.

use sakshi_text::{contains_any, starts_with_any};

use super::{Directive, Lifetime, is_tool};
use crate::trap::Target;

const FOR_GOOD: &[&str] = &[
    "以后",
    "以後",
    "今后",
    "今後",
    "从现在",
    "记住",
    "这个项目",
    "本项目",
    "これからは",
    "このプロジェクト",
];
const HABITS: &[&str] = &["永远", "始终", "一律", "总是要", "绝不", "常に", "必ず", "絶対に"];
const FOR_NOW: &[&str] =
    &["这次", "暂时", "先不", "先别", "这个任务", "今回", "とりあえず", "一旦"];
const ORDERS: &[&str] = &["用", "要", "请", "别", "使", "して", "しない", "ください", "禁止"];
const REPORTS: &[&str] = &["说", "写着", "吗", "？", "書いて", "ですか"];
const BANS_BEFORE: &[&str] = &["不要", "别", "不用", "不能", "不准", "禁止", "绝不", "不是", "勿"];
const BANS_AFTER: &[&str] = &["ではなく", "じゃなく", "は使わ", "を使わ", "は禁止", "の代わり"];

pub(super) fn read(sentence: &str) -> Option<Directive> {
    if sentence.is_ascii() || !contains_any(sentence, ORDERS) || contains_any(sentence, REPORTS) {
        return None;
    }
    let lifetime =
        [(FOR_NOW, Lifetime::Task), (FOR_GOOD, Lifetime::Declared), (HABITS, Lifetime::Habit)]
            .into_iter()
            .find_map(|(marks, lifetime)| contains_any(sentence, marks).then_some(lifetime));
    let mut directive =
        Directive { lifetime: lifetime.unwrap_or_default(), ..Directive::default() };
    for clause in sentence.split(['，', '、', '；', ',', ';']) {
        let mut rest = clause;
        while let Some(start) = rest.find(|c: char| c.is_ascii_alphabetic() || c == '-') {
            let (before, from) = rest.split_at(start);
            let (named, after) =
                from.split_at(from.find(|c: char| !c.is_ascii()).unwrap_or(from.len()));
            let named = named.trim_matches([' ', '`', '.', '!']).to_owned();
            directive.is_about_tools |= is_tool(&named);
            if contains_any(before, BANS_BEFORE) || starts_with_any(after, BANS_AFTER) {
                directive.avoided.push(Target::Command(named));
            } else {
                directive.preferred.push(named);
            }
            rest = after;
        }
    }
    Some(directive)
}
