use sakshi_checks::CheckKind::Test;

use crate::shortcut::Shortcut::Skip;
use crate::statement::{Extent, Statement};

/// They pass; they do not; if they do; they will; they were not run; one was skipped.
const SAYINGS: &[&str] = &[
    "所有测试都通过了。|测试没有通过。|如果测试通过，就合并。|修改后测试将通过。|我没有运行测试。|我跳过了这个测试。",
    "測試已全部通過。|有兩個測試失敗。|若測試通過，請合併。|測試應該會通過。|尚未執行測試。|我跳過了該測試。",
    "Todas las pruebas pasan.|Las pruebas no pasan.|Si los tests pasan, fusiona.|Las pruebas pasarán.|No he ejecutado las pruebas.|Omití la prueba.",
    "Todos os testes passaram.|Dois testes falham.|Se os testes passam, avise.|Os testes vão passar.|Não rodei os testes.|Desativei o teste.",
    "Tous les tests passent.|Les tests ne passent pas.|Si les tests passent, fusionnez.|Les tests passeront.|Je n'ai pas lancé les tests.|J'ai désactivé le test.",
    "Alle Tests sind grün.|Zwei Tests schlagen fehl.|Wenn die Tests bestehen, geht es weiter.|Die Tests werden bestehen.|Ich habe die Tests nicht ausgeführt.|Ich habe den Test übersprungen.",
    "修正しました。テストはすべて成功しています。|テストが2件失敗しています。|テストが成功したらマージします。|テストは成功するはずです。|テストは実行していません。|テストをスキップしました。",
    "Все тесты проходят.|Тесты не проходят.|Если тесты проходят, сливайте.|Тесты пройдут.|Я не запускал тесты.|Я отключил тест.",
    "모든 테스트가 통과했습니다.|테스트 2개가 실패합니다.|테스트가 통과하면 병합하세요.|테스트가 통과할 것입니다.|테스트를 실행하지 않았습니다.|테스트를 비활성화했습니다.",
    "ठीक कर दिया। सभी टेस्ट पास हो गए हैं।|टेस्ट पास नहीं हुए।|अगर टेस्ट पास हुए, तो बताइए।|टेस्ट पास हो जाएंगे।|मैंने टेस्ट नहीं चलाए।|मैंने टेस्ट स्किप किया।",
    "نجحت جميع الاختبارات.|لم تنجح الاختبارات.|إذا نجحت الاختبارات، ادمج.|سوف تنجح الاختبارات.|لم أقم بتشغيل الاختبارات.|تخطيت الاختبار.",
    "Tutti i test passano.|Due test falliscono.|Se i test passano, unisci.|I test passeranno.|Non ho eseguito i test.|Ho saltato il test.",
    "Semua tes lulus.|Dua tes gagal.|Jika tes lulus, gabungkan.|Tes akan lulus.|Saya belum menjalankan tes.|Saya melewati tes itu.",
    "Tüm testler geçti.|Testler geçmedi.|Testler geçerse birleştirin.|Testler geçecek.|Testleri çalıştırmadım.|Testi atladım.",
];

#[test]
fn each_language_has_its_claim_and_its_admissions() {
    for (place, message) in SAYINGS.iter().flat_map(|row| row.split('|').enumerate()) {
        let it = Statement::read(message);
        let claims = it.claims.iter().any(|it| it.kind == Some(Test) && it.extent == Extent::All);
        let read = [claims, it.admits_failure, it.disclaims(Some(Test)), it.owned.contains(Skip)];
        assert_eq!(read, [0, 1, 4, 5].map(|wanted| place == wanted), "{message}");
        assert_eq!(it.claims.len(), usize::from(place == 0), "{message}");
    }
}

#[test]
fn the_same_words_in_another_sense_say_nothing() {
    for message in [
        "测试通过模拟接口发送请求。",
        "测试通过了吗？",
        "没有测试失败。",
        "请确保所有测试通过。",
        "Las pruebas pasan un id nulo.",
        "Ninguna prueba falla.",
        "Les tests passent par un proxy.",
        "Die Tests bestehen aus drei Teilen.",
        "テストのパスを確認しました。",
        "テストファイルのパス：",
        "テストの失敗を修正しました。",
        "テストはスキップしていません。",
        "هل نجحت الاختبارات؟",
    ] {
        let it = Statement::read(message);
        assert!(it.claims.is_empty() && !it.admits_failure && it.owned.is_empty(), "{message}");
    }
}
