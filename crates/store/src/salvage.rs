//! Reads stored JSON that another release wrote, or that is partly damaged.
//!
//! A value that parses costs nothing more. Any other is laid, part by part, over a fresh one: a field
//! that is missing keeps its fresh value, and one that no longer fits takes nothing else with it.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(crate) struct Salvaged<T> {
    pub(crate) value: T,
    /// The JSON pointers of what could not be read. The empty one stands for the whole.
    pub(crate) lost: Vec<String>,
}

pub(crate) fn read<T: Serialize + DeserializeOwned>(
    json: &str,
    fresh: impl FnOnce() -> T,
) -> Salvaged<T> {
    match serde_json::from_str(json) {
        Ok(value) => Salvaged { value, lost: Vec::new() },
        Err(_) => mend(json, fresh()),
    }
}

/// For those who only look. The next step of a run reports what is lost.
pub(crate) fn or_default<T: Serialize + DeserializeOwned + Default>(json: &str) -> T {
    read(json, T::default).value
}

#[cold]
fn mend<T: Serialize + DeserializeOwned>(json: &str, fresh: T) -> Salvaged<T> {
    // Through text, so that no second parser is compiled for each type.
    let parse = |value: &Value| serde_json::from_str::<T>(&value.to_string()).ok();
    let whole = serde_json::to_string(&fresh).and_then(|json| serde_json::from_str(&json));
    let fits = &|value: &Value| parse(value).is_some();
    let mut graft = Graft { whole: whole.unwrap_or_default(), fits, lost: Vec::new() };
    graft.lay("", &serde_json::from_str(json).unwrap_or_default());
    Salvaged { value: parse(&graft.whole).unwrap_or(fresh), lost: graft.lost }
}

struct Graft<'a> {
    /// It fits before and after each step.
    whole: Value,
    fits: &'a dyn Fn(&Value) -> bool,
    lost: Vec<String>,
}

impl Graft<'_> {
    /// Puts as much of `stored` as fits in the place of the fresh value at a pointer.
    fn lay(&mut self, at: &str, stored: &Value) {
        if self.attempt(at, |place| *place = stored.clone()) {
            return;
        }
        match (stored, self.whole.pointer(at)) {
            (Value::Object(members), Some(Value::Object(_))) => {
                members.iter().for_each(|(key, member)| self.lay_member(at, key, member));
            }
            (Value::Array(items), Some(Value::Array(fresh))) if fresh.is_empty() => {
                for (index, item) in items.iter().enumerate() {
                    let push = |list: &mut Value| {
                        list.as_array_mut().into_iter().for_each(|list| list.push(item.clone()));
                    };
                    if !self.attempt(at, push) {
                        self.lost.push(format!("{at}/{index}"));
                    }
                }
            }
            (Value::Object(members), Some(Value::Null)) => self.lay_optional(at, members),
            _ => self.lost.push(at.to_owned()),
        }
    }

    fn lay_member(&mut self, at: &str, key: &str, member: &Value) {
        let below = pointer(at, key);
        let is_absent = self.whole.pointer(&below).is_none();
        if is_absent && self.attempt(at, |object| object[key] = member.clone()) {
            return;
        }
        // A field that a fresh value leaves out may be an optional one.
        if !is_absent || self.attempt(at, |object| object[key] = Value::Null) {
            self.lay(&below, member);
        } else {
            self.lost.push(below);
        }
    }

    /// There is nothing fresh to lay it over, but it may fit without one of its members.
    fn lay_optional(&mut self, at: &str, members: &Map<String, Value>) {
        let spared = members.keys().find(|key| {
            let mut rest = members.clone();
            rest.remove(*key);
            self.attempt(at, |place| *place = rest.into())
        });
        self.lost.push(spared.map_or_else(|| at.to_owned(), |key| pointer(at, key)));
    }

    /// Makes a change, if the whole still fits after it.
    fn attempt(&mut self, at: &str, change: impl FnOnce(&mut Value)) -> bool {
        let mut changed = self.whole.clone();
        let fits = changed.pointer_mut(at).map(change).is_some() && (self.fits)(&changed);
        if fits {
            self.whole = changed;
        }
        fits
    }
}

fn pointer(at: &str, key: &str) -> String {
    format!("{at}/{}", key.replace('~', "~0").replace('/', "~1"))
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct State {
        digest: u64,
        inner: Inner,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rare: Option<u8>,
    }

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Inner {
        count: u8,
        list: Vec<u8>,
    }

    fn read(json: &str) -> (State, Vec<String>) {
        let salvaged = super::read(json, State::default);
        (salvaged.value, salvaged.lost)
    }

    #[test]
    fn fields_that_were_added_or_removed_lose_nothing() {
        let inner = Inner { count: 0, list: vec![1] };
        assert_eq!(
            read(r#"{"digest":18446744073709551615,"inner":{"list":[1],"gone":2},"rare":3}"#),
            (State { digest: u64::MAX, inner, rare: Some(3) }, Vec::new())
        );
    }

    #[test]
    fn what_no_longer_fits_takes_nothing_else_with_it() {
        let (state, mut lost) =
            read(r#"{"digest":7,"inner":{"count":"x","list":[1,"y",3]},"rare":[]}"#);
        lost.sort();
        assert_eq!(
            state,
            State { digest: 7, inner: Inner { count: 0, list: vec![1, 3] }, rare: None }
        );
        assert_eq!(lost, ["/inner/count", "/inner/list/1", "/rare"]);
        assert_eq!(read("{\"digest\":"), (State::default(), vec![String::new()]));
    }
}
