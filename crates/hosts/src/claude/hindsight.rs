//! What Claude Code writes in its files and keeps from its hooks: the text of a slash command,
//! the commands that the user ran with `!`, and the output of a background command.

use super::Walker;
use crate::hook::news::{News, side_prompts};
use crate::hook::tail::{self, Tail, holds};

/// The user's messages of one turn are no more than this.
const MOST_LINES: usize = 32;
const MOST_WIDENINGS: usize = 2;

/// What the user has added since the last result of a call.
pub(super) fn news(transcript: Option<String>) -> Vec<News> {
    let Some(mut tail) = transcript.and_then(|path| Tail::open(&path)) else { return Vec::new() };
    // The host writes some 100 KiB of its own records between a first prompt and the first call.
    for _ in 0..MOST_WIDENINGS {
        if tail.lines().any(is_result) || !tail.widen() {
            break;
        }
    }
    let turn = tail.lines().take_while(|line| !is_result(line));
    let lines: Vec<_> = turn.filter(|line| is_message(line)).take(MOST_LINES).collect();
    if !lines.iter().any(|line| holds(line, "<command-name>") || holds(line, "<bash-input>")) {
        return Vec::new();
    }
    side_prompts(tail::events(Walker::default(), &lines, None))
}

fn is_result(line: &[u8]) -> bool {
    is_message(line) && holds(line, r#""tool_use_id":"#)
}

fn is_message(line: &[u8]) -> bool {
    holds(line, r#""type":"user""#)
}

/// The end of the file that holds a background command's output.
pub(super) fn job_output(file: &str) -> Option<String> {
    Some(Tail::open(file)?.text().trim_end().to_owned())
}
