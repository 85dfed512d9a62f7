//! Terminus types commands into a terminal, and gets one screen back for all of them.

use sakshi_model::event::{Call, Ending, Report};
use sakshi_transcript::calls::ended;

use crate::recorder::Recorder;
use crate::results::Observation;

const HEADINGS: [&str; 2] = ["New Terminal Output:\n", "Current Terminal Screen:\n"];
/// What may stand before a heading, and after the screen.
const PREFACES: [&str; 2] = ["Previous response had warnings:", "Current terminal state:"];
const AFTERWORD: &str = "\n\nAre you sure you want to mark the task as complete?";

/// The lines of a screen that no call has been given yet.
pub(super) struct Screen<'a>(Vec<&'a str>);

/// The folder and the typed text in a line such as `root@box:/app# ls`.
fn prompt(line: &str) -> Option<(&str, &str)> {
    let (user, rest) = line.split_once('@')?;
    let (host, rest) = rest.split_once(':')?;
    let (folder, typed) = rest.split_once(['#', '$'])?;
    let is_name = |name: &str| !name.is_empty() && !name.contains(' ');
    let user = user.rsplit(") ").next()?;
    (is_name(user) && is_name(host) && folder.starts_with(['/', '~']))
        .then_some((folder, typed.trim()))
}

/// The folder in the last prompt of the screen that comes with the task.
pub(super) fn folder(message: &str) -> Option<String> {
    let (_, screen) = message.rsplit_once(HEADINGS[1])?;
    absolute(screen.lines().rev().find_map(prompt)?.0)
}

fn absolute(folder: &str) -> Option<String> {
    folder.starts_with('/').then(|| folder.to_owned())
}

impl<'a> Screen<'a> {
    pub(super) fn of(text: &'a str) -> Option<Self> {
        let has_preface = PREFACES.iter().any(|preface| text.starts_with(preface));
        let (_, screen) = HEADINGS.iter().find_map(|heading| {
            text.split_once(heading).filter(|(before, _)| before.is_empty() || has_preface)
        })?;
        let screen = screen.rsplit_once(AFTERWORD).map_or(screen, |(screen, _)| screen);
        Some(Self(screen.trim().lines().collect()))
    }

    /// Gives each call of the latest reply its part of the screen.
    pub(super) fn record(mut self, recorder: &mut Recorder) {
        while let Some(call) = recorder.awaited(None) {
            let answer = self.take_part(call, recorder.awaited_in_reply() == 1);
            recorder.answer(None, |_| answer);
        }
    }

    /// The lines from the echo of the command to the next prompt.
    fn take_part(&mut self, call: &Call, is_last: bool) -> Observation {
        let first_line = call.input.lines().next().unwrap_or_default();
        // A long command wraps, so its echo may be only its start.
        let is_echo = |line: &&str| {
            prompt(line)
                .is_some_and(|(_, typed)| !typed.is_empty() && first_line.starts_with(typed))
        };
        let echo = self.0.iter().position(is_echo);
        if echo.is_none() && !is_last {
            return Report::new("", None).into();
        }
        self.0.drain(..echo.map_or(0, |at| at + 1));
        let is_continued = |line: &&&str| echo.is_some() && line.starts_with('>');
        let continued =
            self.0.iter().take(call.input.matches('\n').count()).take_while(is_continued);
        let start = continued.count();
        let is_prompt = |line: &&str| prompt(line).is_some();
        let end = if is_last {
            self.0.last().is_some_and(is_prompt).then(|| self.0.len() - 1)
        } else {
            self.0.iter().position(is_prompt)
        };
        let folder = end.and_then(|at| absolute(prompt(self.0[at])?.0));
        let output: Vec<_> = self.0.drain(..end.unwrap_or(self.0.len())).skip(start).collect();
        let output = output.join("\n");
        // With no echo, the prompt may be of a sort that is not known here.
        let goes_on = end.is_none() && (echo.is_some() || first_line.is_empty());
        let report =
            if goes_on { ended(output, Ending::Running) } else { Report::new(output, None) };
        Observation { report, folder }
    }
}
