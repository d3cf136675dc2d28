"""The words and markup of walls, in lower case. No one of them proves that a page is a wall."""

from seekread.patterns import on_first_use

CHECK_TITLE = on_first_use(
    r"(?:just a moment|one moment,? please|attention required|access denied|pardon our interruption"
    r"|are you (?:a )?(?:robot|human)|(?:human|bot|robot) (?:verification|check)|security check(?:point)?"
    r"|vercel security checkpoint|client challenge|ddos-guard|making sure you.re not a bot|captcha"
    r"|access to this page has been denied|checking your browser|request rejected|verifying you are human)"
    r"\W*(?:\| cloudflare)?"
)
# What each vendor's challenge page loads. Several also watch ordinary pages, with other scripts.
CHECK_MARKUP = (
    "_cf_chl_opt", "cf-browser-verification", "captcha-delivery.com", "px-captcha", "_incapsula_resource?",
    "awswafintegration", "anubis_challenge", "/.well-known/sgcaptcha", "sec-if-cpt-container",
    "/errors/validatecaptcha",
)  # fmt: skip
WATCHING = "_incapsula_resource?swjiylwa"
CHECK_WORDS = on_first_use(
    r"(?:verify(?:ing)?|confirm|prove|make sure) (?:that )?you(?: are|.re) (?:a )?(?:human|not a (?:ro)?bot)"
    r"|checking (?:your browser|if the site connection is secure)|press (?:&|and) hold to confirm"
    r"|unusual (?:traffic|activity) from your|enable javascript and cookies to continue"
    r"|complete the (?:security check|captcha)|you(?: have|.ve) been blocked|made us think you were a bot"
    # "Not a robot", "that you are human", "checking your browser" and "unusual traffic".
    r"|(?:kein|ein) (?:roboter|bot|mensch) (?:sind|bist)"
    r"|ihr browser wird (?:über|ge)prüft|ungewöhnlichen datenverkehr"
    r"|n.êtes pas un robot|que vous êtes (?:un )?humain|vérification de votre navigateur"
    r"|no (?:eres|es|soy) un robot"
    r"|que (?:eres|es|usted es) (?:un )?(?:ser )?humano|non (?:sei|essere) un robot"
    r"|(?:sei|essere) un (?:essere )?umano|não (?:é|sou) um robô"
    r"|você é (?:um )?humano|geen robot ben|een mens bent"
    r"|nie jeste[śm] robotem|jesteś człowiekiem|nejste robot|jste člověk|inte är en robot|ikke er en robot"
    r"|et ole robotti|nem robot|nu (?:ești|sunteți) (?:un )?robot|robot olmadığı|nsan olduğunuzu|bukan robot"
    r"|không phải (?:là )?(?:người máy|robot)|δεν είστε ρομπότ"
    r"|είστε άνθρωπος|не (?:ро)?бот\b|что вы человек|ви людина"
    r"|провер(?:ка|яем) (?:ваш\w* )?браузер|لست (?:روبوت|برنامج روبوت)"
    r"|أنك إنسان|ربات نیستید|אינך רובוט|לא רובוט"
    r"|रोबोट नहीं|ไม่ใช่(?:หุ่นยนต์|บอท)|不是[机機]器人"
    r"|人[机機](?:身份)?[验驗][证證]|(?:完成|[进進]行)(?:安全)?[验驗][证證]"
    r"|[您你]是真人|(?:拖[动動]|按住).{0,4}滑[块塊]"
    r"|ロボットでは(?:ない|ありません)|人間であること|로봇이 아[님닙]|사람인지 확인"
    r"|[输輸]入[验驗][证證][码碼]|[访訪][问問][异異]常|ブラウザを確認|자동 ?입력 ?방지"
    r"|введите (?:символы|код) с картинки"
)
CONSENT_WORDS = on_first_use(
    r"before you continue to|(?:we|and our partners) use cookies|we value your privacy|uses cookies"
    r"|(?:accept|reject|allow) all\b|(?:accept|manage) cookies|cookie (?:settings|preferences)"
    r"|manage (?:privacy settings|preferences|options)|store and/or access information"
    r"|alle (?:akzeptieren|ablehnen)|(?:verwenden|nutzen) cookies|mit werbung (?:und tracking|weiterlesen)"
    r"|(?:akzeptieren|zustimmen) und weiter|tout (?:accepter|refuser)|utilisons des cookies"
    r"|accepter et continuer|(?:aceptar|rechazar) tod[oa]|utilizamos cookies|accetta tutt|alles accepteren"
)
_COOKIES = (
    r"cookie|ciasteczk|куки|çerez|eväste|süti|kakor|kolačić|slapuk|küpsis|쿠키|クッキー|คุกกี้"
    r"|تعريف الارتباط|עוגיות"
)
CONSENT_TOPIC = on_first_use(
    rf"{_COOKIES}|consent|privac|partner|personali|track|werbung|dat[aeio]"
    r"|données|prywatno|zgod|danych|соглас|данны"
    r"|конфиденц|[隐隱]私|同意|プライバシー|개인정보|동의"
)
CONSENT_SUBJECT = on_first_use(
    rf"{_COOKIES}|prywatno|\brodo\b|персональных данных|[隐隱]私|プライバシー|개인정보"
)
AGREEING = on_first_use(
    r"a[ck]{1,2}[zc]?e[pt]t|aceit|agree|zustimm|einverstanden|zgadzam"
    r"|zezw[oó]l|przejd|souhlas|přijm|súhlas|godkänn|godta"
    r"|hyväksy|elfogad|kabul|setuju|đồng ý|αποδ[οέ]χ|συμφων|приня|принима"
    r"|согла[сш]|прийн|погодж|قبول|موافق|אישור|מסכים"
    r"|ยอมรับ|同意|接受|許可|동의|허용"
)
USING = on_first_use(
    r"\buse[sd]?\b|używ|korzyst|использ|використ|kullan|använd|käyt|使用|사용|utili[sz]|usa(?:mos)?\b|gebruik"
    r"|bru[kg]|použív|χρησιμ|használ|folos|verwend|nutz|sử dụng|menggunakan|ستخدم|משתמש|ใช้"
)
ROBOT = on_first_use(r"robot|робот|ρομπότ|captcha|капч")
"""Much the same word in most languages."""
ANSWER_FIELD = on_first_use(r"""<form\b|type=["']?checkbox""")
CAPTCHA_FIELD = on_first_use(
    r"""class=["']?[^"'<>]{0,80}(?:g-recaptcha|h-captcha|cf-turnstile|smart-captcha|geetest|frc-captcha)"""
    r"""|<(?:img|input|form|iframe)\b[^<>]{0,300}captcha"""
)
OTHER_FORM = on_first_use(r"""<textarea|type=["']?(?:password|email|search)|name=["']?[qs]\b""")
PASSWORD_FIELD = on_first_use(r"""<input\s[^<>]*?\btype=["']?password""")
LOGIN_WORDS = on_first_use(
    r"\b(?:(?:sign|log)[ -]?(?:in|on)\b|anmeld|connexion|se connecter|iniciar sesi|inicia sesi|accedi"
    r"|entrar\b|inloggen|zaloguj|logowanie|войти|вход\b)|登[录錄入]|ログイン|로그인"
)
BUTTON_VALUE = on_first_use(r"""<input\b[^<>]*?value=["']([^"']*)""")
PAYWALL_WORDS = on_first_use(
    r"(?:subscribe|sign (?:in|up)|log ?in|register|become a member|create (?:a free|an) account)"
    r"(?: \w+){0,4} to (?:(?:continue|keep) reading|(?:read|unlock) (?:the|this) (?:full|rest|article|story))"
    r"|to (?:continue|keep) reading(?: this \w+)?,? (?:please |you must )?(?:subscribe|sign|log|register)"
    r"|this (?:post|article|story|content) is (?:\w+ ){0,3}(?:for|to) (?:\w+ )?(?:subscribers|members)"
    r"|keep reading with a [\w-]+ free trial|reached your (?:\w+ ){0,2}(?:limit of free|article limit)"
    r"|available to medium members only|weiterlesen mit \w+(?:\+|.plus)|nur für abonnenten"
    r"|réservée? (?:aux|à nos) abonnés|suscríbete para seguir leyendo|riservato agli abbonati"
)
PAYWALL_STEMS = (
    "read",
    "unlock",
    "subscriber",
    "member",
    "limit",
    "weiterlesen",
    "abonn",
    "leyendo",
    "abbonati",
)
"""Each of those phrases has one, and they are far quicker to look for."""
SCRIPT_WORDS = on_first_use(
    r"(?:enable|turn on|activate|requires?|needs?|without|aktivieren sie|activer) javascript"
    r"|javascript (?:is |must be |needs to be )?(?:required|disabled|not (?:available|enabled)|enabled)"
    r"|(?:aktivier|activ|attiv|ativ|abilit|habilit|włącz|wymaga|povol|zapn"
    r"|включ|увімк|треб|ενεργοπ|启用|啟用|开启|開啟"
    r"|تفعيل|تمكين|bật|เปิดใช้)\S* ?(?:\S+ ){0,2}javascript"
    r"|javascript.{0,24}?(?:aktivier|activé|activad|ativad|abilitat"
    r"|inschakel|ingeschakeld|wyłącz|отключ|включ|etkinleştir"
    r"|有効|無効|已禁用|활성화)"
)
# Where a script would draw the page, which stays when an archive or a filter has taken the scripts out:
# Discourse's splash screen, and the empty root of React, Vue, Next or Nuxt.
SHELL_MARKUP = on_first_use(r"""id=["']?(?:d-splash\b|(?:root|app|__next|__nuxt)["']?>\s*</div>)""")
