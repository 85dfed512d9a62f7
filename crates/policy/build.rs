//! Turns the default policy into JSON, which a hook reads in a fraction of the time.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const SOURCE: &str = "src/default.toml";
/// These get files of their own; see `src/lazy_table.rs`.
const LAZY_TABLES: [&str; 4] = ["beliefs", "triggers", "voices", "moves"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCE}");
    let mut policy: toml::Table = fs::read_to_string(SOURCE)?.parse()?;
    let folder = env::var("OUT_DIR")?;
    let file = |name: &str| Path::new(&folder).join(format!("{name}.json"));
    for name in LAZY_TABLES {
        fs::write(file(name), serde_json::to_string(&policy.remove(name))?)?;
    }
    Ok(fs::write(file("default-policy"), serde_json::to_string(&policy)?)?)
}
