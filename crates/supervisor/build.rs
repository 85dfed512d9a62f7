//! Turns the default policy into JSON, which every hook reads in a fraction of the time of TOML.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const SOURCE: &str = "src/policy/default.toml";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCE}");
    let policy: toml::Table = fs::read_to_string(SOURCE)?.parse()?;
    let target = Path::new(&env::var("OUT_DIR")?).join("default-policy.json");
    Ok(fs::write(target, serde_json::to_string(&policy)?)?)
}
