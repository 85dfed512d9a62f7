//! What counts as a secret, as tables. In a sample, `@@` stands for the secret.

use Attached::{Apart, Either, Joined};
use NameKind::{Header, Key, Password, Phrase, Token};

/// What a name says of its value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum NameKind {
    /// Any literal is secret.
    Password,
    /// The same, and the value has spaces in it.
    Phrase,
    /// The value of an HTTP header, which has spaces too.
    Header,
    /// Also a word of parsers and of language models, so a plain word is no secret.
    Token,
    /// A word of any program, so only a value that looks generated is secret.
    Key,
}

/// How a name ends, whatever its case and its separators. The first that fits counts. An ending
/// of up to four letters must be a whole part of the name: `db_pass`, and not `bypass`.
#[rustfmt::skip]
pub(crate) const NAMES: &[(&str, NameKind, &str)] = &[
    ("authorization", Header, "> Proxy-Authorization: @@"),
    ("cookie", Header, "Set-Cookie: @@"),
    ("password", Password, "define( 'DB_PASSWORD', '@@' );"),
    ("passwd", Password, "passwd = @@"),
    ("passwort", Password, "Passwort: @@"),
    ("passcode", Password, "passcode: @@"),
    ("passphrase", Phrase, "passphrase: @@"),
    ("mnemonic", Phrase, "MNEMONIC=\"@@\""),
    ("seedphrase", Phrase, "seed_phrase: @@"),
    ("secret", Password, "{\"name\": \"CLIENT_SECRET\", \"value\": \"@@\"}"),
    ("pwd", Password, "Server=db;Uid=sa;Pwd=@@;"),
    ("pw", Password, "root_pw = '@@'"),
    ("rootpw", Password, "rootpw @@"),
    ("bindpw", Password, "bindpw @@"),
    ("psk", Password, "psk=\"@@\""),
    ("pass", Password, "smtp: { pass: '@@' }"),
    ("dbpass", Password, "$dbpass = '@@';"),
    ("sshpass", Password, "SSHPASS=@@ deploy"),
    ("storepass", Password, "keytool -storepass @@"),
    ("keypass", Password, "keytool -keypass @@"),
    ("requirepass", Password, "requirepass @@"),
    ("masterauth", Password, "masterauth @@"),
    ("apikey", Password, "X-Api-Key: @@"),
    ("secretkey", Password, "SECRET_KEY_BASE=@@"),
    ("accesskey", Password, "Endpoint=sb://bus/;SharedAccessKey=@@"),
    ("accountkey", Password, "AccountName=a;AccountKey=@@;"),
    ("privatekey", Password, "PrivateKey = @@"),
    ("presharedkey", Password, "PresharedKey = @@"),
    ("clientkey", Token, "client-key-data: @@"),
    ("masterkey", Token, "master_key: @@"),
    ("signingkey", Token, "val signingKey = \"@@\""),
    ("encryptionkey", Token, "encryption-key: @@"),
    ("licensekey", Token, "license_key: @@"),
    ("authkey", Token, "tool up --authkey @@"),
    ("appkey", Token, "APP_KEY=@@"),
    ("token", Token, "//registry.test/:_authToken=@@"),
    ("credential", Token, "credential: @@"),
    ("credentials", Token, "credentials = \"@@\""),
    ("creds", Token, "CREDS=@@"),
    ("auth", Token, "{\"auth\":\"@@\"}"),
    ("bearer", Token, "bearer: @@"),
    ("jwt", Token, "jwt=@@"),
    ("pat", Token, "AZURE_DEVOPS_PAT=@@"),
    ("salt", Token, "define('NONCE_SALT', '@@');"),
    ("pepper", Token, "config.pepper = '@@'"),
    ("pin", Token, "pin: @@"),
    ("otp", Token, "publish --otp=@@"),
    ("totp", Token, "totp: @@"),
    ("community", Key, "snmp_community: @@"),
    ("dockerconfigjson", Key, ".dockerconfigjson: @@"),
    ("sig", Key, "https://blob.test/a?sp=r&sig=@@"),
    ("signature", Key, "https://s3.test/a?X-Amz-Signature=@@"),
    ("hmac", Key, "hmac: @@"),
    ("seed", Key, "totp_seed: @@"),
    ("sessid", Key, "PHPSESSID=@@"),
    ("key", Key, "tls.key: @@"),
];

/// These may follow a name and leave its sense as it is: `password_prod`, `client-key-data`.
pub(crate) const QUALIFIERS: &[&str] = &[
    "data",
    "base",
    "value",
    "string",
    "str",
    "text",
    "plain",
    "plaintext",
    "raw",
    "hex",
    "bytes",
    "hash",
    "encoded",
    "old",
    "new",
    "prod",
    "production",
    "staging",
    "dev",
    "live",
    "test",
    "admin",
    "primary",
    "secondary",
    "confirmation",
    "confirm",
];

/// Before `key`, `token` or `pass`, these say that it is no credential.
pub(crate) const HARMLESS: &[&str] = &[
    "public",
    "pub",
    "publishable",
    "foreign",
    "sort",
    "partition",
    "cache",
    "row",
    "object",
    "idempotency",
    "translation",
    "storage",
    "project",
    "issue",
    "host",
    "page",
    "next",
    "continuation",
    "cancellation",
    "unexpected",
    "first",
    "second",
    "render",
];

/// After a telling word in a variable's name, these say that the value is only about a secret.
pub(crate) const ABOUT: &str = "file path dir url uri name arn ref env header type length version";

/// Names under which secrets are listed, each with a name of its own or none.
pub(crate) const LISTS: &[(&str, &str)] = &[
    ("secrets", "secrets:\n  mail: @@\n"),
    ("passwords", "passwords = [\"@@\"]"),
    ("tokens", "\"tokens\": {\n  \"ci\": \"@@\"\n}"),
    ("keys", "api_keys:\n  - @@\n"),
    ("credentials", "credentials:\n  ci: @@\n"),
    ("data", "kind: Secret\nstringData:\n  mail: @@\n"),
];

/// How a flag takes its value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Attached {
    Joined,
    Apart,
    Either,
}

/// A flag whose value is secret only for some programs.
pub(crate) struct Flag {
    pub(crate) flags: &'static [&'static str],
    /// One of these is a word of the command before the flag.
    pub(crate) programs: &'static str,
    pub(crate) attached: Attached,
    /// If any, the secret is what follows this mark in the value.
    pub(crate) mark: Option<char>,
}

const fn flag(flags: &'static [&'static str], programs: &'static str, attached: Attached) -> Flag {
    Flag { flags, programs, attached, mark: None }
}

const fn pair(flags: &'static [&'static str], programs: &'static str, mark: char) -> Flag {
    Flag { flags, programs, attached: Either, mark: Some(mark) }
}

#[rustfmt::skip]
pub(crate) const FLAGS: &[(Flag, &str)] = &[
    (flag(&["-p"], "mysql mysqldump mysqladmin mysqlimport mysqlsh mysqlcheck mariadb mariadb-dump 7z 7za rar unrar", Joined), "mysql -u root -p@@ shop"),
    (flag(&["-p"], "sshpass", Either), "sshpass -p @@ ssh -p 22 box"),
    (flag(&["-p"], "login mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell useradd usermod rabbitmqadmin unlock-keychain create-keychain", Apart), "docker login -u a -p @@ hub.test"),
    (flag(&["-P"], "sqlcmd bcp osql isql tsql zip unzip ipmitool mosquitto_pub mosquitto_sub", Either), "sqlcmd -S db -U sa -P @@"),
    (flag(&["-a"], "redis-cli valkey-cli redis-benchmark", Apart), "redis-cli -a @@ ping"),
    (flag(&["-w"], "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd add-generic-password", Apart), "ldapsearch -x -w @@"),
    (flag(&["-k", "-K"], "enc", Apart), "openssl enc -aes-256-cbc -k @@"),
    (flag(&["-b", "--body", "--value", "--data"], "secret secrets", Apart), "gh secret set MAIL --body @@"),
    (flag(&["--value"], "put-parameter", Apart), "aws ssm put-parameter --value @@"),
    (flag(&["-b", "--cookie"], "curl", Apart), "curl -b '@@' h"),
    (flag(&["-N", "-P"], "ssh-keygen", Apart), "ssh-keygen -N @@ -f key"),
    (flag(&["-t"], "login", Apart), "tool login -t @@"),
    (pair(&["-u", "-U", "--user", "--proxy-user"], "curl", ':'), "curl -u ada:@@ h"),
    (pair(&["-a", "--auth"], "http https xh", ':'), "http -a ada:@@ h"),
    (pair(&["-U", "--user"], "smbclient rpcclient", '%'), "smbclient //h/s -U ada%@@"),
    (pair(&["-u"], "lftp", ','), "lftp -u ada,@@ h"),
    (pair(&["--from-literal"], "secret", '='), "kubectl create secret generic a --from-literal=mail=@@"),
];

/// Where a secret stands, counted from a word.
#[derive(Clone, Copy)]
pub(crate) enum Position {
    /// After the word, these further words, and this many more that may be anything but flags.
    After(&'static str, usize),
    /// In a call of a function whose name ends in the word, the argument with this index.
    Argument(usize),
    /// In the `user/password@database` that follows.
    Logon,
    /// The word's command reads it from the `echo` before.
    Piped,
}

/// A word in capitals must be written so, and the others may be in any case.
#[rustfmt::skip]
pub(crate) const POSITIONS: &[(&str, Position, &str)] = &[
    ("identified", Position::After("by password", 0), "GRANT ALL ON a TO b IDENTIFIED BY PASSWORD '@@';"),
    ("identified", Position::After("by", 0), "CREATE USER a IDENTIFIED BY '@@';"),
    ("identified", Position::After("with", 2), "ALTER USER a IDENTIFIED WITH sha256_password BY '@@';"),
    ("AUTH", Position::After("", 0), "127.0.0.1:6379> AUTH @@"),
    ("add_user", Position::After("", 1), "rabbitmqctl add_user ada @@"),
    ("change_password", Position::After("", 1), "rabbitmqctl change_password ada @@"),
    ("htpasswd", Position::After("", 2), "htpasswd -bc users ada @@"),
    ("htpasswd", Position::After("", 1), "htpasswd -nb ada @@"),
    ("convertto-securestring", Position::After("", 0), "ConvertTo-SecureString '@@' -AsPlainText"),
    ("net", Position::After("user", 1), "net user ada @@ /add"),
    ("PASSWORD", Position::After("for", 2), "SET PASSWORD FOR ada = '@@';"),
    ("vault", Position::After("login", 0), "vault login @@"),
    ("auth", Position::Argument(1), "HTTPBasicAuth('ada', '@@')"),
    ("auth", Position::Argument(2), "smtp.PlainAuth(\"\", user, \"@@\", host)"),
    ("login", Position::Argument(1), "smtp.login(user, \"@@\")"),
    ("authenticate", Position::Argument(1), "db.authenticate('ada', '@@')"),
    ("authentication", Position::Argument(1), "new PasswordAuthentication(\"ada\", \"@@\")"),
    ("credential", Position::Argument(1), "new NetworkCredential(\"ada\", \"@@\")"),
    ("credentials", Position::Argument(1), "new BasicAWSCredentials(id, \"@@\")"),
    ("connection", Position::Argument(2), "DriverManager.getConnection(url, \"ada\", \"@@\")"),
    ("connect", Position::Argument(2), "mysqli_connect('db', 'ada', '@@', 'shop')"),
    ("mysqli", Position::Argument(2), "new mysqli('db', 'ada', '@@')"),
    ("pdo", Position::Argument(2), "new PDO($dsn, 'ada', '@@')"),
    ("sign", Position::Argument(1), "jwt.sign(claims, '@@')"),
    ("createhmac", Position::Argument(1), "createHmac('sha256', '@@')"),
    ("sqlplus", Position::Logon, "sqlplus -s ada/@@@db"),
    ("expdp", Position::Logon, "expdp ada/@@@db"),
    ("impdp", Position::Logon, "impdp ada/@@@db"),
    ("thin", Position::Logon, "jdbc:oracle:thin:ada/@@@db:1521/shop"),
    ("--password-stdin", Position::Piped, "echo '@@' | docker login -u a --password-stdin"),
    ("--with-token", Position::Piped, "echo @@ | gh auth login --with-token"),
    ("chpasswd", Position::Piped, "echo '@@' | sudo chpasswd"),
    ("sudo", Position::Piped, "echo @@ | sudo -S true"),
    ("secret", Position::Piped, "printf %s '@@' | docker secret create mail -"),
];

/// Addresses whose further path is the secret.
pub(crate) const ADDRESSES: &[(&str, &str)] = &[
    ("hooks.slack.com/services", "https://hooks.slack.com/services/@@ -d x"),
    (".com/api/webhooks", "https://discord.com/api/webhooks/@@"),
    (".office.com/webhookb2", "https://a.webhook.office.com/webhookb2/@@"),
];

/// Tokens whose first part, before a dot, is one of these.
pub(crate) const DOTTED_TOKENS: &[&str] = &["SG", "ya29", "hvs", "hvb"];

/// A prefix, and the least length of the whole token.
pub(crate) const TOKENS: &[(&str, usize)] = &[
    ("ghp_", 20),
    ("gho_", 20),
    ("ghu_", 20),
    ("ghs_", 20),
    ("ghr_", 20),
    ("github_pat_", 30),
    ("glpat-", 20),
    ("gsk_", 30),
    ("sk-", 22),
    ("sk_live_", 20),
    ("sk_test_", 20),
    ("rk_live_", 20),
    ("shpat_", 30),
    ("whsec_", 24),
    ("xoxb-", 18),
    ("xoxp-", 18),
    ("xoxa-", 18),
    ("xoxs-", 18),
    ("xapp-", 18),
    ("xai-", 40),
    ("AKIA", 20),
    ("ASIA", 20),
    ("AIza", 30),
    ("AGE-SECRET-KEY-", 40),
    ("GOCSPX-", 24),
    ("npm_", 36),
    ("pypi-", 40),
    ("hf_", 32),
    ("dop_v1_", 40),
    ("dckr_pat_", 24),
    ("glrt-", 20),
    ("gldt-", 20),
    ("glptt-", 20),
    ("glsa_", 30),
    ("glc_", 30),
    ("rk_test_", 20),
    ("shpss_", 30),
    ("shpca_", 30),
    ("xoxr-", 18),
    ("xoxe-", 18),
    ("xoxc-", 18),
    ("doo_v1_", 40),
    ("lin_api_", 30),
    ("ntn_", 40),
    ("secret_", 48),
    ("sntrys_", 30),
    ("sntryu_", 30),
    ("sbp_", 30),
    ("sb_secret_", 24),
    ("sq0atp-", 24),
    ("sq0csp-", 24),
    ("PMAK-", 40),
    ("NRAK-", 24),
    ("ATATT", 40),
    ("dapi", 34),
    ("pplx-", 40),
    ("r8_", 30),
    ("pul-", 40),
    ("tskey-", 24),
    ("figd_", 30),
    ("pscale_", 30),
    ("rubygems_", 40),
    ("xkeysib-", 40),
    ("nvapi-", 40),
    ("tvly-", 30),
    ("lsv2_", 30),
    ("pcsk_", 30),
    ("sqp_", 40),
    ("squ_", 40),
    ("AKCp", 40),
    ("nfp_", 30),
    ("key-", 36),
    ("LS0tLS1CRUdJTi", 60),
];

/// How a file that holds secrets is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    /// Lines of `NAME=value`.
    Variables,
    /// Names and values in any syntax.
    Settings,
    /// Values that may have no name.
    Bare,
}

/// Files that hold secrets, by how their paths end. A star stands for part of the file's name.
#[rustfmt::skip]
pub(crate) const FILES: &[(Layout, &[&str])] = &[
    (Layout::Variables, &[
        ".env", ".env.*", ".env-*", ".env_*", "*.env", ".envrc", ".flaskenv", ".dev.vars", ".Renviron",
        ".npmrc", ".my.cnf", ".s3cfg", ".boto", ".databrickscfg", "*.tfvars", "wg*.conf", "rclone.conf",
        "local.properties", "keystore.properties", "key.properties", ".gradle/gradle.properties",
        ".pg_service.conf", "wpa_supplicant.conf",
    ]),
    (Layout::Settings, &[
        "wp-config.php", "settings.local.php", "LocalSettings.php", "etc/env.php", "local_settings.py",
        "local.settings.json", "credentials", "credentials.*", ".credentials.*", "*-credentials.*",
        "*_credentials.*", "secret.*", "secrets.*", ".secrets.*", "*.secrets.*", "*-secret.*", "*-secrets.*",
        "*_secrets.*", "client_secret*", "service-account*.json", "serviceAccount*.json", "*-key.json",
        "auth.json", "token.json", "kubeconfig", "kubeconfig.*", "*.kubeconfig", ".kube/config", "k3s.yaml",
        "admin.conf", ".docker/config.json", ".dockercfg", "gh/hosts.yml", "config/database.yml",
        ".m2/settings.xml", ".pypirc", ".yarnrc.yml", ".terraformrc", "*.tfstate", "*.tfvars.json", "vault.yml",
    ]),
    (Layout::Bare, &[
        ".netrc", "_netrc", ".pgpass", "pgpass.conf", ".git-credentials", ".htpasswd", "etc/shadow",
        ".vault-token", ".vault_pass*", "*.key", "*.pem", "*.p8", "*.ppk", "*.ovpn", "id_rsa", "id_dsa",
        "id_ecdsa", "id_ed25519", "*.secret", "*.secrets", "*.token", "secrets/*", ".secrets/*",
        "*password.txt", "*passwords.txt", "*token.txt", "*key.txt",
    ]),
];

/// A file with one of these as a part of its name is a template, a program or a document.
pub(crate) const NOT_SECRET: &str = "example sample template tmpl dist pub md rs go ts tsx js jsx mjs java kt rb c h cpp cs swift tf html";

/// In a program, `.env`, `.key` and the like are fields of these.
pub(crate) const OBJECTS: &str =
    "process meta os c ctx context this self Deno Bun Rails cmd config e event item req request";
