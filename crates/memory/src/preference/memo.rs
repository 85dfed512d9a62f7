//! Sentences that explicitly ask for something to be remembered.

use sakshi_language::sentence::{Clause, after, all_words, has_any, holds};
use sakshi_text::among;

use super::demand::{is_work, plain};
use super::lasting::Order;
use super::vocabulary::{BANS, FOR_GOOD, IS_A_RULE, KEEP_THAT, MEMOS, NEWS, REMINDERS, RULE_FILES};
use crate::directive::Lifetime;

const CUSTOMS: &[&str] = &[
    "we|i always|never|only|must|support|target",
    "we have|need to",
    "we're|i'm on",
    "this|our repo|project|codebase",
];

/// "Remember: …", "Add to AGENTS.md that …", "…, so never do that again".
pub(super) fn read(sentence: &str, clauses: &[Clause], is_question: bool) -> Option<Order> {
    let all = all_words(clauses);
    let kept = |points_back| Some(Order { points_back, ..Order::whole(Lifetime::Declared) });
    let opening = after(&all, &["please|also|and|oh|btw|just"]).unwrap_or(&all);
    let file = all.iter().position(|word| among(&word.text, RULE_FILES));
    let files_it = file.is_some() && holds(&all, &["add|put|write|note|save|record"]);
    let is_request = !is_question || files_it || holds(&all, &["can|could|will you remember"]);
    let is_filed_rule = file.is_some_and(|at| {
        let is_label = clauses.iter().any(|it| it.introduces && it.words.last() == all.get(at));
        (is_label || all.get(at + 1).is_some_and(|it| it.is("that"))) && all.len() > at + 4
    });
    if !is_request {
        return None;
    }
    if files_it && is_filed_rule {
        // Filing it is a task, and only the rule lasts.
        let lower = sentence.to_ascii_lowercase();
        let name = &all[file?].text;
        let rest = lower[lower.find(name)? + name.len()..].trim_start_matches(['`', ':', ' ']);
        let start = lower.len() - rest.strip_prefix("that ").unwrap_or(rest).len();
        return Some(Order { start, ..Order::whole(Lifetime::Declared) });
    }
    if after(opening, MEMOS).is_some_and(|rest| rest.len() >= 3) {
        return kept(false);
    }
    let is_label = |it: &Clause| {
        let last = it.words.last().filter(|_| it.words.len() <= 2);
        it.introduces
            && (last.is_some_and(|it| it.is("remember rule convention"))
                || holds(&it.words, &["make a note", "take note"])
                || (it.words.len() <= 10 && holds(&it.words, FOR_GOOD)))
    };
    if clauses.first().is_some_and(is_label) && all.len() >= 5 {
        return kept(false);
    }
    if let Some(rest) = after(opening, REMINDERS).filter(|rest| rest.len() >= 3) {
        // "Remember that we deploy from…" is a custom, and "…that I already pushed" is news.
        let fact = after(rest, &["that"]).unwrap_or(rest);
        let is_news = has_any(fact, NEWS) || fact[0].is("to");
        if after(fact, CUSTOMS).is_some() || (!is_news && is_work(fact)) {
            return kept(false);
        }
    }
    let asks = |clause: &Clause| {
        let words = Some(plain(&clause.words)).filter(|it| !it.is_empty()).unwrap_or(&clause.words);
        let is_ban = after(words, BANS).is_some();
        let keeps =
            after(words, KEEP_THAT).is_some_and(|rest| rest.len() <= 3 || rest[0].is("for"));
        (keeps && !words[0].is("do"))
            || after(words, IS_A_RULE).is_some()
            || (is_ban && holds(words, KEEP_THAT))
            || (files_it
                && holds(words, &["add|put|write|note|save|record this|that|it to|in|into"]))
    };
    let at = clauses.iter().position(asks)?;
    let before = all_words(&clauses[..at]);
    kept(before.len() < 4 || !is_work(&before))
}
