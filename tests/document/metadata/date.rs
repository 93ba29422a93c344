//! The dates of publication and modification.

use pagepith::Metadata;

use super::{PARAGRAPH, extract_article, extract_metadata, parse_with_url, wrap_json_ld};

#[test]
fn visible_date_formats_are_parsed() {
    for written in [
        "March 18, 2024",
        "Mon, Mar. 18th 2024 at 9:15",
        "18th of March 2024",
        "18-Mar-2024",
        "18. März 2024",
        "18 MARS 2024",
        "18 de marzo de 2024",
        "18 de março de 2024",
        "18 maart 2024",
        "18 marca 2024",
        "18. března 2024",
        "18 марта 2024 г.",
        "2024. március 18.",
        "2024年3月18日",
        "18.03.2024",
        "18.03.24",
        "18. 3. 2024",
        "3/18/2024",
        "2024-03-18",
        "<time datetime='2024-03-18T09:00'>last week</time>",
    ] {
        let date = extract_article("", &format!("<p>{written}</p>"), "").date;
        assert_eq!(date.as_deref(), Some("2024-03-18"), "{written}");
    }
}

#[test]
fn machine_readable_date_formats_are_parsed() {
    for (value, date) in [
        ("2024-03-18T23:30:00-05:00", Some("2024-03-18")),
        ("Mon, 18 Mar 2024 09:00:00 GMT", Some("2024-03-18")),
        ("20240318", Some("2024-03-18")),
        ("1710752400", Some("2024-03-18")),
        ("1970-01-01T00:00:00Z", None),
        ("0001-01-01T00:00:00", None),
        ("2023-02-29", None),
    ] {
        let head = format!(r#"<meta property="article:published_time" content="{value}">"#);
        assert_eq!(extract_article(&head, "", "").date.as_deref(), date, "{value}");
    }
}

#[test]
fn incomplete_and_invalid_dates_are_rejected() {
    for written in ["March 2024", "March 18", "3 days ago", "Version 1.2.10", "31 April 2024"] {
        assert_eq!(extract_article("", &format!("<p>{written}</p>"), "").date, None, "{written}");
    }
}

#[test]
fn language_resolves_ambiguous_date() {
    for (language, date) in [
        ("en-US", Some("2024-03-04")),
        ("en-GB", Some("2024-04-03")),
        ("fr", Some("2024-04-03")),
        ("en", None),
        ("", None),
    ] {
        let metadata =
            extract_article(&format!("<html lang='{language}'>"), "<p>03/04/2024</p>", "");
        assert_eq!(metadata.date.as_deref(), date, "{language}");
    }
}

#[test]
fn publication_and_modification_dates_are_distinguished() {
    for byline in [
        "<p>Updated 2 April 2024 | Published 18 March 2024</p>",
        "<p>Aktualisiert:</p><p>02.04.2024</p><p>18.03.2024</p>",
        "<p><time itemprop='dateModified' datetime='2024-04-02'>Tuesday</time> \
         <time datetime='2024-03-18'>Monday</time></p>",
    ] {
        let Metadata { date, modified, .. } = extract_article("", byline, "");
        assert_eq!(date.as_deref(), Some("2024-03-18"), "{byline}");
        assert_eq!(modified.as_deref(), Some("2024-04-02"), "{byline}");
    }
}

#[test]
fn visible_modification_date_is_fallback_for_date() {
    let shown = "<p>Last updated 2 April 2024</p>";
    assert_eq!(extract_article("", shown, "").date.as_deref(), Some("2024-04-02"));
    let published = wrap_json_ld(r#"{"@type":"Article","datePublished":"2024-03-18"}"#);
    assert_eq!(extract_article(&published, shown, "").date.as_deref(), Some("2024-03-18"));
    let modified_only = wrap_json_ld(r#"{"@type":"Article","dateModified":"2024-04-02"}"#);
    assert_eq!(extract_article(&modified_only, "", "").date, None);
}

#[test]
fn local_date_overrides_utc_date() {
    let head = r#"<meta property="article:published_time" content="2024-03-19T01:30:00Z">"#;
    let local = wrap_json_ld(r#"{"@type":"Article","datePublished":"2024-03-18T21:30:00-04:00"}"#);
    for byline in ["<p>March 18, 2024</p>", &local] {
        assert_eq!(
            extract_article(head, byline, "").date.as_deref(),
            Some("2024-03-18"),
            "{byline}"
        );
    }
}

#[test]
fn date_is_extracted_from_url() {
    for (path, date) in [
        ("2024/03/18/ferry", Some("2024-03-18")),
        ("2024/mar/18/ferry", Some("2024-03-18")),
        ("ferry-2024-03-18.html", Some("2024-03-18")),
        ("2024/03/ferry", None),
        ("2024/03/10-best-ferries", None),
    ] {
        let document = parse_with_url(&format!("https://example.com/{path}"), PARAGRAPH);
        assert_eq!(document.metadata().date.as_deref(), date, "{path}");
    }
}

#[test]
fn thread_uses_first_post_date_and_listing_has_no_date() {
    let page = |days: [u8; 3]| {
        let posts = days.map(|day| format!("<div><p>Notice</p><p>{day} March 2024</p></div>"));
        extract_metadata(&format!(
            "<h1>Ferries</h1>{}{}",
            "<p>Filter</p>".repeat(9),
            posts.concat()
        ))
    };
    assert_eq!(page([18, 19, 20]).date.as_deref(), Some("2024-03-18"));
    assert_eq!(page([20, 19, 18]).date, None);
}

#[test]
fn date_inside_paragraph_is_ignored() {
    let paragraph = PARAGRAPH.replace("Monday", "<time datetime='2024-03-18'>18 March 2024</time>");
    assert_eq!(extract_article("", &paragraph, "").date, None);
    let dateline = PARAGRAPH.replace("The island", "Kiel, 18 March 2024 – The island");
    assert_eq!(extract_article("", &dateline, "").date.as_deref(), Some("2024-03-18"));
}

#[test]
fn non_european_date_formats_are_parsed() {
    for text in [
        "发布时间：2024 年 3 月 18 日",
        "2024-03-1809:30",
        "２０２４年３月１８日",
        "二〇二四年三月十八日",
        "民國113年3月18日",
        "令和6年3月18日",
        "입력 2024. 3. 18. 오전 9:30",
        "2024년 3월 18일",
        "प्रकाशित: 18 मार्च 2024, 10:35 बजे",
        "१८ मार्च २०२४",
        "मार्च 18, 2024",
        "১৮ মার্চ ২০২৪",
        "الاثنين، 18 مارس 2024",
        "١٨ آذار ٢٠٢٤",
        "18 مارس/ آذار 2024",
        "مارس 18، 2024",
        "18 במרץ 2024",
        "18 มีนาคม 2567",
        "ngày 18 tháng 3 năm 2024",
        "18 Maret 2024",
        "2024 Mar 18",
    ] {
        let date = extract_article("", &format!("<p>{text}</p>"), "").date;
        assert_eq!(date.as_deref(), Some("2024-03-18"), "{text}");
    }
}

#[test]
fn month_names_with_two_words_or_combining_marks_are_parsed() {
    for (text, date) in [
        ("14 تشرين الأول 2024", "2024-10-14"),
        ("كانون الثاني 14, 2024", "2024-01-14"),
        ("14 अगस्त 2024", "2024-08-14"),
        ("14 फ़रवरी 2024", "2024-02-14"),
    ] {
        assert_eq!(
            extract_article("", &format!("<p>{text}</p>"), "").date.as_deref(),
            Some(date),
            "{text}"
        );
    }
}

#[test]
fn short_year_comes_first_in_cjk_languages() {
    for (language, date) in [("ko", "2024-03-18"), ("de", "2018-03-24")] {
        let metadata = extract_article(&format!("<html lang='{language}'>"), "<p>24.03.18</p>", "");
        assert_eq!(metadata.date.as_deref(), Some(date), "{language}");
    }
}

#[test]
fn non_latin_update_labels_are_recognised() {
    for line in [
        "更新时间：2024-04-02 发布时间：2024-03-18",
        "最終更新日：2024年4月2日 公開日：2024年3月18日",
        "2024年4月2日 更新 2024年3月18日 公開",
        "수정 2024.04.02 입력 2024.03.18",
        "अपडेटेड: 2 अप्रैल 2024 | प्रकाशित: 18 मार्च 2024",
        "آخر تحديث: 2 أبريل 2024 | نشر: 18 مارس 2024",
        "Изменено 2 апреля 2024 | Опубликовано 18 марта 2024",
    ] {
        let Metadata { date, modified, .. } = extract_article("", &format!("<p>{line}</p>"), "");
        assert_eq!(
            (date.as_deref(), modified.as_deref()),
            (Some("2024-03-18"), Some("2024-04-02")),
            "{line}"
        );
    }
}

fn declare_times(published: &str, modified: &str) -> String {
    wrap_json_ld(&format!(
        r#"{{"@type":"Article","datePublished":"{published}","dateModified":"{modified}"}}"#
    ))
}

#[test]
fn times_are_compared_with_their_offsets() {
    for (published, modified, expected) in [
        ("2024-03-18T23:30:00-05:00", "2024-03-19T04:40:00Z", Some("2024-03-18")),
        ("2024-03-19T01:30:00Z", "2024-03-18T23:00:00-05:00", Some("2024-03-18")),
        ("2024-03-18T01:30:00+09:00", "2024-03-17T20:00:00Z", Some("2024-03-18")),
        ("2024-03-18T09:00:00+09:00", "2024-03-18T20:00:00Z", Some("2024-03-19")),
        ("2024-03-18T20:00:00-05:00", "2024-03-18T21:00:00+09:00", None),
        ("2024-03-18T00:00:00Z", "2024-03-20T09:00:00-05:00", Some("2024-03-20")),
    ] {
        let metadata = extract_article(&declare_times(published, modified), "", "");
        assert_eq!(
            (metadata.date.as_deref(), metadata.modified.as_deref()),
            (Some("2024-03-18"), expected),
            "{published} {modified}"
        );
    }
}

#[test]
fn displayed_update_or_event_does_not_override_declared_date() {
    let head = declare_times("2024-03-18T14:00:00Z", "2024-03-19T19:00:00Z");
    for line in ["<p>19 March 2024</p>", "<p>21 June 2024</p>"] {
        assert_eq!(extract_article(&head, line, "").date.as_deref(), Some("2024-03-18"), "{line}");
    }
}

#[test]
fn declared_date_resolves_ambiguous_date() {
    let head = "<html lang='en-US'><meta property='article:published_time' content='2024-04-02T23:30:00Z'>";
    assert_eq!(extract_article(head, "<p>03/04/2024</p>", "").date.as_deref(), Some("2024-04-03"));
}

#[test]
fn citation_date_overrides_submission_date() {
    for tags in [
        "<meta name='citation_publication_date' content='2024 Mar 18'>",
        "<meta name='citation_date' content='2024/3/18'>",
        "<meta name='citation_publication_date' content='2024/05'><meta name='citation_online_date' content='2024/03/18'>",
    ] {
        assert_eq!(
            extract_article(tags, "<p>Submitted 2 January 2024</p>", "").date.as_deref(),
            Some("2024-03-18"),
            "{tags}"
        );
    }
}

#[test]
fn footer_date_needs_update_label() {
    for (footer, date) in [
        ("This page was last edited on 18 March 2024.", Some("2024-03-18")),
        ("Today is 18 March 2024", None),
    ] {
        let metadata = extract_metadata(&format!(
            "<h1>Ferry</h1>{}<footer>{footer}</footer>",
            PARAGRAPH.repeat(5)
        ));
        assert_eq!(metadata.modified.as_deref(), date, "{footer}");
    }
}

#[test]
fn visible_date_is_reconciled_with_the_declared_times() {
    for (published, modified, dateline) in [
        // Local midnight, written in UTC.
        ("2024-03-17T23:00Z", "2024-03-18T12:42Z", "18 March 2024"),
        ("2024-03-18T11:05Z", "2024-03-02T09:10Z", "2024-03-02T10:10:52+01:00 18 March 2024"),
    ] {
        let head = format!(
            "<meta property='article:published_time' content='{published}'>
             <meta property='article:modified_time' content='{modified}'>"
        );
        let date = extract_article(&head, &format!("<p>{dateline}</p>"), "").date;
        assert_eq!(date.as_deref(), Some("2024-03-18"), "{dateline}");
    }
}

#[test]
fn date_that_opens_the_lead_is_a_dateline() {
    let lead = PARAGRAPH.replacen("<p>", "<p>18. März 2024. ", 1);
    assert_eq!(extract_article("", &lead, "").date.as_deref(), Some("2024-03-18"));
}
