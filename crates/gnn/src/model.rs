//! A model as it was written.

use crate::literal::{self, Literal};
use crate::problem::{Location, Problem, quoted};

/// A declaration, such as `A[3,2,type=float]`.
#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    pub name: String,
    /// Each a number, a parameter's key or another variable's name.
    pub dimensions: Vec<String>,
    /// Its `type`; `float` if it has none.
    pub kind: String,
    /// Its `default`, such as `uniform`.
    pub default: Option<String>,
    pub comment: String,
    pub place: Location,
}

/// An edge. A line with groups, such as `(s,u)>B`, gives one for each pair.
#[derive(Debug, Clone, PartialEq)]
pub struct Connection {
    pub from: String,
    pub to: String,
    pub directed: bool,
    /// What follows its colon.
    pub label: Option<String>,
    pub place: Location,
}

/// A key and its text: a parameter, an ontology term or a line of `Time`.
#[derive(Debug, Clone, PartialEq)]
pub struct KeyValue {
    pub key: String,
    /// Its text, which is empty for a bare word.
    pub value: String,
    pub place: Location,
}

/// A line of `InitialParameterization`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Assignment {
    pub(crate) name: String,
    pub(crate) literal: Literal,
    pub(crate) place: Location,
}

/// A model that could be read. It may yet be unfit to run.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    /// `GNNSection`, such as `ActInfPOMDP`.
    pub kind: String,
    /// `GNNVersionAndFlags`.
    pub version: String,
    pub name: String,
    pub annotation: String,
    /// `StateSpaceBlock`.
    pub variables: Vec<Variable>,
    pub connections: Vec<Connection>,
    /// `ModelParameters`, or the dialect's `settings` with its nested `parameters` laid flat.
    pub parameters: Vec<KeyValue>,
    pub time: Vec<KeyValue>,
    /// `ActInfOntologyAnnotation`.
    pub ontology: Vec<KeyValue>,
    /// What is odd, but no bar to running it.
    pub warnings: Vec<Problem>,
    pub place: Location,
    pub(crate) assignments: Vec<Assignment>,
}

impl Model {
    pub fn parameter(&self, key: &str) -> Option<&KeyValue> {
        self.parameters.iter().find(|entry| entry.key == key)
    }

    /// The names that are given a literal.
    pub fn assigned(&self) -> impl Iterator<Item = &str> {
        self.assignments.iter().map(|assignment| assignment.name.as_str())
    }

    /// What [`Self::set`] can change: every parameter, and every name that is given a literal.
    pub fn settings(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|entry| entry.key.as_str()).chain(self.assigned())
    }

    /// Replaces one parameter or literal. A vector needs no brackets.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), Problem> {
        let (place, text) = (Location::Override, text.trim());
        if let Some(entry) = self.parameters.iter_mut().find(|entry| entry.key == key) {
            (entry.value, entry.place) = (text.to_owned(), place);
        } else if let Some(assignment) = self.assignments.iter_mut().find(|it| it.name == key) {
            let text =
                if text.starts_with(['[', '{']) { text.to_owned() } else { format!("{{{text}}}") };
            let refuse =
                |fault: literal::Fault| Problem::new(place, format!("`{key}`: {}", fault.cause));
            (assignment.literal, assignment.place) = (literal::read(&text).map_err(refuse)?, place);
        } else {
            return Err(Problem::new(place, format!("the model has no setting {}", quoted(key))));
        }
        Ok(())
    }
}
