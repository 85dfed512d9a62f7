//! Runs an example, and holds what is printed against what is shown.

use std::io::{BufRead, BufReader, Read};

use crate::line::Line;
use crate::page::Example;
use crate::project::Project;

/// In shown output, any text.
const ANYTHING: &str = "…";

/// Texts that vary, each with what was printed in its place.
type Actual<'a> = Vec<(&'a str, String)>;

pub(crate) fn play(project: &Project, example: &Example) -> Result<(), String> {
    let (mut setting, mut everything, mut actual) = (String::new(), String::new(), Actual::new());
    for (at, step) in example.steps.iter().enumerate().filter(|(_, step)| step.is_local) {
        let line = Line::new(&with_actual(&step.line.text, &actual));
        let (code, printed) = execute(project, &setting, &line);
        let complain = |cause: &str| {
            Err(format!("{}: `{}` {cause}. It printed:\n{printed}", example.place, line.text))
        };
        let expected = if at + 1 == example.steps.len() { example.exit } else { 0 };
        if code == Some(127) {
            return complain("needs something outside, and has no <!-- needs: WHAT --> before it");
        } else if code != Some(expected) {
            return complain(&format!("exits with {code:?}, not {expected}"));
        } else if expected == 0 && printed.lines().any(|line| line.starts_with("error:")) {
            return complain("fails inside a pipeline or a list");
        }
        let (shown, varies) = (step.shown.trim_end(), &example.varies);
        if !shown.is_empty() && !fits(shown, printed.trim_end(), varies, &mut actual) {
            return complain("does not print what is shown");
        }
        if line.sets_the_shell_up() {
            setting.extend([&line.text, "\n"]);
        }
        everything.push_str(&printed);
    }
    let excerpt = example.excerpt.as_ref().filter(|_| example.steps.iter().any(|it| it.is_local));
    match excerpt.map(|it| format!("{ANYTHING}{it}{ANYTHING}")) {
        Some(shown) if !fits(&shown, &everything, &example.varies, &mut actual) => {
            Err(format!("{}: the text after it is no part of:\n{everything}", example.place))
        }
        _ => Ok(()),
    }
}

/// The exit code, and both streams as a terminal would show them.
fn execute(project: &Project, setting: &str, line: &Line) -> (Option<i32>, String) {
    let serves = line.calls_of("sakshi").any(|it| it.first().is_some_and(|name| name == "ui"))
        && !line.text.contains("--help");
    let script = format!("{setting}{}{}", if serves { "exec " } else { "" }, line.text);
    let (reader, writer) = std::io::pipe().unwrap();
    let mut child =
        project.shell(&script).stderr(writer.try_clone().unwrap()).stdout(writer).spawn().unwrap();
    let (mut reader, mut printed) = (BufReader::new(reader), String::new());
    reader.read_line(&mut printed).unwrap();
    if serves && printed.starts_with("http://127.0.0.1:") {
        child.kill().unwrap();
        child.wait().unwrap();
        return (Some(0), printed);
    }
    reader.read_to_string(&mut printed).unwrap();
    (child.wait().unwrap().code(), printed)
}

/// A word that is a text which varies, or its start, stands for what was printed.
fn with_actual(command: &str, actual: &Actual) -> String {
    let replace = |word| {
        let stands_for = |(shown, _): &&(&str, _)| str::len(word) > 2 && shown.starts_with(word);
        actual.iter().find(stands_for).map_or(word, |(_, printed)| printed)
    };
    command.split(' ').map(replace).collect::<Vec<_>>().join(" ")
}

fn fits<'a>(shown: &str, printed: &str, varies: &'a [String], actual: &mut Actual<'a>) -> bool {
    let wildcards = varies.iter().map(String::as_str).chain([ANYTHING]);
    let Some((at, wildcard)) = wildcards.filter_map(|it| Some((shown.find(it)?, it))).min() else {
        return shown == printed;
    };
    let Some(printed) = printed.strip_prefix(&shown[..at]) else { return false };
    let rest = &shown[at + wildcard.len()..];
    let room = printed.find('\n').filter(|_| wildcard != ANYTHING).unwrap_or(printed.len());
    let mut ends = (0..=room).filter(|end| printed.is_char_boundary(*end));
    let end = ends.find(|end| fits(rest, &printed[*end..], varies, actual));
    actual.extend(end.map(|end| (wildcard, printed[..end].to_owned())));
    end.is_some()
}
