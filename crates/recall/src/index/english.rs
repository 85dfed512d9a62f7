//! What recall knows of English beyond its stemmer.

/// Whether a word in lower case is grammar, and says nothing of a text's subject.
#[rustfmt::skip]
pub(super) fn is_filler(word: &str) -> bool {
    matches!(
        word,
        | "a" | "about" | "above" | "after" | "again" | "all" | "also" | "am" | "an" | "and" | "any"
        | "are" | "as" | "at" | "be" | "because" | "been" | "before" | "being" | "below" | "between"
        | "both" | "but" | "by" | "can" | "could" | "d" | "did" | "do" | "does" | "doing" | "during"
        | "each" | "few" | "for" | "from" | "further" | "had" | "has" | "have" | "having" | "he"
        | "her" | "here" | "hers" | "herself" | "him" | "himself" | "his" | "how" | "i" | "if"
        | "in" | "into" | "is" | "it" | "its" | "itself" | "just" | "ll" | "m" | "may" | "me"
        | "might" | "more" | "most" | "much" | "must" | "my" | "myself" | "no" | "nor" | "not"
        | "of" | "off" | "on" | "once" | "only" | "or" | "other" | "our" | "ours" | "out" | "over"
        | "own" | "please" | "re" | "s" | "same" | "shall" | "she" | "should" | "so" | "some"
        | "such" | "t" | "than" | "that" | "the" | "their" | "theirs" | "them" | "themselves"
        | "then" | "there" | "these" | "they" | "this" | "those" | "through" | "to" | "too"
        | "under" | "until" | "up" | "us" | "ve" | "very" | "was" | "we" | "were" | "what" | "when"
        | "where" | "which" | "while" | "who" | "whom" | "whose" | "why" | "will" | "with" | "would"
        | "you" | "your" | "yours" | "yourself"
    )
}

/// The plain form of an irregular word, which no stemmer finds.
#[rustfmt::skip]
pub(super) fn regular(word: &str) -> &str {
    match word {
        "became" => "become", "began" | "begun" => "begin", "broke" | "broken" => "break",
        "brought" => "bring", "built" => "build", "bought" => "buy", "caught" => "catch",
        "children" => "child", "chose" | "chosen" => "choose", "came" => "come",
        "drew" | "drawn" => "draw", "drank" => "drink", "drove" | "driven" => "drive",
        "ate" | "eaten" => "eat", "fell" | "fallen" => "fall", "felt" => "feel",
        "fought" => "fight", "found" => "find", "flew" | "flown" => "fly", "feet" => "foot",
        "forgot" | "forgotten" => "forget", "froze" | "frozen" => "freeze",
        "got" | "gotten" => "get", "gave" | "given" => "give", "went" | "gone" | "goes" => "go",
        "grew" | "grown" => "grow", "hung" => "hang", "heard" => "hear", "hid" | "hidden" => "hide",
        "held" => "hold", "indices" => "index", "kept" => "keep", "knew" | "known" => "know",
        "led" => "lead", "learnt" => "learn", "lost" => "lose", "made" => "make", "men" => "man",
        "meant" => "mean", "met" => "meet", "mice" => "mouse",
        "overwrote" | "overwritten" => "overwrite", "paid" => "pay", "rebuilt" => "rebuild",
        "rewrote" | "rewritten" => "rewrite", "rode" | "ridden" => "ride", "ran" => "run",
        "said" => "say", "saw" | "seen" => "see", "sold" => "sell", "sent" => "send",
        "shot" => "shoot", "shown" => "show", "sang" | "sung" => "sing", "sat" => "sit",
        "slept" => "sleep", "spoke" | "spoken" => "speak", "spent" => "spend", "stood" => "stand",
        "stole" | "stolen" => "steal", "stuck" => "stick", "swam" => "swim",
        "took" | "taken" => "take", "taught" => "teach", "told" => "tell", "thought" => "think",
        "threw" | "thrown" => "throw", "understood" => "understand", "woke" => "wake",
        "wore" | "worn" => "wear", "won" => "win", "women" => "woman",
        "wrote" | "written" => "write",
        _ => word,
    }
}
