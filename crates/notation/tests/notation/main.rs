//! The library, through its public API.
#![cfg(test)]

mod body;
mod draft;
mod english;
mod problems;
mod properties;
mod rewrite;
mod shared_data;
mod split;
mod upgrade;
mod vectors;

use sakshi_notation::{Record, check_rewrite};

/// What `check_rewrite` says, in words.
fn objections(original: &str, rewrite: &str, known: &[&str]) -> Vec<String> {
    let known: Vec<_> = known.iter().map(ToString::to_string).collect();
    let violations = check_rewrite(&Record::parse(original), &Record::parse(rewrite), &known);
    violations.iter().map(ToString::to_string).collect()
}
