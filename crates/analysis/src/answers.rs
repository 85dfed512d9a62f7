//! What the user has answered in a host's own question tool, and the plans that they approved.

use sakshi_text::{among, head};
use serde_json::Value;

/// The question tools of Claude Code, Codex and Gemini CLI.
const QUESTION_TOOLS: &str = "AskUserQuestion request_user_input ask_user";
const PLAN_TOOL: &str = "ExitPlanMode";
const MOST_QUESTIONS: usize = 8;
const LONGEST_ANSWER: usize = 2000;
const LONGEST_JSON: usize = 256 << 10;
/// What follows an answer in the sentence that Claude Code makes of them.
const ANSWER_ENDS: [&str; 5] = ["\", \"", "\". ", "\" user notes: ", "\" selected ", "\".\n"];

/// One question, and what the user made of it.
#[derive(Debug, PartialEq)]
pub struct ToolAnswer {
    pub question: String,
    /// The labels that were chosen, or the user's own words.
    pub words: String,
    /// What the chosen options said of themselves.
    pub descriptions: Vec<String>,
    /// The words are none of the options.
    pub is_typed: bool,
}

fn json(text: &str) -> Value {
    serde_json::from_str(head(text, LONGEST_JSON)).unwrap_or_default()
}

/// The answers in the output of a call that has worked. `input` is its tool's name and arguments.
pub fn read(input: &str, output: &str) -> Vec<ToolAnswer> {
    let Some((_, arguments)) = input.split_once(' ').filter(|it| among(it.0, QUESTION_TOOLS))
    else {
        return Vec::new();
    };
    let (arguments, result) = (json(arguments), json(output));
    let asked = arguments["questions"].as_array().into_iter().flatten().take(MOST_QUESTIONS);
    let answer = |(index, asked): (usize, &Value)| {
        let question = asked["question"].as_str()?;
        // The hosts file an answer under its question, its id and its place.
        let keys = [question, asked["id"].as_str().unwrap_or(question), &index.to_string()];
        let filed = keys.iter().find_map(|key| result["answers"].get(key));
        let words = filed.map(words_of).or_else(|| quoted_answer(output, question))?;
        let words = head(words.trim(), LONGEST_ANSWER);
        let options = asked["options"].as_array().into_iter().flatten();
        let is_picked = |it: &&Value| it["label"].as_str().is_some_and(|it| is_chosen(it, words));
        let chosen: Vec<_> = options.filter(is_picked).collect();
        let descriptions = chosen.iter().filter_map(|it| it["description"].as_str());
        Some(ToolAnswer {
            question: question.to_owned(),
            words: words.replace("(Recommended)", "").trim().to_owned(),
            descriptions: descriptions.map(String::from).collect(),
            is_typed: chosen.is_empty(),
        })
    };
    asked.enumerate().filter_map(answer).filter(|answer| !answer.words.is_empty()).collect()
}

fn words_of(filed: &Value) -> String {
    let filed = filed.get("answers").unwrap_or(filed);
    let parts = filed.as_array().map_or(std::slice::from_ref(filed), Vec::as_slice);
    let parts =
        parts.iter().filter_map(Value::as_str).map(|it| it.trim_start_matches("user_note: "));
    parts.collect::<Vec<_>>().join(", ")
}

/// The answer in `"QUESTION"="ANSWER"`.
fn quoted_answer(output: &str, question: &str) -> Option<String> {
    let (_, rest) = output.split_once(&format!("\"{question}\"=\""))?;
    let end =
        ANSWER_ENDS.iter().filter_map(|end| rest.find(end)).min().or_else(|| rest.rfind('"'))?;
    Some(rest[..end].to_owned())
}

/// Several choices are joined with commas.
fn is_chosen(label: &str, words: &str) -> bool {
    format!(", {words}, ").contains(&format!(", {label}, "))
}

/// The plan that the user has approved, if this call that has worked asked for that.
pub fn approved_plan(input: &str, output: &str) -> Option<String> {
    let arguments = input.strip_prefix(PLAN_TOOL)?.strip_prefix(' ')?;
    let plan_in = |object: Value| object["plan"].as_str().map(String::from);
    if !output.starts_with("User has approved") {
        // A hook is given the result as an object. A subagent's plan goes to no person.
        return Some(json(output)).filter(|result| result["isAgent"] != true).and_then(plan_in);
    }
    let repeated =
        output.split_once("## Approved Plan").and_then(|(_, rest)| rest.split_once('\n'));
    repeated.map(|(_, plan)| plan.to_owned()).or_else(|| plan_in(json(arguments)))
}
