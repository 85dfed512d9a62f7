//! `sakshi diff`: what a run changed, apart from what others did.

use sakshi_app::tree::ShowDiff;
use sakshi_model::event::tree::name_files;
use sakshi_worktree::FileDiff;

use crate::operations::call;
use crate::terminal::{self, BAD, BOLD, DIM, GOOD, paint};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run; the start of its name is enough [default: this working tree's latest]
    run: Option<String>,
    /// Print one JSON object: `run`, `files`, `unknown`, `lost`
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let shown = call(ShowDiff { run: args.run.clone(), is_for_page: false })?;
    if args.json {
        return terminal::print_json([shown]);
    }
    terminal::print(Vec::from_iter(shown.diff.files.iter().flat_map(lines)))?;
    if shown.diff.files.is_empty() {
        terminal::note(&format!("The run {} has changed nothing.", shown.run));
    }
    if !shown.diff.unknown.is_empty() {
        let files = name_files(shown.diff.unknown.iter().map(String::as_str), 0);
        terminal::note(&format!(
            "It is not known who made some changes to {files}, so they are left out."
        ));
    }
    Ok(())
}

/// As Git prints it.
fn lines(FileDiff { path, old_mode, new_mode, hunks, hidden, .. }: &FileDiff) -> Vec<String> {
    let path = terminal::clean(path);
    let mut head = vec![format!("diff --git a/{path} b/{path}")];
    match (old_mode, new_mode) {
        (None, Some(mode)) => head.push(format!("new file mode {mode}")),
        (Some(mode), None) => head.push(format!("deleted file mode {mode}")),
        (Some(old), Some(new)) if old != new => {
            head.extend([format!("old mode {old}"), format!("new mode {new}")])
        }
        _ => {}
    }
    if !hunks.is_empty() {
        let side = |mode: &Option<String>, side| {
            mode.as_ref().map_or("/dev/null".to_owned(), |_| format!("{side}/{path}"))
        };
        head.extend([
            format!("--- {}", side(old_mode, 'a')),
            format!("+++ {}", side(new_mode, 'b')),
        ]);
    }
    let line = |line: &str| match line.as_bytes().first() {
        Some(b'+') => paint(GOOD, line),
        Some(b'-') => paint(BAD, line),
        Some(b'@') => paint(DIM, line),
        _ => line.to_owned(),
    };
    let hidden = hidden.map(|why| paint(DIM, format!("(not shown: {why})")));
    head.into_iter()
        .map(|it| paint(BOLD, it))
        .chain(hidden)
        .chain(hunks.lines().map(line))
        .collect()
}
