//! Typed values from an admitted declaration. Every refusal points at the line that it is about.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use sakshi_gnn::{Admitted, KeyValue, Location, Problem, Tensor};
use sakshi_inference::intervals::{Confidence, MOST_DRAWS};
use sakshi_inference::{Belief, Channel, Families, InferenceError, Precision};

use crate::study::Study;

pub(crate) type Read<T> = Result<T, Problem>;

pub(crate) const FRACTION: RangeInclusive<f64> = 0.0..=1.0;
pub(crate) const NON_NEGATIVE: RangeInclusive<f64> = 0.0..=1e6;
pub(crate) const POSITIVE: RangeInclusive<f64> = 1e-6..=1e6;

/// The most independent units in a study, which bounds its memory.
pub(crate) const MOST_UNITS: usize = 50_000;
/// The most simulated steps and resampled indices in a study, which bound its time.
pub(crate) const MOST_STEPS: usize = 500_000_000;
const MOST_INDICES: usize = 200_000_000_000;
/// With fewer, the ends of an interval are little more than single resamples.
const FEWEST_RESAMPLES: usize = 100;
/// The longest list, and the most sites.
pub(crate) const MOST_ITEMS: usize = 64;

pub(crate) struct Settings {
    admitted: Admitted,
    read: RefCell<BTreeSet<String>>,
}

impl Settings {
    pub(crate) fn new(admitted: Admitted) -> Self {
        Self { admitted, read: RefCell::new(["study", "b_tensor_order"].map(String::from).into()) }
    }

    /// A warning for each setting that nothing has asked for.
    pub(crate) fn unread(&self) -> Vec<Problem> {
        let (model, read) = (self.admitted.model(), self.read.borrow());
        let sizes =
            |key: &str| model.variables.iter().any(|it| it.dimensions.iter().any(|it| it == key));
        let unread = model.settings().filter(|key| !read.contains(*key) && !sizes(key));
        unread.map(|key| self.refusal(key, "is not read by this study")).collect()
    }

    pub(crate) fn refusal(&self, key: &str, cause: impl std::fmt::Display) -> Problem {
        Problem::new(self.place(key), format!("`{key}` {cause}"))
    }

    pub(crate) fn require(&self, holds: bool, key: &str, cause: &str) -> Read<()> {
        if holds { Ok(()) } else { Err(self.refusal(key, cause)) }
    }

    /// Refuses a study whose `factors` multiply to more than `most`, before anything is allocated.
    pub(crate) fn bound(&self, key: &str, factors: &[usize], most: usize, what: &str) -> Read<()> {
        let product =
            factors.iter().fold(1_usize, |product, factor| product.saturating_mul(*factor));
        let cause = format!("and the other sizes make {product} {what}; the most is {most}");
        self.require(product <= most, key, &cause)
    }

    pub(crate) fn bound_steps(&self, key: &str, factors: &[usize]) -> Read<()> {
        self.bound(key, factors, MOST_STEPS, "steps")
    }

    pub(crate) fn bound_draws(&self, key: &str, factors: &[usize]) -> Read<()> {
        self.bound(key, factors, MOST_INDICES, "draws")
    }

    /// Ties what `inference` refuses to the setting that it came from.
    pub(crate) fn accepted<T>(&self, key: &str, value: Result<T, InferenceError>) -> Read<T> {
        value.map_err(|cause| self.refusal(key, format!("is refused: {cause}")))
    }

    pub(crate) fn words(&self, key: &str) -> Read<Vec<&str>> {
        let list = self.entry(key)?.value.trim_matches(['[', ']', '(', ')', '{', '}']);
        let words = list.split(',').map(|word| word.trim().trim_matches('"'));
        let words = Vec::from_iter(words.take(MOST_ITEMS + 1));
        let cause = format!("may have at most {MOST_ITEMS} items");
        self.require(words.len() <= MOST_ITEMS, key, &cause)?;
        Ok(words)
    }

    pub(crate) fn numbers(&self, key: &str, range: RangeInclusive<f64>) -> Read<Vec<f64>> {
        let number = |word| self.parsed(key, word, "a number", &range);
        self.words(key)?.into_iter().map(number).collect()
    }

    pub(crate) fn number(&self, key: &str, range: RangeInclusive<f64>) -> Read<f64> {
        self.parsed(key, &self.entry(key)?.value, "a number", &range)
    }

    pub(crate) fn count(&self, key: &str, range: RangeInclusive<usize>) -> Read<usize> {
        self.parsed(key, &self.entry(key)?.value, "a whole number", &range)
    }

    /// A list of indices into something of the length `below`, which is at least 1.
    pub(crate) fn indices(&self, key: &str, below: usize) -> Read<Vec<usize>> {
        let index = |word| self.parsed(key, word, "a whole number", &(0..=below - 1));
        self.words(key)?.into_iter().map(index).collect()
    }

    pub(crate) fn seed(&self, key: &str) -> Read<u64> {
        self.parsed(key, &self.entry(key)?.value, "a whole number", &(0..=u64::MAX))
    }

    pub(crate) fn draws(&self, key: &str) -> Read<usize> {
        self.count(key, 1..=MOST_DRAWS)
    }

    pub(crate) fn resamples(&self, key: &str) -> Read<usize> {
        self.count(key, FEWEST_RESAMPLES..=MOST_DRAWS)
    }

    pub(crate) fn precision(&self, key: &str) -> Read<Precision> {
        self.accepted(key, Precision::new(self.number(key, POSITIVE)?))
    }

    pub(crate) fn confidence(&self, key: &str) -> Read<Confidence> {
        self.accepted(key, Confidence::new(self.number(key, FRACTION)?))
    }

    /// A tensor's entries, of which there must be `length` if that is given.
    pub(crate) fn vector(&self, name: &str, length: Option<usize>) -> Read<Vec<f64>> {
        let numbers = self.tensor(name)?.numbers();
        let expected = length.unwrap_or(numbers.len().min(MOST_ITEMS));
        self.require(numbers.len() == expected, name, &format!("must have {expected} entries"))?;
        let is_bounded = numbers.iter().all(|it| it.abs() <= 1e6);
        self.require(is_bounded, name, "must lie within a million of 0")?;
        Ok(numbers.to_vec())
    }

    /// A matrix as its columns, of which there must be `columns` if that is given.
    pub(crate) fn columns(
        &self,
        name: &str,
        rows: usize,
        columns: Option<usize>,
    ) -> Read<Vec<Vec<f64>>> {
        let tensor = self.tensor(name)?;
        let found = tensor.numbers().len() / tensor.rows();
        let expected = columns.unwrap_or(found.min(MOST_ITEMS));
        let fits = (tensor.rows(), found) == (rows, expected);
        self.require(fits, name, &format!("must have {rows} rows and {expected} columns"))?;
        Ok(tensor.columns().collect())
    }

    pub(crate) fn belief(&self, name: &str, states: Option<usize>) -> Read<Belief> {
        self.accepted(name, Belief::new(self.vector(name, states)?))
    }

    pub(crate) fn channel(&self, name: &str, outcomes: usize, states: usize) -> Read<Channel> {
        self.accepted(name, Channel::from_columns(&self.columns(name, outcomes, Some(states))?))
    }

    /// The candidates whose `sectors` all lie within the `restriction`.
    pub(crate) fn retained(&self, candidates: usize) -> Read<Vec<usize>> {
        let (sectors, allowed) = (self.words("sectors")?, self.words("restriction")?);
        let cause = format!("must label {candidates} candidates");
        self.require(sectors.len() == candidates, "sectors", &cause)?;
        let admits =
            |at: &usize| sectors[*at].split_whitespace().all(|label| allowed.contains(&label));
        Ok((0..candidates).filter(admits).collect())
    }

    pub(crate) fn families(&self, name: &str, open: Belief, retained: &[usize]) -> Read<Families> {
        let cause = "gives no weight to any candidate that the restriction admits";
        Families::new(open, retained).map_err(|_| self.refusal(name, cause))
    }

    pub(crate) fn tensor(&self, name: &str) -> Read<&Tensor> {
        self.read.borrow_mut().insert(name.to_owned());
        let tensor = self.admitted.tensor(name);
        tensor.ok_or_else(|| self.missing(name, "must be declared and have a value"))
    }

    fn entry(&self, key: &str) -> Read<&KeyValue> {
        self.read.borrow_mut().insert(key.to_owned());
        let entry = self.admitted.model().parameter(key);
        entry.ok_or_else(|| self.missing(key, "is missing from the parameters"))
    }

    /// Refuses a missing setting, at the line of an unknown one that is spelt nearly like it.
    fn missing(&self, key: &str, cause: &str) -> Problem {
        let model = self.admitted.model();
        let study = model.parameter("study").and_then(|entry| Study::named(&entry.value));
        let built_in =
            study.and_then(|it| sakshi_gnn::parse(it.declaration()).ok()).unwrap_or_default();
        let is_known = |name: &str| built_in.iter().any(|it| it.settings().any(|it| it == name));
        let distance = |name: &str| strsim::osa_distance(&name.to_lowercase(), &key.to_lowercase());
        let unknown = model
            .settings()
            .filter(|name| *name != key && name.len() <= 2 * key.len() && !is_known(name));
        let nearest = unknown.map(|name| (distance(name), name)).min();
        match nearest.filter(|(distance, _)| *distance <= key.len().div_ceil(4)) {
            Some((_, name)) => Problem::new(
                self.place(name),
                format!("`{key}` {cause}; is `{name}` a typo for it?"),
            ),
            None => self.refusal(key, cause),
        }
    }

    fn place(&self, key: &str) -> Location {
        let model = self.admitted.model();
        let of_tensor = || self.admitted.tensor(key).map(Tensor::place);
        model.parameter(key).map(|entry| entry.place).or_else(of_tensor).unwrap_or(model.place)
    }

    fn parsed<T>(&self, key: &str, word: &str, kind: &str, range: &RangeInclusive<T>) -> Read<T>
    where
        T: std::str::FromStr + PartialOrd + std::fmt::Display,
    {
        word.parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
            let word: String = word.chars().take(40).collect();
            let (least, most) = (range.start(), range.end());
            self.refusal(key, format!("must be {kind} from {least} to {most}, not `{word}`"))
        })
    }
}
