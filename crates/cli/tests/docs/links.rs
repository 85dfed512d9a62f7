//! Relative links and their anchors.

use std::path::Path;

use crate::page::Page;
use crate::project::repository;

pub(crate) fn broken(pages: &[Page]) -> Vec<String> {
    let resolves = |page: &Page, link: &str| {
        let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
        let has_anchor = |page: &Page| anchors(page).iter().any(|it| it == anchor);
        if path.is_empty() {
            return has_anchor(page);
        }
        let real = |path: &Path| path.canonicalize().ok();
        let Some(target) = real(&repository(&page.path).with_file_name(path)) else { return false };
        let is_target = |other: &&Page| real(&repository(&other.path)).as_ref() == Some(&target);
        anchor.is_empty() || pages.iter().find(is_target).is_some_and(has_anchor)
    };
    let links = pages.iter().flat_map(|page| page.links.iter().map(move |link| (page, link)));
    links
        .filter(|(page, link)| !link.text.contains("://") && !resolves(page, &link.text))
        .map(|(_, link)| format!("{}: {} leads nowhere", link.place, link.text))
        .collect()
}

/// As GitHub makes them from the headings.
fn anchors(page: &Page) -> Vec<String> {
    let slug = |heading: &String| {
        let is_kept = |c: char| c.is_alphanumeric() || " -_".contains(c);
        heading.to_lowercase().replace(|c| !is_kept(c), "").replace(' ', "-")
    };
    let slugs: Vec<_> = page.headings.iter().map(slug).collect();
    let numbered = |(at, slug): (usize, &String)| match slugs[..at]
        .iter()
        .filter(|earlier| *earlier == slug)
        .count()
    {
        0 => slug.clone(),
        repeats => format!("{slug}-{repeats}"),
    };
    slugs.iter().enumerate().map(numbered).collect()
}
