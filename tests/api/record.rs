//! The serialized record, and what blocks expose.

use pagepith::{Block, Document, PageRecord, RenderOptions};

use super::*;

#[test]
fn record_can_be_read_back() {
    let all_fields =
        json!({"removals": true, "outlinks": true, "fingerprint": true, "model": true});
    for overrides in [json!({}), all_fields] {
        let page = extract_page(overrides);
        let json = serde_json::to_string(&page).unwrap();
        assert_eq!(serde_json::from_str::<PageRecord>(&json).unwrap(), page.to_record());
    }
}

#[test]
fn optional_fields_follow_their_options() {
    for (option, pointers) in [
        ("removals", &["/selection/removals", "/hidden_text"][..]),
        ("outlinks", &["/outlinks"]),
        ("fingerprint", &["/content_hash", "/simhash"]),
    ] {
        for is_on in [false, true] {
            let record = json!(extract_page(json!({option: is_on})));
            assert!(pointers.iter().all(|it| record.pointer(it).is_some() == is_on), "{option}");
        }
    }
}

#[test]
fn comments_are_rendered_as_markdown_too() {
    let record = extract_page(json!({})).to_record();
    assert!(
        record.comments.contains("this really")
            && record.comments_markdown.contains("this **really**")
    );
}

#[test]
fn table_gives_its_rows_and_cells() {
    let html = "<p>a<table><tr><th colspan=2>Day<th>Tide<tr><td>Mon<td>1<td>12:00</table>";
    let document = Document::parse(html).unwrap();
    let [paragraph, table] = document.blocks() else { panic!("{document:?}") };
    assert_eq!(Vec::from_iter(table.rows()), [["Day", "", "Tide"], ["Mon", "1", "12:00"]]);
    assert!(table.has_header() && paragraph.rows().next().is_none());
}

#[test]
fn blocks_of_two_documents_share_no_element() {
    let parse = |html: &str| Document::parse(html).unwrap().blocks().to_vec();
    let (first, second) = (parse("<ol><li>a<li>b</ol>"), parse("<ol><li>c<li>d</ol>"));
    let mut blocks = [first, second].concat();
    let render = |blocks: &[Block]| RenderOptions::default().html(blocks).replace('\n', "");
    let expected = "<ol><li>a</li><li>b</li></ol><ol><li>c</li><li>d</li></ol>";
    assert_eq!(render(&blocks), expected);

    let stored: Vec<Block> = serde_json::from_value(json!(blocks)).unwrap();
    assert_eq!(render(&stored), expected);
    let merged = Document::from_blocks(stored);
    assert_eq!(render(&[merged.blocks(), &[Block::rule()]].concat()), format!("{expected}<hr>"));
    blocks[1] = blocks[1].clone().with_span(0..1, pagepith::Style::Strong).unwrap();
    assert_eq!(render(&blocks), expected.replace(">b<", "><strong>b</strong><"));
}
