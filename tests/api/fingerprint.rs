//! `content_hash` and `simhash`.

use super::*;

fn extract_html(html: &str) -> Extraction {
    build_extractor(json!({"fingerprint": true})).extract(html, None).unwrap()
}

/// The expected values were computed from the documented definitions, with Python's xxhash.
#[test]
fn fingerprints_never_change() {
    let content = "<h1>Tides</h1><p>The tide comes in twice a day, über 潮水.";
    for html in [content.to_owned(), format!("<nav>Home</nav>{}", content.replace("in ", "in<br>"))]
    {
        let record = extract_html(&html).to_record();
        assert_eq!(record.content_hash.as_deref(), Some("4fadab15681884f58e729af9ccdb327c"));
        assert_eq!(record.simhash.as_deref(), Some("1a05378645301d00"));
    }
}

#[test]
fn edit_changes_the_content_hash_and_few_bits_of_the_simhash() {
    let build_text =
        |word: &str| String::from_iter((0..300).map(|index| format!("{word}{index} ")));
    let texts = [build_text("ebb"), build_text("ebb").replace("ebb150", "x"), build_text("flood")];
    let [original, edited, other] = texts.map(|text| extract_html(&format!("<p>{text}")));
    assert_ne!(original.content_hash(), edited.content_hash());
    assert!((original.simhash() ^ edited.simhash()).count_ones() <= 6);
    assert!((original.simhash() ^ other.simhash()).count_ones() >= 20);
}
