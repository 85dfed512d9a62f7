//! A settings file's text, parsed with the place of everything in it.

use std::path::Path;

use jsonc_parser::ast::{Array, Object, ObjectProp, Value};
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, parse_to_ast};
use sakshi_text::cause_of;

use crate::disk::{is_blank, read_text};
use crate::error::{SettingsError, TextError};

/// A file of JSON with comments as a plain value, which is null if the file is absent or blank.
pub fn read_json(path: &Path) -> Result<serde_json::Value, SettingsError> {
    let parse = |text: &str| match is_blank(text) {
        true => Ok(serde_json::Value::Null),
        false => Ok(Value::Object(Document::parse(text)?.root).into()),
    };
    Ok(read_text(path, parse)?.0)
}

/// A JSON object, with comments allowed.
pub(crate) struct Document<'a> {
    pub(crate) text: &'a str,
    pub(crate) root: Object<'a>,
    tokens: Vec<TokenAndRange<'a>>,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, TextError> {
        let fault = |offset, cause: String| TextError::at(text, offset, cause);
        let collect =
            CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let options = ParseOptions { allow_trailing_commas: false, ..ParseOptions::default() };
        let parsed = parse_to_ast(text, &collect, &options).map_err(|error| {
            let cause = match error.kind() {
                ParseErrorKind::NestingDepthExceeded => "it nests more than 512 deep".to_owned(),
                kind => format!("not valid JSON: {}", lowered(&kind)),
            };
            fault(error.range().start, cause)
        })?;
        let start = parsed.value.as_ref().map_or(0, Ranged::start);
        let Some(Value::Object(root)) = parsed.value else {
            return Err(fault(start, "the settings must be a JSON object".into()));
        };
        let document = Self { text, root, tokens: parsed.tokens.unwrap_or_default() };
        document.check_strictly()?;
        Ok(document)
    }

    /// The lenient parser lets through much that would make a host drop the whole file.
    fn check_strictly(&self) -> Result<(), TextError> {
        let mut bytes = self.text.as_bytes().to_vec();
        for comment in self.comments() {
            let span = bytes.iter_mut().take(comment.end).skip(comment.start);
            span.filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).map(drop).map_err(|error| {
            let cause = cause_of(&error);
            TextError { line: error.line(), cause: format!("not valid JSON: {cause}") }
        })
    }

    pub(crate) fn comments(&self) -> impl Iterator<Item = Range> {
        self.places(|token| matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)))
    }

    /// Whether a comment lies within `outer` but not within `inner`.
    pub(crate) fn has_comment_around(&self, inner: Range, outer: Range) -> bool {
        let is_in = |range: Range, at| (range.start..range.end).contains(&at);
        self.comments().any(|comment| is_in(outer, comment.start) && !is_in(inner, comment.start))
    }

    pub(crate) fn comma_between(&self, start: usize, end: usize) -> Option<Range> {
        let mut commas = self.places(|token| matches!(token, Token::Comma));
        commas.find(|comma| (start..end).contains(&comma.start))
    }

    fn places(&self, wanted: fn(&Token) -> bool) -> impl Iterator<Item = Range> {
        self.tokens.iter().filter(move |found| wanted(&found.token)).map(|found| found.range)
    }

    /// A property that we mean to edit. Hosts disagree on which of two such keys counts.
    pub(crate) fn only<'d>(
        &self,
        object: &'d Object<'a>,
        name: &str,
    ) -> Result<Option<&'d ObjectProp<'a>>, TextError> {
        let mut named = object.properties.iter().filter(|property| property.name.as_str() == name);
        match (named.next(), named.next()) {
            (_, Some(second)) => Err(self.fault(second, format!("`{name}` is given twice"))),
            (first, None) => Ok(first),
        }
    }

    pub(crate) fn object<'d>(
        &self,
        value: &'d Value<'a>,
        what: &str,
    ) -> Result<&'d Object<'a>, TextError> {
        value.as_object().ok_or_else(|| self.fault(value, format!("{what} must be an object")))
    }

    pub(crate) fn array<'d>(
        &self,
        value: &'d Value<'a>,
        what: &str,
    ) -> Result<&'d Array<'a>, TextError> {
        value.as_array().ok_or_else(|| self.fault(value, format!("{what} must be a list")))
    }

    /// The value under a path of keys.
    pub(crate) fn get(&self, keys: &[&str]) -> Option<&Value<'a>> {
        let (last, parents) = keys.split_last()?;
        let parent = parents.iter().try_fold(&self.root, |object, key| object.get_object(key))?;
        Some(&parent.get(last)?.value)
    }

    fn fault(&self, place: &impl Ranged, cause: String) -> TextError {
        TextError::at(self.text, place.start(), cause)
    }
}

fn lowered(sentence: &impl ToString) -> String {
    let mut sentence = sentence.to_string();
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    sentence
}
