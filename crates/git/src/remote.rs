//! What clones have in common: their remote.

use std::path::{Component, Path, PathBuf};

use sakshi_text::decode;

use crate::Project;
use crate::forges::common_name;
use crate::git_folder::start_of;

const LARGEST_CONFIG: u64 = 1 << 20;

impl Project {
    /// The name that all clones would give it in a team: that of the remote `origin`, or else of the
    /// first. A project that is no folder keeps its name. `None` for a folder without a remote.
    pub fn team_key(&self) -> Option<String> {
        if !Path::new(self.key()).is_absolute() {
            return Some(self.name().to_owned());
        }
        let config = start_of(&Path::new(self.key()).join("config"), LARGEST_CONFIG)?;
        remote(&decode(&config).text).map(|url| key(url, Path::new(self.name())))
    }
}

fn remote(config: &str) -> Option<&str> {
    let (mut section, mut urls) = ("", Vec::new());
    for line in config.lines().map(str::trim) {
        if let Some(head) = line.strip_prefix('[') {
            section = head.split(']').next().unwrap_or_default();
        } else if let Some((name, value)) = line.split_once('=')
            && name.trim().eq_ignore_ascii_case("url")
            && let Some((kind, remote)) = section.split_once([' ', '.'])
            && kind.eq_ignore_ascii_case("remote")
        {
            let uncommented = [" #", " ;"]
                .iter()
                .fold(value, |it, mark| it.split_once(mark).map_or(it, |(before, _)| before));
            urls.push((remote.trim_matches([' ', '"']), uncommented.trim().trim_matches('"')));
        }
    }
    urls.retain(|(_, url)| !url.is_empty());
    urls.iter().find(|(name, _)| *name == "origin").or(urls.first()).map(|(_, url)| *url)
}

/// The host and the path, whatever the protocol, the port and the credentials.
fn key(url: &str, root: &Path) -> String {
    let short = |(host, _): &(&str, &str)| host.len() > 1 && !host.contains('/');
    let (host, path) = match url.split_once("://") {
        Some(("file", path)) => return local(path, root),
        // A password may hold a slash, so the host starts at the last `@`.
        Some((_, rest)) => {
            let rest = rest.rsplit('@').next().unwrap_or(rest);
            rest.split_once('/').unwrap_or((rest, ""))
        }
        None => match url.split_once(':').filter(short) {
            Some((host, path)) => (host.rsplit('@').next().unwrap_or(host), path),
            None => return local(url, root),
        },
    };
    let port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let host = port.map_or(host, |(host, _)| host).to_lowercase();
    let path = path.split(['?', '#']).next().unwrap_or_default().to_lowercase();
    // The large hosts have other names for ssh.
    let host = ["www.", "ssh.", "altssh."].iter().fold(&*host, |it, name| {
        it.strip_prefix(name).filter(|rest| rest.contains('.')).unwrap_or(it)
    });
    common_name(&format!("{host}/{}", bare(path.trim_start_matches('/'))))
}

fn local(path: &str, root: &Path) -> String {
    let mut whole = PathBuf::new();
    for part in root.join(path).components() {
        match part {
            Component::ParentDir => drop(whole.pop()),
            part => whole.push(part),
        }
    }
    bare(&whole.to_string_lossy()).to_owned()
}

fn bare(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.strip_suffix(".git").unwrap_or(path).trim_end_matches('/')
}

#[cfg(test)]
mod tests {
    use super::{key, remote};

    #[test]
    fn every_spelling_of_a_remote_is_one_key() {
        for url in [
            "git@github.com:Acme/shop.git",
            "github.com:acme/shop",
            "https://github.com/acme/shop/",
            "https://ci:hunter2@GitHub.com:443/acme/shop.git",
            "https://ci:hun/ter@2@github.com/acme/shop?token=hunter2",
            "ssh://git@ssh.github.com:443/acme/shop.git/",
            "git://github.com/acme/shop.git",
        ] {
            assert_eq!(key(url, "/work/a".as_ref()), "github.com/acme/shop", "{url}");
        }
        for url in ["/srv/shop.git", "file:///srv/shop.git/", "../../srv/shop/.git"] {
            assert_eq!(key(url, "/work/a".as_ref()), "/srv/shop", "{url}");
        }
    }

    #[test]
    fn a_forges_different_addresses_are_one_key() {
        let azure = [
            "https://acme@dev.azure.com/acme/My%20Shop/_git/api",
            "git@ssh.dev.azure.com:v3/acme/My%20Shop/api",
            "acme@vs-ssh.visualstudio.com:v3/acme/My%20Shop/api",
            "https://acme.visualstudio.com/My%20Shop/_git/api",
            "https://acme.visualstudio.com/DefaultCollection/My%20Shop/_git/api",
        ];
        let first = ["https://dev.azure.com/acme/_git/shop", "ssh.dev.azure.com:v3/acme/shop/shop"];
        let own = [
            "ssh://git@git.example.com:7999/shop/api.git",
            "https://git.example.com/scm/SHOP/api.git",
            "https://me@git.example.com/a/shop/api",
        ];
        for (urls, expected) in [
            (&azure[..], "dev.azure.com/acme/my%20shop/_git/api"),
            (&first, "dev.azure.com/acme/shop/_git/shop"),
            (&own, "git.example.com/shop/api"),
            (
                &["git@hf.co:acme/model", "https://huggingface.co/acme/model"],
                "huggingface.co/acme/model",
            ),
            (&["https://gitlab.example.com/scm/shop/api"], "gitlab.example.com/scm/shop/api"),
            (&["git@github.com:a/api"], "github.com/a/api"),
        ] {
            urls.iter().for_each(|url| assert_eq!(key(url, "/work/a".as_ref()), expected, "{url}"));
        }
    }

    #[test]
    fn origin_goes_before_other_remotes() {
        let fork = "[submodule \"x\"]\n\turl = x\n[remote \"fork\"]\n\turl = a\n\tpushurl = c\n";
        assert_eq!(remote(fork), Some("a"));
        assert_eq!(remote(&format!("{fork}[remote \"origin\"]\n URL=\"b\" ; mine")), Some("b"));
        assert_eq!(remote("[core]\n\turl = a"), None);
    }
}
