//! The user's policy, and its secrets.

use std::fs;

use super::archives::mentions;
use super::{mode, used};
use crate::sandbox::Sandbox;

const POLICY: &str = "# Mine.
mode = 'advise'
[team]
url = 'postgresql://asha:MARKER@127.0.0.1:1/sakshi'
# url = 'host=127.0.0.1 MARKER'
sync_seconds = 60 # It was postgresql://asha:MARKER@127.0.0.1:1/old
[notify]
kinds = []
webhook = 'http://127.0.0.1:1/MARKER'
webhook_token = 'MARKER'
ntfy = 'http://127.0.0.1:1/MARKER'
ntfy_token = 'MARKER'
slack = 'http://127.0.0.1:1/MARKER'
command = ['true', 'MARKER']
";

fn with(policy: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = used();
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), policy);
    sandbox
}

fn policy(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.sakshi_home().join("policy.toml")).unwrap()
}

#[test]
fn secrets_go_into_a_backup_only_by_request() {
    for text in [POLICY.to_owned(), format!("\u{feff}{}", POLICY.replace('\n', "\r\n"))] {
        let sandbox = with(text);
        let file = sandbox.back_up(&[]);
        assert!(mentions(&file, "# Mine.") && !mentions(&file, "MARKER"));
        assert_eq!(sandbox.restore(&file, &[])["policy"], "same");
    }
    let fresh = Sandbox::new();
    let sandbox = with(POLICY);
    fresh.restore(&sandbox.back_up(&["--with-secrets"]), &["--with-policy"]);
    assert_eq!(policy(&fresh), POLICY);
    assert_eq!(mode(fresh.sakshi_home().join("policy.toml")), 0o600);
}

#[test]
fn a_broken_policy_is_left_out_and_stops_no_backup() {
    let sandbox = with("[team]\nulr = 'MARKER'");
    assert!(sandbox.run(&["backup", "b"]).ok().stderr.contains("your policy is broken"));
    assert!(!mentions(sandbox.project().join("b").to_str().unwrap(), "MARKER"));
    assert!(sandbox.run(&["restore", "b", "--with-policy"]).stderr.contains("holds no policy"));
}

#[test]
fn a_policy_is_replaced_only_by_request_and_keeps_its_secrets() {
    let (other, sandbox) = (with("mode = 'watch'"), with(POLICY));
    let file = other.back_up(&[]);
    assert_eq!(sandbox.restore(&file, &[])["policy"], "differs");
    sandbox.restore(&file, &["--with-policy", "--dry-run"]);
    assert_eq!(policy(&sandbox), POLICY);

    let kept = sandbox.real(&sandbox.restore(&file, &["--with-policy"])["kept"]);
    assert!(sandbox.run(&["policy", "mode"]).ok().stdout.contains("watch"));
    assert_eq!(policy(&sandbox).matches("MARKER").count(), 7);
    sandbox.restore(&kept, &["--with-policy"]);
    assert_eq!(policy(&sandbox), POLICY);
}
