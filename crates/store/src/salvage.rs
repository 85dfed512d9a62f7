//! Reads stored JSON that is partly damaged, so that one bad field does not cost a run its state.
//!
//! A value that parses costs nothing more. Any other is copied into a fresh one field by field:
//! a field that is missing or does not parse keeps its fresh value.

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

/// For readers. The next step of a run reports what is lost.
pub(crate) fn or_default<T: Serialize + DeserializeOwned + Default>(json: &str) -> T {
    read(json, T::default).value
}

#[cold]
fn mend<T: Serialize + DeserializeOwned>(json: &str, fresh: T) -> Salvaged<T> {
    // Through text, so that no second parser is compiled for each type.
    let parse = |value: &Value| serde_json::from_str::<T>(&value.to_string()).ok();
    let whole = serde_json::to_string(&fresh).and_then(|json| serde_json::from_str(&json));
    let (mut whole, stored) = (whole.unwrap_or_default(), serde_json::from_str(json));
    let lost = match &stored {
        Ok(stored) => copy_fields(stored, &mut whole, "", &|value| parse(value).is_some()),
        Err(_) => vec![String::new()],
    };
    Salvaged { value: parse(&whole).unwrap_or(fresh), lost }
}

/// Copies each field into the object at the pointer `at`, if `whole` still parses with it. Returns
/// the pointers of those that were left out.
fn copy_fields(
    fields: &Map<String, Value>,
    whole: &mut Value,
    at: &str,
    parses: &dyn Fn(&Value) -> bool,
) -> Vec<String> {
    let mut lost = Vec::new();
    for (key, field) in fields {
        let mut changed = whole.clone();
        if let Some(Value::Object(object)) = changed.pointer_mut(at) {
            object.insert(key.clone(), field.clone());
        }
        let below = format!("{at}/{}", key.replace('~', "~0").replace('/', "~1"));
        match field {
            _ if parses(&changed) => *whole = changed,
            Value::Object(inner) if whole.pointer(&below).is_some_and(Value::is_object) => {
                lost.extend(copy_fields(inner, whole, &below, parses));
            }
            _ => lost.push(below),
        }
    }
    lost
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
    fn a_field_that_does_not_parse_costs_no_other() {
        let (state, mut lost) =
            read(r#"{"digest":7,"inner":{"count":"x","list":[1,"y",3]},"rare":[]}"#);
        lost.sort();
        assert_eq!(
            state,
            State { digest: 7, inner: Inner { count: 0, list: Vec::new() }, rare: None }
        );
        assert_eq!(lost, ["/inner/count", "/inner/list", "/rare"]);
        assert_eq!(read("{\"digest\":"), (State::default(), vec![String::new()]));
    }
}
