//! Messages in many languages, alone and inside a site's template.

use pagepith::ContentStatus::{self, *};

use super::extract;

/// Asserts the status of each line of `messages`, in a page whose title and markup say nothing.
#[track_caller]
fn assert_status(expected: ContentStatus, messages: &str) {
    let mut failures = Vec::new();
    for message in messages.trim().lines().map(str::trim) {
        let in_template = format!(
            "<title>Portus</title><nav><a href=/a>Alpha</a> <a href=/b>Beta</a></nav>\
             <main><p>{message}</p></main><footer>© 2026 Portus</footer>"
        );
        for html in [format!("<p>{message}</p>"), in_template] {
            let actual = extract(&html).content_status();
            failures.extend((actual != expected).then(|| format!("{actual}: {message}")));
        }
    }
    failures.dedup();
    assert!(failures.is_empty(), "expected {expected}, got\n{}", failures.join("\n"));
}

#[test]
fn missing_pages() {
    assert_status(
        NotFound,
        "We looked everywhere, but this page doesn’t exist.
        Die von Ihnen aufgerufene Seite konnte leider nicht gefunden werden.
        La page que vous cherchez n’existe pas ou a été déplacée.
        Lo sentimos, la página que buscas no existe.
        A página que você procura não foi encontrada.
        La pagina che stai cercando non esiste più.
        De pagina die je zoekt bestaat niet meer.
        Strona o podanym adresie nie istnieje.
        К сожалению, такой страницы не существует.
        На жаль, сторінку не знайдено.
        ARADIĞINIZ SAYFA BULUNAMADI
        عذراً، الصفحة التي تبحث عنها غير موجودة.
        صفحه‌ی مورد نظر شما پیدا نشد.
        आप जो पेज खोज रहे हैं वह मौजूद नहीं है।
        Maaf, halaman yang Anda cari tidak ditemukan.
        Trang bạn đang tìm không tồn tại.
        ขออภัย ไม่พบหน้าที่คุณต้องการ
        很抱歉，您要找的頁面不存在。
        お探しのページは見つかりませんでした。
        요청하신 페이지를 찾을 수 없습니다.
        Η ΣΕΛΙΔΑ ΔΕΝ ΒΡΕΘΗΚΕ",
    );
}

#[test]
fn block_pages_of_network_operators() {
    assert_status(
        AccessDenied,
        "Access to this website has been blocked under an order of the High Court.
        Diese Webseite ist aus urheberrechtlichen Gründen nicht verfügbar.
        L’accès à ce site a été bloqué en application d’une décision de justice.
        El acceso a esta página ha sido bloqueado por orden judicial.
        O site a que pretende aceder encontra-se bloqueado por ordem de uma entidade judicial.
        L’accesso al presente sito è stato disabilitato su provvedimento dell’Autorità.
        Deze website is op last van de rechter geblokkeerd.
        Dostęp do tej strony został zablokowany na podstawie ustawy.
        Доступ к информационному ресурсу ограничен на основании федерального закона.
        Доступ до цього ресурсу обмежено згідно з рішенням суду.
        Bu internet sitesine erişim mahkeme kararıyla engellenmiştir.
        تم حجب هذا الموقع وفقاً لأنظمة الدولة.
        دسترسی به تارنمای فراخوانده شده امکان‌پذیر نمی‌باشد.
        दूरसंचार विभाग के आदेश पर इस वेबसाइट को ब्लॉक कर दिया गया है।
        Situs yang Anda tuju tidak dapat diakses sesuai peraturan pemerintah.
        Trang web này đã bị chặn theo yêu cầu của cơ quan chức năng.
        เว็บไซต์นี้ถูกระงับตามคำสั่งศาล
        根据相关法律法规，该网站已被屏蔽。
        このサイトへのアクセスは管理者によって制限されています。
        해당 사이트는 관련 법률에 따라 접속이 차단되었습니다.
        Η πρόσβαση σε αυτόν τον ιστότοπο έχει διακοπεί με απόφαση της Επιτροπής.",
    );
}

#[test]
fn server_errors() {
    assert_status(
        ServerError,
        "502 Bad Gateway
        Une erreur est survenue. Merci de réessayer plus tard.
        Estamos en mantenimiento, vuelve más tarde.
        На сайте ведутся технические работы.
        系统维护中，请稍后再试。
        ただいまメンテナンス中です。",
    );
}

#[test]
fn challenges() {
    assert_status(
        BotChallenge,
        "Please solve the captcha to continue.
        Bitte bestätigen Sie, dass Sie kein Roboter sind.
        Подтвердите, что запросы отправляли вы, а не робот.
        请拖动滑块完成验证
        กรุณายืนยันว่าคุณไม่ใช่หุ่นยนต์",
    );
}

#[test]
fn login_notices() {
    assert_status(
        LoginRequired,
        "Inicia sesión para ver este contenido.
        Devam etmek için giriş yapın.
        يرجى تسجيل الدخول للمتابعة
        로그인이 필요한 서비스입니다.",
    );
}

#[test]
fn short_texts_with_similar_words_are_ok() {
    assert_status(
        Ok,
        "The coast road is blocked by snow.
        Room 404 is on the fourth floor.
        The missing dinghy was not found.
        Our boat is for sale.
        Lift maintenance takes place on Monday.
        Der Hafen ist wegen Sturm gesperrt.
        Движение по мосту ограничено до пятницы.
        港内禁止游泳。",
    );
}
