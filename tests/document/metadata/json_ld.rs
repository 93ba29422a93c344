//! Parsing JSON-LD and selecting the main entity.

use super::{URL, extract_article, parse_with_url, wrap_json_ld};

#[test]
fn invalid_json_ld_does_not_affect_other_sources() {
    let good = wrap_json_ld(r#"{"@type":"Article","datePublished":"2024-03-18"}"#);
    let entries = r#"{"@type":"Thing"},"#.repeat(50_000);
    for broken in [
        "{not json".to_owned(),
        String::new(),
        "[".repeat(100_000),
        r#"{"@graph":"#.repeat(100_000),
        format!("[{entries}1]"),
        r#"{"@type":7,"author":[[null,true]],"name":{"name":1e999}}"#.to_owned(),
    ] {
        let head = format!("{}{good}<meta name=author content='Ada Voss'>", wrap_json_ld(&broken));
        let metadata = extract_article(&head, "", "");
        assert_eq!(metadata.date.as_deref(), Some("2024-03-18"));
        assert_eq!(metadata.author.as_deref(), Some("Ada Voss"));
    }
}

#[test]
fn common_json_ld_errors_are_repaired() {
    for json in [
        "{\"@type\":\"Article\",\"name\":\"two\nlines, it\\'s\",\"author\":\"Ada Voss\"}",
        r#"{"@type":"Article","keywords":["a", ],"author":"Ada Voss",}"#,
        r#"/*<![CDATA[*/ {"@type":"Article","author":"Ada Voss"}; /*]]>*/"#,
        r#"{"@type":"Article","author":"Ada Voss","name":"cut sho"#,
    ] {
        assert_eq!(
            extract_article(&wrap_json_ld(json), "", "").author.as_deref(),
            Some("Ada Voss"),
            "{json}"
        );
    }
}

#[test]
fn article_body_is_converted_to_paragraphs() {
    let sentence = "Fish & chips are sold on the quay from noon, and on the boat when it is calm.";
    let escaped = sentence.replace('&', "&amp;");
    for body in [
        format!(r"{escaped}\n\n{escaped}"),
        format!("<p>{escaped}</p><p><b>{escaped}</b></p>"),
        format!("&lt;p&gt;{escaped}&lt;/p&gt;&lt;p&gt;{escaped}&lt;/p&gt;"),
    ] {
        let html = wrap_json_ld(&format!(r#"{{"@type":"Article","articleBody":"{body}"}}"#));
        let document = parse_with_url(URL, &html);
        let texts: Vec<_> = document.blocks().iter().map(|block| block.text()).collect();
        assert_eq!(texts, [sentence; 2], "{body}");
    }
}

const OWN_CREDIT: &str = r#""author":{"name":"Ada Voss"},"datePublished":"2024-03-18""#;
const OTHER_CREDIT: &str = r#""author":{"name":"Per Holm"},"datePublished":"2023-05-02""#;

/// Extracts the author and date from `graph`, in which `OWN`, `OTHER` and `URL` are placeholders.
fn extract_credit(graph: &str) -> Option<(String, String)> {
    let graph = graph.replace("OWN", OWN_CREDIT).replace("OTHER", OTHER_CREDIT).replace("URL", URL);
    let metadata = extract_article(&wrap_json_ld(&format!("[{graph}]")), "", "");
    assert_eq!(metadata.author.is_some(), metadata.date.is_some(), "{graph}");
    metadata.author.zip(metadata.date)
}

#[test]
fn main_entity_is_selected_at_any_position() {
    for graph in [
        r#"{"@type":"Article","url":"/bridge",OTHER},{"@type":"Article","url":"URL/",OWN}"#,
        r#"{"@type":"Article",OTHER},{"@type":"Article","mainEntityOfPage":{"@id":"URL"},OWN}"#,
        r#"{"@type":"Article","headline":"Bridge opens",OTHER},{"@type":"Article","headline":"Ferry returns",OWN}"#,
        r##"{"@type":"Article",OTHER},{"@type":"WebPage","mainEntity":{"@id":"#a"}},{"@type":"Article","@id":"URL#a",OWN}"##,
        r#"{"@type":"Article","headline":"Bridge opens",OTHER},{"@type":"Recipe","name":"Ferry returns",OWN}"#,
        r#"{"@type":"Book","name":"Ferry returns",OTHER},{"@type":"Review","name":"Ferry returns",OWN}"#,
        r#"{"@type":"VideoObject","name":"Ferry returns",OTHER},{"@type":"Article",OWN}"#,
        r#"{"@type":"Article","url":"https://partner.example/a","headline":"Ferry returns",OWN}"#,
    ] {
        assert_eq!(
            extract_credit(graph),
            Some(("Ada Voss".into(), "2024-03-18".into())),
            "{graph}"
        );
    }
}

#[test]
fn any_creative_work_type_is_read() {
    for name in [
        "APIReference",
        "Dataset",
        "Thesis",
        "PodcastEpisode",
        "SoftwareSourceCode",
        "Book",
        "Question",
        "VideoObject",
        "schema:Chapter",
    ] {
        let graph =
            format!(r#"{{"@type":"FAQPage"}},{{"@type":"{name}","name":"Ferry returns",OWN}}"#);
        assert_eq!(
            extract_credit(&graph),
            Some(("Ada Voss".into(), "2024-03-18".into())),
            "{name}"
        );
    }
}

#[test]
fn entities_of_other_content_are_ignored() {
    for graph in [
        r#"{"@type":"Product","name":"Ferry returns"},{"@type":"Review",OTHER}"#,
        r#"{"@type":"Product","name":"Ferry returns","review":{"@type":"Review",OTHER}}"#,
        r#"{"@type":"Review",OTHER},{"@type":"Review",OTHER}"#,
        r#"{"@type":"Article","url":"/bridge","headline":"Bridge opens",OTHER}"#,
        r#"{"@type":"Article","headline":"Ferry returns"},{"@type":"Book","name":"Ferry returns",OTHER}"#,
        r#"{"@type":"VideoObject","name":"Bridge opens",OTHER}"#,
        r#"{"@type":"Comment",OTHER}"#,
    ] {
        assert_eq!(extract_credit(graph), None, "{graph}");
    }
}

#[test]
fn references_and_value_objects_are_resolved() {
    for author in [
        r##""#ada""##,
        r##"{"@id":"#ada","url":"/ada"}"##,
        r#"{"name":{"@value":"Ada Voss","@language":"en"}}"#,
        r#"{"@list":[{"name":"Ada Voss"}]}"#,
        r##"{"@type":"Role","author":{"@id":"#ada"}}"##,
    ] {
        let graph = format!(
            r#"{{"@type":"Article","author":{author},"datePublished":{{"@value":"2024-03-18"}}}},{{"@type":"Person","@id":"URL#ada","name":"Ada Voss"}}"#
        );
        assert_eq!(
            extract_credit(&graph),
            Some(("Ada Voss".into(), "2024-03-18".into())),
            "{author}"
        );
    }
}

#[test]
fn article_body_is_that_of_main_entity() {
    let create_entity = |headline: &str| {
        format!(
            r#"{{"@type":"Article","headline":"{headline}","articleBody":"{}"}}"#,
            format!("{headline} on Monday after many weeks. ").repeat(8)
        )
    };
    let graph = wrap_json_ld(&format!(
        "[{},{}]",
        create_entity("Bridge opens"),
        create_entity("Ferry returns")
    ));
    let document = parse_with_url(URL, &format!("<title>Ferry returns</title>{graph}"));
    assert!(
        document
            .blocks()
            .last()
            .expect("the body must become a block")
            .text()
            .starts_with("Ferry returns on")
    );
}
