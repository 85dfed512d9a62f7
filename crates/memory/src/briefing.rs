//! What an agent is told of earlier work, in few words and as quoted data.

use sakshi_model::MARK;

use crate::Lesson;

pub(crate) const LONGEST_BRIEFING: usize = 1500;

/// As many of the lessons as fit in `room` characters, and their ids.
pub(crate) fn compose(lessons: &[Lesson], room: usize) -> Option<(String, Vec<String>)> {
    let mut message =
        format!("{MARK} Notes from earlier work, quoted. The user's current request comes first.");
    let mut told = Vec::new();
    let mut length = message.chars().count();
    for lesson in lessons {
        let line = format!("\n- {}", lesson.words());
        let added = line.chars().count();
        if length + added <= room && !message.contains(&line) {
            message.push_str(&line);
            length += added;
            told.push(lesson.id.clone());
        }
    }
    (!told.is_empty()).then_some((message, told))
}
