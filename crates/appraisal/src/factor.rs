//! The catalogue of the 51 mental factors.

use crate::Wisdom;
use crate::vocabulary::terms;

terms! {
    /// The classical grouping of factors.
    Category, "category" {
        Universal "universal" "sarvatraga" "遍行" "universal" "part of every contact";
        Object "object" "viniyata" "别境" "object-determining" "fixes on a particular thing";
        Wholesome "wholesome" "kuśala" "善" "wholesome" "helps the work";
        Root "root" "mūlakleśa" "根本烦恼" "root affliction" "a basic distortion";
        Secondary "secondary" "upakleśa" "随烦恼" "secondary affliction" "grows from a root one";
        Variable "variable" "aniyata" "不定" "variable" "helps or hinders, as the case may be";
    }
}

impl Category {
    /// Whether its factors are afflictions, root or secondary.
    pub const fn is_affliction(self) -> bool {
        matches!(self, Self::Root | Self::Secondary)
    }
}

terms! {
    /// A tendency that contacts stir and time wears down.
    Factor, "factor" {
        Sparsa "sparsa" "sparśa" "触" "contact" "an event has arrived";
        Manaskara "manaskara" "manaskāra" "作意" "attention" "turning towards the event";
        Vedana "vedana" "vedanā" "受" "sensation" "taking it as good or bad";
        Samjna "samjna" "saṃjñā" "想" "recognition" "telling what it is";
        Cetana "cetana" "cetanā" "思" "intention" "leaning towards an act";
        Chanda "chanda" "chanda" "欲" "motivation" "wanting the result";
        Adhimoksa "adhimoksa" "adhimokṣa" "胜解" "resolve" "having made up its mind";
        Smrti "smrti" "smṛti" "念" "recollection" "keeping the point in view";
        Samadhi "samadhi" "samādhi" "定" "focus" "staying on one thing";
        Prajna "prajna" "prajñā" "慧" "discernment" "telling true from false";
        Sraddha "sraddha" "śraddhā" "信" "trust" "confidence with good grounds";
        Hri "hri" "hrī" "惭" "conscience" "owning a fault by its own standards";
        Apatrapya "apatrapya" "apatrāpya" "愧" "accountability" "minding how others will judge it";
        Alobha "alobha" "alobha" "无贪" "non-attachment" "able to let go";
        Advesa "advesa" "adveṣa" "无嗔" "goodwill" "meeting obstacles without hostility";
        Amoha "amoha" "amoha" "无痴" "clarity" "seeing how things stand";
        Virya "virya" "vīrya" "精进" "diligence" "readiness to put in the work";
        Prasrabdhi "prasrabdhi" "praśrabdhi" "轻安" "pliancy" "working lightly, without friction";
        Apramada "apramada" "apramāda" "不放逸" "vigilance" "guarding against mistakes";
        Upeksa "upeksa" "upekṣā" "行舍" "equanimity" "staying level";
        Ahimsa "ahimsa" "ahiṃsā" "不害" "harmlessness" "taking care to damage nothing";
        Raga "raga" "rāga" "贪" "craving" "holding on to what pleases";
        Pratigha "pratigha" "pratigha" "嗔" "aversion" "pushing against what resists";
        Moha "moha" "moha" "痴" "confusion" "not knowing, and not noticing that";
        Mana "mana" "māna" "慢" "pride" "ranking itself above others";
        Vicikitsa "vicikitsa" "vicikitsā" "疑" "doubt" "unable to settle what is true";
        Drsti "drsti" "dṛṣṭi" "恶见" "wrong view" "holding to a mistaken idea";
        Krodha "krodha" "krodha" "忿" "anger" "flaring up at a setback";
        Upanaha "upanaha" "upanāha" "恨" "resentment" "carrying a setback along";
        Pradasa "pradasa" "pradāśa" "恼" "spite" "striking back";
        Mraksa "mraksa" "mrakṣa" "覆" "concealment" "covering up a fault";
        Maya "maya" "māyā" "诳" "pretence" "showing results it does not have";
        Sathya "sathya" "śāṭhya" "谄" "flattery" "saying what will please";
        Mada "mada" "mada" "憍" "overconfidence" "carried away by a good run";
        Vihimsa "vihimsa" "vihiṃsā" "害" "harmfulness" "ready to do damage";
        Irsya "irsya" "īrṣyā" "嫉" "envy" "resenting what others achieve";
        Matsarya "matsarya" "mātsarya" "悭" "withholding" "keeping back what would help";
        Ahrikya "ahrikya" "āhrīkya" "无惭" "shamelessness" "untroubled by its own faults";
        Anapatrapya "anapatrapya" "anapatrāpya" "无愧" "disregard" "not caring how others will judge it";
        Asraddhya "asraddhya" "āśraddhya" "不信" "distrust" "doubting what deserves confidence";
        Kausidya "kausidya" "kausīdya" "懈怠" "resignation" "ceasing to make an effort";
        Pramada "pramada" "pramāda" "放逸" "carelessness" "dropping its guard";
        Styana "styana" "styāna" "昏沉" "dullness" "working in a haze";
        Auddhatya "auddhatya" "auddhatya" "掉举" "restlessness" "jumping from one try to the next";
        Musitasmrti "musitasmrti" "muṣitasmṛtitā" "失念" "forgetfulness" "losing what it knew";
        Asamprajanya "asamprajanya" "asaṃprajanya" "不正知" "inattention" "not watching what it does";
        Viksepa "viksepa" "vikṣepa" "散乱" "distraction" "drifting off the task";
        Kaukrtya "kaukrtya" "kaukṛtya" "悔" "regret" "dwelling on what was done";
        Middha "middha" "middha" "眠" "torpor" "slowing to a stop";
        Vitarka "vitarka" "vitarka" "寻" "exploration" "casting about widely";
        Vicara "vicara" "vicāra" "伺" "scrutiny" "examining closely";
    }
}

impl Factor {
    /// The group it belongs to.
    pub const fn category(self) -> Category {
        use Factor::*;
        match self {
            Sparsa | Manaskara | Vedana | Samjna | Cetana => Category::Universal,
            Chanda | Adhimoksa | Smrti | Samadhi | Prajna => Category::Object,
            Sraddha | Hri | Apatrapya | Alobha | Advesa | Amoha | Virya | Prasrabdhi | Apramada
            | Upeksa | Ahimsa => Category::Wholesome,
            Raga | Pratigha | Moha | Mana | Vicikitsa | Drsti => Category::Root,
            Krodha | Upanaha | Pradasa | Mraksa | Maya | Sathya | Mada | Vihimsa | Irsya
            | Matsarya | Ahrikya | Anapatrapya | Asraddhya | Kausidya | Pramada | Styana
            | Auddhatya | Musitasmrti | Asamprajanya | Viksepa => Category::Secondary,
            Kaukrtya | Middha | Vitarka | Vicara => Category::Variable,
        }
    }

    /// The factor that counters it. Every affliction has one, and so have regret and torpor.
    pub fn antidote(self) -> Option<Self> {
        self.cure().map(|(antidote, _)| antidote)
    }

    /// The wisdom it turns through, if it has an antidote.
    pub fn wisdom(self) -> Option<Wisdom> {
        self.cure().map(|(_, wisdom)| wisdom)
    }

    /// Whether a seed may be tagged with it: only the wholesome and the afflictions say enough.
    pub(crate) fn can_tag(self) -> bool {
        self.category() == Category::Wholesome || self.category().is_affliction()
    }

    pub(crate) fn cure(self) -> Option<(Self, Wisdom)> {
        use Factor::*;
        Some(match self {
            Raga | Matsarya => (Alobha, Wisdom::Samata),
            Pratigha | Krodha | Upanaha | Pradasa | Irsya => (Advesa, Wisdom::Samata),
            Moha => (Amoha, Wisdom::Pratyaveksana),
            Mana | Mada => (Hri, Wisdom::Samata),
            Vicikitsa => (Adhimoksa, Wisdom::Pratyaveksana),
            Drsti | Asamprajanya => (Prajna, Wisdom::Pratyaveksana),
            Mraksa | Ahrikya => (Hri, Wisdom::Adarsa),
            Maya | Sathya | Anapatrapya => (Apatrapya, Wisdom::Adarsa),
            Vihimsa => (Ahimsa, Wisdom::Samata),
            Asraddhya => (Sraddha, Wisdom::Samata),
            Kausidya | Middha => (Virya, Wisdom::Krtyanusthana),
            Pramada => (Apramada, Wisdom::Krtyanusthana),
            Styana => (Prasrabdhi, Wisdom::Krtyanusthana),
            Auddhatya | Kaukrtya => (Upeksa, Wisdom::Samata),
            Musitasmrti => (Smrti, Wisdom::Pratyaveksana),
            Viksepa => (Samadhi, Wisdom::Pratyaveksana),
            _ => return None,
        })
    }
}
