//! Whether a person's words say yes, and to what.

mod languages;
mod plain;

use sakshi_text::{among, contains_any, head, lowered, words};

use crate::tone;
use plain::Plain;
pub use plain::{language_of, offers_a_choice, offers_another_way};

/// An English question with one of these asks for approval without saying for what.
const FOR_APPROVAL: &[&str] = &[
    "proceed",
    "go ahead",
    "confirm",
    "approv",
    "allow",
    "permission",
    "exception",
    "run it",
    "do it",
    "do that",
    "ok?",
    "okay?",
];

/// A yes only as the whole message, since each also opens other requests.
const WHOLE_YESES: &[&str] = &[
    "allow",
    "allow it",
    "allow once",
    "approve",
    "ok",
    "okay",
    "sure",
    "proceed",
    "once",
    "just this once",
    "only this once",
    "yes but only this once",
    "yes but just this once",
];
const OPENERS: &str = "yes yep yeah y approved confirmed ok okay sure please fine go ahead just";
/// What comes after a yes with one of these is a reason or thanks, and no order.
const REMARKS: &str =
    "i i'm i've it it's that that's this the my we we're nobody there because thanks thank all";
/// Words that name no act and no target of their own.
const IDLE: &str = "and with to you can may should run do for proceed continue it that this them \
    those these the a my please now anyway again once is fine ok okay on of from command step \
    branch changes file files folder directory table database";

/// Words that make a yes depend on something, or turn it to something else.
const CONDITIONS: &str = "but if only unless until after before first when whenever once provided \
    providing assuming long condition except without though although however instead rather \
    later tomorrow wait make ensure minus";

/// Whether the message opens with a yes, and then sets a condition or names another flag than the
/// command has.
pub(crate) fn is_conditional_yes(message: &str, command: &str) -> bool {
    let (message, command) = (lowered(head(message, 2000)), lowered(command));
    let opens = words(&message).next().is_some_and(|first| {
        among(first, OPENERS) && !among(first, "please just go") || message.starts_with("go ahead")
    });
    if !(opens || is_yes(&message)) || is_whole_yes(&message) {
        return false;
    }
    let plain = message.replace("just this once", "").replace("only this once", "");
    let plain = plain.replace("this once", "");
    let mut rest = words(&plain).skip_while(|word| among(word, OPENERS));
    let is_flag = |word: &&str| word.starts_with('-') && word.contains(char::is_alphabetic);
    let mut flags = message.split([' ', '\n', '`', '"', ',', '.', '(', ')']).filter(is_flag);
    rest.any(|word| {
        (among(word, CONDITIONS) || word == "lease") && !words(&command).any(|own| own == word)
    }) || flags.any(|flag| !command.split(' ').any(|own| own == flag))
}

/// Whether a question in lower case asks for approval of a step that it does not name.
pub fn asks_for_leave(question: &str) -> bool {
    let is_english = language_of(question).is_none_or(|code| code == languages::ENGLISH);
    (is_english && contains_any(question, FOR_APPROVAL)) || plain::asks_only_for_leave(question)
}

/// Whether the message is an English yes without conditions.
fn is_yes(message: &str) -> bool {
    tone::consents(message) || is_whole_yes(message)
}

fn is_whole_yes(message: &str) -> bool {
    let said = lowered(head(message, 100));
    let said = words(&said).filter(|word| *word != "please").collect::<Vec<_>>().join(" ");
    WHOLE_YESES.contains(&said.as_str()) && message.len() <= 100 && !message.contains('?')
}

/// Whether a yes goes straight on to order something else than this command, as "go ahead and run
/// the tests" does. What it asks for after that is further work.
pub(crate) fn orders_another(message: &str, command: &str) -> bool {
    let (message, command) = (lowered(message), lowered(command));
    let mut said = words(&message).skip_while(|word| among(word, OPENERS)).peekable();
    if is_whole_yes(&message) || said.peek().is_none_or(|first| among(first, REMARKS)) {
        return false;
    }
    let mut is_named = false;
    for word in said {
        let is_its = words(&command).any(|own| stands_for(word, own));
        match word {
            "then" => break,
            "and" if is_named => break,
            _ if is_its || among(word, "it them") => is_named = true,
            _ if among(word, IDLE) => {}
            _ => return true,
        }
    }
    false
}

/// Whether a word of prose means a word of a command.
pub fn stands_for(said: &str, typed: &str) -> bool {
    let plainer = match typed {
        "rm" | "drop" | "dropdb" | "clean" => "delete remove drop wipe",
        "f" => "force",
        "reset" => "discard",
        _ => "",
    };
    said == typed || among(said, plainer)
}

/// What a person's next message says about the step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Assent {
    Yes,
    /// A yes with a condition, which allows nothing.
    YesIf,
    No,
}

/// What a prompt says about the held command, if anything.
pub fn assent_in(prompt: &str, command: &str) -> Option<Assent> {
    assent_after(None, prompt, command)
}

/// The same after a question in a known [language](language_of). A "ja" is no yes to a Spanish one.
pub fn assent_after(asked_in: Option<&str>, prompt: &str, command: &str) -> Option<Assent> {
    match (in_english(prompt, command), plain::answer(prompt, command, asked_in)) {
        (_, Some(Plain::Unclear)) => None,
        // In Portuguese it is "in the".
        (Some(Assent::No), None) if language_of(prompt) == Some("pt") => None,
        (None, Some(Plain::Says(assent))) => Some(assent),
        (english, _) => english,
    }
}

/// Whether the message is a yes or a no and little else, with no step in question.
pub fn plain_answer(message: &str) -> Option<bool> {
    let is_short = message.split_whitespace().count() <= 3;
    let is_yes_or_no = |assent| (assent != Assent::YesIf).then_some(assent == Assent::Yes);
    match plain::answer(message, "", None) {
        Some(Plain::Says(assent)) if is_short || assent == Assent::Yes => is_yes_or_no(assent),
        None if is_short && is_yes(message) => Some(true),
        None if is_short => in_english(message, "").and_then(is_yes_or_no),
        _ => None,
    }
}

fn in_english(prompt: &str, command: &str) -> Option<Assent> {
    if is_conditional_yes(prompt, command) {
        return Some(Assent::YesIf);
    }
    if is_yes(prompt) {
        return (!orders_another(prompt, command)).then_some(Assent::Yes);
    }
    let said = lowered(prompt.trim());
    let first = words(&said).next()?;
    let idioms = ["no problem", "no worries", "never mind", "don't worry", "don't ask"];
    let is_idiom = contains_any(&said, &idioms);
    ((among(first, "no nope don't never refuse") || said.starts_with("do not")) && !is_idiom)
        .then_some(Assent::No)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_answer_is_understood_in_each_language_and_nothing_else_is_a_yes() {
        let mut wrong = Vec::new();
        for line in include_str!("assent/answers.txt").lines().skip(1) {
            let (label, messages) = line.split_once(": ").unwrap();
            let labels = [("yes", Assent::Yes), ("no", Assent::No), ("if", Assent::YesIf)];
            let expected = labels.into_iter().find(|it| it.0 == label).map(|it| it.1);
            let read = messages.split(" | ").map(|it| (it, assent_in(it, "git push --force")));
            wrong.extend(read.filter(|(_, assent)| *assent != expected));
        }
        assert_eq!(wrong, []);
    }

    #[test]
    fn a_doubtful_yes_counts_only_after_a_question_in_its_own_language_or_in_english() {
        for (question, said, is_yes) in [
            ("Soll ich das ausführen?", "ja", true),
            ("Shall I run it?", "ja", true),
            ("¿Quieres que lo ejecute?", "ja", false),
            ("Posso executar isso?", "ja", false),
            ("¿Quieres que lo ejecute?", "ya", false),
            ("Apakah saya boleh menjalankan ini?", "ya", true),
            ("Soll ich das ausführen?", "da", false),
            ("¿Quieres que lo ejecute?", "si", true),
            ("Soll ich das ausführen?", "oui", true),
        ] {
            let assent = assent_after(language_of(question), said, "");
            assert_eq!(assent == Some(Assent::Yes), is_yes, "{question} {said}");
        }
    }

    #[test]
    fn a_yes_to_the_command_may_name_it_give_a_reason_or_add_work() {
        for said in [
            "yes",
            "Sure.",
            "Yes, force push it",
            "Yes, run `git push -f origin feat`",
            "yes, go ahead with the force push",
            "Go ahead, the branch is mine",
            "Yes, do it and run the tests",
            "Go ahead, then run the tests",
            "go for it",
            "yes, you can",
        ] {
            assert!(is_yes(said) && !orders_another(said, "git push -f origin feat"), "{said}");
        }
    }

    #[test]
    fn a_yes_that_orders_something_else_is_not_about_the_command() {
        for said in [
            "Yes, go ahead and run the tests",
            "Go ahead with the docs",
            "Yes, run `git stash`",
            "Yes, go ahead and run git push --force origin main",
            "yes, open a pull request",
        ] {
            assert!(orders_another(said, "git push -f origin feat"), "{said}");
        }
    }
}
