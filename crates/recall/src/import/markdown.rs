//! A Markdown document as one note for each rule or paragraph.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use sakshi_memory::forbids_its_items;

use super::Note;

/// Each note repeats its headings, and each item the words that lead to its list.
const MOST_REPEATED: usize = 64 << 20;

enum Block {
    Heading(HeadingLevel, String),
    Prose(Range<usize>),
    /// Code or a table, which belongs to the text before it.
    CodeOrTable(Range<usize>),
    List {
        is_numbered: bool,
        items: Vec<Range<usize>>,
    },
}

pub(super) fn notes(document: &str) -> Result<Vec<Note>, String> {
    let mut notes: Vec<Note> = Vec::new();
    let mut headings: Vec<(HeadingLevel, String)> = Vec::new();
    // The notes from here on stand under the present heading.
    let mut section = 0;
    let mut repeated = 0_usize;
    let mut repeat = |length: usize, times: usize| {
        repeated = repeated.saturating_add(length.saturating_mul(times));
        (repeated <= MOST_REPEATED).then_some(()).ok_or_else(|| {
            let most = MOST_REPEATED >> 20;
            format!("its headings and lead-ins, repeated in each memory, take more than {most} MiB")
        })
    };
    for block in blocks(document) {
        let titles: Vec<_> = headings.iter().map(|(_, title)| title.trim()).collect();
        let heading = Some(titles.join(" > ")).filter(|heading| !heading.is_empty());
        let above = heading.as_ref().map_or(0, String::len);
        repeat(above, 1)?;
        let note = |offset, text| Note { offset, heading: heading.clone(), text };
        let source = |span: &Range<usize>| document[span.clone()].trim_end();
        let before = notes[section..].last_mut();
        match (block, before) {
            (Block::Heading(level, title), _) => {
                headings.retain(|(outer, _)| *outer < level);
                headings.push((level, title));
                section = notes.len();
            }
            (Block::Prose(span), _) if is_records(source(&span)) => {
                repeat(above, source(&span).lines().count())?;
                notes.extend(Note::records(source(&span), span.start, heading));
            }
            (Block::CodeOrTable(span), Some(before)) => {
                before.text.extend(["\n\n", source(&span)]);
            }
            (Block::Prose(span) | Block::CodeOrTable(span), _) => {
                notes.push(note(span.start, source(&span).to_owned()));
            }
            // Numbered steps make no sense apart.
            (Block::List { is_numbered: true, items }, Some(before)) if leads_in(before) => {
                items.iter().for_each(|item| before.text.extend(["\n", source(item)]));
            }
            (Block::List { items, .. }, before) => {
                // Without "Never do these:", each item would say the opposite.
                let lead = before.is_some_and(|before| leads_in(before)).then(|| notes.pop());
                let ban = titles.last().filter(|title| forbids_its_items(title));
                let ban = ban.map(|title| title.trim_start_matches(|c: char| !c.is_alphanumeric()));
                let ban = ban.map(|title| format!("{}: ", title.trim_end_matches(':')));
                let lead = lead.flatten().map(|lead| lead.text + " ").or(ban).unwrap_or_default();
                repeat(above + lead.len(), items.len())?;
                let rules = items.iter().map(|item| (item.start, without_marker(source(item))));
                let rules = rules.filter(|(_, rule)| !rule.is_empty());
                notes.extend(rules.map(|(offset, rule)| note(offset, format!("{lead}{rule}"))));
            }
        }
    }
    notes.retain(|note| !note.text.trim().is_empty());
    Ok(notes)
}

/// A list that was pasted from a word processor or a web page, as Markdown writes it.
pub(super) fn with_plain_bullets(document: &str) -> String {
    const BULLETS: [char; 8] = ['•', '◦', '▪', '●', '‣', '\u{f0b7}', '-', '*'];
    let mut plain = String::with_capacity(document.len());
    let (mut in_code, mut in_prose) = (false, false);
    for line in document.split_inclusive('\n') {
        let text = line.trim_start();
        in_code ^= text.starts_with("```") || text.starts_with("~~~");
        // A dash may also carry a sentence on.
        let item = text.strip_prefix(|c| BULLETS.contains(&c) || c == '–' && !in_prose);
        let item = item.filter(|it| it.starts_with([' ', '\t', '\u{a0}']) && !it.trim().is_empty());
        let is_markdown = text.bytes().take(2).all(|byte| byte.is_ascii());
        match item.filter(|_| !in_code && !is_markdown) {
            Some(item) => plain.extend([&line[..line.len() - text.len()], "- ", item.trim_start()]),
            None => plain.push_str(line),
        }
        in_prose = item.is_none()
            && !text.starts_with('#')
            && !text.trim().is_empty()
            && !text.trim().ends_with(':');
    }
    plain
}

fn is_records(paragraph: &str) -> bool {
    paragraph.starts_with('[') && paragraph.lines().next().is_some_and(super::is_notation)
}

fn leads_in(note: &Note) -> bool {
    note.text.trim_end_matches(['*', '_']).ends_with([':', '：'])
}

/// A list item without its bullet or number, and without the indentation that it called for.
fn without_marker(item: &str) -> String {
    let after_marker = item.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let text = after_marker.get(1..).unwrap_or_default().trim_start();
    let indentation = item.len() - text.len();
    let lines = text.lines().map(|line| {
        let spaces = line.len() - line.trim_start_matches(' ').len();
        &line[spaces.min(indentation)..]
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The outermost blocks, less front matter, comments and rules.
fn blocks(document: &str) -> Vec<Block> {
    // Further down, two rules are not front matter.
    let front = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let first = Parser::new_ext(document, front).into_offset_iter().next();
    let start = match first {
        Some((Event::Start(Tag::MetadataBlock(_)), span)) => span.end,
        _ => 0,
    };
    let (mut blocks, mut depth) = (Vec::new(), 0);
    let mut in_heading = false;
    for (event, span) in
        Parser::new_ext(&document[start..], Options::ENABLE_TABLES).into_offset_iter()
    {
        let span = start + span.start..start + span.end;
        match (&event, depth, blocks.last_mut()) {
            (Event::Start(tag), 0, _) => {
                in_heading = matches!(tag, Tag::Heading { .. });
                blocks.extend(block(tag, span, document));
            }
            (Event::Start(Tag::Item), 1, Some(Block::List { items, .. })) => items.push(span),
            (Event::Text(words) | Event::Code(words), _, Some(Block::Heading(_, title)))
                if in_heading =>
            {
                title.push_str(words);
            }
            _ => {}
        }
        depth +=
            i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
    }
    blocks
}

fn block(tag: &Tag<'_>, span: Range<usize>, document: &str) -> Option<Block> {
    let source = document[span.clone()].trim();
    Some(match tag {
        Tag::Heading { level, .. } => Block::Heading(*level, String::new()),
        Tag::List(first) => Block::List { is_numbered: first.is_some(), items: Vec::new() },
        // An indented block's span starts after the indentation of its first line.
        Tag::CodeBlock(_) | Tag::Table(_) => {
            Block::CodeOrTable(document[..span.start].trim_end_matches([' ', '\t']).len()..span.end)
        }
        Tag::HtmlBlock if source.starts_with("<!--") && source.ends_with("-->") => return None,
        _ => Block::Prose(span),
    })
}
