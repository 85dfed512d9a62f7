//! Standing orders in languages other than English, by their plainest marks.

use sakshi_text::words;

use super::lasting::Order;
use crate::directive::{Lifetime, is_tool};

/// Lists of fragments in lower case, separated by `|`. A sentence is read with a space at each
/// end, and `^` before it.
struct Language {
    for_good: &'static str,
    habits: &'static str,
    /// One of these must show that it is an order. Empty where the verb's form cannot be listed.
    orders: &'static str,
    /// The order is for now, or the sentence complains or reports.
    doubts: &'static str,
    work: &'static str,
}

const LANGUAGES: &[Language] = &[
    Language {
        for_good: "以后|以後|今后|今後|从现在|记住|記住|下次",
        habits: "永远|始终|一律|总是要|绝不|每次|这个项目|本项目",
        orders: "用|要|请|别|禁止|必须|记得|先",
        doubts: "这次|暂时|先不|先别|这个任务|再说|说：|写着|吗|可能|报错|按钮|页面|用户|显示",
        work: "提交|推送|分支|测试|注释|文档|回答|回复|中文|代码|依赖|问我|确认",
    },
    Language {
        for_good: "今後|これからは|次回から|次からは|以降は|覚えておいて",
        habits: "常に|必ず|絶対に|毎回|このプロジェクト|このリポジトリ|勝手に",
        orders: "して|しない|ください|使って|使わない|書いて|こと|禁止|ないで|ように|お願い",
        doubts: "今回|とりあえず|一旦|書いてあ|ですか|予定|している|してしま|ボタン|画面|表示|ユーザー",
        work: "コミット|プッシュ|ブランチ|テスト|コメント|ドキュメント|日本語|回答|レビュー|コード|確認",
    },
    Language {
        for_good: "앞으로|이제부터|다음부터|기억해",
        habits: "항상|절대|매번|반드시|이 프로젝트",
        orders: "줘|하지 마|하지마|세요|해라|할 것|말 것|해 |지 마",
        doubts: "이번|일단|예정|버튼|화면|표시|사용자",
        work: "커밋|푸시|브랜치|테스트|주석|문서|한국어|한글|답변|코드",
    },
    Language {
        for_good: "de ahora en adelante|a partir de ahora|de agora em diante|a partir de agora|\
                   daqui pra frente|à partir de maintenant|désormais|dorénavant|ab jetzt|ab sofort|\
                   in zukunft bitte|d'ora in poi|отныне|впредь",
        habits: "^ siempre |^ nunca |^ sempre |^ toujours |^ ne jamais |^ niemals |bitte immer |\
                 bitte nie |^ всегда |^ никогда не ",
        orders: "",
        doubts: "falla|falha|échoue|fehler|error|erro |падает|botón|botão|bouton|usuario|usuário|\
                 utilisateur|benutzer|кнопк|пользовател",
        work: "prueba|comentario|comentário|commentaire|kommentar|respond|répond|antwort|rama |\
               коммит|тест|пуш|отвеча|комментар",
    },
];
/// English words that programmers use in every language.
const LOANWORDS: &str = "commit|push|merge|test|branch| pr |lint|main";

pub(super) fn read(sentence: &str) -> Option<Order> {
    if sentence.ends_with(['?', '？']) {
        return None;
    }
    let text = format!("^ {} ", sentence.to_lowercase().trim_end_matches(['.', '!']));
    let has = |list: &str| list.split('|').any(|it| !it.is_empty() && text.contains(it));
    // Scripts without spaces are looked for only where there is more than ASCII.
    let mut readable = LANGUAGES.iter().filter(|it| it.orders.is_empty() || !sentence.is_ascii());
    readable.find_map(|language| {
        let lifetime =
            [(language.for_good, Lifetime::Declared), (language.habits, Lifetime::Habit)]
                .into_iter()
                .find_map(|(marks, lifetime)| has(marks).then_some(lifetime))?;
        let latin: String = text.chars().map(|c| if c.is_ascii() { c } else { ' ' }).collect();
        let is_about_work = has(language.work) || has(LOANWORDS) || words(&latin).any(is_tool);
        let is_order = language.orders.is_empty() || has(language.orders);
        (is_order && is_about_work && !has(language.doubts)).then_some(Order::whole(lifetime))
    })
}
