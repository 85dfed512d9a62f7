//! The steps of other services' pipelines, which one walk finds by the names of their keys.

use std::collections::BTreeMap;

use sakshi_text::{among, contains_any, path};

use crate::files::Reader;
use crate::filters;
use crate::holes::{Marks, fill};
use crate::node::Node;
use crate::step::{Step, ships};

pub(crate) const FILES: &str = ".gitlab-ci.yml .circleci/config.yml azure-pipelines.yml \
    .azure-pipelines.yml bitbucket-pipelines.yml .buildkite/pipeline.yml .woodpecker.yml \
    .woodpecker.yaml .drone.yml .travis.yml";
const SCRIPT_KEYS: &str = "script run command commands bash";
const FOLDER_KEYS: &str = "working_directory workingDirectory";
const MAY_FAIL_KEYS: &str = "allow_failure continueOnError soft_fail";
/// Nothing below these runs as a check of a change.
const PASSED_OVER: &str = "variables env environment parameters services cache artifacts rules \
    tags custom schedules allow_failures after_script workflows executors";
const RARE: &[&str] = &["tags", "schedule", "CI_COMMIT_TAG", "\"web\"", "cron", "manual", "never"];
/// What is filled in only when the pipeline starts.
const PARAMETERS: &[Marks] = &[("${{", "}}"), ("$[[", "]]"), ("<< p", ">>"), ("<<p", ">>")];
const MOST_INCLUDES: usize = 12;
const MOST_VISITS: usize = 5000;
/// Of the templates that one job extends.
const MOST_LAYERS: usize = 8;

struct Walk<'a> {
    /// Each file of the pipeline.
    roots: &'a [(String, Node)],
    source: &'a str,
    started: BTreeMap<&'a str, bool>,
    steps: Vec<Step>,
    left: usize,
}

pub(crate) fn steps(reader: &Reader<'_>) -> Vec<Step> {
    let mut steps = Vec::new();
    for file in FILES.split(' ').filter(|file| reader.has(file)) {
        let root = reader.tree(file);
        let included = root.get("include").items().iter().map(|it| it.find("local").unwrap_or(it));
        let included = included.map(|it| path::resolve("", it.text().trim_start_matches('/')));
        let included =
            included.filter(|it| among(path::extension(it), "yml yaml")).take(MOST_INCLUDES);
        let mut roots = Vec::from_iter(included.map(|file| (file.clone(), reader.tree(&file))));
        let is_off = root.get("trigger").text() == "none" && root.get("pr").text() == "none";
        roots.insert(0, (file.to_owned(), root));
        let started = started_jobs(&roots[0].1);
        let mut walk =
            Walk { roots: &roots, source: file, started, steps: Vec::new(), left: MOST_VISITS };
        for (source, root) in roots.iter().filter(|_| !is_off) {
            walk.source = source;
            walk.visit(root, "");
        }
        steps.append(&mut walk.steps);
    }
    steps
}

impl<'a> Walk<'a> {
    fn top(&self, name: &str) -> Option<&'a Node> {
        self.roots.iter().find_map(|(_, root)| root.find(name))
    }

    /// The job, and then the templates that it extends.
    fn layers(&self, job: &'a Node) -> Vec<&'a Node> {
        let (mut layers, mut at) = (vec![job], 0);
        while let Some(layer) = layers.get(at) {
            let names = layer.get("extends").items().iter().rev().take(MOST_LAYERS - layers.len());
            layers.extend(names.filter_map(|name| self.top(name.text())));
            at += 1;
        }
        layers
    }

    fn visit(&mut self, node: &'a Node, folder: &str) {
        let Some(left) = self.left.checked_sub(1) else { return };
        self.left = left;
        if let Node::List(items) = node {
            return items.iter().for_each(|item| self.visit(item, folder));
        }
        let layers = self.layers(node);
        let get = |keys: &str| {
            layers.iter().map(|it| it.any(keys)).find(|it| !it.is_empty()).unwrap_or(&Node::Empty)
        };
        if !is_binding(&get) {
            return;
        }
        let folder = own_folder(get(FOLDER_KEYS).text()).unwrap_or(folder);
        self.add(&get, folder);
        for (key, value) in
            node.entries().filter(|(_, it)| matches!(it, Node::Map(_) | Node::List(_)))
        {
            if !key.starts_with('.')
                && !among(key, PASSED_OVER)
                && !ships(key)
                && self.started.get(key) != Some(&false)
            {
                self.visit(value, folder);
            }
        }
    }

    /// Adds the script that this job or step holds itself.
    fn add(&mut self, get: &dyn Fn(&str) -> &'a Node, folder: &str) {
        let (mut before, mut lines) = (Vec::new(), Vec::new());
        self.lines(get(SCRIPT_KEYS), &mut lines, 0);
        if lines.is_empty() {
            return;
        }
        // What runs before may enter a folder, and is otherwise no check.
        self.lines(get("before_script"), &mut before, 0);
        before.retain(|line| line.starts_with("cd "));
        let variables = [get("variables"), self.top("variables").unwrap_or(&Node::Empty)];
        let lookup =
            |name: &str| Some(variables.iter().find_map(|it| it.find(name))?.text().to_owned());
        let text = [before, lines].concat().join("\n").replace("$CI_PROJECT_DIR", ".");
        let text = PARAMETERS.iter().fold(text, |text, marks| fill(&text, *marks, &|_| None));
        let mut step = Step::new(&fill(&text, ("${", "}"), &lookup), folder, self.source);
        let changes = get("rules").items().iter().map(|rule| rule.get("changes"));
        if changes.clone().all(|patterns| patterns.texts().next().is_some()) {
            step.filters =
                filters::readable(changes.flat_map(Node::texts).map(str::to_owned).collect());
        }
        self.steps.push(step);
    }

    fn lines(&mut self, script: &'a Node, lines: &mut Vec<&'a str>, depth: usize) {
        self.left = self.left.saturating_sub(1 + script.text().len() / 64);
        match script {
            _ if depth > 4 || self.left == 0 => {}
            Node::Text(line) => lines.push(line),
            // GitLab's `!reference [.job, script]`
            Node::List(items) => match &items[..] {
                [job, key] if among(key.text(), "script before_script") => {
                    let job = self.top(job.text()).unwrap_or(&Node::Empty);
                    self.lines(job.get(key.text()), lines, depth + 1);
                }
                _ => items.iter().for_each(|item| self.lines(item, lines, depth + 1)),
            },
            _ => {}
        }
    }
}

/// The folder within the project, which `~/project` or a variable such as `$(Sources)` stands for.
fn own_folder(given: &str) -> Option<&str> {
    let below = given.strip_prefix("~/").or(given.strip_prefix("$("));
    let own = below.map_or(given, |it| it.split_once('/').map_or("", |(_, rest)| rest));
    Some(own).filter(|own| !own.is_empty() && !own.starts_with('/'))
}

/// For each job that CircleCI's workflows name, whether one of them starts it for a change.
fn started_jobs(root: &Node) -> BTreeMap<&str, bool> {
    let mut started = BTreeMap::new();
    for (name, workflow) in root.get("workflows").entries() {
        let is_of_changes = workflow.get("triggers").is_empty() && !ships(name);
        for job in workflow.get("jobs").items() {
            let (name, settings) = job.entries().next().unwrap_or((job.text(), &Node::Empty));
            let ignored = settings.get("filters").get("branches").get("ignore");
            *started.entry(name).or_default() |= is_of_changes && ignored.text() != "/.*/";
        }
    }
    started
}

/// Whether a job or a step runs for an ordinary change, and must pass.
fn is_binding<'a>(get: &dyn Fn(&str) -> &'a Node) -> bool {
    let is_rare =
        |text: &str| contains_any(text, RARE) && !text.contains("!=") && !text.contains("null");
    let are_rare = |node: &Node| node.texts().next().is_some() && node.texts().all(is_rare);
    let is_rare_rule = |rule: &Node| {
        are_rare(rule.get("when"))
            || rule.get("allow_failure").text() == "true"
            || rule.find("if").is_some_and(|it| it.text().split("||").all(is_rare))
    };
    let (rules, only, when) = (get("rules").items(), get("only"), get("when trigger"));
    get(MAY_FAIL_KEYS).text() != "true"
        && get("failure").text() != "ignore"
        && !among(when.text(), "on_fail on_failure")
        && !get("stage name job").texts().any(ships)
        && !are_rare(only.find("refs").unwrap_or(only))
        && !are_rare(when.find("event").unwrap_or(when))
        && (rules.is_empty() || !rules.iter().all(is_rare_rule))
}
