//! The words of standing orders. In a phrase, `|` separates the choices for one word, and `*` is any.

/// They say outright that an order outlasts the task.
pub(crate) const FOR_GOOD: &[&str] = &[
    "from now|here on",
    "going|moving forward",
    "in future",
    "in the future",
    "for future reference",
    "for all|any future",
    "next time",
    "every|each time",
    "henceforth|anymore",
    "whenever you",
    "before|after every|each *",
    "as a rule",
    "by default",
    "in this|our repo|repository|project|codebase|monorepo|workspace|team",
    "for this repo|repository|project|codebase",
    "i always|never want",
    "house|standing|general|new rule|rules",
];
/// What follows one of these at the start of a sentence is to be kept, order or not.
pub(super) const KEEP_THIS: &[&str] = &[
    "remember that",
    "for future reference",
    "our convention|policy|rule is",
    "keep in mind that",
];
/// They make a habit of an order.
pub(super) const EVER: &[&str] = &[
    "unless i ask|say|tell",
    "without asking|permission|approval",
    "without my",
    "i told you",
    "you keep",
];
pub(crate) const OUTLAWED: &[&str] =
    &["is|are banned|forbidden|prohibited|off-limits", "is|are off limits", "is|are not allowed"];
/// After "always" or "never", these begin a remark or a requirement on the product, and no order.
pub(super) const NO_HABITS: &str = "mind the a an on in at been be seen heard got had did thought knew again so too \
    return show display throw raise render emit accept allow redirect send store sort expose crash fail hide \
    respond block reject round trim default";
pub(super) const EVERYWHERE: &[&str] = &[
    "in|for|across all|any|every project|projects|repo|repos|repositories",
    "in|for|across all my|our projects|repos|repositories",
    "in any of my projects|repos",
    "across projects|repos",
];
/// They confine an order to the work at hand.
pub(crate) const FOR_NOW: &[&str] = &[
    "for|right now",
    "this time|once",
    "for the moment|rest|time",
    "today|tonight|temporarily|yet|until|till|meanwhile",
    "for|during the task|pr|fix|session|refactor|migration|experiment|demo",
    "for|in|on|during|with this|that|these|today's task|pr|change|changes|fix|bug|issue|ticket|session|run|step|commit|patch|refactor|migration|feature|experiment|demo|conversation|chat|one|case",
    "while you|you're|we|we're|i|i'm|doing|working|fixing",
];
/// They come before an order and add nothing to it.
pub(crate) const LEADS: &[&str] = &[
    "no no",
    "please|pls|plz|nope|ok|okay|also|and|actually|just|btw|hey|oh|again|yes|well|ugh|then|now|also|fyi",
    "remember|note that|to",
    "remember",
    "i told|asked you to|that",
    "i told|asked you",
    "i said",
    "i want|need you to",
    "i'd like you to",
    "can|could|would|will you",
    "you|we need|have|ought to",
    "you're supposed to",
    "you|we should|must",
    "make|be sure to|you|that",
    "try to",
    "let's",
];
/// A lead-in of only these words, before a colon, still leaves the rest the user's own.
pub(crate) const OWN_LEAD_IN: &str = "a again all already also always and any are as attention big btw careful \
    codebase convention conventions correction default few for forward from future fyi general going ground heads \
    here hey house i important in it keep last listen mind more my never new next no note now of oh ok okay on one \
    our please preference preferences project ps quick record reference remember reminder repo repository rule \
    rules said side small twice some standing stop team that that's the these thing things this time to told two three \
    up we way by work wrong you";
/// They report what somebody or something else says.
pub(crate) const REPORTS: &str = "says saying say writes wrote written states stated reads claims claimed \
    suggests suggested recommends recommended according mentions prints printed tells telling quote quoted";
pub(super) const BANS: &[&str] = &[
    "never ever",
    "i don't want you to ever",
    "i don't|never want you to",
    "❌|🚫|⛔",
    "don't|dont ever",
    "do not ever",
    "never|don't|dont|avoid|stop|quit|mustn't|shouldn't",
    "do not",
    "not to",
    "no more",
    "not",
];
pub(super) const RUNS: &str =
    "use using uses run running call calling invoke invoking execute executing prefer";
pub(super) const EDITS: &str =
    "edit editing touch touching modify modifying change changing overwrite hand-edit";
pub(super) const GIT_VERBS: [(&str, &str); 7] = [
    ("push pushing", "git push"),
    ("force-push force-pushing force", "git push --force"),
    ("commit committing", "git commit"),
    ("amend amending", "git commit --amend"),
    ("rebase rebasing", "git rebase"),
    ("merge merging", "git merge"),
    ("stash stashing", "git stash"),
];
/// What an agent does as it works. What a program does (return, show, throw) is a requirement.
pub(super) const HABITS: &str = "add adding answer ask asking build bump check claim comment commenting confirm \
    create creating delete deleting deploy deploying disable disabling document end explain follow format \
    generate guess guessing hardcode hard-code include including indent install installing keep leave leaving \
    lint make mention mock mocking name open pin prefix publish put read reformat remove rename reply report \
    respond review sign skip skipping speak squash start stick summarize summarise switch talk tell test update \
    verify wait work wrap write writing apologize apologise go";
/// They end the thing that an order names.
pub(super) const BOUNDS: &str = "instead rather not never over for in on when unless if to with here again \
    anymore ever please directly at from as before after without except or nor and by inside outside against \
    into only while that which is are it's everywhere command commands flag option going yourself manually so";
/// Any of these makes an order hold only in some cases.
pub(super) const CONDITIONS: &str =
    "if when whenever unless except without before after until where";
/// After the thing named, these narrow nothing.
pub(super) const IDLE: &str = "instead everywhere here again anymore ever please directly at all command commands flag \
    option in this our for the repo repository project codebase from now on going forward future any my projects \
    repos yourself manually by hand folder directory file files or nor and thanks";
pub(super) const POINTERS: &str = "this that these those it them";
/// Programs that people choose between, so that naming one is about how to work.
pub(crate) const TOOLS: &str = "npm npx pnpm pnpx yarn bun bunx deno node pip pip3 pipx pipenv poetry uv uvx conda \
    mamba pdm hatch python python2 python3 pytest unittest nose tox nox ruff black flake8 pylint isort mypy \
    pyright jest vitest mocha eslint prettier biome tsc ts-node tsx cargo nextest rustfmt go gofmt make cmake \
    ninja just bazel maven mvn mvnw gradle gradlew docker podman docker-compose kubectl helm terraform tofu git \
    gh jj svn sudo apt apt-get brew grep rg ripgrep find fd sed awk cat curl wget rm trash bundle rake rspec \
    composer dotnet bash zsh powershell nvm mise psql";
/// A project uses one of each group.
pub(super) const RIVALS: &[&str] =
    &["npm pnpm yarn bun", "pip uv poetry pipenv pdm", "docker podman"];
