//! The checks between reading a model and running it.

use std::collections::BTreeMap;

use crate::literal::MOST_AXES;
use crate::model::{Assignment, Model, Variable};
use crate::probabilities::{Axes, Role, fault_in_columns};
use crate::problem::{Problem, Problems, quoted};
use crate::tensor::{Tensor, shown, squeezed};

/// The most entries that all of a model's variables may have together.
const MOST_ENTRIES: usize = 1 << 24;

/// A model whose values have their declared shapes, and whose probabilities are probabilities.
#[derive(Debug, Clone, PartialEq)]
pub struct Admitted {
    model: Model,
    tensors: BTreeMap<String, Tensor>,
}

impl Admitted {
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The value of a declared variable, from its literal or its default.
    pub fn tensor(&self, name: &str) -> Option<&Tensor> {
        self.tensors.get(name)
    }
}

impl Model {
    /// Checks the model, and gives every reason why it cannot be run.
    pub fn admit(&self) -> Result<Admitted, Problems> {
        let shapes = self.shapes()?;
        let assignments: BTreeMap<_, _> =
            self.assignments.iter().map(|it| (&*it.name, it)).collect();
        let (mut tensors, mut problems) = (BTreeMap::new(), Vec::new());
        for (variable, shape) in self.variables.iter().zip(&shapes) {
            match self.value(variable, shape, assignments.get(&*variable.name).copied()) {
                Ok(tensor) => tensors.extend(tensor.map(|tensor| (variable.name.clone(), tensor))),
                Err(problem) => problems.push(problem),
            }
        }
        problems.extend(disagreements(&self.variables, &shapes));
        Problems::unless_any(problems, Admitted { model: self.clone(), tensors })
    }

    /// Every variable's shape. Sizes are bounded here, before anything of that size is made.
    fn shapes(&self) -> Result<Vec<Vec<usize>>, Problems> {
        // What each name stands for as a dimension: a parameter's text, or a variable's first axis.
        let firsts =
            self.variables.iter().map(|it| (&*it.name, it.dimensions.first().map_or("1", |it| it)));
        let meanings: BTreeMap<&str, &str> =
            firsts.chain(self.parameters.iter().map(|it| (&*it.key, &*it.value))).collect();
        let (mut shapes, mut problems, mut room) = (Vec::new(), Vec::new(), MOST_ENTRIES);
        for variable in &self.variables {
            let lengths = variable.dimensions.iter().map(|dimension| length(dimension, &meanings));
            let shape = lengths.collect::<Result<Vec<_>, _>>().and_then(|shape| {
                let size = shape.iter().fold(1_usize, |size, length| size.saturating_mul(*length));
                room = room.checked_sub(size).filter(|_| shape.len() <= MOST_AXES).ok_or_else(|| {
                    format!("it is too large: a model may have {MOST_ENTRIES} entries in all, and a variable {MOST_AXES} axes")
                })?;
                Ok(shape)
            });
            match shape {
                Ok(shape) => shapes.push(shape),
                Err(cause) => problems.push(Problem::new(
                    variable.place,
                    format!("{}: {cause}", quoted(&variable.name)),
                )),
            }
        }
        Problems::unless_any(problems, shapes)
    }

    fn value(
        &self,
        variable: &Variable,
        shape: &[usize],
        assignment: Option<&Assignment>,
    ) -> Result<Option<Tensor>, Problem> {
        let (name, role) = (&variable.name, Role::of(&variable.name).0);
        let place = assignment.map_or(variable.place, |assignment| assignment.place);
        let refuse = |cause: String| Err(Problem::new(place, cause));
        let numbers = match (assignment, variable.default.as_deref()) {
            (Some(assignment), _) => self.arranged(variable, shape, assignment)?,
            (None, Some(default)) if default != "random" => filled(default, shape),
            (None, _) if role.is_stochastic() => {
                return refuse(format!("`{name}` has no fixed value"));
            }
            (None, _) => return Ok(None),
        };
        let tensor = Tensor { shape: shape.to_vec(), numbers, place };
        let offender = |is_wrong: fn(f64) -> bool| tensor.numbers.iter().find(|it| is_wrong(**it));
        if let ("int" | "bool", Some(part)) = (&*variable.kind, offender(|it| it.fract() != 0.0)) {
            return refuse(format!("`{name}` is declared {}, but holds {part}", variable.kind));
        }
        if let (Role::Counts, Some(count)) = (role, offender(|it| it < 0.0)) {
            return refuse(format!("`{name}` holds {count}, and a count cannot be negative"));
        }
        match role.is_stochastic().then(|| fault_in_columns(name, &tensor)).flatten() {
            Some(cause) if role == Role::Transition => {
                refuse(cause + &other_order(&tensor, assignment))
            }
            Some(cause) => refuse(cause),
            None => Ok(Some(tensor)),
        }
    }

    /// A literal's numbers in the order of the declaration.
    fn arranged(
        &self,
        variable: &Variable,
        shape: &[usize],
        assignment: &Assignment,
    ) -> Result<Vec<f64>, Problem> {
        let Assignment { name, literal, place } = assignment;
        let Some(written) = &literal.shape else {
            let cause = format!("the rows of `{name}` are not all of one length");
            return Err(Problem::new(*place, cause));
        };
        let numbers = match (Role::of(name).0, states_and_actions(shape)) {
            (Role::Transition, Some((states, actions))) => {
                let axes = self.stated_order()?.unwrap_or(Axes::guessed(written, literal.json));
                axes.arrange(&literal.numbers, written, states, actions)
            }
            _ => (squeezed(written) == squeezed(shape)).then(|| literal.numbers.clone()),
        };
        numbers.ok_or_else(|| {
            let written = match (&squeezed(written)[..], &squeezed(shape)[..]) {
                ([entries], [_, _, ..]) => format!("a flat list of {entries} entries; nest the rows, as in `{name}={{(a,b),(c,d)}}`"),
                (written, _) => shown(written),
            };
            let declared = shown(shape);
            let cause = format!(
                "`{name}` is declared {declared} on {}, but its value is {written}",
                variable.place
            );
            Problem::new(*place, cause)
        })
    }

    fn stated_order(&self) -> Result<Option<Axes>, Problem> {
        let Some(entry) = self.parameter("b_tensor_order") else { return Ok(None) };
        Axes::ALL.into_iter().find(|axes| axes.name() == entry.value).map(Some).ok_or_else(|| {
            let known = Axes::ALL.map(Axes::name).join(", ");
            Problem::new(entry.place, format!("`b_tensor_order` must be one of {known}"))
        })
    }
}

fn length(dimension: &str, meanings: &BTreeMap<&str, &str>) -> Result<usize, String> {
    let mut text = dimension;
    for _ in 0..MOST_AXES {
        if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            // Too many digits to parse is too large, which the caller says.
            return Some(text.parse().unwrap_or(usize::MAX))
                .filter(|length| *length > 0)
                .ok_or_else(|| "a dimension cannot be 0".to_owned());
        }
        let unknown =
            || format!("the dimension {} is no whole number, parameter or variable", quoted(text));
        text = meanings.get(text).ok_or_else(unknown)?;
    }
    Err(format!("the dimension {} is defined in a circle", quoted(dimension)))
}

fn states_and_actions(shape: &[usize]) -> Option<(usize, usize)> {
    match *shape {
        [next, previous] if next == previous => Some((next, 1)),
        [next, previous, actions] if next == previous => Some((next, actions)),
        _ => None,
    }
}

fn filled(default: &str, shape: &[usize]) -> Vec<f64> {
    let size: usize = shape.iter().product();
    let rows = shape.iter().copied().find(|length| *length > 1).unwrap_or(1);
    let (columns, depth) =
        (shape.get(1).copied().unwrap_or(1), shape.iter().skip(2).product::<usize>());
    let entry = |at: usize| match default {
        "uniform" => 1.0 / rows as f64,
        "eye" => f64::from(at / depth / columns == at / depth % columns),
        _ => f64::from(default == "ones"),
    };
    (0..size).map(entry).collect()
}

/// A hint, if a transition would be sound in another order of its axes.
fn other_order(tensor: &Tensor, assignment: Option<&Assignment>) -> String {
    let sound = |axes: &Axes| {
        let (literal, (states, actions)) =
            (&assignment?.literal, states_and_actions(&tensor.shape)?);
        let numbers = axes.arrange(&literal.numbers, literal.shape.as_ref()?, states, actions)?;
        fault_in_columns("B", &Tensor { numbers, ..tensor.clone() }).is_none().then(|| axes.name())
    };
    let order = Axes::ALL.iter().find_map(sound);
    order.map_or_else(String::new, |order| format!("; with `b_tensor_order: {order}` it is sound"))
}

/// Tensors that share a suffix must agree on the numbers of states and outcomes.
fn disagreements(variables: &[Variable], shapes: &[Vec<usize>]) -> Vec<Problem> {
    let all = || variables.iter().zip(shapes).map(|(it, shape)| (Role::of(&it.name), it, shape));
    let likelihoods: BTreeMap<_, _> = all()
        .filter(|((role, _), ..)| *role == Role::Likelihood)
        .map(|((_, suffix), variable, shape)| (suffix, (variable, shape)))
        .collect();
    let check = |((role, suffix), variable, shape): ((Role, &str), &Variable, &Vec<usize>)| {
        let name = &variable.name;
        if role == Role::Transition && (shape.len() < 2 || shape[0] != shape[1]) {
            let cause = format!(
                "`{name}` is declared {}; a transition is states × states × actions",
                shown(shape)
            );
            return Some(Problem::new(variable.place, cause));
        }
        let (likelihood, its_shape) = likelihoods.get(suffix)?;
        let (noun, expected) = match (role, &its_shape[..]) {
            (Role::Preference, [outcomes, ..]) => ("outcomes", *outcomes),
            (Role::Transition | Role::Prior, [_, states]) => ("states", *states),
            _ => return None,
        };
        let found = squeezed(shape).first().copied().filter(|found| *found != expected)?;
        let cause =
            format!("`{name}` has {found} {noun}, but `{}` has {expected}", likelihood.name);
        Some(Problem::new(variable.place, cause))
    };
    all().filter_map(check).collect()
}
