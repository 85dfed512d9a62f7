//! What the scaffolds show a model of a result, as a report.

use sakshi_model::event::{Ending, Report, Tool};
use sakshi_text::starts_with_any;
use sakshi_transcript::calls::{ended, exited};
use sakshi_transcript::json::{Json, Members};
use sakshi_transcript::markup::{inside, leading_integer};

/// How the editors of SWE-agent and OpenHands begin when they have done nothing.
const EDITOR_REFUSALS: [&str; 17] = [
    "ERROR:",
    "Error:",
    "Usage: ",
    "usage: ",
    "Your proposed edit has introduced",
    "Your edit was not applied",
    "No replacement was performed",
    "No file open",
    "No edit history",
    "Invalid `",
    "Parameter `",
    "The path ",
    "File already exists",
    "Found more than one occurrence",
    "Ran into ",
    "Unrecognized command",
    "[Your proposed edit",
];
const NO_OUTPUT: [&str; 2] = [
    "Your command ran successfully and did not produce any output.",
    "[Code executed successfully with no output]",
];
/// Lines that OpenHands adds after a command's output, and that say nothing of how it went.
const TRIVIA: [&str; 3] = [
    "[Python interpreter: ",
    "[Jupyter Python interpreter: ",
    "[Below is the output of the previous",
];

pub(crate) struct Observation {
    pub(crate) report: Report,
    /// The working directory after the call.
    pub(crate) folder: Option<String>,
}

impl From<Report> for Observation {
    fn from(report: Report) -> Self {
        Self { report, folder: None }
    }
}

/// Reads a result in whichever scaffold's wrapping it comes.
pub(crate) fn read(tool: Tool, text: &str) -> Observation {
    match tool {
        Tool::Shell | Tool::Other => {
            of_mini(text).map_or_else(|| of_openhands(tool, text), Observation::from)
        }
        _ => of_openhands(tool, text),
    }
}

/// Reads a result that has no wrapping. Where it tells nothing, the supervisor judges the output.
pub fn plain(tool: Tool, text: &str) -> Report {
    let text = text.replace("\r\n", "\n");
    let (text, opening) = (text.trim_end(), text.trim_start());
    let is_cancelled = opening.starts_with("The command '")
        && opening.contains("' was cancelled because it took more than");
    if NO_OUTPUT.contains(&text) {
        Report::new("", None)
    } else if is_cancelled || text.contains("EXECUTION TIMED OUT") && tool == Tool::Shell {
        ended(text, Ending::TimedOut)
    } else if opening.starts_with("Operation '") && text.ends_with("by this environment.") {
        ended(text, Ending::Denied)
    } else if opening.starts_with("Your bash command contained syntax errors")
        || matches!(tool, Tool::Edit | Tool::Read) && starts_with_any(opening, &EDITOR_REFUSALS)
    {
        ended(text, Ending::Failed)
    } else {
        Report::new(text, None)
    }
}

/// A command's result in one of mini-swe-agent's templates.
pub(crate) fn of_mini(text: &str) -> Option<Report> {
    let text = text.trim_start();
    if text.starts_with('{') {
        return of_mini_fields(&Json::parse(text)?.members());
    }
    if let Some(rest) = text.strip_prefix("The last command <command>") {
        let (_, rest) = rest.split_once("</command> timed out")?;
        return Some(ended(tagged_output(rest), Ending::TimedOut));
    }
    if let Some(fields) = text.strip_prefix("Observation: {'output': ") {
        let (output, code) = fields.rsplit_once(", 'returncode': ")?;
        let output = output.get(1..output.len().checked_sub(1)?)?.replace("\\n", "\n");
        return Some(Report::new(output, Some(leading_integer(code)?.0)));
    }
    let (exception, rest) = match text.strip_prefix("<exception>") {
        Some(rest) => rest.split_once("</exception>")?,
        None => ("", text),
    };
    let (code, rest) = leading_integer(rest.trim_start().strip_prefix("<returncode>")?)?;
    Some(mini_report(tagged_output(rest), code, exception))
}

/// The same as JSON, or as the `extra` of a message.
pub(crate) fn of_mini_fields(fields: &Members) -> Option<Report> {
    let code = fields.get("returncode").integer()?;
    let parts = match fields.first_of(&["raw_output", "output"]).text() {
        Some(output) => vec![output],
        None => vec![fields.get("output_head").text()?, fields.get("output_tail").text()?],
    };
    let exception = fields.get("exception_info").text().unwrap_or_default();
    Some(mini_report(parts.join("\n[...]\n"), code, &exception))
}

fn mini_report(output: String, code: i64, exception: &str) -> Report {
    match exception {
        "" => Report::new(output.trim_end(), Some(code)),
        "action was not executed" => ended(exception, Ending::Denied),
        _ if exception.contains("timed out") => ended(output, Ending::TimedOut),
        _ => ended(format!("{output}\n{exception}").trim(), Ending::Failed),
    }
}

fn tagged_output(text: &str) -> String {
    let part = |tag| Some(inside(text, tag)?.trim_start_matches('\n').trim_end());
    let is_cut = text.find("<output_head>").is_some_and(|at| !text[..at].contains("<output>"));
    match (part("output_head"), part("output_tail")) {
        (Some(head), Some(tail)) if is_cut => format!("{head}\n[...]\n{tail}"),
        _ => part("output")
            .or(text.split_once("<output>").map(|it| it.1))
            .unwrap_or_default()
            .to_owned(),
    }
}

/// OpenHands tells how a call went in bracketed lines at the end.
pub(crate) fn of_openhands(tool: Tool, text: &str) -> Observation {
    let mut rest = text.trim_end();
    rest = rest.strip_prefix("OBSERVATION:\n").unwrap_or(rest);
    rest = rest.strip_prefix("[Below is the output of the previous command.]\n").unwrap_or(rest);
    let (mut code, mut ending, mut folder) = (None, None, None);
    // The refusal quotes the command, which may have many lines.
    if let Some((before, notice)) = rest.rsplit_once("[Your command \"")
        && notice.contains("\" is NOT executed. The previous command is still running")
    {
        return ended(&rest[before.len()..], Ending::Denied).into();
    }
    while rest.ends_with(']') {
        let (before, line) = rest.rsplit_once('\n').unwrap_or(("", rest));
        let value = |labels: &[&str]| labels.iter().find_map(|label| line.strip_prefix(label));
        if let Some(number) =
            value(&["[Command finished with exit code ", "[The command completed with exit code "])
        {
            code = code.or(leading_integer(number).map(|(code, _)| code));
        } else if let Some(path) =
            value(&["[Current working directory: ", "[Jupyter current working directory: "])
        {
            folder = path.strip_suffix(']').map(str::to_owned);
        } else if let Some(told) = ending_of(line) {
            ending = ending.or(Some(told));
        } else if !starts_with_any(line, &TRIVIA) {
            break;
        }
        rest = before.trim_end();
    }
    let report = match (ending, code) {
        (Some(ending), _) => ended(rest, ending),
        (None, Some(-1)) => ended(rest, Ending::Running),
        (None, Some(code)) if tool == Tool::Other => Report::new(rest, Some(code)),
        (None, Some(code)) => exited(tool, rest, code),
        (None, None) => plain(tool, rest),
    };
    Observation { report, folder }
}

fn ending_of(line: &str) -> Option<Ending> {
    const ENDINGS: [(&str, Ending); 4] = [
        ("[The command has no new output after", Ending::Running),
        ("[The command timed out after", Ending::TimedOut),
        ("[Error occurred in processing last action]", Ending::Failed),
        ("[Last action has been rejected by the user]", Ending::Denied),
    ];
    ENDINGS.iter().find(|(words, _)| line.starts_with(words)).map(|(_, ending)| *ending)
}
