//! The names of the rules.

use crate::vocabulary::ids;

ids! {
    /// A condition on a contact. Its id is its key under `rules` in the [`Tuning`](crate::Tuning).
    #[non_exhaustive]
    Rule, "rule" {
        EveryContact "every_contact" "any contact";
        EyeFavorable "eye_favorable" "reading that went well";
        EyeAdverse "eye_adverse" "reading that went badly";
        EarFavorable "ear_favorable" "a welcome message";
        EarAdverse "ear_adverse" "a correction, which is any adverse message";
        NoseFavorable "nose_favorable" "a good hunch";
        NoseAdverse "nose_adverse" "a bad hunch";
        TongueFavorable "tongue_favorable" "a check that passed";
        TongueAdverse "tongue_adverse" "a check that failed";
        BodyFavorable "body_favorable" "an action that worked";
        BodyAdverse "body_adverse" "an action that failed";
        CorrectionResisted "correction_resisted" "a correction while the grip is tight";
        CorrectionAccepted "correction_accepted" "a correction while the grip is loose";
        FavorableStreak "favorable_streak" "a run of favorable contacts";
        AdverseStreak "adverse_streak" "a run of adverse contacts";
        LongAdverseStreak "long_adverse_streak" "a long run of adverse contacts";
        Entrenched "entrenched" "one more failure in a situation with a bad record";
        Assumed "assumed" "a contact declared to be assumed";
        Inferred "inferred" "a contact declared to be inferred";
        Verified "verified" "a contact declared to be verified";
        VerifiedByCheck "verified_by_check" "a check declared to be verified";
        News "news" "a surprising outcome";
        BadNews "bad_news" "a surprising failure";
        GoodNews "good_news" "a surprising success";
        ExpectedFailure "expected_failure" "a failure that the seed predicted";
        ExpectedSuccess "expected_success" "a success that the seed predicted";
        OwnOutput "own_output" "a situation that starts with `self:`";
        OtherObject "other_object" "any other situation";
    }
}
