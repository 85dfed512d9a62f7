//! An operation as a tool: its arguments with their schema, its hints, and its reply.

use rmcp::model::ToolAnnotations;
use sakshi_app::{App, Arguments, Caller, Effect, JsonCall, Listing, Operation, parse_arguments};
use sakshi_hosts::Host;
use sakshi_policy::Policy;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::reply::{Failure, Reply};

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
    /// The operation that gives it its name and its hints.
    type Operation: Operation;
    /// Whether it quotes the agent's own commands back to it.
    const ECHOES: bool = false;

    /// What its description says after that comment, which may depend on the policy.
    fn description_suffix(_: &Policy) -> String {
        String::new()
    }

    fn run(self, client: &Client) -> Result<Reply, Failure>;
}

/// A tool that the server offers.
#[derive(Clone, Copy)]
pub(crate) struct ServedTool {
    pub(crate) name: &'static str,
    /// Whether it may quote the agent's own commands back to it.
    pub(crate) echoes: bool,
    effect: Effect,
    schema: fn() -> Schema,
    description_suffix: fn(&Policy) -> String,
    handler: Handler,
}

#[derive(Clone, Copy)]
enum Handler {
    Handwritten(fn(Value, &Client) -> Result<Reply, Failure>),
    Generated(JsonCall),
}

impl ServedTool {
    pub(crate) const fn handwritten<T: Tool>() -> Self {
        Self {
            name: T::Operation::NAME,
            echoes: T::ECHOES,
            effect: T::Operation::EFFECT,
            schema: Listing::schema_of::<T>,
            description_suffix: T::description_suffix,
            handler: Handler::Handwritten(|given, client| {
                parse_arguments::<T>(Arguments::Json(given))?.run(client)
            }),
        }
    }

    pub(crate) fn generated(&Listing { name, effect, generated, .. }: &Listing) -> Option<Self> {
        let (schema, call) = generated?;
        let handler = Handler::Generated(call);
        Some(Self {
            name,
            echoes: true,
            effect,
            schema,
            description_suffix: |_| String::new(),
            handler,
        })
    }

    pub(crate) fn run(&self, mut arguments: Value, client: &Client) -> Result<Reply, Failure> {
        // Models often spell "not given" as null.
        if let Some(arguments) = arguments.as_object_mut() {
            let added = Host::ALL.map(|host| host.profile().mcp.added_argument);
            arguments.retain(|key, value| !added.contains(&Some(key)) && !value.is_null());
        }
        match self.handler {
            Handler::Handwritten(run) => run(arguments, client),
            Handler::Generated(call) => {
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
        let mut schema = (self.schema)();
        RecursiveTransform(slim).transform(&mut schema);
        let about = schema.remove("description").unwrap_or_default();
        let description =
            about.as_str().unwrap_or_default().to_owned() + &(self.description_suffix)(policy);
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
