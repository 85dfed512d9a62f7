//! An operation as the front ends find it in the list: its names there, and a way to call it.

use std::marker::PhantomData;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::caller::Caller;
use crate::context::App;
use crate::error::{Error, Result};
use crate::operation::{Access, Effect, Operation};

/// Calls an operation whose type is not known.
pub type JsonCall = fn(&App, &Caller, Arguments<'_>) -> Result<JsonOutput>;

/// An operation's input, unparsed.
pub enum Arguments<'a> {
    Json(Value),
    /// The query of a URL.
    Query(&'a str),
}

pub struct JsonOutput {
    pub data: Value,
    /// Its [view](Operation::view), or else a line for each key. No line is escaped yet.
    pub lines: Vec<String>,
}

/// One line of [`OPERATIONS`](crate::OPERATIONS).
#[derive(Clone, Copy)]
pub struct Listing {
    pub name: &'static str,
    pub access: Access,
    pub effect: Effect,
    /// The words of the subcommands that lead to it, such as `memory confirm`.
    pub commands: &'static [&'static str],
    /// Whether the guard holds those commands when an agent runs them.
    pub is_guarded: bool,
    /// Its path below `/api/`, and what the route calls.
    pub route: Option<(&'static str, JsonCall)>,
    pub is_tool: bool,
    /// The schema of its input and its call, if its command and its tool are generated from them.
    pub generated: Option<(fn() -> Schema, JsonCall)>,
}

impl Listing {
    /// An operation in every front end: a subcommand with `--json`, a route, and an MCP tool if
    /// agents may call it. The doc comments of its input are their help.
    pub const fn everywhere<O>() -> Self
    where
        O: Operation<Output: Serialize> + DeserializeOwned + JsonSchema,
    {
        let listing = only::<O>().commands(const { &[O::NAME] }).route(O::NAME).listing;
        let is_tool = matches!(O::ACCESS, Access::Anyone);
        Self { is_tool, generated: Some((Self::schema_of::<O>, call_for_text::<O>)), ..listing }
    }

    /// A JSON schema without references.
    pub fn schema_of<T: JsonSchema>() -> Schema {
        let mut settings = SchemaSettings::draft2020_12();
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
        settings.into_generator().into_root_schema_for::<T>()
    }
}

/// Lists an operation in only the front ends that are then named. Its commands and its tool are
/// written by hand, in `cli` and `mcp`.
pub(crate) const fn only<O: Operation>() -> Builder<O> {
    let listing = Listing {
        name: O::NAME,
        access: O::ACCESS,
        effect: O::EFFECT,
        commands: &[],
        is_guarded: !matches!(O::ACCESS, Access::Anyone),
        route: None,
        is_tool: false,
        generated: None,
    };
    Builder { listing, operation: PhantomData }
}

pub(crate) struct Builder<O> {
    pub(crate) listing: Listing,
    operation: PhantomData<O>,
}

impl<O: Operation> Builder<O> {
    pub(crate) const fn commands(mut self, commands: &'static [&'static str]) -> Self {
        self.listing.commands = commands;
        self
    }

    /// Commands that agents must not run, though they may call the tool. A command learns who
    /// calls it only from variables, which an agent can clear.
    pub(crate) const fn guarded_commands(mut self, commands: &'static [&'static str]) -> Self {
        self.listing.is_guarded = true;
        self.commands(commands)
    }

    pub(crate) const fn route(mut self, path: &'static str) -> Self
    where
        O: Operation<Output: Serialize> + DeserializeOwned,
    {
        self.listing.route = Some((path, call_for_data::<O>));
        self
    }

    pub(crate) const fn tool(mut self) -> Self {
        assert!(matches!(O::ACCESS, Access::Anyone), "a person's operation cannot be a tool");
        self.listing.is_tool = true;
        self
    }
}

/// Parses arguments. An error names the key at fault.
pub fn parse_arguments<T: DeserializeOwned>(arguments: Arguments<'_>) -> Result<T> {
    let parsed = match arguments {
        Arguments::Query(query) => serde_urlencoded::from_str(query).map_err(|it| it.to_string()),
        Arguments::Json(object) => serde_path_to_error::deserialize(object).map_err(|error| {
            match error.path().iter().len() {
                0 => error.inner().to_string(),
                _ => format!("`{}`: {}", error.path(), error.inner()),
            }
        }),
    };
    parsed.map_err(Error::Invalid)
}

fn call_for_data<O>(app: &App, caller: &Caller, arguments: Arguments<'_>) -> Result<JsonOutput>
where
    O: Operation<Output: Serialize> + DeserializeOwned,
{
    let output = app.call(caller, parse_arguments::<O>(arguments)?)?;
    Ok(JsonOutput { data: to_json(&output)?, lines: Vec::new() })
}

fn call_for_text<O>(app: &App, caller: &Caller, arguments: Arguments<'_>) -> Result<JsonOutput>
where
    O: Operation<Output: Serialize> + DeserializeOwned,
{
    let output = app.call(caller, parse_arguments::<O>(arguments)?)?;
    let data = to_json(&output)?;
    let lines = O::view(&output).unwrap_or_else(|| match &data {
        Value::Object(keys) => keys.iter().map(|(key, value)| format!("{key}: {value}")).collect(),
        Value::Array(items) => items.iter().map(Value::to_string).collect(),
        value => vec![value.to_string()],
    });
    Ok(JsonOutput { data, lines })
}

fn to_json(output: &impl Serialize) -> Result<Value> {
    serde_json::to_value(output).map_err(|error| Error::Other(error.into()))
}
