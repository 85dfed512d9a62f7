use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rules::{ADDRESSES, FLAGS, LISTS, NAMES, POSITIONS, TOKENS};
use crate::{redact, redact_and_shorten};

const KEY_LINE: &str = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";

/// `@@` marks the secret. Everything else must be left as it is.
#[track_caller]
fn check(template: &str, secret: &str) {
    let text = template.replace("@@", secret);
    let redacted = redact(&text);
    let (before, after) = template.split_once("@@").unwrap();
    let middle = redacted.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
    assert!(middle.is_some_and(|it| it.starts_with("REDACTED_") && it.len() == 12), "{redacted}");
    assert_eq!(redact(&redacted), redacted);
}

#[test]
fn every_rule_matches_its_sample() {
    let samples = (NAMES.iter().map(|row| row.2).chain(POSITIONS.iter().map(|row| row.2)))
        .chain(FLAGS.iter().map(|row| row.1))
        .chain(LISTS.iter().chain(ADDRESSES).map(|row| row.1));
    samples.for_each(|sample| check(sample, "Zq8vLm3Tk9Wx4Hd7"));
}

#[test]
fn an_assignment_is_found_in_any_syntax() {
    for template in [
        "password: |\n  @@\nuser: ada",
        "     4→password: >-\n     5→  @@\n     6→user: ada",
        "app:@@@tcp(db)/x",
        "db.test:5432:shop:ada:@@\n",
        "<add key=\"MailPassword\" value=\"@@\"/>",
        "<entry key=\"db.password\">@@</entry>",
        "<key>ApiKey</key>\n<string>@@</string>",
        "variable \"db_password\" {\n  description = \"Of the shop\"\n  default = \"@@\"\n}",
        "ParameterKey=DBPassword,ParameterValue=@@ --wait",
        "spring.datasource.password=${DB_PASSWORD:@@}",
        "POSTGRES_PASSWORD: ${DB_PASSWORD:-@@}",
        "const API_KEY: &'static str = \"@@\";",
        "var dbPassword string = \"@@\"",
        "char password[] = \"@@\";",
        "#define WIFI_PASSWORD \"@@\"",
        "'password' => '@@',",
        "password <- \"@@\"",
        "let token = String::from(\"@@\");",
        "key = b\"@@\"",
        "os.getenv(\"DB_PASSWORD\", \"@@\")",
        "process.env.JWT_SECRET || '@@'",
        "$pw = ConvertTo-SecureString \"@@\" -AsPlainText",
        "page.get('input[name=password]').type('@@')",
        "id,password,role\n1,@@,admin\n",
        "NAME   TOKEN   AGE\nci     @@   3d\n",
        "insert into a (id, api_key) values (f(1, 2), '@@');",
        "{\"value\": \"@@\", \"name\": \"DB_PASSWORD\"}",
        "<name>db.password</name><value>@@</value>",
        "- {name: DB_PASSWORD, value: @@}",
        "enable secret 5 @@",
        "ada:@@@db:3306/shop",
        "source.setPassword(\"@@\");",
        "java -Dmail.password=@@ -jar a.jar",
        "docker run -e DB_PASSWORD_REPORTS=@@ shop",
        "mysql -h db \\\n  -p@@ shop",
        "the password for staging is @@.",
        ".env.local:3:MAIL=@@",
        "./.env: line 3: @@: command not found",
        "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n§ -0,0 +1\n+MAIL=@@\n",
    ] {
        let text = template.replace("@@", "Zq8vLm3Tk9Wx").replace('§', "@@");
        let placeholder = redact("PASSWORD=Zq8vLm3Tk9Wx").replace("PASSWORD=", "");
        assert_eq!(redact(&text), text.replace("Zq8vLm3Tk9Wx", &placeholder));
    }
}

#[test]
fn every_token_shape_is_found() {
    for (prefix, _) in TOKENS {
        let token = format!("{prefix}{}", "A1b2C3d4E5".repeat(5));
        for template in ["use @@ here", "{\"text\":\"a\\n@@\"}", "https://x.test/?k=@@&a=1"] {
            check(template, &token);
        }
    }
    check("jwt @@;", &["eyJhbGciOiJIUzI1NiJ9", "eyJzdWIiOiIxIn0", "c2lnbmF0dXJl"].join("."));
    check("curl https://hooks.slack.com/services/@@ -d x", "T000/B000/abcDEF123");
}

#[test]
fn values_of_telling_names_are_found() {
    for template in [
        "PASSWORD=@@ ./run; rm -rf x",
        "export DB_PASS='@@'",
        "PGPASSWORD=\"@@\" psql",
        "AWS_SECRET_ACCESS_KEY=@@\nHOME=/a",
        "GITHUB_TOKEN=@@",
        "STRIPE_KEY=@@",
        "SECRET_KEY_BASE=@@",
        "tool --password @@ --fast",
        "tool --api-key=@@",
        "password: @@\nuser: ada",
        "api_key = \"@@\"",
        "{\"client_secret\": \"@@\", \"a\": 1}",
        "{\\\"password\\\":\\\"@@\\\"}",
        "https://x.test/?access_token=@@&a=1",
        "ALTER USER a PASSWORD '@@';",
        "postgres://ada:@@@db.test/shop",
        "redis://:@@@cache",
        "curl -u ada:@@ https://x.test",
        "curl -H 'X-Api-Key: @@' x",
        "mysql -u root -p@@ shop",
        "sshpass -p @@ ssh box",
    ] {
        check(template, "hunter2x");
        check(template, "swordfish");
    }
    check("PASSWORD='@@' x", "two words; more");
    check("my password is @@ ok", "hunter2");
    check("postgres://ada:@@@db/shop", "p@ss:w0rd");
    check("curl -H \"Authorization: @@\" x && y", "Bearer abc.def");
    check("> authorization: @@\n> Accept: x", "Basic YWRhOnB3");
}

#[test]
fn less_usual_places_are_searched_too() {
    for template in [
        "password: str = \"@@\"",
        "<password>@@</password>",
        "ENV DB_PASSWORD @@\n",
        "aws configure set aws_secret_access_key @@",
        "machine h login u password @@",
        "- name: DB_PASSWORD\n  value: @@\n",
        "password:\n  @@\nuser: a",
        "setHeader(\"Authorization\", \"Bearer @@\")",
        "curl -ua:@@ h",
        "https://@@@h/x",
    ] {
        check(template, "Zq8vLm3Tk9Wx");
    }
    for secret in ["a&Zq8v", "a(Zq8v"] {
        check("PASSWORD=@@\n", secret);
    }
    check("PASSWORD='@@'", "$Zq8v");
    check("postgres://u:@@@h/db", "a/Zq8v");
    assert!(!redact("\x1b[1mPASSWORD\x1b[0m=swordfish").contains("swordfish"));
}

#[test]
fn a_colour_code_that_was_cut_short_hides_no_name() {
    for cut in ["\x1b[", "\x1b[1;3"] {
        assert!(!redact(&format!("{cut}\n\n. PASSWORD=swordfish")).contains("swordfish"));
    }
}

#[test]
fn a_private_key_is_found_whole_or_cut() {
    let body = [KEY_LINE; 3].join("\n");
    let (begin, end) =
        (concat!("-----BEGIN RSA PRIVATE", " KEY-----"), "-----END RSA PRIVATE KEY-----");
    check(&format!("a\n{begin}\n@@\n{end}\nb"), &body);
    check(&format!("{begin}\n@@\nand so on"), &body);
    check(&format!("@@\n{end}"), &body);
    check(&format!("\"{begin}@@{end}\""), &format!("\\n{KEY_LINE}\\n"));
}

#[test]
fn ordinary_text_is_left_alone() {
    for text in [
        "SyntaxError: Unexpected token: '}'",
        "[TRIPLET] pytest has_signature 9d8c41f07be2a653",
        "`keys=['a.weight',…` A:+0.1,0.6 <=@9d8c41f07be2a653",
        "max_tokens=4096 PWD=/home/ada",
        "token = next(tokens)",
        "password=get_password() if password == other else None",
        "TOKEN=$(cat token) PASSWORD=\"$DB\" run",
        "curl -H \"Authorization: Bearer $TOKEN\" x",
        "grep \"password=\" a && grep \"b\" c",
        "FATAL: password authentication failed; the password is wrong",
        "npm_config_registry_fetch_retry_maxtimeout sk-learn-is-a-python-library",
        "git@github.com:a/b.git ssh://git@host/a http://host:8080/a@b",
        "password: string;\npassword = form.password\nsecret: Option<String>,\nconnect(password=password)",
        "--- PASS: TestGetUserByID (0.01s)\nbypass = on_call\npublic_key: Zq8vLm3Tk9Wx",
        "check authorization: open the door: %w\nAuthorization: Bearer <token>",
        "API_KEY=your-key-here TOKEN=*** PASSWORD_FILE=/run/db pwd: C:/work",
        "docker run -p 80:80 -u 1:1 shop && ssh -p 22 box && users are identified by name",
        "src/config.ts:4:const port = process.env.PORT",
        "mkdir -p a && mysql -p shop",
        "-----BEGIN CERTIFICATE-----\nMIIEvQIBADANBgkqhkiG9w0BAQEF",
    ] {
        assert_eq!(redact(text), text);
    }
}

#[test]
fn two_secrets_stay_two() {
    assert_ne!(redact("PASSWORD=one"), redact("PASSWORD=two"));
}

#[test]
fn a_cut_does_not_part_a_secret_from_its_name() {
    for padding in 0..40 {
        let text = format!("{} PASSWORD=swordfish {}", "x".repeat(50_000), "y".repeat(padding));
        assert!(!redact_and_shorten(&text, 20).contains("fish"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 3000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_secret_goes_whatever_stands_before_it(
        noise in "(password|token|Cookie|://|mysql -p|curl -u |-----END|-----BEGIN| PRIVATE KEY-----|Bearer | is |[n=:@é \n'\"\\\\]){0,12}"
    ) {
        let text = format!("{noise}\n\n. PASSWORD=swordfish");
        prop_assert!(!redact(&text).contains("swordfish"));
    }
}
