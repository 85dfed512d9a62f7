//! Each `sslmode` beside `psql`, with certificates made as PostgreSQL's manual makes them.

use std::fs;
use std::process::Command;

use super::cluster::{Cluster, PASSWORD, output};
use super::{founded, newcomer};

const MODES: [&str; 6] = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];

impl Cluster {
    /// Makes `NAME.key` and `NAME.crt`. Without extensions, a signed certificate is of version 1.
    fn certify(&self, name: &str, common_name: &str, issuer: Option<&str>, extensions: &str) {
        let request = format!("req -new -nodes -text -keyout {name}.key -subj /CN={common_name}");
        let script = match issuer {
            None => format!("openssl {request} -x509 -days 2 -out {name}.crt"),
            Some(issuer) => format!(
                "openssl {request} | openssl x509 -req -text -days 2 -CA {issuer}.crt \
                 -CAkey {issuer}.key -CAcreateserial -out {name}.crt {} && cat {issuer}.crt >>{name}.crt",
                if extensions.is_empty() { "" } else { "-extfile extensions" }
            ),
        };
        fs::write(self.path("extensions"), extensions).unwrap();
        output(Command::new("sh").args(["-c", &script]).current_dir(self.path(""))).unwrap();
        self.hand_over(&self.path(&format!("{name}.key"))).unwrap();
    }

    /// Restarts with the certificate `name`, one line of `pg_hba.conf`, and more settings.
    fn serve(&mut self, name: &str, admission: &str, more: &str) {
        let files = format!("ssl_cert_file = '../{name}.crt'\nssl_key_file = '../{name}.key'");
        fs::write(self.path("data/postgresql.auto.conf"), format!("ssl = on\n{files}\n{more}"))
            .unwrap();
        fs::write(self.path("data/pg_hba.conf"), admission.replace('…', "all all 127.0.0.1/32"))
            .unwrap();
        self.kill().and_then(|()| self.start()).unwrap();
    }

    /// `@` in the query stands for the server's folder.
    fn url_with(&self, host: &str, query: &str) -> String {
        let query = query.replace('@', self.path("").to_str().unwrap());
        format!("postgresql://admin:{PASSWORD}@{host}:{}/team?{query}", self.port)
    }

    /// Whether the connection has TLS, or `None` if there is none. It must be as with `psql`.
    #[track_caller]
    fn compare(&self, host: &str, query: &str) -> Option<bool> {
        let url = self.url_with(host, query);
        let home = newcomer(&url);
        let mut psql = self.client("psql").unwrap();
        let select = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
        let theirs = output(psql.env("HOME", home.home()).args(["-XAtc", select, &url]));
        let joined = home.alone(&["team", "join"]);
        let status = home.alone(&["team", "status", "--json"]).json_lines();
        let ours = status[0]["tls"].as_bool();
        assert_eq!(ours, theirs.as_ref().ok().map(|it| it == "t"), "{url}\n{theirs:?}\n{joined}");
        ours
    }

    /// For each of the modes: `t` with TLS, `p` in plain text, and `-` for no connection.
    #[track_caller]
    fn compare_modes(&self, host: &str, more: &str) -> String {
        let outcomes = MODES.map(|mode| self.compare(host, &format!("sslmode={mode}{more}")));
        outcomes.map(|it| it.map_or("-", |is_tls| if is_tls { "t" } else { "p" })).concat()
    }
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn each_mode_connects_as_psql_does_to_a_self_signed_server() {
    let mut cluster = founded("");
    assert_eq!(cluster.compare_modes("localhost", ""), "ppp---");
    cluster.certify("own", "localhost", None, "");
    cluster.certify("stranger", "localhost", None, "");
    cluster.serve("own", "host … scram-sha-256", "");
    assert_eq!(cluster.compare_modes("localhost", "&gssencmode=disable"), "pptt--");
    assert_eq!(cluster.compare_modes("localhost", "&sslrootcert=@stranger.crt"), "ppp---");
    cluster.serve("own", "hostnossl … scram-sha-256", "");
    assert_eq!(cluster.compare("localhost", "sslmode=prefer"), Some(false));
    cluster.serve("own", "hostssl … scram-sha-256", "ssl_max_protocol_version = 'TLSv1.2'");
    assert_eq!(cluster.compare_modes("localhost", "&sslrootcert=@own.crt"), "-ttttt");
    assert_eq!(cluster.compare_modes("127.0.0.1", "&sslrootcert=@own.crt"), "-tttt-");
    assert_eq!(
        cluster.compare("localhost", "channel_binding=require&client_encoding=UTF8"),
        Some(true)
    );
    assert_eq!(
        cluster.compare("localhost", "sslmode=require&ssl_min_protocol_version=TLSv1.3"),
        None
    );

    let home = newcomer(&cluster.url_with("localhost", "sslmode=require"));
    home.share_as("asha");
    assert!(home.alone(&["team", "status"]).ok().stdout.contains("an unchecked certificate"));
    let trust = |name| home.write("../.postgresql/root.crt", fs::read(cluster.path(name)).unwrap());
    trust("stranger.crt");
    home.fails_with(&["team", "sync"], "UnknownIssuer");
    trust("own.crt");
    home.sync();
}

#[test]
#[ignore = "needs PostgreSQL, openssl and faketime"]
fn a_chain_is_checked_as_psql_checks_it_whatever_the_version() {
    let mut cluster = founded("");
    cluster.certify("root", "root", None, "");
    cluster.certify("middle", "middle", Some("root"), "basicConstraints=critical,CA:TRUE");
    cluster.certify("old", "localhost", Some("middle"), "");
    cluster.certify("new", "localhost", Some("middle"), "subjectAltName=DNS:db.test,IP:127.0.0.1");
    cluster.certify("forged", "localhost", Some("old"), "");
    cluster.certify("admin", "admin", Some("root"), "");
    let full = "sslmode=verify-full&sslrootcert=@root.crt";
    for (name, expected) in
        [("forged", [None, None]), ("new", [None, Some(true)]), ("old", [Some(true), None])]
    {
        cluster.serve(name, "hostssl … scram-sha-256", "");
        assert_eq!(
            ["localhost", "127.0.0.1"].map(|it| cluster.compare(it, full)),
            expected,
            "{name}"
        );
    }
    let refused = |host, query, words| {
        newcomer(&cluster.url_with(host, query)).fails_with(&["team", "join"], words);
    };
    refused("127.0.0.1", "sslrootcert=@root.crt", "not valid for name");
    refused("localhost", "sslrootcert=system", "UnknownIssuer");
    refused("localhost", "sslmode=require&sslrootcert=@absent.crt", "cannot be read");
    refused("localhost", "sslmode=disable", "no encryption");

    let home = newcomer(&cluster.url_with("localhost", "sslrootcert=system"));
    let mut join = home.command(&["team", "join"]);
    join.env("SSL_CERT_FILE", cluster.path("root.crt")).env("SAKSHI_OFF", "1");
    home.finish(join, "").ok();
    home.set_team(&cluster.url_with("localhost", full), "");
    assert!(home.alone(&["team", "status"]).ok().stdout.contains("over verified TLS"));
    let mut later = Command::new("/usr/bin/faketime");
    later.args(["-f", "+3d", env!("CARGO_BIN_EXE_sakshi"), "team", "sync"]).env_clear();
    later.env("HOME", home.home()).env("SAKSHI_HOME", home.sakshi_home()).env("SAKSHI_OFF", "1");
    assert!(home.finish(later, "").stderr.contains("Expired"));

    cluster.serve("old", "hostssl … cert", "ssl_ca_file = '../root.crt'");
    home.fails_with(&["team", "sync"], "certificate");
    let with_own = format!("{full}&sslcert=@admin.crt&sslkey=@admin.key");
    home.set_team(&cluster.url_with("localhost", &with_own), "");
    home.sync();
}
