//! What a Markdown page holds that can be checked.

use std::collections::BTreeSet;
use std::fs;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::line::Line;
use crate::project::repository;

/// The languages of blocks that are not run.
const DATA: [&str; 6] = ["", "text", "toml", "json", "csv", "markdown"];

#[derive(Default)]
pub(crate) struct Page {
    pub(crate) path: String,
    /// The `sh` and `console` blocks.
    pub(crate) blocks: Vec<Example>,
    /// Inline commands.
    pub(crate) spans: Vec<Example>,
    /// Commands that are not to be run: cargo's, and the synopses in blocks of text.
    pub(crate) mentions: Vec<(String, Line)>,
    /// Those in tables of flags.
    pub(crate) flags: Vec<Piece>,
    pub(crate) toml_blocks: Vec<Piece>,
    pub(crate) json_blocks: Vec<Piece>,
    /// Inline code of the form `key = value`.
    pub(crate) assignments: Vec<Piece>,
    pub(crate) links: Vec<Piece>,
    pub(crate) headings: Vec<String>,
    /// What breaks the convention itself.
    pub(crate) faults: Vec<String>,
}

pub(crate) struct Piece {
    pub(crate) place: String,
    pub(crate) text: String,
}

#[derive(Default)]
pub(crate) struct Example {
    pub(crate) place: String,
    pub(crate) is_inline: bool,
    pub(crate) steps: Vec<Step>,
    /// Of the last step.
    pub(crate) exit: i32,
    /// Texts in the output that stand for whatever is printed in their place.
    pub(crate) varies: Vec<String>,
    /// A part of the output, in a block of text straight after this one.
    pub(crate) excerpt: Option<String>,
}

pub(crate) struct Step {
    pub(crate) line: Line,
    /// Its whole output, if any is shown.
    pub(crate) shown: String,
    /// Whether it needs nothing outside.
    pub(crate) is_local: bool,
}

impl Example {
    pub(crate) fn inline(place: &str, line: Line, is_local: bool) -> Self {
        let steps = vec![Step { line, shown: String::new(), is_local }];
        Self { place: place.to_owned(), is_inline: true, steps, ..Self::default() }
    }
}

/// The marks that wait for the next block.
#[derive(Default)]
struct Marks {
    is_outside: bool,
    exit: i32,
    varies: Vec<String>,
}

#[derive(Default)]
struct Reader {
    page: Page,
    marks: Marks,
    /// The starts of this page's commands that need something outside, each with its mark's place.
    outside: Vec<(String, Line)>,
    follows_commands: bool,
    in_table_of_flags: bool,
}

impl Page {
    pub(crate) fn all() -> Vec<Self> {
        let entries = ["", "docs/"].into_iter().flat_map(|folder| {
            let names = fs::read_dir(repository(folder)).unwrap().map(|it| it.unwrap().file_name());
            names.map(move |name| format!("{folder}{}", name.display()))
        });
        let paths: BTreeSet<_> = entries.filter(|path| path.ends_with(".md")).collect();
        assert!(paths.contains("README.md") && paths.contains("docs/policy.md"));
        let read =
            |path: &String| Self::parse(path, &fs::read_to_string(repository(path)).unwrap());
        paths.iter().map(read).collect()
    }

    pub(crate) fn parse(path: &str, text: &str) -> Self {
        let mut reader = Reader::default();
        reader.page.path = path.to_owned();
        let mut inner = String::new();
        for (event, span) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
            let place = format!("{path}:{}", 1 + text[..span.start].matches('\n').count());
            match event {
                Event::Start(Tag::CodeBlock(_) | Tag::Heading { .. } | Tag::TableHead) => {
                    inner.clear();
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    reader.page.links.push(Piece { place, text: dest_url.into_string() });
                }
                Event::Start(Tag::Paragraph) => reader.follows_commands = false,
                Event::Text(words) => inner.push_str(&words),
                Event::Code(code) => {
                    inner.push_str(&code);
                    reader.span(place, &code);
                }
                Event::Html(html) | Event::InlineHtml(html) => reader.mark(&place, &html),
                Event::End(TagEnd::CodeBlock) => {
                    reader.block(place, &language(&text[span]), &inner)
                }
                Event::End(TagEnd::Heading(_)) => reader.page.headings.push(inner.clone()),
                Event::End(TagEnd::TableHead) => reader.in_table_of_flags = inner.contains("Flag"),
                Event::End(TagEnd::Table) => reader.in_table_of_flags = false,
                _ => {}
            }
        }
        reader.finish()
    }

    pub(crate) fn examples(&self) -> impl Iterator<Item = &Example> {
        self.blocks.iter().chain(&self.spans)
    }
}

fn language(block: &str) -> String {
    match Parser::new(block).next() {
        Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name)))) => name.into_string(),
        _ => String::new(),
    }
}

impl Reader {
    fn mark(&mut self, place: &str, html: &str) {
        let comment = html.trim().strip_prefix("<!--").and_then(|it| it.strip_suffix("-->"));
        let Some((name, value)) = comment.and_then(|it| it.split_once(':')) else { return };
        let quoted: Vec<_> = value.split('`').skip(1).step_by(2).map(String::from).collect();
        match name.trim() {
            "needs" if !value.trim_start().starts_with(char::is_alphanumeric) => {
                self.page.faults.push(format!("{place}: the mark does not say what is needed"));
            }
            "needs" if quoted.is_empty() => self.marks.is_outside = true,
            "needs" => self.outside.extend(quoted.iter().map(|it| (place.into(), Line::new(it)))),
            "exits" => self.marks.exit = value.trim().parse().expect(place),
            "varies" => self.marks.varies = quoted,
            _ => {}
        }
    }

    fn span(&mut self, place: String, code: &str) {
        let (line, text) = (Line::new(code), code.to_owned());
        if line.calls_of("sakshi").any(|arguments| !arguments.is_empty()) {
            self.page.spans.push(Example::inline(&place, line, true));
        } else if line.calls_of("cargo").next().is_some() {
            self.page.mentions.push((place, line));
        } else if self.in_table_of_flags && code.starts_with("--") {
            self.page.flags.push(Piece { place, text });
        } else if code.contains(" = ") {
            self.page.assignments.push(Piece { place, text });
        }
    }

    fn block(&mut self, place: String, language: &str, text: &str) {
        let Marks { is_outside, exit, varies } = std::mem::take(&mut self.marks);
        let follows_commands = std::mem::replace(&mut self.follows_commands, language == "sh");
        let page = &mut self.page;
        match language {
            "sh" | "console" => {
                let steps = steps(text, language == "console", !is_outside);
                page.blocks.push(Example { place, steps, exit, varies, ..Example::default() });
            }
            "toml" => page.toml_blocks.push(Piece { place, text: text.to_owned() }),
            "json" => page.json_blocks.push(Piece { place, text: text.to_owned() }),
            "text" if follows_commands => {
                page.blocks.last_mut().unwrap().excerpt = Some(text.to_owned());
            }
            "" if text.starts_with("$ ") || text.starts_with("sakshi ") => {
                page.faults.push(format!("{place}: a block of commands is `sh` or `console`"));
            }
            _ if is_outside || DATA.contains(&language) => {
                let lines = text.lines().map(|it| Line::new(it.trim_start_matches("Usage:")));
                let synopses = lines.filter(|it| it.text.starts_with("sakshi "));
                page.mentions.extend(synopses.map(|line| (place.clone(), line)));
            }
            _ => page.faults.push(format!(
                "{place}: a block of `{language}` is not run, so put <!-- needs: WHAT --> before it"
            )),
        }
    }

    fn finish(mut self) -> Page {
        let Page { blocks, spans, mentions, faults, .. } = &mut self.page;
        for (place, start) in &self.outside {
            let steps = blocks.iter_mut().chain(&mut *spans).flat_map(|it| &mut it.steps);
            let mut is_used = mentions.iter().any(|(_, line)| line.starts_with(start));
            for step in steps.filter(|step| step.line.starts_with(start)) {
                (step.is_local, is_used) = (false, true);
            }
            if !is_used {
                faults.push(format!("{place}: no command here starts with `{}`", start.text));
            }
        }
        self.page
    }
}

fn steps(block: &str, has_prompts: bool, is_local: bool) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for line in block.replace("\\\n", "").lines() {
        match if has_prompts { line.strip_prefix("$ ") } else { Some(line) } {
            Some(command) if command.trim().is_empty() || command.starts_with('#') => {}
            Some(command) => {
                steps.push(Step { line: Line::new(command), shown: String::new(), is_local });
            }
            None => steps.last_mut().expect("output before a command").shown.extend([line, "\n"]),
        }
    }
    steps
}
