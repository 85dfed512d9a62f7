//! The words by which an order shows that it lasts, and what it is about. In a phrase, `|`
//! separates the choices for one word, and `*` is any.

/// They say outright that an order outlasts the task.
pub(super) const FOR_GOOD: &[&str] = &[
    "from now",
    "from here on",
    "going|moving forward|forwards",
    "in|for future",
    "in|for the|all|any future",
    "next time",
    "henceforth",
    "as a rule|habit|convention|policy",
    "as a general|standing rule",
    "make it|this|that a habit|rule",
    "house|standing|general|golden rule|rules",
    "in|for|across all|any|every project|projects|repo|repos|repositories|session|sessions",
    "in|for|across all my|our projects|repos|repositories",
    "in any of my projects|repos",
    "across projects|repos",
];
/// The words for "always", as people type them.
pub(super) const ALWAYS: &str = "always alway allways alwasy";
/// They tie an order to what the agent does, whenever it does it.
pub(super) const WHENEVER: &[&str] = &[
    "whenever|everytime|anytime you",
    "every|each|any time you",
    "unless i|i've|asked|told|explicitly",
    "only * when|if|after i ask|say|tell|explicitly|approve",
    "only when|if|after i ask|say|tell|explicitly|approve",
];
/// They say that an order is for more than one occasion.
pub(super) const RECURRING: &[&str] = &[
    "after|before every|each change|edit|commit|push|pr|release|task|feature|code",
    "when writing|committing|adding|creating|making|editing|opening|changing|working|reviewing|answering|pushing",
    "in general",
    "without asking|permission|approval|checking|telling|confirming|confirmation",
    "without my|being",
];
/// The same in a ban or a custom. In a task they only say where, or how often the program acts.
pub(super) const SWEEPING: &[&str] = &[
    "always|never|ever|anymore|everytime|constantly|anywhere",
    "every|each time|single",
    "on|for|with|at every|each",
    "in|for this|our repo|repository|project|codebase|monorepo|workspace|team|company",
];
/// What follows one of these describes a thing or a case, and is not the order itself.
pub(super) const SUBORDINATE: &str = "that which when whenever if where while";
/// The order has been given before. They may stand anywhere in its sentence.
pub(super) const REPEATED: &[&str] = &[
    "i told you",
    "i've told you",
    "i keep telling",
    "i've said this|it",
    "you keep",
    "how many times",
    "i'll always",
];

/// They come before an order and add nothing to it.
pub(super) const FILLERS: &[&str] = &[
    "no no",
    "please|pls|plz|nope|ok|okay|also|and|plus|actually|just|btw|hey|oh|again|yes|yeah|yep|well|ugh|then|now|fyi|generally|seriously|important|note|kindly|dude",
    "by the way",
    "make it a habit|rule to",
    "from now|here on",
    "in the future",
    "i told|asked you before|already",
    "i told|asked you that",
    "i said",
    "remember that",
    "keep|bear in mind that",
    "in general",
    "by default",
    "in|for this|our repo|repository|project|codebase|monorepo|workspace|team",
];
/// What follows one of these is an order, whatever its verb.
pub(super) const REQUESTS: &[&str] = &[
    "can|could|will you remember to",
    "remember to",
    "don't|dont forget to",
    "i told|asked you to",
    "i want|need|expect you to",
    "i'd like|prefer|rather you to",
    "i'd like|prefer|rather you",
    "i would like|prefer you to",
    "can|could|would|will you|u",
    "you need|have|ought to",
    "you're supposed to",
    "you|u should|must",
    "make|be sure to|you",
    "try to",
    "let's|lets",
];
pub(super) const BANS: &[&str] = &[
    "i don't|dont|never want you to",
    "i do not want you to",
    "you never|mustn't|shouldn't",
    "you|u should|must not|never",
    "you don't|dont need|have to",
    "no need to",
    "never|don't|dont|avoid|stop|quit",
    "do not",
    "i told|asked you not to",
    "not to",
    "no more",
];
/// The first word of an order that has no other sign of being one.
pub(super) const VERBS: &str = "add amend answer apply ask branch build bump call check comment commit confirm \
    create delete deploy do document edit explain fix fold follow format generate give go include install keep \
    leave let lint look make mention merge mock move name open pin prefer prefix pull push put read rebase \
    regenerate remove rename reply report respond review run search show sign skip speak split squash start stick \
    summarize summarise talk tell test touch try type update use verify wait work wrap write";
/// After "always" or "never", these begin a remark and no order.
pub(super) const NO_VERBS: &str = "mind the a an on in at been be seen heard got had did thought knew again so \
    too same listen learn worry care know think bother forget works worked said";
/// What a program does, and an agent does not.
pub(super) const PROGRAM_VERBS: &str = "return display throw raise render emit accept allow redirect send store \
    sort expose crash fail hide block reject round trim default retry load fetch cache enable";
pub(super) const LIKINGS: &[&str] = &[
    "i|we prefer|hate|dislike",
    "i always|never prefer|want",
    "i|we generally|really|usually prefer|hate",
    "i|we don't|dont like",
    "i|we do not like",
];
pub(super) const MODALS: &str =
    "should must shall shouldn't need needs belong belongs go goes live lives";
/// What is always so and ought not to be.
pub(super) const COMPLAINTS: &str = "fail fails failing failed broken break breaks slow flaky red green hang hangs \
    hanging empty wrong stuck crash crashes crashing run running pass passes passing skipped timing missing work \
    works working finish finishes get gets take takes seem seems";

/// What follows one of these is to be kept, order or not.
pub(super) const MEMOS: &[&str] = &[
    "for future reference",
    "note|remember for the future",
    "note|remember for future|later",
    "note|remember for next time",
    "for next time",
    "save|add|commit this|that to memory",
    "save|add|commit to memory",
    "update your memory",
    "our|the convention|policy|rule here is",
    "our|my convention|policy|rule|preference is",
];
/// What follows one of these may be for the task alone.
pub(super) const REMINDERS: &[&str] = &["remember", "keep|bear in mind"];
/// They ask that what was just said be kept.
pub(super) const KEEP_THAT: &[&str] = &[
    "remember|memorize|memorise this|that|it",
    "so you remember",
    "so we|you don't|dont|won't miss|forget",
    "never do that|this|it",
    "don't|dont|not ever do that|this|it",
    "do that|this|it again|anymore",
    "keep that|this in mind",
];
/// The files from which agents take their standing orders.
pub(super) const RULE_FILES: &str =
    "claude.md agents.md agent.md gemini.md .cursorrules copilot-instructions.md";

/// How work is done, as against what the program does.
pub(super) const WORK: &str = "commit commits committing commiting committed push pushes pushing pushed \
    force-push pr prs pull branch branches main master rebase rebasing merge merging squash amend amended amending \
    stash worktree worktrees changeset changelog release releases deploy deploying staging production prod ci \
    hooks pre-commit test tests testing tdd suite coverage mock mocks mocking lint linter linting formatter \
    formatting typecheck checker build rebuild compile docs documentation readme comment comments docstring \
    docstrings markdown code codebase changes refactor refactoring dependency dependencies library libraries \
    packages lockfile migration migrations venv virtualenv script scripts sudo import imports exports naming \
    ask asking confirmation permission approval answer answers reply replies respond explain summary summaries \
    plan subagent subagents agent agents review english spelling vendor generated secrets todo todos types \
    tabs indentation styles semicolons emoji emojis inheritance guess guessing";
/// What an agent writes. A norm for these is a rule of work, and one for a hook or a job is not.
pub(super) const WRITTEN: &str = "commit commits messages descriptions titles names pr prs branches comments \
    docstrings tests docs documentation code changes migrations imports exports types files functions \
    answers replies endpoints features dependencies";
/// After "stop", these name a habit. Others only break off what is going on.
pub(super) const HABITS: &str = "adding using writing putting creating asking saying making including \
    mentioning leaving apologizing apologising generating ending starting suggesting";
/// Matters of style. A ban on one is general, though it does not say so.
pub(super) const STYLE: &[&str] = &[
    "emoji|emojis|comments|docstrings|markdown|mocks|semicolons|abbreviations|jargon|co-authored-by|co-author|coauthor|attribution|em-dash|em-dashes|emdashes|apologize|apologise|apologizing",
    "em dash|dashes",
    "commit message|messages|msgs",
    "pr descriptions|titles",
    "push|commit to|on main|master",
    "push|commit directly|straight to|on main|master",
    "mention claude|codex|ai|yourself",
    "ask before",
];
/// The same for an order that bans nothing.
pub(super) const CONVENTIONS: &[&str] = &[
    "use|follow conventional|semantic commit|commits",
    "write|keep commit|pr messages|descriptions|titles",
    "keep your answers|replies|responses",
    "answer|reply|respond|speak|talk in|me english|german|french|spanish|portuguese|italian|dutch|russian|chinese|japanese|korean",
];
/// The parts of a product, and those who use it.
pub(super) const PRODUCT: &str = "button buttons user users user's customer customers page pages screen modal \
    dialog sidebar header footer banner menu tab ui icon color colour field column row request requests response \
    handler endpoint api app job service email dashboard form input output value flag port cache player widget view";
/// Before a noun, these make it one thing of the task at hand.
pub(super) const DEFINITE: &str = "the this that these those it them its their option";
