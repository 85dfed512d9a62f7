//! A rule in words. All that it holds of anybody's text is between backticks.

use sakshi_text::excerpt;

use crate::required::is_sort;
use crate::{BranchUse, Kind, Moment, Rule};

const MOST_NAMED: usize = 6;

impl Rule {
    /// What it demands, such as "Do not run `npm`; use `pnpm`."
    pub fn describe(&self) -> String {
        let demand = match self.kind() {
            Kind::Command if !self.needs.is_empty() => {
                format!("Run {} only with {}", any(&self.command), any(&self.needs))
            }
            Kind::Command => format!("Do not run {}", any(&self.command)),
            Kind::Tool => format!("Do not call {}", any(&self.tool)),
            Kind::Path => {
                let verbs = ["edit", "create", "read", "commit"].into_iter();
                let given = verbs.zip([&self.edit, &self.create, &self.read, &self.commit]);
                let given = given.filter(|(_, paths)| !paths.is_empty());
                let parts = given.map(|(verb, paths)| format!("{verb} {}", any(paths)));
                format!("Do not {}", Vec::from_iter(parts).join(", or "))
            }
            Kind::Content => format!("Do not add {}", any(&self.content)),
            Kind::Branch => {
                let verbs = self.branch_uses().iter().map(|usage| match usage {
                    BranchUse::Commit => "commit to",
                    BranchUse::Push => "push to",
                    BranchUse::ForcePush => "force-push to",
                    BranchUse::Create => "create",
                    BranchUse::Delete => "delete",
                });
                format!(
                    "Do not {} the branch {}",
                    Vec::from_iter(verbs).join(" or "),
                    any(&self.branch)
                )
            }
            Kind::Dependency if self.dependency == ["*"] => "Do not add a dependency".to_owned(),
            Kind::Dependency => format!("Do not add the dependency {}", any(&self.dependency)),
            Kind::Require => {
                let required =
                    Vec::from_iter(self.require.iter().map(|it| Self::name_required(it)));
                let moments = Vec::from_iter(self.moments().iter().map(|it| it.describe()));
                format!("Run {} before {}", required.join(" and "), moments.join(" or "))
            }
        };
        let instead = if self.kind() == Kind::Require { ", or else" } else { "; use" };
        let parts = [
            (" in", &self.paths),
            (", except in", &self.except),
            (", apart from", &self.unless),
            (instead, &self.instead),
        ];
        let given = parts.into_iter().filter(|(_, all)| !all.is_empty());
        given.fold(demand, |text, (lead, all)| format!("{text}{lead} {}", any(all))) + "."
    }

    /// One of the things that it requires, as it is named after "run".
    pub fn name_required(required: &str) -> String {
        match required {
            "lint" => "the linter".to_owned(),
            "types" => "the type checker".to_owned(),
            "format" => "the formatter".to_owned(),
            _ if is_sort(required) => format!("the {required}"),
            _ => format!("`{}`", excerpt(&required.replace(" * ", " "), 80)),
        }
    }
}

impl Moment {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Stop => "finishing",
            Self::Commit => "a commit",
            Self::Push => "a push",
        }
    }
}

fn any(all: &[String]) -> String {
    let mut names =
        Vec::from_iter(all.iter().take(MOST_NAMED).map(|it| format!("`{}`", excerpt(it, 80))));
    names.extend(
        all.len().checked_sub(MOST_NAMED).filter(|it| *it > 0).map(|it| format!("{it} more")),
    );
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
