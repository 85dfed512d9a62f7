//! An operation as a tool: its arguments with their schema, its hints, and its reply.

use rmcp::model::ToolAnnotations;
use sakshi_app::{App, Arguments, Caller, Effect, JsonCall, Listing, Operation, parse_arguments};
use sakshi_policy::Policy;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::reply::{Failure, Reply};

/// Gemini CLI adds this argument to every tool, for its own scheduling.
const HOSTS_ARGUMENT: &str = "wait_for_previous";

/// An agent's way in to the operations.
pub(crate) struct Client {
    pub(crate) app: App,
    pub(crate) caller: Caller,
}

impl Client {
    pub(crate) fn call<O: Operation>(&self, operation: O) -> sakshi_app::Result<O::Output> {
        self.app.call(&self.caller, operation)
    }
}

/// The arguments of a tool that words its own reply. The doc comment of the type describes it.
pub(crate) trait Tool: DeserializeOwned + JsonSchema {
    /// The name of its operation.
    const NAME: &str;
    /// Whether it quotes the agent's own commands back to it.
    const ECHOES: bool = false;

    /// What its description says after that comment, which may depend on the policy.
    fn description_suffix(_: &Policy) -> String {
        String::new()
    }

    fn run(self, client: &Client) -> Result<Reply, Failure>;
}

/// A [`Tool`] without its type.
#[derive(Clone, Copy)]
pub(crate) struct Handwritten {
    name: &'static str,
    echoes: bool,
    description_suffix: fn(&Policy) -> String,
    schema: fn() -> Schema,
    run: fn(Value, &Client) -> Result<Reply, Failure>,
}

impl Handwritten {
    pub(crate) const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            echoes: T::ECHOES,
            description_suffix: T::description_suffix,
            schema: Listing::schema_of::<T>,
            run: |given, client| parse_arguments::<T>(Arguments::Json(given))?.run(client),
        }
    }
}

/// A tool that the server offers.
#[derive(Clone, Copy)]
pub(crate) struct ServedTool {
    pub(crate) name: &'static str,
    effect: Effect,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Handwritten(Handwritten),
    Generated(fn() -> Schema, JsonCall),
}

impl ServedTool {
    /// `None` for an operation that is no tool.
    pub(crate) fn of(listing: &Listing, handwritten: &[Handwritten]) -> Option<Self> {
        let form = match handwritten.iter().find(|tool| tool.name == listing.name) {
            _ if !listing.is_tool => return None,
            Some(tool) => Form::Handwritten(*tool),
            None => listing.generated.map(|(schema, call)| Form::Generated(schema, call))?,
        };
        Some(Self { name: listing.name, effect: listing.effect, form })
    }

    /// Whether it may quote the agent's own commands back to it.
    pub(crate) fn echoes(&self) -> bool {
        !matches!(self.form, Form::Handwritten(Handwritten { echoes: false, .. }))
    }

    pub(crate) fn run(&self, mut arguments: Value, client: &Client) -> Result<Reply, Failure> {
        // Models often spell "not given" as null.
        if let Some(arguments) = arguments.as_object_mut() {
            arguments.retain(|key, value| key != HOSTS_ARGUMENT && !value.is_null());
        }
        match self.form {
            Form::Handwritten(tool) => (tool.run)(arguments, client),
            Form::Generated(_, call) => {
                let output = call(&client.app, &client.caller, Arguments::Json(arguments))?;
                // The protocol's structured content is an object.
                let data = output.data;
                let data = if data.is_object() { data } else { json!({"result": data}) };
                Ok(Reply::new(output.lines, data, None))
            }
        }
    }

    pub(crate) fn describe(&self, policy: &Policy) -> rmcp::model::Tool {
        let hints = ToolAnnotations::new().open_world(self.effect == Effect::Notifies);
        let hints = match self.effect {
            Effect::Reads => hints.read_only(true),
            effect => hints.read_only(false).destructive(effect == Effect::Replaces),
        };
        let (Form::Handwritten(Handwritten { schema, .. }) | Form::Generated(schema, _)) =
            self.form;
        let mut schema = schema();
        RecursiveTransform(slim).transform(&mut schema);
        let about = schema.remove("description").unwrap_or_default();
        let mut description = about.as_str().unwrap_or_default().to_owned();
        if let Form::Handwritten(tool) = self.form {
            description += &(tool.description_suffix)(policy);
        }
        let schema = schema.ensure_object();
        schema.entry("properties").or_insert_with(|| json!({}));
        rmcp::model::Tool::new(self.name, description, schema.clone()).annotate(hints)
    }
}

/// Every agent reads the schemas in every session, so they say nothing that it can do without.
fn slim(schema: &mut Schema) {
    for key in ["title", "format", "default"] {
        schema.remove(key);
    }
    if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
        schema.remove("additionalProperties");
    }
    if let Some(kind) = schema.get_mut("type")
        && let Some(first) = kind.get(0).cloned()
    {
        *kind = first;
    }
}
