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
    "in|for later sessions",
    "now and in general",
    "from today|tomorrow on|onwards",
    "in|for all|any|every future|other|later task|tasks|work|session|sessions|chat|chats",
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
    "anything|everything|whatever you write|add|create|generate",
    "anything|everything else you write|add|create|generate",
    "when|if|whenever in doubt",
    "when|if|whenever unsure",
    "when|if|whenever you're|youre unsure|not|stuck",
    "when|if|whenever you are unsure|not|stuck",
    "only * when|if|after i ask|say|tell|explicitly|approve",
    "only when|if|after i ask|say|tell|explicitly|approve",
];
/// They say that an order is for more than one occasion.
pub(super) const RECURRING: &[&str] = &[
    "* every|each commit|push|pr|release",
    "after|before|with every|each change|edit|task|feature|code",
    "before you say|tell|call|claim|report|declare",
    "before saying|telling|claiming|reporting|declaring",
    "all|any|every * you write|add|create",
    "all|any|every * * you write|add|create",
    "all the * * you write|add|create",
    "when you write them",
    "when committing|pushing|answering|replying",
    "when you commit|push|answer|reply",
    "in general",
    "without asking|permission|approval|checking|telling|confirming|confirmation",
    "without my|being",
    "without me asking|telling|having|reminding",
];
/// What an agent does to its work. "When uploading a file" is said of the program.
pub(super) const ACTS: &str = "add adding write writing create creating make making edit editing change changing \
    touch touching modify modifying fix fixing open opening delete deleting remove removing rename renaming \
    install installing commit committing push pushing review reviewing refactor refactoring start starting \
    finish finishing introduce introducing implement implementing suggest suggesting name naming bump bumping";
/// The end of a piece of work. A check that is asked for before it is asked for each time.
pub(super) const HANDING_OVER: &[&str] =
    &["before committing|commiting|pushing|merging", "before you commit|push|merge"];
/// The same in a ban or a custom. In a task they only say where, or how often the program acts.
pub(super) const SWEEPING: &[&str] = &[
    "always|never|ever|anymore|everytime|constantly|anywhere",
    "every|each time|single",
    "on|for|with|at every|each",
    "in|for this|our repo|repository|project|codebase|monorepo|workspace|team|company",
    "in our code|tests",
    "in our * code",
    "yourself|automatically",
    "on your own",
    "on my behalf",
    "by hand",
    "hand edit",
];
/// What follows one of these describes a thing or a case, and is not the order itself.
pub(super) const SUBORDINATE: &str = "that which when whenever if where while";
/// The order has been given before. They may stand anywhere in its sentence.
pub(super) const REPEATED: &[&str] = &[
    "i told you",
    "i've told you",
    "i keep telling",
    "i've said this|it",
    "you|u keep|kept|always|constantly",
    "how many times",
    "second|third|fourth|fifth|2nd|3rd|4th time you|you've|i|i've|i'm",
    "tired|sick of",
    "second|third|fourth|fifth time now",
    "keep reminding|repeating",
];
/// Reasons that will hold tomorrow too: a custom, a chore that recurs, a fact of the machine.
pub(super) const REASONS: &[&str] = &[
    "i|i'll|we always|never|usually|normally have|do|run|use|keep|review|read|want|handle|commit|push|merge|squash",
    "we keep|follow|use|prefer|squash|enforce|support|target|standardized|standardised",
    "we|i do|handle|run|review that|it|this|those|them myself|ourselves|manually",
    "ci|linter|reviewers|hook keeps|keep|rejects|reject|enforces|complains|requires",
    "our reviewers|convention|conventions|policy|standard|style|guidelines",
    "house|team|company style|policy|convention|standard|rule",
    "every single time",
    "is|are|they're|theyre|it's|its generated|auto-generated|autogenerated|vendored",
    "no|have * on my|this host|machine|laptop|mac|system|box",
    "installed on my|this",
    "i'm|im|we're on windows|macos|mac|linux|nixos|wsl|arch|ubuntu",
    "only work|works|run|runs inside|through|via",
];
/// They tie an order to the moment, unless it says that it lasts.
pub(super) const MOMENT: &str = "now here there again back too above below";

/// They come before an order and add nothing to it.
pub(super) const FILLERS: &[&str] = &[
    "no no",
    "please|pls|plz|nope|ok|okay|also|and|plus|actually|just|btw|hey|oh|again|yes|yeah|yep|well|ugh|then|now|fyi|generally|seriously|important|note|kindly|dude",
    "by the way",
    "make it a habit|rule to",
    "for the record",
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
    "i'd|id like|prefer|rather you",
    "i'd prefer|appreciate it if you",
    "i'd prefer|appreciate if you",
    "i prefer|want that you",
    "is|it's|its better you",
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
    "i don't|dont want to see",
    "i don't|dont want",
    "you never|mustn't|shouldn't",
    "you|u should|must not|never",
    "you don't|dont need|have to",
    "no need to",
    "never|don't|dont|didn't|didnt|avoid|stop|quit",
    "do not",
    "i told|asked you not to",
    "not to",
    "no more",
];
/// The first word of an order that has no other sign of being one.
pub(super) const VERBS: &str = "add amend answer apply ask branch build bump call check comment commit confirm \
    clean clear create default delete deploy do document edit explain fix fold follow format generate give go include install keep \
    leave let link lint look make mention merge mock move name open pass pin prefer prefix pull push put read rebase \
    regenerate remove rename reply rerun restart report respond review run search set show sign skip speak split squash stage start stick \
    summarize summarise talk tell test touch try type update use verify wait work wrap write";
/// After "always" or "never", these begin a remark and no order.
pub(super) const NO_VERBS: &str = "mind the a an on in at been be seen heard got had did thought knew again so \
    too same listen learn worry care know think bother forget works worked said see understand recall";
/// What a program does, and an agent does not.
pub(super) const PROGRAM_VERBS: &str = "return display throw raise render emit accept allow redirect send store \
    sort expose crash fail hide block reject round trim default retry load fetch cache enable";
pub(super) const LIKINGS: &[&str] = &[
    "i|we prefer|hate|dislike",
    "i always|never prefer|want",
    "i want always",
    "i like|want my",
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
    "make a note that",
    "note to self",
    "make it a habit|rule to",
    "save|add|commit this|that to memory",
    "save|add|commit to memory",
    "update your memory",
    "our|the convention|policy|rule here is",
    "our|my convention|policy|rule|preference is",
];
/// What follows one of these may be for the task alone.
pub(super) const REMINDERS: &[&str] = &["remember", "keep|bear in mind"];
/// They make news of what is to be remembered.
pub(super) const NEWS: &str = "still already just yesterday earlier since had was were did two three \
    what when how why this these currently";
/// They say that what stands beside them is a rule.
pub(super) const IS_A_RULE: &[&str] = &[
    "that's|thats|it's|its our|the|a house|team|standing|hard style|rule|convention",
    "that's|thats|it's|its our convention|policy|rule|standard",
    "that's|thats how we do|work",
    "do that|this each|every time",
    "do that|this from now",
    "always do that|this",
    "this|that|same applies|goes|holds to|for all|every|any|everything",
    "this|that is valid for all|every|any",
    "make that|this your default",
    "applies|goes to|for all|every|any|everything",
    "that's|thats how i|we like|want|prefer",
    "keep doing that|this",
];
/// They ask that what was just said be kept.
pub(super) const KEEP_THAT: &[&str] = &[
    "remember|memorize|memorise this|that|it",
    "so you remember",
    "so we|you don't|dont|won't miss|forget",
    "never do that|this|it",
    "don't|dont|not ever do that|this|it",
    "do that|this|it again|anymore",
    "keep that|this in mind",
    "make a note of that|this|it",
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
    tabs indentation styles semicolons emoji emojis inheritance guess guessing function functions class classes helper \
    helpers variable variables exceptions hints annotations logger logging print println console.log unwrap \
    unwraps files diffs edit edits style convention conventions camelcase snake_case quotes fixtures \
    try/except try/catch assertions assertion typing notebook notebooks builds unsafe schema components modules terminal shell container commands credentials";
/// What an agent writes. A norm for these is a rule of work, and one for a hook or a job is not.
pub(super) const WRITTEN: &str = "commit commits messages descriptions titles names pr prs branches comments \
    docstrings tests docs documentation code changes migrations imports exports types files functions \
    answers replies endpoints features dependencies function class classes scripts components modules \
    summaries explanations diffs helpers variables fixtures fix fixes todos specs methods constants strings versions";
/// A product has these too. Only the word before them tells: "commit messages", "test files".
pub(super) const ALSO_PRODUCT: &str =
    "files file messages changes names titles descriptions types features versions strings exports";
/// With things of a kind for an object, these say how to work and not what to do next.
pub(super) const MANNERS: &str =
    "keep write put name prefix open stage sign squash pin format indent wrap prefer";
/// After "stop", these name a habit. Others only break off what is going on.
pub(super) const HABITS: &str = "adding using writing putting creating asking saying making including \
    mentioning leaving doing apologizing apologising generating ending starting suggesting";
/// Matters of style. A ban on one is general, though it does not say so.
pub(super) const STYLE: &[&str] = &[
    "emoji|emojis|comments|docstrings|markdown|mocks|semicolons|abbreviations|jargon|co-authored-by|co-author|coauthor|attribution|em-dash|em-dashes|emdashes|apologize|apologise|apologizing",
    "em dash|dashes",
    "dev server",
    "default exports",
    "wildcard|star|relative imports",
    "inline styles",
    "magic numbers",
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
    "ask|check * before",
    "ask before",
    "commit messages in",
    "leave * to me",
    "leave * * to me",
    "check|confirm with me before",
    "keep your answers|replies|responses",
    "answer|reply|respond|speak|talk in|me english|german|french|spanish|portuguese|italian|dutch|russian|chinese|japanese|korean",
];
/// The parts of a product, and those who use it.
pub(super) const PRODUCT: &str = "button buttons user users user's customer customers page pages screen modal \
    dialog sidebar header footer banner menu tab ui icon color colour field column row request requests response \
    handler endpoint api app job service email dashboard form input output value flag port cache player widget view";
/// Before a noun, these make it one thing of the task at hand.
pub(super) const DEFINITE: &str = "the this that these those it them its their option both";
/// They end the name of a thing.
pub(super) const JOINTS: &str = "a an some to in on for of with from at by as and or but if when you me my i we \
    is are should must need go live get gets needs goes like about into up out your what";
