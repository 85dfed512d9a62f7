//! Prints transcripts as event lines: `cargo run -p sakshi-hosts --example events FILE…`

use std::error::Error;
use std::io::{self, BufWriter, Write};

use sakshi_hosts::{Entry, Session, group_sessions};

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(io::stdout().lock());
    for paths in group_sessions(std::env::args_os().skip(1)) {
        let mut session = match Session::open(&paths) {
            Ok(session) => session,
            Err(error) => {
                eprintln!("{}: {error}", paths.main().display());
                continue;
            }
        };
        while let Some((file, entry)) = session.next() {
            match entry {
                Entry::Event(event) => writeln!(out, "{}", serde_json::to_string(&event)?)?,
                Entry::Warning(warning) => {
                    eprintln!("{}: {warning}", session.files()[file].path.display());
                }
            }
        }
    }
    Ok(out.flush()?)
}
