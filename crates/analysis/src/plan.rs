//! The agent's own list of things to do, from its host's tool for that.

use sakshi_text::{among, excerpt, head};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The tools of Claude Code, Codex and Gemini CLI that write the whole list.
const LISTS: &str = "TodoWrite update_plan write_todos";
const TITLES: [&str; 4] = ["subject", "content", "step", "description"];
const MOST_ITEMS: usize = 24;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan(Vec<Item>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    id: Option<u32>,
    /// Fit to be quoted.
    pub title: String,
    pub state: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Waiting,
    Begun,
    /// It is done, or was called off.
    Closed,
}

impl Plan {
    pub fn items(&self) -> &[Item] {
        &self.0
    }

    /// Takes in a call that has worked, and says whether it was one of the list's.
    pub fn note(&mut self, input: &str, output: &str) -> bool {
        let is_ours =
            |(tool, _): &(&str, &str)| among(tool, LISTS) || among(tool, "TaskCreate TaskUpdate");
        let Some((tool, arguments)) = input.split_once(' ').filter(is_ours) else { return false };
        let arguments: Value = serde_json::from_str(head(arguments, 256 << 10)).unwrap_or_default();
        let number =
            |text: &str| text.split(|c: char| !c.is_ascii_digit()).find_map(|it| it.parse().ok());
        match tool {
            "TaskCreate" => {
                self.0.extend(number(head(output, 40)).map(|id| item(Some(id), &arguments)))
            }
            "TaskUpdate" if arguments["status"].is_string() => {
                let id = number(&arguments["taskId"].to_string());
                self.0
                    .iter_mut()
                    .filter(|it| it.id == id)
                    .for_each(|it| it.state = state(&arguments));
            }
            "TaskUpdate" => {}
            _ => {
                let all = arguments["todos"].as_array().or(arguments["plan"].as_array());
                self.0 = all.into_iter().flatten().map(|it| item(None, it)).collect();
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_ITEMS));
        true
    }
}

fn item(id: Option<u32>, value: &Value) -> Item {
    let title = TITLES.iter().find_map(|key| value[key].as_str()).unwrap_or_default();
    Item { id, title: excerpt(&sakshi_secrets::redact(head(title, 400)), 40), state: state(value) }
}

fn state(value: &Value) -> State {
    match value["status"].as_str() {
        None | Some("pending") => State::Waiting,
        Some("in_progress") => State::Begun,
        Some(_) => State::Closed,
    }
}
