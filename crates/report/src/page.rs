//! One HTML file that needs no other.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::chart::{self, Chart};
use crate::table::Table;
use crate::text::{sanitized, slug};

/// Nothing may load or run, whatever the page holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    pub title: String,
    pub caption: String,
    /// Side by side where they fit.
    pub charts: Vec<Chart>,
}

impl Figure {
    pub fn new(title: impl Into<String>, caption: impl Into<String>, charts: Vec<Chart>) -> Self {
        Self { title: title.into(), caption: caption.into(), charts }
    }
}

/// A heading and what stands under it, in the order added.
#[derive(Debug, Clone)]
pub struct Section {
    title: String,
    parts: Vec<Markup>,
}

impl Section {
    pub fn new(title: &str) -> Self {
        Self { title: sanitized(title), parts: Vec::new() }
    }

    pub fn text(&mut self, text: &str) {
        self.parts.push(html! { p { (prose(text)) } });
    }

    /// Adds a paragraph in small print.
    pub fn note(&mut self, text: &str) {
        self.parts.push(html! { p.note { (prose(text)) } });
    }

    /// Adds a paragraph that stands out.
    pub fn answer(&mut self, text: &str) {
        self.parts.push(html! { p.answer { (prose(text)) } });
    }

    /// Adds a list, unless it is empty.
    pub fn list(&mut self, items: &[impl AsRef<str>]) {
        if !items.is_empty() {
            self.parts.push(html! { ul { @for item in items { li { (prose(item.as_ref())) } } } });
        }
    }

    pub fn table(&mut self, table: &Table) {
        self.parts.push(table.markup(true));
    }

    /// Adds a table that opens on a click.
    pub fn folded_table(&mut self, table: &Table) {
        self.parts.push(table.markup(false));
    }

    pub fn figure(&mut self, figure: &Figure) {
        self.parts.push(html! {
            figure {
                figcaption { strong { (sanitized(&figure.title)) "." } " " (sanitized(&figure.caption)) }
                .charts { @for chart in &figure.charts { (chart.markup(false)) } }
            }
        });
    }
}

/// Text in which what stands between backticks is set as code.
fn prose(text: &str) -> Markup {
    let text = sanitized(text);
    let paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @if paired {
            @for (at, part) in text.split('`').enumerate() {
                @if at % 2 == 1 { code { (part) } } @else { (part) }
            }
        } @else { (text) }
    }
}

#[derive(Debug, Clone)]
pub struct Page {
    /// The page's title, and what comes before the list of contents.
    pub opening: Section,
    pub sections: Vec<Section>,
}

impl Page {
    pub fn html(&self) -> String {
        let anchor = |at: usize| format!("{}-{}", at + 1, slug(&self.sections[at].title));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.opening.title) }
                    style { (PreEscaped(chart::STYLE)) (PreEscaped(include_str!("page.css"))) }
                }
                body { main {
                    h1 { (self.opening.title) }
                    @for part in &self.opening.parts { (part) }
                    @if self.sections.len() > 4 {
                        nav { @for (at, section) in self.sections.iter().enumerate() {
                            a href={ "#" (anchor(at)) } { (section.title) }
                        } }
                    }
                    @for (at, section) in self.sections.iter().enumerate() {
                        section id=(anchor(at)) {
                            h2 { (section.title) }
                            @for part in &section.parts { (part) }
                        }
                    }
                } }
            }
        };
        page.into_string() + "\n"
    }
}
