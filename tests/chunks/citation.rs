//! The headings, URLs and source ranges of chunks, and the table of contents.

use pagepith::{ChunkOptions, Extractor, RenderOptions};

use crate::{PAGE_URL, split_html};

const MANUAL: &str = "<title>Tides</title><nav><a href=/>Home</a></nav><main><h1>Tides</h1>\
    <p>The tide comes in twice a day, a little later each time.</p>\
    <h2 id=kinds>Kinds</h2><h3 id='spring tide'>Spring</h3>\
    <p>A spring tide follows the new moon and the full moon.</p>\
    <h3>Neap</h3><p>A neap tide follows the first and the third quarter.</p>\
    <section id=潮100%><h2>Tables</h2><p>A tide table gives the height for each hour of the day.</p></section></main>";

#[test]
fn chunk_has_path_from_title_down() {
    let chunks = split_html(&MANUAL.replace("<a href=/>Home</a>", ""), 90);
    let paths: Vec<String> = chunks.iter().map(|chunk| chunk.headings.join(" > ")).collect();
    assert_eq!(
        paths,
        ["Tides", "Tides > Kinds > Spring", "Tides > Kinds > Neap", "Tides > Tables"]
    );
}

#[test]
fn chunk_of_several_subsections_has_their_parent_path() {
    let chunks = split_html("<h1>Tides</h1><h2>Spring</h2><p>High.<h2>Neap</h2><p>Low.", 100);
    assert_eq!(chunks[0].headings, ["Tides"]);
}

#[test]
fn omitted_title_is_still_in_path() {
    let extractor = Extractor::new().render(RenderOptions::default().title(false));
    let chunks = extractor.extract(MANUAL, None).unwrap().chunks(&ChunkOptions::new(90)).unwrap();
    assert_eq!(chunks[0].markdown, "The tide comes in twice a day, a little later each time.");
    assert_eq!((&chunks[0].headings[..], &chunks[0].url), (&["Tides".to_owned()][..], &None));
}

#[test]
fn url_has_nearest_anchor() {
    let page = Extractor::new().extract(MANUAL, Some(&format!("{PAGE_URL}#old"))).unwrap();
    let chunks = page.chunks(&ChunkOptions::new(90)).unwrap();
    let fragments =
        chunks.iter().map(|it| it.url.as_ref().unwrap().strip_prefix(PAGE_URL).unwrap());
    assert_eq!(fragments.collect::<Vec<_>>(), ["", "#spring%20tide", "#kinds", "#%E6%BD%AE100%25"]);
}

#[test]
fn source_range_and_blocks_locate_chunk() {
    let page = pagepith::extract(MANUAL).unwrap();
    let chunk = &page.chunks(&ChunkOptions::new(90)).unwrap()[2];
    let [start, end] = chunk.source_range.unwrap();
    let source = &MANUAL[start..end];
    assert!(
        source.contains("Neap</h3><p>A neap tide follows the first and the third quarter."),
        "{source}"
    );
    assert!(!source.contains("moon") && !source.contains("Tables"), "{source}");
    let texts: Vec<&str> =
        chunk.blocks.iter().map(|&index| page.document().blocks()[index].text()).collect();
    assert_eq!(texts.join("\n\n"), chunk.text);
}

#[test]
fn table_of_contents_lists_kept_headings() {
    let page = pagepith::extract(&format!("{MANUAL}<footer><h2>Contact</h2></footer>")).unwrap();
    let entries = page.table_of_contents();
    let entries =
        entries.iter().map(|it| (it.level, it.text.as_str(), it.anchor.as_deref(), it.block));
    assert_eq!(
        entries.collect::<Vec<_>>(),
        [
            (1, "Tides", None, 1),
            (2, "Kinds", Some("kinds"), 3),
            (3, "Spring", Some("spring tide"), 4),
            (3, "Neap", None, 6),
            (2, "Tables", Some("潮100%"), 8),
        ]
    );
}
