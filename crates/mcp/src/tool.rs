//! What every tool has: a name, arguments with their schema, and an honest word on its effects.

use rmcp::model::ToolAnnotations;
use sakshi_supervisor::Policy;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Failure;
use crate::call::Call;
use crate::reply::Reply;

/// Gemini CLI adds this argument to every tool, for its own scheduling.
const HOSTS_ARGUMENT: &str = "wait_for_previous";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Reads,
    Adds,
    /// It replaces or removes something that was stored.
    Replaces,
    /// It adds, and may send word to the person.
    Notifies,
}

/// A tool, as its arguments.
pub(crate) trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const EFFECT: Effect;
    /// Whether it quotes the agent's own commands back to it.
    const ECHOES: bool = false;

    fn description(policy: &Policy) -> String;
    fn run(self, call: &Call<'_>) -> Result<Reply, Failure>;
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) echoes: bool,
    pub(crate) describe: fn(&Policy) -> rmcp::model::Tool,
    pub(crate) run: fn(Value, &Call<'_>) -> Result<Reply, Failure>,
}

impl Entry {
    pub(crate) const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            echoes: T::ECHOES,
            describe: describe::<T>,
            run: |given, call| read::<T>(given)?.run(call),
        }
    }
}

fn read<T: Tool>(mut arguments: Value) -> Result<T, Failure> {
    // Models often spell "not given" as null.
    if let Some(arguments) = arguments.as_object_mut() {
        arguments.retain(|key, value| key != HOSTS_ARGUMENT && !value.is_null());
    }
    serde_path_to_error::deserialize(arguments).map_err(|error| match error.path().iter().len() {
        0 => error.inner().to_string().into(),
        _ => format!("`{}`: {}", error.path(), error.inner()).into(),
    })
}

fn describe<T: Tool>(policy: &Policy) -> rmcp::model::Tool {
    let hints = ToolAnnotations::new().open_world(T::EFFECT == Effect::Notifies);
    let hints = match T::EFFECT {
        Effect::Reads => hints.read_only(true),
        effect => hints.read_only(false).destructive(effect == Effect::Replaces),
    };
    let mut settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(slim));
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    let schema = schema.ensure_object();
    schema.entry("properties").or_insert_with(|| serde_json::json!({}));
    rmcp::model::Tool::new(T::NAME, T::description(policy), schema.clone()).annotate(hints)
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
