//! One tree for YAML, JSON and TOML, with its keys in the file's order.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use yaml_rust2::parser::{Event, Parser};

const DEEPEST: usize = 32;
/// A key is looked for one entry at a time.
const MOST_ENTRIES: usize = 600;
/// Of the bytes that anchors and aliases may copy.
const MOST_COPIED: usize = 1 << 20;

#[derive(Debug, Clone, Default)]
pub(crate) enum Node {
    #[default]
    Empty,
    /// Any scalar.
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    pub(crate) fn find(&self, key: &str) -> Option<&Self> {
        self.entries().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    pub(crate) fn get(&self, key: &str) -> &Self {
        self.find(key).unwrap_or(&Self::Empty)
    }

    /// The value of the first of the space-separated keys that is there.
    pub(crate) fn any(&self, keys: &str) -> &Self {
        keys.split(' ').find_map(|key| self.find(key)).unwrap_or(&Self::Empty)
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub(crate) fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    /// A list's items. Any other value is a list of itself.
    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::Empty => &[],
            Self::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().map(Self::text).filter(|text| !text.is_empty())
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = if let Self::Map(entries) = self { &entries[..] } else { &[] };
        entries.iter().take(MOST_ENTRIES).map(|(key, value)| (key.as_str(), value))
    }

    /// The first document. The parser's own loader would copy aliases without a bound.
    pub(crate) fn of_yaml(text: &str) -> Option<Self> {
        // CI services accept a closing bracket right below its key, and the standard does not.
        let indent = |line: &str| if line.trim_start().starts_with([']', '}']) { " " } else { "" };
        let text = String::from_iter(text.split_inclusive('\n').flat_map(|it| [indent(it), it]));
        let parser = Parser::new_from_str(&text);
        Yaml { parser, anchors: BTreeMap::new(), left: MOST_COPIED }.value(0)?
    }

    /// A copy that is paid for from `left`, and is not too deep to stand at `depth`.
    fn copy(&self, depth: usize, left: &mut usize) -> Option<Self> {
        *left = left.checked_sub(size_of::<Self>() + self.text().len())?;
        Some(match self {
            _ if depth > DEEPEST => return None,
            Self::List(items) => {
                Self::List(items.iter().map(|it| it.copy(depth + 1, left)).collect::<Option<_>>()?)
            }
            Self::Map(entries) => {
                let copy = |(key, value): &(String, Self)| {
                    *left = left.checked_sub(key.len())?;
                    Some((key.clone(), value.copy(depth + 1, left)?))
                };
                Self::Map(entries.iter().map(copy).collect::<Option<_>>()?)
            }
            _ => self.clone(),
        })
    }
}

struct Yaml<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: BTreeMap<usize, Node>,
    left: usize,
}

impl Yaml<'_> {
    /// `None` for a fault, and `Some(None)` at the end of a list or a map.
    fn value(&mut self, depth: usize) -> Option<Option<Node>> {
        let (node, anchor) = match self.parser.next_token().ok()?.0 {
            _ if depth > DEEPEST => return None,
            Event::StreamStart | Event::DocumentStart => return self.value(depth),
            Event::Scalar(text, _, anchor, _) => (Node::Text(text), anchor),
            Event::Alias(anchor) => (self.anchors.get(&anchor)?.copy(depth, &mut self.left)?, 0),
            Event::SequenceStart(anchor, _) => {
                let mut items = Vec::new();
                while let Some(item) = self.value(depth + 1)? {
                    items.push(item);
                }
                (Node::List(items), anchor)
            }
            Event::MappingStart(anchor, _) => (self.map(depth + 1)?, anchor),
            _ => return Some(None),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, node.copy(0, &mut self.left)?);
        }
        Some(Some(node))
    }

    /// Merged entries come last, so that the map's own are found first.
    fn map(&mut self, depth: usize) -> Option<Node> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        while let Some(key) = self.value(depth)? {
            let value = self.value(depth)??;
            if key.text() == "<<" {
                let all = value.items().iter().flat_map(Node::entries);
                merged.extend(all.map(|(key, value)| (key.to_owned(), value.clone())));
            } else {
                entries.push((key.text().to_owned(), value));
            }
        }
        entries.append(&mut merged);
        Some(Node::Map(entries))
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

macro_rules! scalars {
    ($($visit:ident: $scalar:ty),*) => {$(
        fn $visit<E>(self, value: $scalar) -> Result<Node, E> {
            Ok(Node::Text(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Node;

    scalars!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Empty)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Node::Map)
    }
}
