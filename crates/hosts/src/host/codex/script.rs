//! The tool calls that are written in a script of code mode.
//!
//! Nothing is run. Literals, constants and their concatenations are worked out, which is how
//! models write nearly all arguments; any other expression stands for itself, as its source.

use std::collections::HashMap;

use sakshi_transcript::json::strings::unescape;
use serde_json::{Map, Value};

use super::tokens::{Kind, Token, tokenize};

const MOST_CALLS: usize = 256;
const DEEPEST_VALUE: usize = 32;
/// The work allowed for one script, in tokens passed and bytes copied. Constants made of constants
/// can double in size with every line.
const FUEL: usize = 4 << 20;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct WrittenCall {
    pub(super) name: String,
    pub(super) argument: Value,
    /// Whether all of the argument could be worked out.
    pub(super) is_literal: bool,
    /// Whether a script that runs to its end must have come by here.
    pub(super) is_certain: bool,
    pub(super) line: usize,
}

/// The script's calls, in the order written.
pub(super) fn written_calls(source: &str) -> Vec<WrittenCall> {
    let tokens = tokenize(source);
    let mut script =
        Script { source, tokens: &tokens, constants: HashMap::new(), fuel: FUEL, unknowns: 0 };
    let mut flow = Flow::default();
    let mut calls = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        flow.pass(token, index.checked_sub(1).map(|before| &tokens[before]));
        if matches!(token.text, "const" | "let" | "var") && script.text(index + 2) == "=" {
            script.declare(index + 1);
        } else if calls.len() < MOST_CALLS
            && let Some((name, mut argument_at)) = script.callee(index)
        {
            let unknowns = script.unknowns;
            let argument = match script.text(argument_at) {
                ")" => Value::Null,
                _ => script.value(&mut argument_at, 0),
            };
            let (is_literal, is_certain) = (script.unknowns == unknowns, flow.is_certain());
            calls.push(WrittenCall { name, argument, is_literal, is_certain, line: token.line });
        }
    }
    calls
}

/// Follows whether the current token is under a condition, in a loop or in a function.
#[derive(Default)]
struct Flow {
    /// Whether the current statement is, and the same for each bracket around it.
    guarded: bool,
    outer: Vec<bool>,
    may_have_left: bool,
}

impl Flow {
    fn pass(&mut self, token: &Token, previous: Option<&Token>) {
        let (before, is_new_line) =
            previous.map_or(("", false), |last| (last.text, last.line < token.line));
        let starts_statement = matches!(token.text, "const" | "let" | "var")
            || before == "}" && token.kind == Kind::Word
            || is_new_line
                && token.kind == Kind::Word
                && !matches!(before, "else" | ">" | "?" | ":" | "&" | "|" | ")");
        if starts_statement || before == ";" {
            self.guarded = self.outer.last().copied().unwrap_or_default();
        }
        match token.text {
            "(" | "[" | "{" => self.outer.push(self.guarded),
            ")" | "]" | "}" => self.guarded = self.outer.pop().unwrap_or_default(),
            "if" | "else" | "for" | "while" | "switch" | "catch" | "function" | "?" | "&" | "|" => {
                self.guarded = true;
            }
            ">" if before == "=" => self.guarded = true,
            "exit" if before != "." => self.may_have_left = true,
            _ => {}
        }
    }

    fn is_certain(&self) -> bool {
        !self.guarded && !self.may_have_left
    }
}

struct Constant {
    value: Value,
    /// The fuel that it took, which a copy takes again.
    cost: usize,
    is_literal: bool,
}

struct Script<'a> {
    source: &'a str,
    tokens: &'a [Token<'a>],
    constants: HashMap<&'a str, Constant>,
    fuel: usize,
    /// How many expressions could not be worked out.
    unknowns: usize,
}

impl<'a> Script<'a> {
    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn are(&self, index: usize, texts: &[&str]) -> bool {
        texts.iter().zip(index..).all(|(text, index)| self.text(index) == *text)
    }

    fn spend(&mut self, cost: usize) -> Option<()> {
        self.fuel = self.fuel.saturating_sub(cost);
        (self.fuel > 0).then_some(())
    }

    /// The name in `tools.name(` or `tools["name"](`, and where the argument starts.
    fn callee(&self, index: usize) -> Option<(String, usize)> {
        let name = self.tokens.get(index + 2).filter(|_| self.text(index) == "tools")?;
        match (self.text(index + 1), name.kind) {
            (".", Kind::Word) if self.are(index + 3, &["("]) => {
                Some((name.text.to_owned(), index + 4))
            }
            ("[", Kind::Quoted) if self.are(index + 3, &["]", "("]) => {
                Some((name.inner().to_owned(), index + 5))
            }
            _ => None,
        }
    }

    fn declare(&mut self, name_at: usize) {
        let (fuel, unknowns) = (self.fuel, self.unknowns);
        let value = self.value(&mut (name_at + 2), 0);
        let constant =
            Constant { value, cost: fuel - self.fuel, is_literal: self.unknowns == unknowns };
        self.constants.insert(self.text(name_at), constant);
    }

    /// The value of the expression at `at`, which is moved past it.
    fn value(&mut self, at: &mut usize, depth: usize) -> Value {
        let start = *at;
        if let Some(value) = self.sum(at, depth).filter(|_| self.ends_expression(*at)) {
            return value;
        }
        self.unknowns += 1;
        *at = start;
        let mut brackets = 0_usize;
        while *at < self.tokens.len()
            && (brackets > 0 || *at == start || !self.ends_expression(*at))
            && self.spend(1).is_some()
        {
            match self.text(*at) {
                "(" | "[" | "{" => brackets += 1,
                ")" | "]" | "}" => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            *at += 1;
        }
        let offset =
            |index| self.tokens.get(index).map_or(self.source.len(), |token: &Token| token.offset);
        let source = self.source[offset(start)..offset(*at)].trim();
        self.spend(source.len()).map_or(Value::Null, |()| source.into())
    }

    fn ends_expression(&self, at: usize) -> bool {
        let Some(token) = self.tokens.get(at) else { return true };
        let is_on_new_line = at > 0 && self.tokens[at - 1].line < token.line;
        matches!(token.text, "," | ";" | ")" | "]" | "}")
            || is_on_new_line && token.kind == Kind::Word
    }

    fn sum(&mut self, at: &mut usize, depth: usize) -> Option<Value> {
        let mut sum = self.term(at, depth)?;
        while self.text(*at) == "+" {
            *at += 1;
            let (Value::String(text), Value::String(more)) = (&mut sum, self.term(at, depth)?)
            else {
                return None;
            };
            text.push_str(&more);
        }
        Some(sum)
    }

    fn term(&mut self, at: &mut usize, depth: usize) -> Option<Value> {
        let is_raw = self.are(*at, &["String", ".", "raw"]);
        *at += if is_raw { 3 } else { 0 };
        let token = *self.tokens.get(*at).filter(|_| depth < DEEPEST_VALUE)?;
        self.spend(token.text.len() + size_of::<Value>())?;
        *at += 1;
        let value = match (token.kind, token.text) {
            (Kind::Quoted, _) => unescape(token.inner()).into(),
            (Kind::Template, _) => self.template(token.inner(), is_raw).into(),
            (Kind::Word, word) => {
                serde_json::from_str(word).ok().or_else(|| self.constant(word))?
            }
            (_, "{") => self.object(at, depth + 1)?,
            (_, "[") => self.list(at, depth + 1)?,
            _ => return None,
        };
        match (value, self.tokens.get(*at + 3)) {
            (Value::Array(lines), Some(separator))
                if self.are(*at, &[".", "join", "("]) && separator.kind == Kind::Quoted =>
            {
                *at += 5;
                self.spend(lines.len().saturating_mul(separator.text.len()))?;
                let lines = lines.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?;
                Some(lines.join(&unescape(separator.inner())).into())
            }
            (value, _) => Some(value),
        }
    }

    fn constant(&mut self, name: &str) -> Option<Value> {
        self.spend(self.constants.get(name)?.cost)?;
        let constant = self.constants.get(name)?;
        self.unknowns += usize::from(!constant.is_literal);
        Some(constant.value.clone())
    }

    fn template(&mut self, written: &str, is_raw: bool) -> String {
        let decode = |text| if is_raw { std::borrow::Cow::Borrowed(text) } else { unescape(text) };
        let mut text = String::new();
        let mut plain_from = 0;
        for (start, _) in written.match_indices("${") {
            if start < plain_from || written[..start].ends_with('\\') {
                continue;
            }
            let Some((name, _)) = written[start + 2..].split_once('}') else { break };
            text.push_str(&decode(&written[plain_from..start]));
            plain_from = start + name.len() + "${}".len();
            match self.constant(name.trim()) {
                Some(Value::String(value)) => text.push_str(&value),
                Some(Value::Number(value)) => text.push_str(&value.to_string()),
                _ => {
                    self.unknowns += 1;
                    text.push_str(&written[start..plain_from]);
                }
            }
        }
        text + &decode(&written[plain_from..])
    }

    fn object(&mut self, at: &mut usize, depth: usize) -> Option<Value> {
        let mut object = Map::new();
        while self.text(*at) != "}" {
            let key = self.tokens.get(*at)?;
            let name = match key.kind {
                Kind::Quoted => unescape(key.inner()).into_owned(),
                Kind::Word => key.text.to_owned(),
                _ => return None,
            };
            self.spend(name.len())?;
            // `{cmd}` is short for `{cmd: cmd}`.
            *at += if self.text(*at + 1) == ":" { 2 } else { 0 };
            object.insert(name, self.value(at, depth));
            *at += usize::from(self.text(*at) == ",");
        }
        *at += 1;
        Some(object.into())
    }

    fn list(&mut self, at: &mut usize, depth: usize) -> Option<Value> {
        let mut list = Vec::new();
        while self.text(*at) != "]" {
            self.tokens.get(*at).and_then(|_| self.spend(1))?;
            list.push(self.value(at, depth));
            *at += usize::from(self.text(*at) == ",");
        }
        *at += 1;
        Some(list.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn arguments(source: &str) -> Vec<(Value, bool)> {
        written_calls(source).into_iter().map(|call| (call.argument, call.is_literal)).collect()
    }

    #[test]
    fn literals_and_constants_are_worked_out() {
        let source = r#"
            const dir = 'src', unused = 1
            const cmd = `ls ${dir} \${HOME}` + " | wc"
            await tools.exec_command({cmd, "tty": false, limits: [1, 2],})
            await tools["apply_patch"](["a", 'b'].join("\n"))
            await tools.grep(String.raw`\d`)
        "#;
        let command = json!({"cmd": "ls src ${HOME} | wc", "tty": false, "limits": [1, 2]});
        assert_eq!(
            arguments(source),
            [(command, true), (json!("a\nb"), true), (json!(r"\d"), true)]
        );
    }

    #[test]
    fn other_expressions_stand_for_themselves() {
        let source = "tools.poll({id: load('s', 1), cmd: `echo ${n + 1}`, chars: ''})";
        let argument = json!({"id": "load('s', 1)", "cmd": "echo ${n + 1}", "chars": ""});
        assert_eq!(arguments(source), [(argument, false)]);
    }

    #[test]
    fn strings_comments_and_patterns_call_nothing() {
        let source = "// tools.a()
            /* tools.b() */ text('tools.c()' + `tools.d()`.replace(/['/]/, '')); tools.e()";
        assert_eq!(
            written_calls(source).into_iter().map(|call| call.name).collect::<Vec<_>>(),
            ["e"]
        );
    }

    #[test]
    fn calls_under_a_condition_are_not_certain() {
        let source = "
            const r = await tools.yes();
            if (r.bad) { await tools.no(); await tools.no() } else await tools.no();
            try { await tools.yes() } catch (e) { await tools.no() }
            r.ok && await tools.no();
            await Promise.all([tools.yes(), tools.yes()]);
            files.map(file => tools.no());
            if (r.done) exit();
            await tools.no();
        ";
        let calls = written_calls(source);
        assert_eq!(calls.len(), 11);
        for call in calls {
            assert_eq!(call.is_certain, call.name == "yes", "line {}", call.line);
        }
    }

    #[test]
    fn constants_that_double_run_out_of_fuel() {
        let source = format!("let a = 'x';{} tools.t(a)", "let a = a + a;".repeat(60));
        assert_eq!(arguments(&source), [(Value::Null, false)]);
    }
}
