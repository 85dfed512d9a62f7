//! The subcommands of operations that have no hand-written one, built from their input's schema.
//!
//! A required field is a positional argument, and any other is a flag.

use clap::builder::{PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use sakshi_app::{Arguments, JsonCall, Listing, OPERATIONS};
use serde_json::{Map, Value};

use crate::operations::{app, caller};
use crate::terminal;

/// A command line that names such an operation.
pub(crate) struct Invocation {
    call: JsonCall,
    input: Map<String, Value>,
    json: bool,
}

/// A field of an operation's input.
struct Field<'a> {
    name: &'a str,
    schema: &'a Value,
    is_required: bool,
}

impl clap::Subcommand for Invocation {
    fn augment_subcommands(root: Command) -> Command {
        root.subcommands(OPERATIONS.iter().filter_map(command))
    }

    fn augment_subcommands_for_update(root: Command) -> Command {
        Self::augment_subcommands(root)
    }

    fn has_subcommand(name: &str) -> bool {
        OPERATIONS.iter().any(|it| it.name == name && it.generated.is_some())
    }
}

impl clap::FromArgMatches for Invocation {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let found = matches.subcommand().and_then(|(name, matches)| {
            Self::read(OPERATIONS.iter().find(|it| it.name == name)?, matches)
        });
        found.ok_or_else(|| clap::Error::new(clap::error::ErrorKind::InvalidSubcommand))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

impl Invocation {
    fn read(listing: &Listing, matches: &ArgMatches) -> Option<Self> {
        let (schema, call) = listing.generated?;
        let given = |field: Field<'_>| {
            let mut values = matches.get_many::<Value>(field.name)?.cloned();
            let value =
                if is_of(field.schema, "array") { values.collect() } else { values.next()? };
            Some((field.name.to_owned(), value))
        };
        let input = fields(schema().as_value()).into_iter().filter_map(given).collect();
        Some(Self { call, input, json: matches.get_flag("json") })
    }

    pub(crate) fn run(self) -> anyhow::Result<()> {
        let input = Arguments::Json(self.input.into());
        let output = (self.call)(&app(), &caller(), input)?;
        match output.data {
            Value::Array(items) if self.json => terminal::print_json(items),
            data if self.json => terminal::print_json([data]),
            _ => terminal::print(output.lines.iter().map(|it| terminal::clean(it))),
        }
    }
}

fn command(listing: &Listing) -> Option<Command> {
    let schema = listing.generated?.0().to_value();
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print JSON");
    let command = Command::new(listing.name).about(help(&schema));
    Some(command.args(fields(&schema).iter().map(Field::argument)).arg(json))
}

/// The required ones first, in the order in which they are declared.
fn fields(schema: &Value) -> Vec<Field<'_>> {
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    let place = |name: &str| required.iter().position(|it| it == name);
    let properties = schema["properties"].as_object().into_iter().flatten();
    let mut fields = Vec::from_iter(properties.map(|(name, schema)| Field {
        name,
        schema,
        is_required: place(name).is_some(),
    }));
    fields.sort_by_key(|field| place(field.name).unwrap_or(usize::MAX));
    fields
}

impl Field<'_> {
    fn argument(&self) -> Arg {
        let argument = Arg::new(self.name.to_owned()).help(help(self.schema));
        let flag = self.name.replace('_', "-");
        if is_of(self.schema, "boolean") {
            let parser = clap::builder::BoolValueParser::new().map(Value::from);
            return argument.long(flag).action(ArgAction::SetTrue).value_parser(parser);
        }
        let argument = match self.is_required {
            true => argument.required(true),
            false => argument.long(flag),
        };
        let argument = argument.value_name(self.name.to_uppercase()).allow_negative_numbers(true);
        match is_of(self.schema, "array") {
            true => argument.action(ArgAction::Append).value_parser(parser(&self.schema["items"])),
            false => argument.value_parser(parser(self.schema)),
        }
    }
}

/// An object, or a list inside a list, is written as JSON.
fn parser(schema: &Value) -> ValueParser {
    if let Some(names) = schema["enum"].as_array() {
        let names = names.iter().filter_map(Value::as_str).map(String::from);
        PossibleValuesParser::new(names).map(Value::from).into()
    } else if is_of(schema, "integer") || is_of(schema, "number") {
        ValueParser::new(|text: &str| text.parse().map(Value::Number).or(Err("it is no number")))
    } else if is_of(schema, "array") || is_of(schema, "object") {
        ValueParser::new(|text: &str| text.parse::<Value>())
    } else {
        clap::builder::StringValueParser::new().map(Value::from).into()
    }
}

/// An optional field has a list of types.
fn is_of(schema: &Value, kind: &str) -> bool {
    schema["type"] == kind || schema["type"][0] == kind
}

/// A doc comment as clap shows one.
fn help(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().trim_end_matches('.').replace('\n', " ")
}

#[cfg(test)]
mod tests {
    use sakshi_app::{Access, Context, Effect, Operation};
    use serde_json::json;

    use super::*;

    /// Gives back its input.
    #[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
    struct Echo {
        /// A word.
        word: String,
        count: i32,
        #[serde(default)]
        dry_run: bool,
        #[serde(default)]
        tag: Vec<String>,
        limit: Option<u8>,
    }

    impl Operation for Echo {
        const NAME: &'static str = "echo";
        const ACCESS: Access = Access::Anyone;
        const EFFECT: Effect = Effect::Reads;
        type Output = Self;

        fn run(self, _: &Context<'_>) -> sakshi_app::Result<Self> {
            Ok(self)
        }
    }

    #[test]
    fn required_fields_are_positional_and_the_others_are_flags() {
        let listing = Listing::everywhere::<Echo>();
        let parse = |line: &str| command(&listing).unwrap().try_get_matches_from(line.split(' '));
        let matches = parse("echo 7 -2 --tag a --tag b --dry-run --json").unwrap();
        let read = Invocation::read(&listing, &matches).unwrap();
        let expected = json!({"word": "7", "count": -2, "dry_run": true, "tag": ["a", "b"]});
        assert_eq!((Value::from(read.input), read.json), (expected, true));
        assert!(parse("echo word").is_err() && parse("echo word many").is_err());
        let help = command(&listing).unwrap().render_help().to_string();
        assert!(
            help.starts_with("Gives back its input\n") && help.contains("--limit <LIMIT>"),
            "{help}"
        );
    }
}
