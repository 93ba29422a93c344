//! The keywords of bylines, datelines and pagination links in the main languages.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::date_parser::{DateOrder, find_dates};
use crate::util::simd::Chunk;

/// The function of a keyword.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Precedes the author: `by`.
    By,
    /// Labels the author: `Author:`.
    Author,
    /// Introduces a credit for the text: `written`.
    Written,
    Published,
    Updated,
    /// Introduces a name or date that is not the page's: `photo`, `joined`.
    Unrelated,
    /// Labels the link to the next page.
    Next,
    Conjunction,
    /// A lower-case part of a name: `van`.
    Particle,
    /// Follows a name and is not part of it: `Editor`.
    JobTitle,
    /// A UI label or function word that is never part of a name: `Share`.
    Stopword,
}

const KEYWORDS: &[(Role, &str)] = &[
    (Role::By, "by von par por door av af przez بقلم بواسطة كتب كتبت كتبه إعداد द्वारा oleh від"),
    (
        Role::Author,
        "author authors author(s autor autorin autoren autor:in autor*in autorinnen autora autore \
         autrice auteur auteure auteurs författare forfatter автор авторы авторка корреспондент \
         подготовил подготовила подготовили الكاتب الكاتبة المؤلف लेखक लेखिका रिपोर्टर संवाददाता \
         yazar yazan penulis szerző kirjoittaja autorka autorzy autores autoras συντάκτης γράφει \
         نویسنده تحریر লেখক מאת",
    ),
    (
        Role::Written,
        "written words text texte texto tekst testo story article recipe artikel beitrag \
         gastbeitrag post started submitted authored contributed geschrieben verfasst écrit \
         rédigé escrito scritto geschreven skrevet skriven текст статьи материала написал \
         написала написано تقرير रिपोर्ट teksti szöveg scris napsal napsala escrit κείμενο \
         ditulis",
    ),
    (
        Role::Published,
        "published posted created date asked publish publication veröffentlicht publiziert \
         erstellt erschienen gepostet datum publié posté ligne publicado publicada fecha \
         pubblicato gepubliceerd geplaatst publicerad publisert opublikowano publikacji dodano \
         опубликовано опубликован опубликована дата публикации добавлено создано опубліковано نشر \
         نُشر النشر نشرت منشور प्रकाशित प्रकाशन पब्लिश्ड दिनांक yayınlanma yayınlandı yayın giriş \
         julkaistu udgivet publicat publikováno vydáno közzétéve megjelent δημοσίευση \
         δημοσιεύθηκε diterbitkan tayang انتشار প্রকাশ প্রকাশিত פורסם",
    ),
    (
        Role::Updated,
        "updated update modified edited revised aktualisiert aktualisierung geändert änderung \
         bearbeitet stand jour modifié modification actualizado actualización atualizado \
         aggiornato aggiornamento bijgewerkt uppdaterad oppdatert opdateret aktualizacja \
         обновлено akt upd lastmod обновлена обновлён обновлен обновление изменено изменение \
         отредактировано оновлено تحديث التحديث تعديل حُدث अपडेट अपडेटेड अद्यतन संशोधित \
         güncelleme güncellendi güncellenme päivitetty actualizat actualitzat aktualizováno \
         aktualizace frissítve ενημέρωση ενημερώθηκε diperbarui diperbaharui আপডেট עודכן",
    ),
    (
        Role::Unrelated,
        "photo photos photograph photographs photography image images illustration illustrations \
         illustrated foto fotos bild credit reviewed checked translated sponsored powered \
         designed sold sort filter shop browse trusted joined registered since registriert seit \
         until bis expires ends deadline retrieved accessed abgerufen release released developed \
         delivery born source quelle received accepted termin фото фотограф иллюстрация источник \
         редактор перевод регистрация зарегистрирован تصوير صورة المصدر ترجمة फोटो फ़ोटो तस्वीर \
         स्रोत संपादक fotoğraf kaynak kuva zdjęcie fot źródło",
    ),
    (Role::Conjunction, "and & und et y e en och og i и और ve"),
    (Role::Particle, "de del della der den van di da dos das du la le ten ter zu al el bin ibn"),
    (
        Role::JobTitle,
        "editor chief officer principal managing president vp consultant representative writer \
         reporter correspondent contributor contributing columnist senior founder co-founder ceo \
         director manager specialist expert analyst engineer redakteur redakteurin journalist \
         journalistin journaliste member moderator журналист обозреватель",
    ),
    (
        Role::Stopword,
        "share follow subscribe read reading comment comments view views all posts more about \
         home blog news last min mins minutes on in at for to with of from our your this is how \
         what why meet contact contents tags category categories facebook twitter linkedin email \
         e-mail print profile bio name login register like hello hi log sign get learn via mon \
         tue wed thu fri sat kommentaren reply search previous am um vom im für mit über teilen \
         drucken kommentar kommentare lesezeit zuletzt alle mehr uhr uncategorized allgemein \
         startseite monday tuesday wednesday thursday friday saturday sunday montag dienstag \
         mittwoch donnerstag freitag samstag sonntag null publisher undefined none pm rights reserved zur \
         unknown anonymous поделиться комментарии комментариев читать новости просмотров войти \
         подписаться все в на شارك مشاركة تعليقات تعليق أخبار الرئيسية في آخر تابع اقرأ الأحد \
         الاثنين الإثنين الثلاثاء الأربعاء الخميس الجمعة السبت शेयर करें पढ़ें बजे को में समाचार \
         होम सोमवार मंगलवार बुधवार गुरुवार शुक्रवार शनिवार रविवार tarihi paylaş",
    ),
    (
        Role::Next,
        "next older weiter nächste ältere suivant suivante siguiente successiva successivo avanti \
         próxima próximo seguinte volgende nästa neste næste następna další далее следующая 下一页 \
         下一頁 次へ 다음 nächster vorwärts nächsten continued continue следующий вперед вперёд дальше \
         наступна далі التالي التالية अगला अगले आगे sonraki seuraava következő următoarea următor \
         επόμενη επόμενο selanjutnya berikutnya następny dalej següent 下页 后页 次のページ 次のページへ 次ページ 次 \
         다음페이지",
    ),
];

/// The maximum length of a keyword.
const MAX_WORD_BYTES: usize = 36;

/// The date labels of Chinese, Japanese and Korean, which are parts of longer words.
const CJK_LABELS: &[(Role, &[&str])] = &[
    (Role::Updated, &["更新", "修改", "修订", "修訂", "改訂", "수정", "업데이트"]),
    (Role::Unrelated, &["注册", "註冊", "截止", "有效", "收稿", "締切", "開催", "가입", "마감"]),
    (
        Role::Published,
        &[
            "发布", "發布", "發佈", "发表", "發表", "出版", "时间", "時間", "日期", "公開", "配信",
            "掲載", "投稿", "作成", "입력", "등록", "승인", "작성", "송고", "게시",
        ],
    ),
];

fn iter_keywords() -> impl Iterator<Item = (&'static str, Role)> {
    KEYWORDS.iter().flat_map(|&(role, words)| words.split(' ').map(move |word| (word, role)))
}

static ASCII_ROLES: LazyLock<HashMap<(usize, u64), Role>> = LazyLock::new(|| {
    iter_keywords()
        .filter(|it| it.0.is_ascii())
        .map(|(word, role)| (compute_key(word), role))
        .collect()
});
static UNICODE_ROLES: LazyLock<HashMap<&str, Role>> =
    LazyLock::new(|| iter_keywords().filter(|it| !it.0.is_ascii()).collect());

const PREFIX_SLOT_COUNT: usize = 4096;

/// A bit for the role of each keyword, by the hash of its first letters.
static PREFIX_ROLES: [u16; PREFIX_SLOT_COUNT] = {
    let (mut slots, mut index) = ([0; PREFIX_SLOT_COUNT], 0);
    while index < KEYWORDS.len() {
        let (role, mut words) = (KEYWORDS[index].0, KEYWORDS[index].1.as_bytes());
        let mut is_word_start = true;
        while let [first, rest @ ..] = words {
            if is_word_start {
                slots[hash_prefix(words)] |= 1 << role as u16;
            }
            (is_word_start, words) = (*first == b' ', rest);
        }
        index += 1;
    }
    slots
};

/// Hashes up to four ASCII letters at the start of `word`, ignoring case.
#[inline]
const fn hash_prefix(word: &[u8]) -> usize {
    // In `ByAda`, only CSS separates the words.
    let max_length = if matches!(word, [b'B', b'y', ..]) { 2 } else { 4 };
    let (mut hash, mut length) = (0, 0);
    while length < max_length && length < word.len() && word[length].is_ascii_alphabetic() {
        (hash, length) = (37 * hash + (word[length] | 0x20) as usize, length + 1);
    }
    hash % PREFIX_SLOT_COUNT
}

/// A prefilter for [`lookup_role`]: whether one of the first `max_words` runs of letters in `text`
/// may be a keyword with one of `roles`. May return false positives.
#[inline(always)]
pub(super) fn may_contain_role(text: &str, roles: &[Role], max_words: usize) -> bool {
    let mask = roles.iter().fold(0, |mask, role| mask | 1 << *role as u16);
    let (bytes, mut offset) = (text.as_bytes(), 0);
    // The lead bytes of non-ASCII letters exclude those of punctuation.
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || matches!(byte, 0xC3..=0xE1 | 0xE3..);
    for _ in 0..max_words {
        let Some(gap) = bytes[offset..].iter().position(is_letter) else { break };
        let word = &bytes[offset + gap..];
        let length = word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        if word.get(length).is_some_and(is_letter) || PREFIX_ROLES[hash_prefix(word)] & mask != 0 {
            return true;
        }
        offset += gap + length;
    }
    false
}

/// Returns the role of `word`, ignoring case and surrounding ASCII punctuation.
pub(super) fn lookup_role(word: &str) -> Option<Role> {
    let is_word_byte =
        |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'&' || !byte.is_ascii();
    let word = &word[word.as_bytes().iter().position(is_word_byte)?
        ..=word.as_bytes().iter().rposition(is_word_byte)?];
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    if word.is_ascii() {
        return ASCII_ROLES.get(&compute_key(word)).copied();
    }
    let word = word.trim_end_matches('،');
    if word.contains(char::is_uppercase) {
        UNICODE_ROLES.get(&*word.to_lowercase())
    } else {
        UNICODE_ROLES.get(word)
    }
    .copied()
}

/// Returns the role of the date label `word`, which may also contain a CJK label: `最終更新日`.
pub(super) fn lookup_label(word: &str) -> Option<Role> {
    lookup_role(word).or_else(|| {
        let mut groups = CJK_LABELS.iter().filter(|_| !word.is_ascii());
        groups.find(|(_, labels)| labels.iter().any(|label| word.contains(label))).map(|it| it.0)
    })
}

/// Finds the label that follows the date at the start of `text`, if the line ends with a label, as
/// the Japanese `2024年3月18日 公開 2024年4月2日 更新` does.
pub(super) fn find_postfix_label(text: &str) -> Option<Role> {
    let labels = [
        ("更新", Role::Updated),
        ("公開", Role::Published),
        ("配信", Role::Published),
        ("掲載", Role::Published),
        ("投稿", Role::Published),
    ];
    let text = text.trim_end_matches([')', '）', '】']);
    labels.iter().find(|(label, _)| text.ends_with(label))?;
    let (offset, role) = labels
        .iter()
        .filter_map(|(label, role)| Some((text.find(label)?, *role)))
        .min_by_key(|it| it.0)?;
    // The label of a later date is not this one's.
    (find_dates(&text[..offset], DateOrder::Unknown).count() == 1).then_some(role)
}

/// Computes the length of `word` and an ASCII-case-insensitive hash of its prefix.
fn compute_key(word: &str) -> (usize, u64) {
    (word.len(), Chunk::load(word.as_bytes()).pack_word(word.len()))
}

/// Splits `text` at whitespace and colons.
pub(super) fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split([' ', '\n', '\t', ':', '：', '\u{A0}', '\u{3000}']).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefilter_accepts_every_keyword_in_either_ascii_case() {
        for (word, role) in iter_keywords().filter(|(word, _)| *word != "&") {
            for text in [format!("» 12 {word}:"), format!("({})", word.to_ascii_uppercase())] {
                assert!(may_contain_role(&text, &[role], 1), "{text}");
            }
        }
        assert!(!may_contain_role("Harbour news – 12 photos", &[Role::Next], 8));
    }
}
