//! One line of each structured section.

use serde_json::Value;

use crate::model::{Connection, KeyValue, Variable};
use crate::problem::{Location, quoted};

const TYPES: [&str; 5] = ["float", "int", "bool", "string", "categorical"];
const DEFAULTS: [&str; 5] = ["uniform", "zeros", "ones", "eye", "random"];

/// The most names on one side of an edge, since groups multiply.
const LARGEST_GROUP: usize = 64;

type Read<T> = Result<T, String>;

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_'+".contains(c))
}

/// `name[dimension, …, key=value, …]`
pub(crate) fn variable(text: &str, comment: &str, place: Location) -> Read<Variable> {
    let parts = text.strip_suffix(']').and_then(|text| text.split_once('['));
    let Some((name, items)) = parts.filter(|(name, _)| is_name(name.trim())) else {
        return Err(format!("{} is not a declaration such as `A[3,2,type=float]`", quoted(text)));
    };
    let mut variable = Variable {
        name: name.trim().to_owned(),
        dimensions: Vec::new(),
        kind: TYPES[0].to_owned(),
        default: None,
        comment: comment.to_owned(),
        place,
    };
    let one_of = |known: &[&str], key: &str, value: &str| match known.contains(&value) {
        true => Ok(value.to_owned()),
        false => Err(format!("the {key} {} is not one of {}", quoted(value), known.join(", "))),
    };
    for item in items.split(',').map(str::trim) {
        match item.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some((key @ "type", value)) => variable.kind = one_of(&TYPES, key, value)?,
            Some((key @ "default", value)) => {
                variable.default = Some(one_of(&DEFAULTS, key, value)?)
            }
            Some(_) => {}
            None if is_name(item) => variable.dimensions.push(item.to_owned()),
            None => return Err(format!("{} is not a dimension", quoted(item))),
        }
    }
    Ok(variable)
}

/// `a>b`, `a->b`, `a-b` or `a|b`, where a side may be a group and a label may follow a colon.
pub(crate) fn connections(text: &str, place: Location) -> Read<Vec<Connection>> {
    let (edge, label) = match text.split_once(':') {
        Some((edge, label)) => (edge, Some(label.trim().to_owned())),
        None => (text, None),
    };
    let marks = [("->", true), (">", true), ("-", false), ("|", false)];
    let sides = marks.into_iter().find_map(|(mark, directed)| {
        let (left, right) = edge.split_once(mark)?;
        Some((group(left)?, group(right)?, directed))
    });
    let Some((left, right, directed)) = sides else {
        return Err(format!("{} is not an edge such as `D>s`, `s-A` or `(s,u)>B`", quoted(text)));
    };
    if left.len().max(right.len()) > LARGEST_GROUP {
        return Err(format!("a group may have at most {LARGEST_GROUP} names"));
    }
    let pairs = left.iter().flat_map(|from| right.iter().map(move |to| (*from, *to)));
    let connect = |(from, to): (&str, &str)| Connection {
        from: from.to_owned(),
        to: to.to_owned(),
        directed,
        label: label.clone(),
        place,
    };
    Ok(pairs.map(connect).collect())
}

fn group(side: &str) -> Option<Vec<&str>> {
    let side = side.trim();
    let names: Vec<&str> = match side.strip_prefix('(').and_then(|side| side.strip_suffix(')')) {
        Some(names) => names.split(',').map(str::trim).collect(),
        None => vec![side],
    };
    names.iter().all(|name| is_name(name)).then_some(names)
}

/// `key: value`, `key=value` or a bare word.
pub(crate) fn entry(text: &str, place: Location) -> KeyValue {
    let (key, value) = text.split_once([':', '=']).unwrap_or((text, ""));
    KeyValue { key: key.trim().to_owned(), value: value.trim().to_owned(), place }
}

/// The dialect's `settings=[{…}]`, as parameters.
pub(crate) fn settings(value: Value, place: Location) -> Read<Vec<KeyValue>> {
    let mut object = match value {
        Value::Array(mut items) if items.len() == 1 => items.swap_remove(0),
        other => other,
    };
    let Some(object) = object.as_object_mut() else {
        return Err("`settings` must hold one JSON object".to_owned());
    };
    let nested = match object.remove("parameters") {
        Some(Value::Object(nested)) => nested,
        None => serde_json::Map::new(),
        Some(_) => return Err("`parameters` in `settings` must be a JSON object".to_owned()),
    };
    let entry = |(key, value): (&String, &Value)| {
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        KeyValue { key: key.clone(), value, place }
    };
    Ok(object.iter().chain(&nested).map(entry).collect())
}
