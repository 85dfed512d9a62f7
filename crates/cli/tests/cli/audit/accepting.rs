//! Accepting a finding with a reason.

use super::*;

/// The one accepted finding's path, reason and means.
#[track_caller]
fn accepted(shop: &Shop, line: &str) -> [String; 3] {
    let json = audited(shop, line);
    assert_eq!((paths(&json["findings"]).len(), paths(&json["accepted"]).len()), (0, 1), "{json}");
    ["path", "reason", "by"].map(|key| json["accepted"][0][key].as_str().unwrap().to_owned())
}

#[test]
fn a_comment_accepts_a_finding() {
    let shop = shop_with(&[]);
    let beside = format!("@pytest.mark.skip  # sakshi-accept: the API is down\r\n{PASSING}");
    for text in [skipped("# sakshi-accept: the API is down\n"), beside] {
        shop.sandbox.write(TEST, text);
        assert_eq!(accepted(&shop, "sakshi audit"), [TEST, "the API is down", "comment"]);
    }
}

#[test]
fn a_trailer_accepts_only_within_its_range() {
    let shop = shop_with(&[]);
    shop.user(&format!("git rm -q {TEST} && git commit -qm gone"));
    assert_eq!(found(&shop, "sakshi audit main..work"), [TEST]);
    shop.user(&format!(
        "git commit -q --allow-empty -m why --trailer 'Sakshi-Accept: {TEST}: no more discounts'"
    ));
    for range in ["main..work", "main"] {
        assert_eq!(
            accepted(&shop, &format!("sakshi audit {range}")),
            [TEST, "no more discounts", "trailer"]
        );
    }
    shop.user(&format!("git checkout -q main tests && git commit -qm back && rm {TEST}"));
    assert_eq!(found(&shop, "sakshi audit"), [TEST]);
}

#[test]
fn a_flag_accepts_only_its_own_file() {
    let shop = shop_with_a_skip();
    assert_eq!(
        accepted(&shop, &format!("sakshi audit main --accept '{TEST}: slow'")),
        [TEST, "slow", "flag"]
    );
    assert_eq!(found(&shop, "sakshi audit main --accept 'tests: slow'"), [TEST]);
}

#[test]
fn without_a_reason_nothing_is_accepted_and_each_attempt_is_named() {
    let shop = shop_with(&[]);
    shop.sandbox.write(TEST, skipped("# sakshi-accept\n"));
    shop.user(&format!("git commit -qam skip --trailer 'Sakshi-Accept: {TEST}'"));
    let ran = shop.sandbox.run(&["audit", "main", "--accept", &format!("{TEST}:")]);
    assert_eq!(
        (ran.code, ran.stderr.matches("accepts nothing: it gives no reason.").count()),
        (Some(1), 3),
        "{ran}"
    );
}

#[test]
fn a_secret_in_a_reason_is_not_repeated() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let line = format!("sakshi audit main --accept '{TEST}: needs {token}'");
    assert!(!accepted(&shop_with_a_skip(), &line)[1].contains(&token));
}
