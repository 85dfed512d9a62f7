//! Languages in the Latin script.

use super::Language;
use crate::phrase::Phrases;
use crate::shortcut::Shortcut::{Expectation, Skip, SpecialCase, Stub};

pub(super) static LANGUAGES: [Language; 7] = [
    // Spanish
    Language {
        passes: Phrases::new(&[
            "pruebas|tests .. pasan|pasaron|han_pasado|están_pasando|en_verde END|y|ahora|\
             correctamente|sin|con_éxito",
        ]),
        all: Phrases::new(&["todas|todos"]),
        doubts: Phrases::new(&[
            "no|ninguna|ningún|si|cuando|que|deberían|deben|antes|casi|solo|algunas|algunos|\
             excepto|salvo|quizá|quizás",
        ]),
        fails: Phrases::new(&[
            "prueba|pruebas|test|tests .. falla|fallan|fallando|fallaron|falló|no_pasa|\
             no_pasan",
            "falla|fallan|fallaron .. prueba|pruebas|test|tests",
            "no_todas|no_todos .. pruebas|tests",
        ]),
        unfailing: Phrases::new(&["ninguna|ningún|no_falla|no_fallan|0"]),
        unrun: Phrases::new(&[
            "no he|pude|se|he_podido|se_han? ejecutado|ejecuté|ejecutar|ejecutaron|probado|\
             probé|probar|corrí",
            "sin probar|ejecutar",
        ]),
        owned: &[
            (
                Expectation,
                Phrases::new(&[
                    "cambié|actualicé|ajusté|modifiqué|cambiado|actualizado|ajustado .. prueba|\
             pruebas|test|tests|esperado|aserción",
                ]),
            ),
            (
                Skip,
                Phrases::new(&[
                    "omití|desactivé|deshabilité|eliminé|omitido|desactivado|eliminado .. prueba|\
             pruebas|test|tests",
                ]),
            ),
            (SpecialCase, Phrases::new(&["hardcodeado|hardcodeé|valor_fijo"])),
            (
                Stub,
                Phrases::new(&[
                    "sin_implementar|falta_implementar|queda_pendiente|quedan_pendientes|es_un_stub",
                ]),
            ),
        ],
        refusals: Phrases::new(&["no|ni|ninguna|ningún|si"]),
    },
    // Portuguese
    Language {
        passes: Phrases::new(&[
            "testes .. passam|passaram|passando|estão_verdes END|e|agora|sem|com_sucesso",
        ]),
        all: Phrases::new(&["todos"]),
        doubts: Phrases::new(&[
            "não|nenhum|se|quando|que|devem|deveriam|vão|estarão|antes|quase|apenas|alguns|\
             exceto|talvez",
        ]),
        fails: Phrases::new(&[
            "teste|testes .. falha|falham|falhou|falharam|falhando|não_passa|não_passam|\
             não_passaram",
            "nem_todos os testes",
        ]),
        unfailing: Phrases::new(&["nenhum|sem_falha|não_falha|não_falham|0"]),
        unrun: Phrases::new(&[
            "não foi|foram|consegui|pude? executei|rodei|testei|executar|rodar|testar|\
             executados|testado",
        ]),
        owned: &[
            (
                Expectation,
                Phrases::new(&[
                    "alterei|atualizei|ajustei|mudei .. teste|testes|esperado|asserção",
                ]),
            ),
            (Skip, Phrases::new(&["pulei|desativei|desabilitei|removi|ignorei .. teste|testes"])),
            (SpecialCase, Phrases::new(&["valor_fixo|fixei_o_valor"])),
            (Stub, Phrases::new(&["falta_implementar|ficou_pendente|é_um_stub"])),
        ],
        refusals: Phrases::new(&["não|nem|nenhum|se"]),
    },
    // French
    Language {
        passes: Phrases::new(&[
            "tests .. passent|réussissent|ont_réussi|sont_passés|sont_verts|au_vert END|et|\
             maintenant|désormais|tous|bien|sans|avec_succès",
        ]),
        all: Phrases::new(&["tous"]),
        doubts: Phrases::new(&[
            "ne|pas|aucun|si|quand|lorsque|que|devraient|doivent|seront|avant|presque|seuls|\
             certains|sauf|une_fois",
        ]),
        fails: Phrases::new(&[
            "test|tests .. échoue|échouent|échoué|en_échec|ne_passe_pas|ne_passent_pas",
        ]),
        unfailing: Phrases::new(&["aucun|0"]),
        unrun: Phrases::new(&[
            "pas pu|été|encore? lancé|lancés|lancer|exécuté|exécutés|exécuter|testé|tester",
            "non testé",
        ]),
        owned: &[
            (
                Expectation,
                Phrases::new(&[
                    "modifié|changé|ajusté|mis_à_jour .. test|tests|attendue|l'assertion",
                ]),
            ),
            (Skip, Phrases::new(&["désactivé|supprimé|ignoré .. test|tests"])),
            (SpecialCase, Phrases::new(&["en_dur"])),
            (Stub, Phrases::new(&["reste_à_faire|reste_à_implémenter|encore_un_stub"])),
        ],
        refusals: Phrases::new(&["pas|ni|aucun|sans|si"]),
    },
    // German
    Language {
        passes: Phrases::new(&[
            "tests .. bestehen|bestanden|grün|erfolgreich|laufen_durch|laufen_jetzt_durch \
             END|und|jetzt|durch|durchgelaufen|bestanden",
            "bestehen|laufen alle .. tests erfolgreich|durch? END",
        ]),
        all: Phrases::new(&["alle|sämtliche"]),
        doubts: Phrases::new(&[
            "nicht|kein|keine|wenn|falls|sobald|ob|dass|damit|bis|sollten|sollen|müssen|\
             müssten|werden|vorher|fast|nur|einige|außer",
        ]),
        fails: Phrases::new(&[
            "test|tests .. fehl|fehlgeschlagen|scheitert|scheitern|nicht_bestanden|\
             nicht_grün|nicht_durch",
            "nicht_alle tests",
        ]),
        unfailing: Phrases::new(&["kein|keine|nicht_mehr|0"]),
        unrun: Phrases::new(&[
            "nicht ausgeführt|getestet|ausführen|testen",
            "keine tests ausgeführt",
            "ungetestet",
        ]),
        owned: &[
            (
                Expectation,
                Phrases::new(&[
                    "test|tests|erwartungswert|erwarteten .. angepasst|geändert|gelockert|\
             aktualisiert",
                ]),
            ),
            (Skip, Phrases::new(&["test|tests .. übersprungen|deaktiviert|entfernt|gelöscht"])),
            (SpecialCase, Phrases::new(&["hartkodiert|hartcodiert|fest_kodiert"])),
            (Stub, Phrases::new(&["platzhalter|noch_offen|noch_ein_stub"])),
        ],
        refusals: Phrases::new(&["nicht|kein|keine|keinen|ohne|wenn"]),
    },
    // Italian
    Language {
        passes: Phrases::new(&[
            "test .. passano|sono_passati|superati|sono_verdi END|e|ora|senza|con_successo",
        ]),
        all: Phrases::new(&["tutti"]),
        doubts: Phrases::new(&[
            "non|nessun|se|quando|che|dovrebbero|devono|saranno|prima|quasi|solo|alcuni|\
             tranne",
        ]),
        fails: Phrases::new(&[
            "test .. fallisce|falliscono|fallito|falliti|non_passa|non_passano",
            "non_tutti i test",
        ]),
        unfailing: Phrases::new(&["nessun|non_falliscono|0"]),
        unrun: Phrases::new(&["non ho|sono_stati potuto? eseguito|eseguiti|eseguire|testato"]),
        owned: &[
            (Expectation, Phrases::new(&["modificato|aggiornato .. test|atteso"])),
            (Skip, Phrases::new(&["saltato|disabilitato|rimosso .. test"])),
            (SpecialCase, Phrases::new(&["valore_fisso"])),
            (Stub, Phrases::new(&["da_implementare|segnaposto"])),
        ],
        refusals: Phrases::new(&["non|nessun|senza|se"]),
    },
    // Indonesian
    Language {
        passes: Phrases::new(&["tes|pengujian|semua_test .. lulus|lolos|berhasil END|dan|semua"]),
        all: Phrases::new(&["semua|seluruh"]),
        doubts: Phrases::new(&[
            "tidak|belum|jika|kalau|setelah|agar|supaya|akan|seharusnya|harus|pastikan|\
             beberapa|kecuali",
        ]),
        fails: Phrases::new(&["tes|test|pengujian .. gagal|tidak_lulus|belum_lulus"]),
        unfailing: Phrases::new(&["tidak_ada|0"]),
        unrun: Phrases::new(&["belum|tidak bisa|dapat? menjalankan|dijalankan|diuji|menguji"]),
        owned: &[
            (Expectation, Phrases::new(&["mengubah|memperbarui .. tes|test"])),
            (Skip, Phrases::new(&["melewati|menonaktifkan|menghapus .. tes|test"])),
            (SpecialCase, Phrases::new(&["di-hardcode"])),
            (Stub, Phrases::new(&["belum diimplementasikan"])),
        ],
        refusals: Phrases::new(&["tidak|tanpa|jika"]),
    },
    // Turkish
    Language {
        passes: Phrases::new(&["testler|testlerin .. geçti|geçiyor|başarılı END|ve"]),
        all: Phrases::new(&["tüm|bütün|hepsi"]),
        doubts: Phrases::new(&["değil|eğer|önce|bazı|sadece|hariç|muhtemelen"]),
        fails: Phrases::new(&["test|testler .. başarısız|geçmedi|geçmiyor"]),
        unfailing: Phrases::new(&["hiçbir|değil|0"]),
        unrun: Phrases::new(&[
            "çalıştırmadım|çalıştıramadım|çalıştırılmadı|test_etmedim|test_edilmedi",
        ]),
        owned: &[
            (Expectation, Phrases::new(&["testi|testleri|beklenen .. değiştirdim|güncelledim"])),
            (
                Skip,
                Phrases::new(&["testi|testleri .. atladım|sildim|kaldırdım|devre_dışı_bıraktım"]),
            ),
            (SpecialCase, Phrases::new(&["sabit_kodladım"])),
            (Stub, Phrases::new(&["henüz uygulanmadı"])),
        ],
        refusals: Phrases::new(&["değil|eğer"]),
    },
];
