//! Markdown as a row of blocks, each with the one that leads to it.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use sakshi_text::among;

/// A longer block is data, and is not read.
const LONGEST_BLOCK: usize = 4000;
/// Code in another language is an example, and says nothing.
const SHELLS: &str = "bash sh shell zsh fish console terminal text txt plaintext powershell cmd";
/// A line that ends in one of these goes on in the next.
const DANGLING: &str = "a an the and or of to in on for with by from use run is are not as never";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Heading,
    Paragraph,
    /// A list's item or a table's cell.
    Item,
    /// A column's head, or a comment on a line of its own in code.
    Label,
    /// A line of code, as a code span with its comment after a dash.
    Code,
}

#[derive(Debug)]
pub(crate) struct Block {
    pub kind: Kind,
    /// On one line, with backticks and no other markup.
    pub text: String,
    /// Where each of its lines begins in `text`, and that line's number.
    starts: Vec<(usize, usize)>,
    /// The parent item, the paragraph before the list, the column's head or the heading.
    pub lead: Option<usize>,
    /// Where its links lead.
    pub links: Vec<String>,
    /// The first cell of its row.
    pub row: Option<usize>,
}

impl Block {
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        let after = self.starts.partition_point(|(start, _)| *start <= offset);
        self.starts.get(after.saturating_sub(1)).map_or(1, |it| it.1)
    }
}

/// The blocks after the first `skipped` lines.
pub(crate) fn blocks(markdown: &str, skipped: usize) -> Vec<Block> {
    let source = cleaned(markdown, skipped);
    let ends = Vec::from_iter(source.match_indices('\n').map(|it| it.0));
    let mut walk = Walk::default();
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
        walk.take(event, ends.partition_point(|end| *end < range.start) + 1);
    }
    walk.close();
    walk.blocks
}

/// The same lines, in the plain characters and the Markdown that their writer meant.
fn cleaned(markdown: &str, skipped: usize) -> String {
    let mut source = "\n".repeat(skipped);
    let body = || markdown.lines().skip(skipped);
    let indent = |line: &str| line.bytes().take_while(|it| *it == b' ').count();
    let margin = body().filter(|it| !it.trim().is_empty()).map(indent).min().unwrap_or_default();
    for line in body().map(|it| it.get(margin..).unwrap_or_default()) {
        // A tag on a line of its own would hide the Markdown below it.
        let tag = line.trim().strip_prefix('<').and_then(|it| it.strip_suffix('>'));
        if !tag.is_some_and(|it| !it.contains(['<', '!']) && !it.ends_with("--")) {
            source.extend(line.chars().filter_map(|c| match c {
                '‘' | '’' => Some('\''),
                '“' | '”' => Some('"'),
                '•' | '‑' => Some('-'),
                '\t' => Some(c),
                '\u{fe0f}' | '\u{feff}' | '\u{200b}' => None,
                _ if c.is_whitespace() || c.is_control() => Some(' '),
                _ => Some(c),
            }));
        }
        source.push('\n');
    }
    source
}

#[derive(Default)]
struct Walk {
    blocks: Vec<Block>,
    open: Option<Block>,
    /// The kind of the next block, if it is no paragraph.
    next: Option<Kind>,
    heading: Option<usize>,
    /// The block that a list or code would follow.
    last: Option<usize>,
    /// What leads to each open list.
    lists: Vec<Option<usize>>,
    heads: Vec<Option<usize>>,
    column: Option<usize>,
    row: Option<usize>,
    is_in_head: bool,
    is_after_break: bool,
    /// In code: whether it is read, and the comment above the line.
    code: Option<(bool, Option<usize>)>,
}

impl Walk {
    fn take(&mut self, event: Event<'_>, line: usize) {
        match event {
            Event::Text(text) if self.code.is_some() => {
                text.lines().zip(line..).for_each(|(text, line)| self.code_line(text, line));
            }
            Event::Text(text) => self.write(&text, line),
            Event::Code(code) => self.write(&format!("`{}`", code.replace('`', "'")), line),
            Event::SoftBreak | Event::HardBreak => self.is_after_break = true,
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.is_after_break = true,
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.write("", line);
                self.open.iter_mut().for_each(|it| it.links.push(dest_url.to_string()));
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Image { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::Start(tag) => {
                self.close();
                self.start(&tag);
            }
            Event::End(tag) => {
                self.close();
                self.end(tag);
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag<'_>) {
        match tag {
            Tag::Heading { .. } => self.next = Some(Kind::Heading),
            Tag::List(_) => self.lists.push(self.last),
            Tag::Item => self.next = Some(Kind::Item),
            Tag::TableHead => (self.is_in_head, self.heads) = (true, Vec::new()),
            Tag::TableRow => (self.column, self.row) = (None, None),
            Tag::TableCell => {
                self.column = Some(self.column.map_or(0, |it| it + 1));
                self.next = Some(if self.is_in_head { Kind::Label } else { Kind::Item });
                self.heads.extend(self.is_in_head.then_some(None));
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                self.code = Some((language.is_empty() || among(language, SHELLS), None));
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => self.code = Some((true, None)),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::List(_) => (self.last, self.next) = (self.lists.pop().and(None), None),
            TagEnd::TableHead => self.is_in_head = false,
            TagEnd::Table => (self.column, self.row, self.last) = (None, None, None),
            TagEnd::CodeBlock => (self.code, self.last) = (None, None),
            TagEnd::Heading(_) | TagEnd::TableCell | TagEnd::Item => self.next = None,
            _ => {}
        }
    }

    fn write(&mut self, text: &str, line: usize) {
        let mut sibling = None;
        if std::mem::take(&mut self.is_after_break)
            && let Some(block) = &mut self.open
        {
            if stands_alone(&block.text, text) {
                sibling = block.lead.filter(|_| !block.text.ends_with(':'));
                self.close();
            } else {
                block.text.push(' ');
                block.starts.push((block.text.len(), line));
            }
        }
        let mut block = self.open.take().unwrap_or_else(|| {
            let kind = self.next.take().unwrap_or(Kind::Paragraph);
            let lead = match (kind, self.column) {
                (Kind::Heading, _) => None,
                (Kind::Label, _) => self.heading,
                (_, Some(column)) => self.heads.get(column).copied().flatten(),
                (Kind::Item, _) => self.lists.last().copied().flatten().or(self.heading),
                _ => self.last.filter(|it| self.blocks[*it].text.ends_with(':')).or(self.heading),
            };
            self.block(kind, String::new(), line, sibling.or(lead))
        });
        block.text.extend(text.chars().map(|c| if c.is_control() { ' ' } else { c }));
        self.open = Some(block);
    }

    fn block(&self, kind: Kind, text: String, line: usize, lead: Option<usize>) -> Block {
        Block { kind, text, starts: vec![(0, line)], lead, links: Vec::new(), row: self.row }
    }

    fn close(&mut self) {
        let Some(mut block) = self.open.take() else { return };
        if block.text.len() > LONGEST_BLOCK {
            block.text.clear();
        }
        block.text.truncate(block.text.trim_end().len());
        self.last = Some(self.blocks.len());
        match block.kind {
            Kind::Heading => self.heading = self.last,
            Kind::Label => self.heads.last_mut().into_iter().for_each(|it| *it = self.last),
            _ if self.column == Some(0) => self.row = self.last,
            _ => {}
        }
        self.blocks.push(block);
    }

    fn code_line(&mut self, text: &str, line: usize) {
        let Some((true, comment)) = self.code else { return };
        let text = text.trim_start_matches([' ', '\t', '$', '│', '├', '└', '─']).trim_end();
        let text = text.replace('`', "'").replace('\t', " ");
        let lead = self.last.or(self.heading);
        if text.is_empty() || text.len() > LONGEST_BLOCK {
            self.code = Some((true, None));
        } else if text.starts_with('#') || text.ends_with(':') {
            self.code = Some((true, Some(self.blocks.len())));
            let text = text.trim_start_matches(['#', ' ']).to_owned();
            let above = comment.filter(|it| it + 1 == self.blocks.len());
            self.blocks.push(self.block(Kind::Label, text, line, above.or(lead)));
        } else {
            let (mark, code) = text.split_at(text.find(|c: char| c.is_ascii()).unwrap_or_default());
            let text = match code.split_once(" # ") {
                Some((code, comment)) => format!("{mark}`{}` — {}", code.trim(), comment.trim()),
                None => format!("{mark}`{}`", code.trim()),
            };
            self.blocks.push(self.block(Kind::Code, text, line, comment.or(lead)));
        }
    }
}

/// Whether a line is a block of its own, as in a file with one order on each line.
fn stands_alone(before: &str, line: &str) -> bool {
    let last = before.rsplit(' ').next().unwrap_or_default();
    let first = line.chars().next().unwrap_or_default();
    let is_name = line.split(' ').next().is_some_and(|it| it.contains(['.', '/', '_']));
    let opens = (first.is_uppercase() && !is_name) || (first > '\u{2100}') || first == '@';
    let is_listed = first == '`'
        && (before.ends_with(':')
            || (before.starts_with('`')
                && before.matches('`').count() == 2
                && before.ends_with('`')));
    let is_wrapped = before.len() > 72 && first.is_ascii() && !before.ends_with(':');
    is_listed
        || (opens && !is_wrapped && !among(last, DANGLING) && !last.ends_with([',', '(', '—']))
}
