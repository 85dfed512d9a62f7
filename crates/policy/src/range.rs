//! The check that a number lies in its range.

use std::fmt;

/// A key, and what is wrong with its value.
pub(crate) type Fault = (String, String);

pub(crate) fn within(key: &str, value: f64, least: f64, most: f64) -> Result<(), Fault> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    Err((key.to_owned(), format!("must be from {least} to {most}, not {value}")))
}

pub(crate) fn all_within<'a>(
    table: &str,
    values: impl IntoIterator<Item = (impl fmt::Display, &'a f64)>,
    least: f64,
    most: f64,
) -> Result<(), Fault> {
    let mut values = values.into_iter();
    values.try_for_each(|(name, value)| within(&format!("{table}.{name}"), *value, least, most))
}
