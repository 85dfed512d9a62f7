//! From text to sections, and from sections to a model.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Assignment, KeyValue, Model};
use crate::problem::{Location, Problem, Problems, quoted};
use crate::{literal, statements};

const REQUIRED: [&str; 5] =
    ["GNNSection", "GNNVersionAndFlags", "ModelName", "StateSpaceBlock", "Connections"];
const OPTIONAL: [&str; 8] = [
    "ModelAnnotation",
    "InitialParameterization",
    "Equations",
    "Time",
    "ActInfOntologyAnnotation",
    "ModelParameters",
    "Footer",
    "Signature",
];

/// Sections that any document may have.
const EVERYDAY: [&str; 5] = ["Connections", "Equations", "Time", "Footer", "Signature"];

/// The most variables, edges or parameters that a model may have.
const MOST_PARTS: usize = 10_000;

/// A line, and its number.
type Line<'a> = (usize, &'a str);

/// Reads every model in a file; a line of `---` parts them. There is at least one.
pub fn parse(text: &str) -> Result<Vec<Model>, Problems> {
    let lines: Vec<Line> = (1..).zip(text.lines()).collect();
    let (mut models, mut problems) = (Vec::new(), Vec::new());
    // A rule may also just set off a preface or a footer, so only a second `GNNSection` starts anew.
    let mut parts: Vec<Vec<Line>> = vec![Vec::new()];
    let mut has_kind = false;
    for piece in lines.split(|(_, line)| line.trim() == "---") {
        let names_kind = piece.iter().any(|(_, line)| heading(line) == Some(REQUIRED[0]));
        match parts.last_mut() {
            Some(part) if !(has_kind && names_kind) => part.extend(piece),
            _ => parts.push(piece.to_vec()),
        }
        has_kind |= names_kind;
    }
    if !has_kind {
        let cause = if resembles_model(text) {
            "the section `## GNNSection` is missing; is its heading mistyped?"
        } else {
            "this is not a GNN model: it has no `## GNNSection`"
        };
        return Err(Problem::new(Location::Line(1), cause).into());
    }
    for part in &parts {
        models.push(Reader { sections: BTreeMap::new(), problems: &mut problems }.model(part));
    }
    Problems::unless_any(problems, models)
}

/// Whether a text is meant as a model, sound or broken: it has a heading that only GNN uses.
pub fn resembles_model(text: &str) -> bool {
    let is_ours = |line: &str| {
        let name = split_comment(line.trim_start_matches(['#', ' ', '\t'])).0;
        let mut ours = REQUIRED.iter().chain(&OPTIONAL).filter(|it| !EVERYDAY.contains(it));
        ours.any(|it| it.eq_ignore_ascii_case(name))
    };
    text.lines().any(is_ours)
}

fn heading(line: &str) -> Option<&str> {
    let name = line.strip_prefix("##").filter(|rest| rest.starts_with([' ', '\t']))?;
    Some(split_comment(name).0)
}

fn split_comment(line: &str) -> (&str, &str) {
    let (content, comment) = line.split_once('#').unwrap_or((line, ""));
    (content.trim(), comment.trim_start_matches('#').trim())
}

struct Reader<'a> {
    sections: BTreeMap<&'a str, &'a [Line<'a>]>,
    problems: &'a mut Vec<Problem>,
}

impl<'a> Reader<'a> {
    fn model(mut self, lines: &'a [Line<'a>]) -> Model {
        let mut warnings = Vec::new();
        let mut start = None;
        for section in lines.chunk_by(|_, (_, next)| heading(next).is_none()) {
            let Some(name) = heading(section[0].1) else { continue };
            let place = Location::Line(section[0].0);
            start.get_or_insert(place);
            if !REQUIRED.contains(&name) && !OPTIONAL.contains(&name) {
                let cause = format!("the section {} is not known, and is ignored", quoted(name));
                warnings.push(Problem::new(place, cause));
            } else if self.sections.insert(name, &section[1..]).is_some() {
                self.refuse(place, format!("the section `{name}` comes twice"));
            }
        }
        let place = start.unwrap_or(Location::Line(1));
        for name in REQUIRED {
            if !self.sections.contains_key(name) {
                self.refuse(place, format!("the section `## {name}` is missing"));
            }
        }
        let words =
            |name| self.contents(name).map(|(_, text, _)| text).collect::<Vec<_>>().join(" ");
        let prose = |name| {
            let lines = self.lines(name).iter().map(|(_, line)| line.trim());
            lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
        };
        let mut model = Model {
            kind: words("GNNSection"),
            version: words("GNNVersionAndFlags"),
            name: prose("ModelName"),
            annotation: prose("ModelAnnotation"),
            variables: Vec::new(),
            connections: Vec::new(),
            parameters: self.entries("ModelParameters"),
            time: self.entries("Time"),
            ontology: self.entries("ActInfOntologyAnnotation"),
            warnings,
            place,
            assignments: Vec::new(),
        };
        self.structure(&mut model);
        self.values(&mut model);
        self.check_names(&mut model);
        model
    }

    fn lines(&self, section: &str) -> &'a [Line<'a>] {
        self.sections.get(section).copied().unwrap_or_default()
    }

    /// The lines of a structured section that say something: place, content and comment.
    fn contents(
        &self,
        section: &str,
    ) -> impl Iterator<Item = (Location, &'a str, &'a str)> + use<'a> {
        self.lines(section).iter().filter_map(|(number, line)| {
            let (content, comment) = split_comment(line);
            (!content.is_empty()).then_some((Location::Line(*number), content, comment))
        })
    }

    fn entries(&self, section: &str) -> Vec<KeyValue> {
        self.contents(section).map(|(place, text, _)| statements::entry(text, place)).collect()
    }

    fn refuse(&mut self, place: Location, cause: String) {
        self.problems.push(Problem::new(place, cause));
    }

    fn structure(&mut self, model: &mut Model) {
        for (place, text, comment) in self.contents("StateSpaceBlock") {
            match statements::variable(text, comment, place) {
                Ok(variable) => model.variables.push(variable),
                Err(cause) => self.refuse(place, cause),
            }
        }
        for (place, text, _) in self.contents("Connections") {
            match statements::connections(text, place) {
                Ok(connections) => model.connections.extend(connections),
                Err(cause) => self.refuse(place, cause),
            }
            if model.connections.len() > MOST_PARTS {
                return self.refuse(place, format!("a model may have at most {MOST_PARTS} edges"));
            }
        }
    }

    fn values(&mut self, model: &mut Model) {
        // A line that does not open with `name=` continues the one before.
        let opens = |line: &'a str| {
            let (name, value) = line.split_once('=')?;
            statements::is_name(name.trim()).then_some((name.trim(), value))
        };
        let lines = self.lines("InitialParameterization");
        for statement in lines.chunk_by(|_, (_, next)| opens(next).is_none()) {
            let (first, rest) = (statement[0].0, statement[1..].iter().map(|(_, line)| *line));
            let Some((name, value)) = opens(statement[0].1) else {
                if let Some((number, line)) =
                    statement.iter().find(|it| !split_comment(it.1).0.is_empty())
                {
                    let cause = format!("{} is not of the form `name=value`", quoted(line.trim()));
                    self.refuse(Location::Line(*number), cause);
                }
                continue;
            };
            let (place, lines) = (Location::Line(first), [value].into_iter().chain(rest));
            if name == "settings" {
                match settings(&lines.collect::<Vec<_>>().join("\n"), first) {
                    Ok(entries) => model.parameters.extend(entries),
                    Err(problem) => self.problems.push(problem),
                }
                continue;
            }
            let text = lines.map(|line| split_comment(line).0).collect::<Vec<_>>().join("\n");
            match literal::read(&text) {
                Ok(literal) => {
                    model.assignments.push(Assignment { name: name.to_owned(), literal, place })
                }
                Err(fault) => {
                    let cause = format!("the value of {}: {}", quoted(name), fault.cause);
                    self.refuse(Location::Line(first + fault.lines_in), cause);
                }
            }
        }
    }

    fn check_names(&mut self, model: &mut Model) {
        let variables = model.variables.iter().map(|it| (&*it.name, it.place));
        let assigned = model.assignments.iter().map(|it| (&*it.name, it.place));
        self.refuse_repeats("is declared", variables.clone());
        self.refuse_repeats("is given a value", assigned.clone());
        self.refuse_repeats("is set", model.parameters.iter().map(|it| (&*it.key, it.place)));

        let mut known: BTreeSet<&str> = variables.map(|(name, _)| name).collect();
        let ends =
            model.connections.iter().flat_map(|it| [(&*it.from, it.place), (&*it.to, it.place)]);
        for (name, place) in ends.chain(assigned).filter(|(name, _)| known.insert(name)) {
            model.warnings.push(Problem::new(place, format!("{} is not declared", quoted(name))));
        }
        model.warnings.sort();
    }

    fn refuse_repeats<'n>(&mut self, verb: &str, names: impl Iterator<Item = (&'n str, Location)>) {
        let mut seen = BTreeMap::new();
        for (name, place) in names {
            if let Some(before) = seen.insert(name, place) {
                self.refuse(place, format!("{} {verb} twice; see {before}", quoted(name)));
            } else if seen.len() > MOST_PARTS {
                return self
                    .refuse(place, format!("a section may have at most {MOST_PARTS} names"));
            }
        }
    }
}

/// Read as JSON, so that a `#` or a bracket inside a string is harmless.
fn settings(text: &str, first_line: usize) -> Result<Vec<KeyValue>, Problem> {
    let place = Location::Line(first_line);
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = values.next().unwrap_or(Ok(serde_json::Value::Null)).map_err(|error| {
        let place = Location::Line(first_line + error.line().saturating_sub(1));
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        Problem::new(place, format!("`settings` is not valid JSON: {cause}"))
    })?;
    let mut after = text[values.byte_offset()..].lines().map(|line| split_comment(line).0);
    match after.find(|content| !content.is_empty()) {
        Some(extra) => Err(format!("{} follows `settings`", quoted(extra))),
        None => statements::settings(value, place),
    }
    .map_err(|cause| Problem::new(place, cause))
}
