//! A block or a document can be kept without the rest of its page.

use pagepith::{Block, Document, Extractor, Widget};

use crate::allocator::{ALLOCATED_BYTES, FREED_BYTES};

const MAX_RETAINED_BYTES: usize = 8 << 10;

fn parse_large_page() -> Document {
    let html = "<p>A paragraph of the page.</p>".repeat(5000)
        + "<div class=sidebar><ol start=3><li><h2 id=a><a href=b>Tides</a></h2></ol></div>";
    Extractor::new().parse(&html, Some("https://example.org/")).unwrap()
}

fn count_retained_bytes<T>(value: T) -> usize {
    let (allocated, freed) = (ALLOCATED_BYTES.get(), FREED_BYTES.get());
    drop(value);
    (FREED_BYTES.get() - freed) - (ALLOCATED_BYTES.get() - allocated)
}

#[test]
fn detached_block_is_equal_and_small() {
    let block = parse_large_page().blocks().last().unwrap().clone();
    let detached = block.detach();
    assert_eq!(serde_json::to_value(&detached).unwrap(), serde_json::to_value(&block).unwrap());
    assert_eq!(detached.widget(), Some(Widget::Rail));
    assert!(count_retained_bytes(detached) < MAX_RETAINED_BYTES);
    assert!(count_retained_bytes(block) > 100 * MAX_RETAINED_BYTES);
}

#[test]
fn shrunk_document_is_equal_and_small() {
    let mut document = parse_large_page();
    document.retain(|block| block.anchor().is_some());
    let mut shrunk = document.clone();
    shrunk.shrink_to_fit();
    assert_eq!(shrunk, document);
    let render = |blocks: &[Block]| pagepith::RenderOptions::default().markdown(blocks);
    assert_eq!(render(shrunk.blocks()), render(document.blocks()));
    assert!(count_retained_bytes(shrunk) < MAX_RETAINED_BYTES);
}
