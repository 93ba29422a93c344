//! Language detection and filtering.

use pagepith::{Error, PageRecord};

use super::*;

const GERMAN: &str =
    "<p>Die Flut kommt zweimal am Tag, und die Fischer richten sich nach dem Kalender.";

#[test]
fn language_is_detected_from_the_kept_prose() {
    let english = "the tide comes in twice a day and ".repeat(20);
    let german = format!("<html lang=en><nav>{english}</nav>{GERMAN}<pre>{english}</pre>");
    for (html, expected) in [
        (german.as_str(), Some("de")),
        ("<p>潮汐是海水在月球和太阳引力作用下产生的周期性涨落现象，每天发生两次。", Some("zh")),
        ("<p>OK", None),
        ("<p>12:00 12:50", None),
    ] {
        let page = build_extractor(json!({"detect_language": true, "main_content": false}))
            .extract(html, None)
            .unwrap();
        assert_eq!(json!(page).get("detected_language"), Some(&json!(expected)));
        assert_eq!(serde_json::from_value::<PageRecord>(json!(page)).unwrap(), page.to_record());
    }
}

#[test]
fn filter_prefers_the_detected_language_to_the_declared_one() {
    for (declared, body, codes, expected) in [
        ("en", GERMAN, json!(["fr", "DE-at"]), true),
        ("en", GERMAN, json!("en"), false),
        ("no-NO", "<p>OK", json!("nb"), true),
        ("", "<p>OK", json!("en"), false),
        // whatlang does not know Luxembourgish.
        ("lb", GERMAN, json!("lb"), true),
    ] {
        let html = format!("<html lang='{declared}'>{body}");
        let result = build_extractor(json!({"language": codes})).extract(&html, None);
        assert!(
            matches!(
                (&result, expected),
                (Ok(_), true) | (Err(Error::OtherLanguage { .. }), false)
            ),
            "{html}"
        );
    }
}
