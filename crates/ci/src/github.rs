//! The steps of GitHub's workflows, and of the forges that share their format.

mod actions;

use sakshi_text::{among, contains_any, lowered, path, until, words};

use crate::call::loses_task;
use crate::files::Reader;
use crate::filters;
use crate::holes::{fill, has_hole};
use crate::node::Node;
use crate::part::holds;
use crate::step::{Script, Step, ships};

const FOLDERS: [&str; 3] = [".github/workflows", ".forgejo/workflows", ".gitea/workflows"];
const MOST_WORKFLOWS: usize = 40;
const MOST_STEPS: usize = 2000;
/// Of the values of a matrix that are tried.
const MOST_VALUES: usize = 6;
/// Of a job's first steps, among which its checkouts are looked for.
const MOST_CHECKOUTS: usize = 16;
const DEEPEST: usize = 3;
const EXPRESSION: (&str, &str) = ("${{", "}}");
/// Words in the name of a workflow that checks changes, and of one that only measures or reports.
const MAIN: &str = "ci test tests lint main";
const SURVEYS: &str = "codeql bench benchmark benchmarks codspeed fuzz fuzzing autofix";
/// Conditions under which a step says nothing of an ordinary change.
const RARE: &[&str] = &[
    "refs/tags",
    "== 'tag'",
    "== 'schedule'",
    "== 'release'",
    "== 'workflow_dispatch'",
    "failure()",
    "== 'dependabot",
    ".merged",
];

/// What a step can see of the workflow around it.
#[derive(Clone)]
struct Scope<'a> {
    /// The source, filters and rank that its steps get.
    origin: Step,
    folder: &'a str,
    /// The innermost comes last.
    environments: Vec<&'a Node>,
    matrix: &'a Node,
    given: &'a Node,
    declared: &'a Node,
    job: &'a Node,
    depth: usize,
}

struct Walk<'a> {
    reader: &'a Reader<'a>,
    steps: Vec<Step>,
    left: usize,
}

pub(crate) fn steps(reader: &Reader<'_>) -> Vec<Step> {
    let mut walk = Walk { reader, steps: Vec::new(), left: MOST_STEPS };
    for folder in FOLDERS {
        let mut names = reader.list(folder).to_vec();
        names.retain(|name| among(path::extension(name), "yml yaml"));
        // The main workflow comes first, since only so many checks are kept.
        names.sort_by_key(|it| !words(it).any(|it| among(it, MAIN)));
        for name in names.iter().take(MOST_WORKFLOWS) {
            walk.workflow(&format!("{folder}/{name}"));
        }
    }
    walk.steps
}

impl Walk<'_> {
    fn workflow(&mut self, source: &str) {
        let root = self.reader.tree(source);
        let on = root.get("on");
        let trigger =
            |name| on.find(name).or(on.texts().any(|it| it == name).then_some(&Node::Empty));
        let name = lowered(&format!("{} {}", path::file_name(source), root.get("name").text()));
        let says = |list| words(&name).any(|word| among(word, list));
        if says(SURVEYS) && !says(MAIN) {
            return;
        }
        let is_shipping = ships(&name) && !says(MAIN);
        let is_of_branches = |push: &&Node| {
            !is_shipping
                && (push.get("tags").is_empty() || !push.any("branches branches-ignore").is_empty())
        };
        let is_of_changes = |request: &&Node| {
            let types = request.get("types");
            types.is_empty() || types.texts().any(|it| among(it, "opened synchronize"))
        };
        let request =
            trigger("pull_request").or(trigger("pull_request_target")).filter(is_of_changes);
        let request = request.or(trigger("merge_group"));
        let Some(event) = request.or(trigger("push").filter(is_of_branches)) else { return };
        let branches = event.get("branches");
        if request.is_none() && !branches.is_empty() && branches.texts().all(ships) {
            return;
        }
        let is_remote = request.is_none() && !branches.is_empty();
        let origin = Step {
            source: source.to_owned(),
            filters: filters(event),
            is_remote,
            ..Step::default()
        };
        let (matrix, given, declared) = (&Node::Empty, &Node::Empty, &Node::Empty);
        let environments = Vec::new();
        let scope = Scope {
            origin,
            folder: "",
            environments,
            matrix,
            given,
            declared,
            job: &Node::Empty,
            depth: 0,
        };
        self.jobs(&root, &scope);
    }

    fn jobs(&mut self, root: &Node, outer: &Scope<'_>) {
        for (name, job) in root.get("jobs").entries() {
            if !is_binding(job) || ships(name) {
                continue;
            }
            let folder = |node| Node::get(node, "defaults").get("run").find("working-directory");
            let mut scope = outer.clone();
            scope.folder = folder(job).or(folder(root)).map_or("", Node::text);
            scope.environments = vec![root.get("env"), job.get("env")];
            scope.matrix = job.get("strategy").find("matrix").unwrap_or(outer.matrix);
            scope.origin.is_remote |= is_other_system(job.get("runs-on").text());
            scope.job = job;
            self.local(job, &scope);
            self.steps(job.get("steps"), &scope);
        }
    }

    /// Follows a `uses` of one of the project's own workflows or actions.
    fn local(&mut self, user: &Node, outer: &Scope<'_>) {
        let Some(used) = user.get("uses").text().strip_prefix("./") else { return };
        let used = path::resolve("", used);
        let source = self.reader.find(&used, "action.yml action.yaml").unwrap_or(used);
        if outer.depth >= DEEPEST || !among(path::extension(&source), "yml yaml") {
            return;
        }
        let root = self.reader.tree(&source);
        let declared =
            root.find("inputs").unwrap_or(root.get("on").get("workflow_call").get("inputs"));
        let mut scope = Scope { folder: "", given: user.get("with"), declared, ..outer.clone() };
        (scope.origin.source, scope.depth) = (source, outer.depth + 1);
        self.jobs(&root, &scope);
        self.steps(root.get("runs").get("steps"), &scope);
    }

    fn steps(&mut self, steps: &Node, outer: &Scope<'_>) {
        for step in steps.items().iter().filter(|step| is_binding(step)) {
            let Some(left) = self.left.checked_sub(1) else { return };
            self.left = left;
            let mut scope = outer.clone();
            scope.environments.push(step.get("env"));
            scope.origin.is_remote |= is_other_system(step.get("if").text());
            self.local(step, &scope);
            if let Some(text) = actions::command(step) {
                self.add(&text, step.get("with").any("working-directory workdir").text(), &scope);
            } else if !among(until(step.get("shell").text(), b' '), "python node ruby perl") {
                let folder = step.find("working-directory").map_or(scope.folder, Node::text);
                self.add(step.get("run").text(), folder, &scope);
            }
        }
    }

    /// A matrix's values are filled in only where the command would mean nothing without them.
    fn add(&mut self, text: &str, folder: &str, scope: &Scope<'_>) {
        let script = |turn| {
            let filled = |text| fill(text, EXPRESSION, &|name| scope.value(name, turn));
            let text = filled(text).replace("$GITHUB_WORKSPACE", ".");
            Script::new(&text, &scope.within_project(&path::resolve("", &filled(folder))))
        };
        let plain = script(None);
        let lacks_task =
            |command: sakshi_shell::Command| has_hole(&command.path) || loses_task(&command);
        let needs_values = has_hole(&plain.folder)
            || text.contains(EXPRESSION.0) && plain.commands().into_iter().any(lacks_task);
        let mut scripts = vec![plain];
        if needs_values {
            scripts.extend((0..MOST_VALUES).map(|turn| script(Some(turn))));
            scripts.dedup_by(|a, b| a.text == b.text && a.folder == b.folder);
        }
        self.left = self.left.saturating_sub(scripts.len() - 1);
        let scripts = scripts.into_iter().filter(|script| !script.text.is_empty());
        self.steps.extend(scripts.map(|script| Step { script, ..scope.origin.clone() }));
    }
}

impl Scope<'_> {
    /// A folder of the job's workspace, which may hold the project in one folder and others beside it.
    fn within_project(&self, folder: &str) -> String {
        let steps = self.job.get("steps").items().iter().take(MOST_CHECKOUTS);
        let checkouts =
            steps.filter(|step| step.get("uses").text().starts_with("actions/checkout"));
        let holding = checkouts.filter_map(|step| {
            let place = path::resolve("", step.get("with").get("path").text());
            holds(&place, folder).then(|| (place, step.get("with")))
        });
        match holding.max_by_key(|(place, _)| place.len()) {
            Some((_, with)) if is_foreign(with) => "..".to_owned(),
            Some((place, _)) => path::within(folder, &place).to_owned(),
            None => folder.to_owned(),
        }
    }

    fn value(&self, expression: &str, turn: Option<usize>) -> Option<String> {
        let (context, key) = expression.split_once('.')?;
        let value = match context {
            "github" if key == "workspace" => return Some(".".to_owned()),
            "env" => self.environments.iter().rev().find_map(|it| it.find(key))?,
            "inputs" => self.given.find(key).or(self.declared.get(key).find("default"))?,
            "matrix" => {
                let (key, field) = key.split_once('.').unwrap_or((key, ""));
                let added = self.matrix.get("include").items().iter().filter_map(|it| it.find(key));
                let value = self.matrix.get(key).items().iter().chain(added).nth(turn?)?;
                value.find(field).unwrap_or(value)
            }
            _ => return None,
        };
        matches!(value, Node::Text(_)).then(|| value.text().to_owned())
    }
}

/// Whether a job or a step runs for an ordinary change, and must pass.
fn is_binding(node: &Node) -> bool {
    let condition = node.get("if").text();
    let is_rare = |case: &str| contains_any(case, RARE) && !case.contains('!');
    node.get("continue-on-error").text() != "true"
        && condition.trim_matches(['$', '{', '}', ' ']) != "false"
        && !condition.split("||").all(|case| case.split("&&").any(is_rare))
}

/// Whether a checkout is of another repository, or of the code before the change.
fn is_foreign(with: &Node) -> bool {
    let repository = with.get("repository").text();
    !repository.is_empty() && !repository.contains('$') || with.get("ref").text().contains("base")
}

fn is_other_system(text: &str) -> bool {
    contains_any(&lowered(text), &["windows", "macos"]) && !text.contains('!')
}

fn filters(event: &Node) -> Vec<String> {
    let ignored = event.get("paths-ignore").texts().map(|pattern| format!("!{pattern}"));
    let all = event.find("paths-ignore").map(|_| "**".to_owned()).into_iter().chain(ignored);
    filters::readable(all.chain(event.get("paths").texts().map(str::to_owned)).collect())
}
