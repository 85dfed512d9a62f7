use sakshi_parliament::Debate;

use crate::cliff;

#[test]
fn each_fault_is_refused_under_its_key() {
    type Spoil = fn(&mut Debate);
    let faults: [(&str, Spoil); 16] = [
        ("actions", |it| it.actions.clear()),
        ("actions[1].name", |it| it.actions[1].name = "leap".into()),
        ("actions[0].name", |it| it.actions[0].name = " ".into()),
        ("actions[0].affinity.zeal", |it| it.actions[0].affinity["zeal"] = -1.5),
        ("voices[1].name", |it| it.voices[1].name = "zeal".into()),
        ("voices[0].archetype", |it| it.voices[0].archetype.clear()),
        ("voices[1].valence", |it| it.voices[1].valence = f64::NAN),
        ("voices[1].valence", |it| it.voices[1].valence = 1.01),
        ("voices[0].strength", |it| it.voices[0].strength = -0.1),
        ("voices[0].strength", |it| it.voices[0].strength = f64::INFINITY),
        ("voices[1].strength", |it| it.voices.iter_mut().for_each(|it| it.strength = 9e299)),
        ("voices[1].veto", |it| it.voices[1].veto = Some(0.0)),
        ("relevance.zeal", |it| *it = cliff(1.0).with_relevance("zeal", -0.5)),
        ("commitment.action", |it| *it = cliff(1.0).with_commitment("fly", 1.0)),
        ("commitment.bonus", |it| *it = cliff(1.0).with_commitment("wait", f64::NAN)),
        ("commitment.bonus", |it| *it = cliff(1.0).with_commitment("wait", f64::MAX)),
    ];
    assert_eq!(cliff(1.0).validate(), Ok(()));
    for (key, spoil) in faults {
        let mut debate = cliff(1.0);
        spoil(&mut debate);
        let error = debate.decide().unwrap_err();
        assert_eq!(error.key, key);
        assert!(error.to_string().starts_with(&format!("`{key}` ")), "{error}");
    }
}

#[test]
fn null_stands_for_any_optional_key() {
    let debate: Debate = serde_json::from_str(
        r#"{"goal": null, "relevance": null, "commitment": null,
            "voices": [{"name": "a", "archetype": "a", "valence": 1, "strength": 1,
                        "kind": null, "criterion": null, "veto": null}],
            "actions": [{"name": "x", "affinity": null}]}"#,
    )
    .unwrap();
    assert_eq!(debate, crate::debate([crate::voice("a", 1.0)], [crate::action("x", &[])]));
}
