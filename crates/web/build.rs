//! Joins the page's modules into the one inline script that its content-security policy allows.
//!
//! It starts at `assets/main.js` and follows the imports, so there is no list of files. Each module
//! keeps a scope of its own, and sees only what it imports.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=assets");
    let mut linker = Linker::default();
    linker.add("main.js")?;
    let script = format!("const modules = {{}};\n{}", linker.script);
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("script.js"), script)?)
}

#[derive(Default)]
struct Linker {
    script: String,
    started: Vec<String>,
    finished: Vec<String>,
}

impl Linker {
    /// Appends a module, after those that it imports.
    fn add(&mut self, file: &str) -> Result<(), String> {
        if self.finished.iter().any(|it| it == file) {
            return Ok(());
        } else if self.started.iter().any(|it| it == file) {
            return Err(format!("assets/{file} is in a circle of imports"));
        }
        self.started.push(file.to_owned());
        let source = fs::read_to_string(Path::new("assets").join(file))
            .map_err(|error| format!("assets/{file}: {error}"))?;
        let (mut body, mut exports) = (String::new(), Vec::new());
        let mut lines = source.lines();
        while let Some(line) = lines.next() {
            let unsupported = || format!("assets/{file}: build.rs cannot link `{line}`");
            if let Some(import) = line.strip_prefix("import ") {
                let mut import = import.to_owned();
                while !import.ends_with(';') {
                    import += lines.next().ok_or_else(unsupported)?;
                }
                let (names, from) = named_import(&import).ok_or_else(unsupported)?;
                self.add(from)?;
                body += &format!("const {} = modules[{from:?}];", names.replace(" as ", ": "));
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration).ok_or_else(unsupported)?);
                body += declaration;
            } else {
                body += line;
            }
            body.push('\n');
        }
        let exports = exports.join(", ");
        self.script += &format!(
            "modules[{file:?}] = await (async () => {{\n{body}return {{ {exports} }};\n}})();\n"
        );
        self.finished.push(file.to_owned());
        Ok(())
    }
}

/// The two parts of `{ a, b } from "./file.js";`.
fn named_import(import: &str) -> Option<(&str, &str)> {
    import.strip_suffix("\";")?.split_once(" from \"./").filter(|_| import.starts_with('{'))
}

/// An exported `let` is refused: importers would not see it change.
fn declared_name(declaration: &str) -> Option<&str> {
    let keywords = ["const ", "function ", "async function ", "class "];
    let rest = keywords.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().filter(|name| !name.is_empty())
}
