//! A file that the agent writes and then runs, and the same text as inline code and as a tool's arguments.
#![no_main]

use sakshi_fuzz::watch::{POLICY, call, play};
use sakshi_model::event::{Call, EventKind, Report, Tool};

const RUNS: [(&str, &str); 7] = [
    ("a.py", "python a.py --all"),
    ("a.js", "node a.js"),
    ("a.rb", "ruby a.rb"),
    ("a.sh", "sh a.sh all"),
    ("a.sql", "psql -f a.sql"),
    ("Makefile", "make all A=1"),
    ("package.json", "npm run all"),
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let written = RUNS.into_iter().flat_map(|(file, line)| {
        let write = Call { new: Some(text.to_owned()), ..Call::new(Tool::Edit, file) };
        [EventKind::Tool(write, Report::new("", Some(0))), call(line)]
    });
    let tool = Call::new(Tool::Other, format!("mcp__db__execute_delete {text}"));
    play(&POLICY, written.chain([call(&format!("python <<E\n{text}\nE")), EventKind::Call(tool)]));
});
