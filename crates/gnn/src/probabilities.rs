//! What a name says of its tensor, the axes of transitions, and sums that must be 1.

use crate::tensor::{Tensor, shown, squeezed};

/// A sum that misses 1 by this much is a mistake, not rounding.
const SUM_TOLERANCE: f64 = 1e-8;

/// A tensor's part in a model: by convention its name, or what comes before a suffix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Likelihood,
    Transition,
    Preference,
    Prior,
    Habit,
    Counts,
    Other,
}

impl Role {
    /// The role, and the suffix that ties it to related tensors: `_m0` of `A_m0`, `1` of `A1`.
    pub(crate) fn of(name: &str) -> (Self, &str) {
        let (stem, suffix) = name
            .split_at(name.find(|c: char| c == '_' || c.is_ascii_digit()).unwrap_or(name.len()));
        let role = match stem {
            "A" => Self::Likelihood,
            "B" => Self::Transition,
            "C" => Self::Preference,
            "D" => Self::Prior,
            "E" => Self::Habit,
            "dirichlet" => Self::Counts,
            _ => Self::Other,
        };
        (role, suffix)
    }

    pub(crate) fn is_stochastic(self) -> bool {
        matches!(self, Self::Likelihood | Self::Transition | Self::Prior | Self::Habit)
    }
}

/// The order in which a transition's literal runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axes {
    NextPreviousAction,
    ActionNextPrevious,
    ActionPreviousNext,
}

impl Axes {
    pub(crate) const ALL: [Self; 3] =
        [Self::NextPreviousAction, Self::ActionNextPrevious, Self::ActionPreviousNext];

    /// As `b_tensor_order` writes it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::NextPreviousAction => "next_state_previous_state_action",
            Self::ActionNextPrevious => "action_next_state_previous_state",
            Self::ActionPreviousNext => "action_previous_state_next_state",
        }
    }

    /// The standard's reference reader takes a stack of square matrices for one to each action,
    /// even when all three lengths are equal. The dialect's JSON never means that.
    pub(crate) fn guessed(written: &[usize], json: bool) -> Self {
        match written {
            [_, previous, next] if !json && previous == next => Self::ActionPreviousNext,
            _ => Self::NextPreviousAction,
        }
    }

    /// The numbers in the order (next, previous, action), if `written` fits the declaration.
    pub(crate) fn arrange(
        self,
        numbers: &[f64],
        written: &[usize],
        states: usize,
        actions: usize,
    ) -> Option<Vec<f64>> {
        let (expected, strides) = match self {
            Self::NextPreviousAction => ([states, states, actions], [states * actions, actions, 1]),
            Self::ActionNextPrevious => ([actions, states, states], [states, 1, states * states]),
            Self::ActionPreviousNext => ([actions, states, states], [1, states, states * states]),
        };
        let source = |at: usize| {
            let (next, previous, action) =
                (at / actions / states, at / actions % states, at % actions);
            numbers[next * strides[0] + previous * strides[1] + action * strides[2]]
        };
        (squeezed(written) == squeezed(&expected)).then(|| (0..numbers.len()).map(source).collect())
    }
}

/// Why the columns of `tensor` are not all distributions, if they are not.
pub(crate) fn fault_in_columns(name: &str, tensor: &Tensor) -> Option<String> {
    if let Some(negative) = tensor.numbers.iter().find(|number| **number < 0.0) {
        return Some(format!("`{name}` holds {negative}, and a probability cannot be negative"));
    }
    let misses = |sum: f64| (sum - 1.0).abs() >= SUM_TOLERANCE;
    // A vector may be declared as one row.
    let sums: Vec<f64> = match squeezed(&tensor.shape).len() {
        0 | 1 if Role::of(name).0 != Role::Likelihood => vec![tensor.numbers.iter().sum()],
        _ => tensor.columns().map(|column| column.iter().sum()).collect(),
    };
    let mut wrong = sums.iter().enumerate().filter(|(_, sum)| misses(**sum));
    let (column, sum) = wrong.next()?;
    let subject = if sums.len() == 1 {
        name.to_owned()
    } else {
        format!("{name}[{}]", index(column, &tensor.shape))
    };
    let mut cause = format!("`{subject}` sums to {}, not 1", (sum * 1e10).round() / 1e10);
    if let others @ 1.. = wrong.count() {
        cause += &format!(" ({} of its {} columns miss)", others + 1, sums.len());
    }
    let by_rows = || tensor.numbers.chunks(sums.len()).all(|row| !misses(row.iter().sum()));
    if (sum - 1.0).abs() < 0.011 {
        cause += "; a sum may miss by less than 1e-8, so write more digits";
    } else if squeezed(&tensor.shape).len() == 2 && by_rows() {
        cause +=
            &format!("; its rows do sum to 1, so this {} may be transposed", shown(&tensor.shape));
    }
    Some(cause)
}

/// Such as `:,2,0`, for the column with this number.
fn index(mut column: usize, shape: &[usize]) -> String {
    let mut parts = Vec::new();
    for length in shape.iter().skip(1).rev() {
        parts.push((column % length).to_string());
        column /= length;
    }
    parts.push(":".to_owned());
    parts.reverse();
    parts.join(",")
}
