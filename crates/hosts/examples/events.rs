//! Prints transcripts as event lines: `cargo run -p sakshi-hosts --example events FILE…`

use std::error::Error;
use std::io::{self, BufWriter, Write};

use sakshi_hosts::{Item, Session, formats};

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(io::stdout().lock());
    for paths in formats().group_sessions(std::env::args_os().skip(1)) {
        let mut session = match Session::open(&paths) {
            Ok(session) => session,
            Err(error) => {
                eprintln!("{}: {error}", paths.main().display());
                continue;
            }
        };
        while let Some((file, entry)) = session.next() {
            match entry {
                Item::Event(event) => writeln!(out, "{}", serde_json::to_string(&event)?)?,
                Item::Warning(warning) => {
                    eprintln!("{}: {warning}", session.files[file].path.display());
                }
            }
        }
    }
    Ok(out.flush()?)
}
