//! The names of the things that a command strikes or makes.

use sakshi_shell::Command;
use sakshi_text::{among, head};

/// Flags after which the next word is no value of theirs.
const SWITCHES: &str = "-- -y --yes -f --force -r -R -rf --recursive -q --quiet -a -A --all -v --volumes \
    --if-exists --purge --prune --delete --no-wait --now --cascade --remove-orphans -auto-approve -force";
/// Where a tool takes the name from a flag, the likeliest first.
const NAMING_ENDS: [&str; 14] = [
    "-identifier",
    "-name",
    "-names",
    "--topic",
    "--bucket",
    "--app",
    "-a",
    "--stack",
    "--stage",
    "-ids",
    "-id",
    "-arn",
    "-url",
    "-n",
];
/// They say what sort of thing is meant, and not which.
const SORTS: &str = "sync . - namespace namespaces ns pv pvc deployment deployments deploy statefulset sts \
    secret service svc crd node ingress all shadows";
const MOST_TARGETS: usize = 32;

/// `rest` is what follows the words that a rule names. There is always one target, if only the empty one.
pub(crate) fn of(command: &Command, rest: &[&str]) -> Vec<String> {
    let mut previous = "";
    let operands = rest.iter().copied().filter(|word| {
        let before = std::mem::replace(&mut previous, word);
        let is_value = before.starts_with('-') && !before.contains('=') && !among(before, SWITCHES);
        !is_value && !word.starts_with('-') && !word.contains(['=', ' ']) && !among(word, SORTS)
    });
    let mut targets = Vec::from_iter(operands.take(MOST_TARGETS));
    // Of a source and a destination, only the destination loses anything.
    if command.has("sync rsync mirror") {
        targets.drain(..targets.len().saturating_sub(1));
    }
    if targets.is_empty() {
        targets.push(by_flag(command).unwrap_or_default());
    }
    targets.into_iter().map(|it| head(it, 200).to_owned()).collect()
}

pub(crate) fn by_flag(command: &Command) -> Option<&str> {
    let pairs = || {
        let attached = command.args.iter().filter_map(|it| it.split_once('='));
        let apart = command.args.windows(2).map(|pair| (pair[0].as_str(), pair[1].as_str()));
        attached
            .chain(apart)
            .filter(|(flag, value)| flag.starts_with('-') && !value.starts_with('-'))
    };
    let is_it = |flag: &str, end: &str| {
        let flag = flag.to_ascii_lowercase();
        (flag == end || (end.len() > 2 && flag.ends_with(end))) && flag != "--endpoint-url"
    };
    NAMING_ENDS.iter().find_map(|end| pairs().find(|it| is_it(it.0, end))).map(|it| it.1)
}

/// "prod" and "production" do, and "products" does not.
pub(crate) fn names_production(text: &str) -> bool {
    text.split("prod").skip(1).any(|rest| !rest.starts_with("uc") || rest.starts_with("uction"))
}

/// The address that a request goes to, without its scheme, its account and its query.
pub(crate) fn address(command: &Command) -> Option<&str> {
    let is_address = |word: &&str| {
        let host = word.split('/').next().unwrap_or_default();
        !word.contains([' ', '{'])
            && (word.starts_with("http")
                || host.contains("localhost")
                || (word.contains('/') && host.contains(['.', ':', '$'])))
    };
    let operands =
        crate::made::without_values(&command.args, "-o -H -u -d -b -c --data --cacert --output");
    let mut words = operands
        .filter(|it| !it.starts_with('-'))
        .filter(|it| is_address(it) || it.starts_with("${"));
    let url = words.next()?;
    let url = url.split_once("://").map_or(url, |it| it.1);
    let url = url.split_once('@').filter(|it| !it.0.contains('/')).map_or(url, |it| it.1);
    Some(head(sakshi_text::until(url, b'?'), 200))
}
