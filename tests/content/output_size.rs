//! Every output is proportional to the input.

use pagepith::Extraction;

use crate::build_unfiltered_extractor;

fn extract_with_outlinks(page: &str) -> Extraction {
    build_unfiltered_extractor().outlinks(true).extract(page, None).unwrap()
}

#[test]
fn repeated_urls_and_attributes_do_not_multiply_the_output() {
    let (long, paragraphs) = ("x".repeat(8000), "<p>A few words of text.".repeat(2000));
    let cells = "<tr><td colspan=1000 rowspan=0>a<td>b".repeat(2000);
    for page in [
        format!("<a href=/{long}>{paragraphs}"),
        format!("<p><a href=/{long} class={long} rel={long}>{paragraphs}"),
        format!(
            "<base href=https://example.com/{long}/>{}",
            "<p><a href=a>A few words.</a>".repeat(2000)
        ),
        format!("<table>{cells}</table>"),
    ] {
        let extraction = extract_with_outlinks(&page);
        let stored = serde_json::to_string(extraction.document()).unwrap();
        for length in [extraction.markdown().len(), extraction.html().len(), stored.len()] {
            assert!(length < 3 << 20, "{length} bytes for {}", &page[..20]);
        }
        assert!(extraction.text().len() > 4000);
    }
}

#[test]
fn link_around_a_card_is_written_for_each_block() {
    let markdown = extract_with_outlinks("<a href=/x><h2>a</h2><p>b</p></a>").markdown();
    assert_eq!(markdown, "## [a](/x)\n\n[b](/x)");
}
