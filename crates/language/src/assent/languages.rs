//! The words of a yes, a no and a request for leave, in each language.
//!
//! Each list has phrases in lower case with `|` between them. Arabic script is written without
//! vowel marks, and with a bare alef.

pub(super) struct Language {
    pub(super) code: &'static str,
    /// Common words by which a sentence is known to be in it, with spaces between them.
    pub(super) marks: &'static str,
    pub(super) yes: &'static str,
    /// A yes that is an ordinary word elsewhere, such as "si". It counts only before a pause.
    pub(super) doubtful: &'static str,
    pub(super) no: &'static str,
    /// They look like a yes or a no, and may be the opposite.
    pub(super) unclear: &'static str,
    /// They add nothing to an answer or a question.
    pub(super) idle: &'static str,
    /// They make a yes depend on something.
    pub(super) conditions: &'static str,
    /// With these, those of a yes and the idle ones, an agent asks for leave without saying for what.
    pub(super) asking: &'static str,
    /// A question with one of these offers another way.
    pub(super) instead: &'static str,
    pub(super) or: &'static str,
}

/// Its answers have a grammar of their own, so only its questions are here.
pub(super) const ENGLISH: &str = "en";
/// People say these in every language.
pub(super) const BORROWED: &str = "ok|okay|yes";

pub(super) const LANGUAGES: &[Language] = &[
    Language {
        code: ENGLISH,
        marks: "the i you it to is that this shall should want with and of can may",
        yes: "",
        doubtful: "",
        no: "",
        unclear: "",
        idle: "",
        conditions: "",
        asking: "shall|should|may|can|i|we|you|your|me|it|that|this|is|are|do|go|on|ahead|run|continue|\
                 retry|try|again|anyway|still|want|sure|ready|agreed|agree|sound|sounds|good|fine|\
                 right|alright|all|with|call|thoughts|now|execute|apply|or|no|not|y|n|so",
        instead: "instead|rather",
        or: "",
    },
    Language {
        code: "es",
        marks: "el los las lo una quieres deseas puedo necesito ejecuto ejecutar ejecute sí y pero con del",
        yes: "sí|sip|claro|claro que sí|claro que si|por supuesto|de acuerdo|adelante|dale|hazlo|házlo|\
              ejecútalo|ejecutalo|ejecútala|ejecuta|ejecutar|córrelo|correlo|procede|proceder|está bien|\
              esta bien|confirmo|confirmado|aprobado|autorizo|autorizado|permitir|afirmativo|\
              si adelante|si dale|si hazlo|si claro|si por favor|si ejecútalo|si ejecutalo",
        doubtful: "si|vale",
        no: "no|nunca|ni hablar|de ninguna manera|para nada|mejor no|claro que no|todavía no|aún no|\
             ya no|no lo hagas|no lo|cancela|cancelar|cancélalo|detente|negativo",
        unclear: "no hay problema|no pasa nada|no te preocupes|no importa|no sé|no se",
        idle: "por favor|porfa|gracias|bueno|perfecto|pues|entonces|puedes|hacerlo|ejecutarlo|ahora|ya|\
               el comando|ese comando|este comando|sin problema|sin problemas|continúa|continua|\
               continuar|sigue|recomendado|recomendada",
        conditions: "pero|solo|sólo|solamente|antes|primero|después|despues|cuando|siempre que|\
                     a menos que|salvo|excepto|sin|mañana|espera|aunque|si",
        asking: "lo|la|me|te|que|quieres|quiere|deseas|desea|puedo|debo|ejecuto|ejecute|corro|corra|hago|\
                 haga|procedo|proceda|continúo|continuo|continúe|continue|sigo|siga|confirmas|confirma|\
                 autorizas|apruebas|permites|das|permiso|tu|para|a|parece bien|estás|seguro|\
                 de todos modos|de todas formas|esto|eso|con|la ejecución",
        instead: "en su lugar|en vez de|en lugar de|en cambio",
        or: "o",
    },
    Language {
        code: "pt",
        marks: "você voce não nao posso quer deseja preciso executar rodar pode isso uma os mas só eu sim em",
        yes: "pode|pode sim|pode rodar|pode executar|pode fazer|pode ir|pode seguir|pode prosseguir|\
              pode continuar|claro|claro que sim|com certeza|de acordo|vai em frente|vá em frente|\
              siga em frente|manda ver|manda bala|prossiga|prosseguir|executar|executa|faça isso|\
              faz isso|tudo bem|está bem|tá bom|ta bom|confirmo|confirmado|aprovado|autorizo|\
              autorizado|permitir|sim , continue|sim continue|sim pode|sim por favor",
        doubtful: "sim",
        no: "não|nao|nunca|de jeito nenhum|nem pensar|melhor não|claro que não|ainda não|agora não|\
             não faça isso|não execute|não rode|cancela|cancele|cancelar|negativo",
        unclear: "pois não|não tem problema|não há problema|não faz mal|não sei",
        idle: "por favor|obrigado|obrigada|valeu|beleza|perfeito|então|agora|isso|o comando|esse comando|\
               execute|rode|roda|continuar|sem problema|sem problemas|recomendado",
        conditions: "mas|porém|só|somente|apenas|antes|primeiro|depois|quando|desde que|a menos que|\
                     exceto|sem|amanhã|espere|espera|se|no|na",
        asking: "você|voce|eu|que|posso|devo|quer|deseja|continue|rodar|executo|executá-lo|rodá-lo|faço|faça|fazer|\
                 sigo|seguir|confirma|autoriza|aprova|tem certeza|mesmo assim|em frente|a execução|com",
        instead: "em vez|ao invés|no lugar",
        or: "ou",
    },
    Language {
        code: "fr",
        marks: "je tu vous le les est dois puis veux voulez faut une des pas oui mais avec ça qui",
        yes: "oui|ouais|d'accord|bien sûr|bien sur|vas-y|vas y|allez-y|allez y|fais-le|fais le|faites-le|\
              lance-la|lance-le|lancez-la|lancer|exécute|exécute-la|exécute-le|exécuter|c'est bon|ça marche|\
              entendu|je confirme|confirmé|approuvé|j'autorise|autoriser|tu peux y aller|\
              vous pouvez y aller|volontiers|oui , continue|oui continue",
        doubtful: "si",
        no: "non|jamais|surtout pas|pas question|pas maintenant|pas encore|bien sûr que non|\
             ne le fais pas|ne fais pas ça|ne le faites pas|ne la lance pas|n'exécute pas|annule|annuler|\
             arrête|je refuse",
        unclear: "",
        idle: "s'il te plaît|s'il te plait|s'il vous plaît|s'il vous plait|stp|svp|merci|parfait|bon|\
               alors|tu peux|vous pouvez|le faire|lance|la commande|cette commande|maintenant|\
               continuer|pas de problème|pas de souci|sans problème|recommandé",
        conditions: "mais|seulement|uniquement|avant|d'abord|après|quand|à condition|à moins|sauf|sans|\
                     demain|attends|attendez|plutôt|si",
        asking: "je|tu|vous|le|la|que|est-ce|on|peux|puis-je|dois|dois-je|veux|continue|veux-tu|voulez|voulez-vous|\
                 souhaitez-vous|confirmes|confirmes-tu|confirmez|confirmez-vous|l'exécute|l'exécuter|\
                 j'exécute|fais|fasse|procède|procéder|y vais|y aller|quand même|m'autorisez-vous|à|\
                 l'exécution",
        instead: "à la place|plutôt|au lieu",
        or: "ou",
    },
    Language {
        code: "it",
        marks: "il gli che vuoi devo posso eseguo eseguire procedo sì ma non per della questo è",
        yes: "sì|certo|certamente|va bene|d'accordo|vai pure|vai avanti|fai pure|fallo|procedi|procedere|\
              eseguilo|esegui|lancialo|confermo|confermato|approvato|autorizzo|consenti|si procedi|\
              si vai|si grazie|si certo|si fallo|si per favore",
        doubtful: "si|vai",
        no: "no|mai|assolutamente no|meglio di no|certo che no|non ancora|non ora|non farlo|\
             non eseguirlo|non procedere|annulla|fermati|lascia stare",
        unclear: "",
        idle: "per favore|grazie|pure|perfetto|allora|puoi|farlo|eseguirlo|ora|adesso|il comando|\
               questo comando|continua|nessun problema|consigliato",
        conditions: "ma|però|solo|soltanto|prima|dopo|quando|purché|a patto|a meno che|tranne|senza|\
                     domani|aspetta|se",
        asking: "lo|mi|che|vuoi|posso|devo|eseguo|esegua|eseguire|lancio|faccio|faccia|procedo|proceda|\
                 continuo|continuare|confermi|autorizzi|sei sicuro|comunque|vado avanti|a|l'esecuzione",
        instead: "invece|piuttosto|al suo posto",
        or: "o|oppure",
    },
    Language {
        code: "de",
        marks: "ich soll darf das der den ist und nicht sie möchtest möchten ausführen aber mit ein eine",
        yes: "jawohl|klar|na klar|natürlich|gerne|gern|einverstanden|in ordnung|mach das|mach es|mach's|\
              machs|mach ruhig|machen sie das|tu es|tu das|leg los|nur zu|führ es aus|führe es aus|\
              führ ihn aus|führe ihn aus|ausführen|bestätigt|genehmigt|erlauben|passt|ja bitte|ja mach|\
              ja klar|ja gerne|ja genau",
        doubtful: "ja",
        no: "nein|nö|nee|niemals|auf keinen fall|lieber nicht|bitte nicht|noch nicht|jetzt nicht|\
             natürlich nicht|mach das nicht|tu das nicht|nicht ausführen|lass das|lass es|abbrechen|stopp",
        unclear: "",
        idle: "bitte|danke|gut|genau|dann|jetzt|mach|mach weiter|weiter|fortfahren|kannst du machen|\
               den befehl|diesen befehl|kein problem|empfohlen",
        conditions: "aber|nur|wenn|falls|sofern|erst|zuerst|vorher|bevor|nachdem|außer|ohne|morgen|\
                     später|warte|stattdessen",
        asking: "soll|darf|kann|ich|es|das|ihn|du|sie|ist|möchtest|möchten|willst|dass|ausführe|fortfahre|\
                 weitermachen|machen|tun|trotzdem|wirklich|bist|sicher|bestätigst|bestätigen|damit|so",
        instead: "stattdessen|anstatt|lieber",
        or: "oder",
    },
    Language {
        code: "id",
        marks: "saya anda kamu apakah ini itu yang dan untuk tidak boleh jalankan menjalankan dengan tapi",
        yes: "iya|oke|baik|baiklah|boleh|silakan|silahkan|setuju|tentu|tentu saja|lanjut|lanjutkan|\
              jalankan|lakukan|izinkan|ya silakan|ya lanjut|ya lanjutkan|ya jalankan|ya boleh",
        doubtful: "ya",
        no: "tidak|jangan|nggak|enggak|gak|tidak usah|tidak boleh|jangan dulu|belum|batal|batalkan",
        unclear: "tidak apa-apa|tidak apa apa|tidak masalah|gak apa-apa|nggak apa-apa|jangan khawatir",
        idle: "tolong|terima kasih|makasih|saja|aja|sekarang|perintahnya|perintah itu|perintah ini|\
               dijalankan|direkomendasikan",
        conditions: "tapi|tetapi|namun|hanya|cuma|kalau|jika|asal|asalkan|dulu|sebelum|setelah|kecuali|\
                     tanpa|besok|nanti|tunggu",
        asking: "apakah|apa|saya|anda|kamu|ingin|mau|bolehkah|perlu|harus|bisa|menjalankan|menjalankannya|\
                 melanjutkan|melanjutkannya|yakin|tetap|ini|itu",
        instead: "sebagai gantinya|alih-alih",
        or: "atau",
    },
    Language {
        code: "ru",
        marks: "я вы ты это мне нужно можно ли и в не на что выполнить запустить продолжить",
        yes: "да|ага|конечно|хорошо|ладно|ок|окей|давай|давайте|можно|выполняй|выполняйте|выполни|\
              выполнить|запускай|запускайте|запусти|запустить|делай|действуй|вперёд|вперед|согласен|\
              согласна|подтверждаю|разрешаю|разрешить|одобряю",
        doubtful: "da",
        no: "нет|не|неа|да нет|не надо|не нужно|не стоит|нельзя|никогда|ни в коем случае|конечно нет|\
             пока нет|отмена|отмени|отменить|стоп|запрещаю|nyet",
        unclear: "да ладно|нет проблем|не вопрос|не против|не возражаю|не знаю|давай давай",
        idle: "пожалуйста|спасибо|отлично|можешь|можете|это|её|ее|его|команду|эту команду|сейчас|\
               продолжай|продолжайте|продолжить|без проблем|рекомендуется",
        conditions: "но|только|если|сначала|сперва|после|перед|когда|при условии|кроме|без|завтра|потом|\
                     позже|подожди",
        asking: "мне|я|вы|ты|ли|могу|хотите|хочешь|чтобы|выполнил|выполнять|выполняю|запустил|запускать|\
                 запускаю|продолжать|продолжаем|подтверждаете|подтверждаешь|разрешаете|разрешаешь|\
                 уверены|всё равно|все равно|выполнение|запуск",
        instead: "вместо",
        or: "или",
    },
    Language {
        code: "zh",
        marks: "吗 嗎 的 我 你 您 是否 执行 執行 需要 继续",
        yes: "是|是的|对|對|对的|好|好的|好啊|行|可以|没问题|沒問題|当然|當然|同意|确认|確認|确定|確定|批准|\
              允许|允許|执行|執行|运行|運行|去做|做吧",
        doubtful: "",
        no: "不|否|不是|不对|不對|不行|不要|不要了|不用|不用了|不可以|不能|不同意|不允许|不允許|别|別|先别|先不要|\
             算了|取消|停止|拒绝|拒絕",
        unclear: "不要紧|不要緊|不错|不錯|不确定|不確定|不知道|行了|好了|是吧|对吧",
        idle: "请|請|吧|啊|的|嗯|谢谢|謝謝|你|直接|就|现在|現在|它|这个命令|這個命令|该命令|此命令|\
               这条命令|命令|继续|繼續|推荐|推薦",
        conditions: "但|不过|不過|可是|只|如果|要是|先|之前|之后|之後|以后|除了|除非|前提|等|明天",
        asking: "吗|嗎|呢|我|您|是否|要|要不要|需要|想|让|讓|能|仍然|仍|这样|這樣|做|此操作|这个操作|上述",
        instead: "改用|改为|改為|改成|代替|换成|換成",
        or: "还是|還是|或者",
    },
    Language {
        code: "ja",
        marks: "を ます です して しょう か の",
        yes: "はい|ええ|うん|どうぞ|いいですよ|お願いします|おねがいします|お願い|了解|了解しました|承知しました|承認|許可|\
              もちろん|オーケー|実行|進めて|やって|問題ありません|問題ない|構いません|かまいません",
        doubtful: "",
        no: "いいえ|いや|いえ|ううん|だめ|ダメ|駄目|やめて|やめる|止めて|やらないで|実行しないで|\
             実行しない|実行しません|中止|キャンセル|却下|拒否",
        unclear: "",
        idle: "ください|下さい|して|します|する|です|よ|ね|それで|それを|そのまま|\
               ありがとうございます|ありがとう|続けて|続行|コマンドを|このコマンドを|そのコマンドを|推奨",
        conditions: "ただし|でも|けど|ですが|なら|たら|場合|だけ|のみ|先に|まず|前に|後で|てから|以外|明日|待って",
        asking: "か|も|これを|このまま|本当に|よろしい|宜しい|よい|いい|良い|でしょう|しましょう|進めます|\
                 続けます|いただけます|を",
        instead: "代わりに|かわりに",
        or: "それとも|または",
    },
    Language {
        code: "ko",
        marks: "까요 니까 을 를 실행 진행",
        yes: "네|넵|예|응|그래|그래요|좋아|좋아요|좋습니다|물론|물론이죠|오케이|승인|허용|동의|진행|실행|\
              그렇게 해",
        doubtful: "",
        no: "아니|아니요|아니오|아뇨|아니야|안 돼|안돼|안 돼요|안돼요|안 됩니다|하지 마|하지마|하지 마세요|\
             하지마세요|실행하지 마|실행하지 마세요|진행하지 마|진행하지 마세요|싫어|취소|중지|거부",
        unclear: "",
        idle: "해|요|줘|주세요|하세요|합니다|해도 돼|해도 됩니다|부탁해|부탁드립니다|감사합니다|고마워|\
               그대로|지금|계속|이 명령을|이 명령어를|권장|추천",
        conditions: "하지만|근데|그런데|대신|단|먼저|전에|후에|다음에|경우|다면|으면|하면|만|빼고|내일|나중에|잠깐",
        asking: "할까요|해도|될까요|되나요|됩니까|하시겠습니까|하시겠어요|드릴까요|괜찮을까요|괜찮으신가요|\
                 정말|그래도|이대로",
        instead: "대신",
        or: "아니면|또는",
    },
    Language {
        code: "hi",
        marks: "क्या मैं है हैं को के इसे आप kya hai karo kar",
        yes: "हाँ|हां|जी हाँ|जी हां|हाँ जी|हां जी|ठीक है|बिल्कुल|बिलकुल|ज़रूर|जरूर|कर दो|कर दीजिए|करो|\
              चला दो|चला दीजिए|चलाओ|चलाइए|चलाएं|चलाएँ|आगे बढ़ो|आगे बढ़ें|आगे बढ़िए|मंज़ूर है|मंजूर है|अनुमति है|\
              haan|haanji|haan ji|ji haan|theek hai|thik hai|bilkul|zaroor|kar do|kardo|karo|chala do|chalao",
        doubtful: "",
        no: "नहीं|नही|ना|मत|जी नहीं|बिल्कुल नहीं|अभी नहीं|कभी नहीं|रहने दो|रुको|रद्द करो|रद्द करें|\
             nahi|nahin|ji nahi|bilkul nahi|abhi nahi|mat karo|mat chalao|rehne do|ruko",
        unclear: "",
        idle: "जी|कृपया|धन्यवाद|शुक्रिया|इसे|उसे|अब|अभी|यह कमांड|कोई बात नहीं|ji|please|ise|abhi|shukriya",
        conditions: "लेकिन|पर|मगर|अगर|यदि|सिर्फ|सिर्फ़|केवल|पहले|बाद|जब|बिना|कल|lekin|magar|agar|sirf|pehle|baad",
        asking: "क्या|मैं|आप|चाहते|हैं|है|कि|यह|चलाऊँ|चलाऊं|चला|दूँ|दूं|करूँ|करूं|कर|सकता|हूँ|हूं|आगे|बढ़ूँ|बढ़ूं|\
                 जारी|रखूँ|रखूं|kya|main|chalaun|chala|doon|dun|karun|kar",
        instead: "बजाय|की जगह",
        or: "या",
    },
    Language {
        code: "bn",
        marks: "কি আমি আপনি এটি এটা এই করতে",
        yes: "হ্যাঁ|হ্যা|হাঁ|জি|জ্বি|জ্বী|ঠিক আছে|আচ্ছা|অবশ্যই|করো|করুন|করে দাও|করে দিন|চালাও|চালান|\
              চালিয়ে দাও|চালিয়ে দিন|এগিয়ে যাও|এগিয়ে যান|অনুমতি দিলাম",
        doubtful: "",
        no: "না|জি না|জ্বি না|এখন না|কখনো না|করো না|কোরো না|করবেন না|চালাবেন না|চালিও না|দরকার নেই|থামো|\
             থামুন|বাতিল|বাতিল করুন",
        unclear: "",
        idle: "দয়া করে|অনুগ্রহ করে|ধন্যবাদ|এটা|এটি|এখন|কমান্ডটি|সমস্যা নেই",
        conditions: "কিন্তু|তবে|যদি|শুধু|কেবল|আগে|পরে|ছাড়া|কাল",
        asking: "কি|আমি|আপনি|চান|যে|চালাব|চালাবো|চালাই|চালাতে|চালিয়ে|করব|করবো|করতে|পারি|এগিয়ে|যাব|যাবো|দেব",
        instead: "পরিবর্তে|বদলে",
        or: "নাকি|অথবা",
    },
    Language {
        code: "ar",
        marks: "هل في من ان هذا الامر تريد",
        yes: "نعم|اجل|ايوه|ايوا|حسنا|تمام|طيب|موافق|موافقة|اوافق|بالتاكيد|اكيد|طبعا|تفضل|نفذ|نفذه|نفذها|\
              شغله|افعل|افعلها|افعل ذلك|لا مانع",
        doubtful: "",
        no: "لا|كلا|ابدا|ليس الان|بالتاكيد لا|طبعا لا|لا تفعل|لا تنفذ|لا تنفذه|توقف|الغاء|ارفض",
        unclear: "لا باس|لا مشكلة|لا اعرف|لا تقلق",
        idle: "من فضلك|لو سمحت|رجاء|شكرا|الان|الامر|هذا الامر|يمكنك|ذلك|تابع|استمر",
        conditions: "لكن|ولكن|بس|فقط|اذا|ان|لو|بشرط|قبل|بعد|اولا|الا|بدون|غدا|انتظر",
        asking: "هل|تريد|تريدني|مني|يمكنني|انفذ|انفذه|اشغله|اتابع|استمر|المتابعة|تنفيذ|تنفيذه|التنفيذ|\
                 توافق|على|تسمح|لي|تؤكد|ان",
        instead: "بدلا",
        or: "ام|او",
    },
    Language {
        code: "ur",
        marks: "کیا میں ہے ہیں کو کے اسے اپ",
        yes: "ہاں|جی|جی ہاں|ہاں جی|ٹھیک ہے|بالکل|ضرور|کر دو|کر دیں|کرو|کریں|چلا دو|چلا دیں|چلاؤ|چلائیں|\
              اگے بڑھیں|اگے بڑھو|اجازت ہے|منظور ہے",
        doubtful: "",
        no: "نہیں|نہ|مت|جی نہیں|بالکل نہیں|ابھی نہیں|ہرگز نہیں|رہنے دو|رہنے دیں|رکو|رکیں|منسوخ کریں",
        unclear: "",
        idle: "براہ کرم|مہربانی|شکریہ|اسے|اب|ابھی|یہ کمانڈ|کوئی بات نہیں",
        conditions: "لیکن|مگر|اگر|صرف|پہلے|بعد|جب|بغیر|کل",
        asking: "کیا|میں|اپ|چاہتے|ہیں|ہے|کہ|یہ|چلاؤں|چلا|دوں|کروں|کر|سکتا|ہوں|اگے|بڑھوں|جاری|رکھوں",
        instead: "بجائے|کی جگہ",
        or: "یا",
    },
];
