//! The ends of background commands in a transcript.
//!
//! The host's notice has the exit code, and names a file for the output. The agent often reads
//! that file next, so the command's result waits until it is clear whether it does.

use sakshi_model::event::{Call, Ending, Report, Tool};
use sakshi_transcript::builder::EventBuilder;

use super::results::JobEnd;

const MOST_WAITING: usize = 8;

/// The commands that have ended, and whose output may yet be read.
#[derive(Default)]
pub(super) struct Jobs(Vec<(String, JobEnd)>);

impl Jobs {
    pub(super) fn notice(&mut self, job: &str, ended: JobEnd, builder: &mut EventBuilder) {
        if ended.output_file.is_some() && self.0.len() < MOST_WAITING {
            self.0.push((job.to_owned(), ended));
        } else {
            end(job, &ended, builder);
        }
    }

    pub(super) fn end_all(&mut self, builder: &mut EventBuilder) {
        self.0.drain(..).for_each(|(job, ended)| end(&job, &ended, builder));
    }

    pub(super) fn end_unless_read_by(&mut self, call: &Call, builder: &mut EventBuilder) {
        if !self.0.iter().any(|(job, _)| shows_output(call, job)) {
            self.end_all(builder);
        }
    }

    /// The job whose output this call has shown, with that output.
    pub(super) fn take_read(&mut self, call: &Call, report: &Report) -> Option<(String, JobEnd)> {
        let has_worked = report.exit_code == Some(0) || report.ending == Some(Ending::Ok);
        let index = self.0.iter().position(|(job, _)| has_worked && shows_output(call, job))?;
        let (job, mut ended) = self.0.remove(index);
        ended.output = match call.tool {
            Tool::Read => report.output.lines().map(without_number).collect::<Vec<_>>().join("\n"),
            _ => report.output.clone(),
        };
        ended.cut = report.cut;
        Some((job, ended))
    }
}

/// Records the result of the call that became `job`.
pub(super) fn end(job: &str, end: &JobEnd, builder: &mut EventBuilder) {
    if let Some(id) = builder.running_as(job)
        && let Some(tool) = builder.open_call(&id).map(|open| open.call.tool)
    {
        builder.result(&id, end.report(tool), None);
    }
}

/// Whether the call shows the job's output up to its end, and nothing else.
fn shows_output(call: &Call, job: &str) -> bool {
    let file = format!("{job}.output");
    let passes_on = |command: &str| {
        matches!(command.split_whitespace().next(), None | Some("cat" | "tail" | "sleep"))
    };
    match call.tool {
        Tool::Read => call.input.ends_with(&file),
        Tool::Shell => {
            call.input.contains(&file)
                && call.input.matches(".output").count() == 1
                && call.input.replace("2>&1", "").split([';', '|', '&', '\n']).all(passes_on)
        }
        _ => false,
    }
}

fn without_number(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(['\t', '→']).unwrap_or(line)
}
