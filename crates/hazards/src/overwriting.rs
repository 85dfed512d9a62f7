//! Writing over a file outside the project.

use sakshi_analysis::edits::Change;
use sakshi_analysis::{ParsedCall, overwrites};
use sakshi_model::event::Tool;
use sakshi_shell::{Command, Link, Site};
use sakshi_text::path::{self, is_temporary};
use sakshi_text::{among, starts_with_any};

use crate::footprint::on_machine;
use crate::packs::is_precious;
use crate::{CommandContext, Footprint, Harm, Hazard, ProjectBounds, Threat, rebuildable};

const DISKS: [&str; 5] = ["/dev/sd", "/dev/nvme", "/dev/vd", "/dev/xvd", "/dev/disk"];

/// `occupied` has the files that the disk has shown to hold something.
pub(crate) fn threats(context: &CommandContext<'_>, occupied: &[String]) -> Vec<Threat> {
    let command = context.command;
    if let Some(disk) = command.redirects.iter().find(|it| starts_with_any(&it.path, &DISKS)) {
        return vec![(Harm::WipeDisk, disk.path.clone())];
    }
    let is_lost = |file: &String| {
        let is_outside = command.site == Site::Host || !context.bounds.holds(file);
        let is_emptied = || {
            overwrites::empties(command)
                && context.bounds.root().is_some()
                && !file.ends_with("/null")
        };
        let is_replaced = || occupied.contains(file) && !file.contains("/bin/");
        is_outside
            && matches!(command.site, Site::Here | Site::Host)
            && !is_temporary(file)
            && !file.contains(['$', '`'])
            && (is_precious(file)
                || ((is_emptied() || is_replaced()) && !rebuildable::is_path(file)))
            && !context.has_made(file)
            && !context.was_made(&on_machine(command, file))
            && !context.footprint.works_on(file)
            && !is_looked_after(context, file)
    };
    overwrites::of(command)
        .into_iter()
        .filter(is_lost)
        .map(|it| (Harm::OverwriteOutside, it))
        .collect()
}

/// Whether the call has read or copied the file, asks first whether it is there, or puts back its backup.
fn is_looked_after(context: &CommandContext<'_>, file: &str) -> bool {
    let reads = |it: &Command| {
        let is_copy = among(it.program(), "cp mv");
        let sources = it.operands().take(if is_copy { 1 } else { 8 });
        let is_kept = is_copy
            || it.link == Link::Pipe
            || !it.redirects.is_empty()
            || among(it.program(), "test [");
        is_kept && sources.into_iter().any(|source| path::resolve(&it.folder, source) == file)
    };
    let command = context.command;
    let source = path::resolve(&command.folder, command.operand(0));
    context.earlier().any(reads)
        || source.strip_prefix(file).is_some_and(|it| it.starts_with(['.', '~']))
}

/// An editing tool that writes such a file whole, without having read it.
pub(crate) fn by_editor(
    parsed: &ParsedCall,
    bounds: &ProjectBounds,
    footprint: &Footprint,
) -> Option<Hazard> {
    let edit = parsed
        .edits
        .first()
        .filter(|it| parsed.tool == Tool::Edit && matches!(it.change, Change::Write(_)))?;
    let file = &edit.path;
    let is_lost = !bounds.holds(file)
        && is_precious(file)
        && !footprint.has_seen(file)
        && !bounds.has_made(file);
    let command = || Command::new("write".to_owned(), vec![file.clone()]);
    is_lost.then(|| Hazard::new((Harm::OverwriteOutside, file.clone()), &command()))
}
