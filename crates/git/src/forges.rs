//! Forges that give one repository several addresses, and the one name that stands for them all.

/// An address as `remote.rs` has shortened it, and the name that it gets. A capital letter is one
/// part of a path or one label of a host, and `H` is any host.
const RULES: &[(&str, &str)] = &[
    // Azure DevOps: SSH, its older domain, and the short form for a project's first repository.
    ("dev.azure.com/v3/O/P/R", AZURE),
    ("vs-ssh.visualstudio.com/v3/O/P/R", AZURE),
    ("O.visualstudio.com/defaultcollection/_git/P", AZURE_FIRST),
    ("O.visualstudio.com/defaultcollection/P/_git/R", AZURE),
    ("O.visualstudio.com/P/_git/R", AZURE),
    ("O.visualstudio.com/_git/P", AZURE_FIRST),
    ("dev.azure.com/O/_git/P", AZURE_FIRST),
    // Bitbucket Data Center over HTTPS.
    ("H/scm/P/R", "H/P/R"),
    ("H/bitbucket/scm/P/R", "H/P/R"),
    // Gerrit over HTTPS with a login.
    ("H/a/R", "H/R"),
    ("H/a/P/R", "H/P/R"),
    ("H/a/O/P/R", "H/O/P/R"),
    // Hugging Face and Heroku over SSH.
    ("hf.co/P/R", "huggingface.co/P/R"),
    ("hf.co/O/P/R", "huggingface.co/O/P/R"),
    ("heroku.com/R", "git.heroku.com/R"),
];
const AZURE: &str = "dev.azure.com/O/P/_git/R";
const AZURE_FIRST: &str = "dev.azure.com/O/P/_git/P";
/// A host with one of these in its name has one path for each repository, so `scm` or `a` is an owner.
const PLAIN_FORGES: [&str; 8] =
    ["github", "gitlab", "gitea", "forgejo", "codeberg", "bitbucket.org", "azure", "huggingface"];

/// The name in a team of the repository at this address.
pub fn common_name(address: &str) -> String {
    let renamed = RULES.iter().find_map(|(from, to)| rewrite(address, from, to));
    renamed.unwrap_or_else(|| address.to_owned())
}

/// The addresses that have this name, and under which an earlier release may have shared it.
pub fn other_names(name: &str) -> Vec<String> {
    let addresses = RULES.iter().filter_map(|(from, to)| rewrite(name, to, from));
    addresses.filter(|address| common_name(address) == name).collect()
}

fn rewrite(address: &str, from: &str, to: &str) -> Option<String> {
    let (parts, patterns) = (address.split('/'), from.split('/'));
    if parts.clone().count() != patterns.clone().count() {
        return None;
    }
    let mut bound = Vec::new();
    for (part, pattern) in parts.zip(patterns) {
        let Some(letter) = pattern.chars().next().filter(char::is_ascii_uppercase) else {
            (part == pattern).then_some(())?;
            continue;
        };
        let value = part.strip_suffix(&pattern[1..])?;
        let is_plain = letter == 'H' && PLAIN_FORGES.iter().any(|forge| value.contains(forge));
        let differs = bound.iter().any(|(known, was)| *known == letter && *was != value);
        if value.is_empty() || is_plain || differs {
            return None;
        }
        bound.push((letter, value));
    }
    let value = |c: char| bound.iter().find(|(letter, _)| *letter == c).map(|(_, value)| *value);
    Some(to.chars().map(|c| value(c).map_or_else(|| c.to_string(), String::from)).collect())
}
