//! A letter as plain text and as JSON.

use std::path::Path;

use sakshi_store::outbox::Letter;
use serde_json::{Value, json};

/// One line. It starts with our name, so no program takes it for a flag.
pub(super) fn heading(letter: &Letter) -> String {
    let project = letter.project.as_deref().map(|name| {
        Path::new(name).file_name().map_or(name.into(), |folder| folder.to_string_lossy())
    });
    let project = project.map(|name| format!(" ({name})")).unwrap_or_default();
    clean(&format!("sakshi{project}: {}", letter.title))
}

/// All that follows the heading.
pub(super) fn details(letter: &Letter) -> String {
    let mut lines: Vec<_> = letter.body.lines().map(clean).collect();
    if let Some(ask) = &letter.ask {
        for (place, option) in ask.options.iter().enumerate() {
            let star = if place == ask.star { " ★" } else { "" };
            lines.push(clean(&format!("{}. {option}{star}", place + 1)));
        }
        lines.push(clean(&format!("To answer: sakshi answer {} NUMBER", ask.id)));
    }
    lines.join("\n")
}

pub(super) fn text(letter: &Letter) -> String {
    format!("{}\n{}", heading(letter), details(letter)).trim_end().to_owned()
}

pub(super) fn json(letter: &Letter) -> Value {
    let mut value = json!(letter);
    value["text"] = text(letter).into();
    value
}

/// For readers that take `<…>` as markup.
pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// One line, with nothing that could steer a terminal.
fn clean(text: &str) -> String {
    text.replace(['\n', '\r', '\t'], " ").replace(sakshi_supervisor::steers, "\u{fffd}")
}
