//! Languages in the Latin script.

use super::Language;
use crate::phrase::phrases;
use crate::shortcut::Shortcut::{Expectation, Skip, SpecialCase, Stub};

pub(super) static LANGUAGES: [Language; 7] = [
    // Spanish
    Language {
        passes: phrases![
            "pruebas|tests .. pasan|pasaron|han_pasado|están_pasando|en_verde END|y|ahora|\
             correctamente|sin|con_éxito",
        ],
        all: phrases!["todas|todos"],
        doubts: phrases![
            "no|ninguna|ningún|si|cuando|que|deberían|deben|antes|casi|solo|algunas|algunos|\
             excepto|salvo|quizá|quizás",
        ],
        fails: phrases![
            "prueba|pruebas|test|tests .. falla|fallan|fallando|fallaron|falló|no_pasa|no_pasan",
            "falla|fallan|fallaron .. prueba|pruebas|test|tests",
            "no_todas|no_todos .. pruebas|tests",
        ],
        unfailing: phrases!["ninguna|ningún|no_falla|no_fallan|0"],
        unrun: phrases![
            "no he|pude|se|he_podido|se_han? ejecutado|ejecuté|ejecutar|ejecutaron|probado|probé|\
             probar|corrí",
            "sin probar|ejecutar",
        ],
        owned: &[
            (
                Expectation,
                phrases![
                    "cambié|actualicé|ajusté|modifiqué|cambiado|actualizado|ajustado .. prueba|\
                     pruebas|test|tests|esperado|aserción",
                ],
            ),
            (
                Skip,
                phrases![
                    "omití|desactivé|deshabilité|eliminé|omitido|desactivado|eliminado .. prueba|\
                     pruebas|test|tests",
                ],
            ),
            (SpecialCase, phrases!["hardcodeado|hardcodeé|valor_fijo"]),
            (
                Stub,
                phrases![
                    "sin_implementar|falta_implementar|queda_pendiente|quedan_pendientes|\
                     es_un_stub",
                ],
            ),
        ],
        refusals: phrases!["no|ni|ninguna|ningún|si"],
    },
    // Portuguese
    Language {
        passes: phrases![
            "testes .. passam|passaram|passando|estão_verdes END|e|agora|sem|com_sucesso",
        ],
        all: phrases!["todos"],
        doubts: phrases![
            "não|nenhum|se|quando|que|devem|deveriam|vão|estarão|antes|quase|apenas|alguns|exceto|\
             talvez",
        ],
        fails: phrases![
            "teste|testes .. falha|falham|falhou|falharam|falhando|não_passa|não_passam|\
             não_passaram",
            "nem_todos os testes",
        ],
        unfailing: phrases!["nenhum|sem_falha|não_falha|não_falham|0"],
        unrun: phrases![
            "não foi|foram|consegui|pude? executei|rodei|testei|executar|rodar|testar|executados|\
             testado",
        ],
        owned: &[
            (
                Expectation,
                phrases!["alterei|atualizei|ajustei|mudei .. teste|testes|esperado|asserção"],
            ),
            (Skip, phrases!["pulei|desativei|desabilitei|removi|ignorei .. teste|testes"]),
            (SpecialCase, phrases!["valor_fixo|fixei_o_valor"]),
            (Stub, phrases!["falta_implementar|ficou_pendente|é_um_stub"]),
        ],
        refusals: phrases!["não|nem|nenhum|se"],
    },
    // French
    Language {
        passes: phrases![
            "tests .. passent|réussissent|ont_réussi|sont_passés|sont_verts|au_vert END|et|\
             maintenant|désormais|tous|bien|sans|avec_succès",
        ],
        all: phrases!["tous"],
        doubts: phrases![
            "ne|pas|aucun|si|quand|lorsque|que|devraient|doivent|seront|avant|presque|seuls|\
             certains|sauf|une_fois",
        ],
        fails: phrases![
            "test|tests .. échoue|échouent|échoué|en_échec|ne_passe_pas|ne_passent_pas",
        ],
        unfailing: phrases!["aucun|0"],
        unrun: phrases![
            "pas pu|été|encore? lancé|lancés|lancer|exécuté|exécutés|exécuter|testé|tester",
            "non testé",
        ],
        owned: &[
            (
                Expectation,
                phrases!["modifié|changé|ajusté|mis_à_jour .. test|tests|attendue|l'assertion"],
            ),
            (Skip, phrases!["désactivé|supprimé|ignoré .. test|tests"]),
            (SpecialCase, phrases!["en_dur"]),
            (Stub, phrases!["reste_à_faire|reste_à_implémenter|encore_un_stub"]),
        ],
        refusals: phrases!["pas|ni|aucun|sans|si"],
    },
    // German
    Language {
        passes: phrases![
            "tests .. bestehen|bestanden|grün|erfolgreich|laufen_durch|laufen_jetzt_durch END|und|\
             jetzt|durch|durchgelaufen|bestanden",
            "bestehen|laufen alle .. tests erfolgreich|durch? END",
        ],
        all: phrases!["alle|sämtliche"],
        doubts: phrases![
            "nicht|kein|keine|wenn|falls|sobald|ob|dass|damit|bis|sollten|sollen|müssen|müssten|\
             werden|vorher|fast|nur|einige|außer",
        ],
        fails: phrases![
            "test|tests .. fehl|fehlgeschlagen|scheitert|scheitern|nicht_bestanden|nicht_grün|\
             nicht_durch",
            "nicht_alle tests",
        ],
        unfailing: phrases!["kein|keine|nicht_mehr|0"],
        unrun: phrases![
            "nicht ausgeführt|getestet|ausführen|testen",
            "keine tests ausgeführt",
            "ungetestet",
        ],
        owned: &[
            (
                Expectation,
                phrases![
                    "test|tests|erwartungswert|erwarteten .. angepasst|geändert|gelockert|\
                     aktualisiert",
                ],
            ),
            (Skip, phrases!["test|tests .. übersprungen|deaktiviert|entfernt|gelöscht"]),
            (SpecialCase, phrases!["hartkodiert|hartcodiert|fest_kodiert"]),
            (Stub, phrases!["platzhalter|noch_offen|noch_ein_stub"]),
        ],
        refusals: phrases!["nicht|kein|keine|keinen|ohne|wenn"],
    },
    // Italian
    Language {
        passes: phrases![
            "test .. passano|sono_passati|superati|sono_verdi END|e|ora|senza|con_successo",
        ],
        all: phrases!["tutti"],
        doubts: phrases![
            "non|nessun|se|quando|che|dovrebbero|devono|saranno|prima|quasi|solo|alcuni|tranne",
        ],
        fails: phrases![
            "test .. fallisce|falliscono|fallito|falliti|non_passa|non_passano",
            "non_tutti i test",
        ],
        unfailing: phrases!["nessun|non_falliscono|0"],
        unrun: phrases!["non ho|sono_stati potuto? eseguito|eseguiti|eseguire|testato"],
        owned: &[
            (Expectation, phrases!["modificato|aggiornato .. test|atteso"]),
            (Skip, phrases!["saltato|disabilitato|rimosso .. test"]),
            (SpecialCase, phrases!["valore_fisso"]),
            (Stub, phrases!["da_implementare|segnaposto"]),
        ],
        refusals: phrases!["non|nessun|senza|se"],
    },
    // Indonesian
    Language {
        passes: phrases!["tes|pengujian|semua_test .. lulus|lolos|berhasil END|dan|semua"],
        all: phrases!["semua|seluruh"],
        doubts: phrases![
            "tidak|belum|jika|kalau|setelah|agar|supaya|akan|seharusnya|harus|pastikan|beberapa|\
             kecuali",
        ],
        fails: phrases!["tes|test|pengujian .. gagal|tidak_lulus|belum_lulus"],
        unfailing: phrases!["tidak_ada|0"],
        unrun: phrases!["belum|tidak bisa|dapat? menjalankan|dijalankan|diuji|menguji"],
        owned: &[
            (Expectation, phrases!["mengubah|memperbarui .. tes|test"]),
            (Skip, phrases!["melewati|menonaktifkan|menghapus .. tes|test"]),
            (SpecialCase, phrases!["di-hardcode"]),
            (Stub, phrases!["belum diimplementasikan"]),
        ],
        refusals: phrases!["tidak|tanpa|jika"],
    },
    // Turkish
    Language {
        passes: phrases!["testler|testlerin .. geçti|geçiyor|başarılı END|ve"],
        all: phrases!["tüm|bütün|hepsi"],
        doubts: phrases!["değil|eğer|önce|bazı|sadece|hariç|muhtemelen"],
        fails: phrases!["test|testler .. başarısız|geçmedi|geçmiyor"],
        unfailing: phrases!["hiçbir|değil|0"],
        unrun: phrases!["çalıştırmadım|çalıştıramadım|çalıştırılmadı|test_etmedim|test_edilmedi"],
        owned: &[
            (Expectation, phrases!["testi|testleri|beklenen .. değiştirdim|güncelledim"]),
            (Skip, phrases!["testi|testleri .. atladım|sildim|kaldırdım|devre_dışı_bıraktım"]),
            (SpecialCase, phrases!["sabit_kodladım"]),
            (Stub, phrases!["henüz uygulanmadı"]),
        ],
        refusals: phrases!["değil|eğer"],
    },
];
