//! Where chunks end, and how each stays valid Markdown.

use pagepith::ChunkOptions;

use crate::{assert_chunks, collect_markdown, extract_all, split_html};

#[test]
fn empty_content_has_no_chunks() {
    assert_chunks("", 100, &[]);
}

#[test]
fn section_that_fits_is_not_split() {
    let html = "<h2>Neap</h2><p>The range is at its smallest.<h2>Spring</h2><p>Twice a month.<p>The range is largest.";
    assert_chunks(
        html,
        70,
        &[
            "## Neap\n\nThe range is at its smallest.",
            "## Spring\n\nTwice a month.\n\nThe range is largest.",
        ],
    );
}

#[test]
fn small_sections_are_merged() {
    let html = "<h2>A</h2><p>One.<h2>B</h2><p>Two.<h2>C</h2><p>Three.";
    assert_chunks(html, 25, &["## A\n\nOne.\n\n## B\n\nTwo.", "## C\n\nThree."]);
}

#[test]
fn small_introduction_joins_structure_that_is_split_anyway() {
    let html = "<p>Hello.<h2>A</h2><p>The first paragraph of it.<p>The second paragraph of it.";
    assert_chunks(
        html,
        50,
        &["Hello.\n\n## A\n\nThe first paragraph of it.", "The second paragraph of it."],
    );
    let html = "<p>Run:<pre>first --line\nsecond --line\nthird --line</pre>";
    assert_chunks(
        html,
        40,
        &["Run:\n\n```\nfirst --line\nsecond --line\n```", "```\nthird --line\n```"],
    );
}

#[test]
fn rest_of_section_is_not_joined_with_next_section() {
    let html = "<h2>A</h2><p>The first paragraph of it is long enough.<p>The second paragraph.<h2>B</h2><p>Another section.";
    let chunks = split_html(html, 50);
    assert_eq!(
        collect_markdown(&chunks)[1..],
        ["The second paragraph.", "## B\n\nAnother section."]
    );
}

#[test]
fn list_is_split_between_items_and_keeps_numbers() {
    let html = "<p>A paragraph before it.<ol start=8><li>Cast off<li>Hoist<ul><li>main<li>jib</ul><li>Steer</ol>";
    assert_chunks(
        html,
        60,
        &["A paragraph before it.", "8. Cast off\n9. Hoist\n   - main\n   - jib\n10. Steer"],
    );
    assert_chunks(
        html,
        30,
        &["A paragraph before it.", "8. Cast off", "9. Hoist\n   - main\n   - jib", "10. Steer"],
    );
}

#[test]
fn split_item_and_quote_repeat_their_prefixes() {
    let html =
        "<blockquote><ol start=3><li>The tide comes in. The tide goes out.</ol></blockquote>";
    assert_chunks(html, 30, &["> 3. The tide comes in.", "> 3. The tide goes out."]);
}

#[test]
fn prefix_that_leaves_no_room_is_omitted() {
    assert_chunks(&format!("{}Deep water", "<blockquote>".repeat(10)), 12, &["Deep water"]);
}

#[test]
fn paragraph_is_split_between_sentences() {
    assert_chunks(
        "<p>It rose. We asked Dr. J. Lee why. “It is the moon.” So it is, e.g. today.",
        30,
        &["It rose.", "We asked Dr. J. Lee why.", "“It is the moon.”", "So it is, e.g. today."],
    );
    assert_chunks(
        "<p>潮水每天涨两次。他说：「真的吗？」我不知道。",
        12,
        &["潮水每天涨两次。", "他说：「真的吗？」", "我不知道。"],
    );
    assert_chunks(
        "<p>潮は満ちます。そして、また引きます。",
        12,
        &["潮は満ちます。", "そして、また引きます。"],
    );
    assert_chunks("<p>น้ำขึ้นวันละสองครั้ง น้ำลง 2 ครั้งต่อวัน", 30, &["น้ำขึ้นวันละสองครั้ง", "น้ำลง 2 ครั้งต่อวัน"]);
}

#[test]
fn long_word_is_split_between_graphemes() {
    assert_chunks("<p>a abcdefghij b", 6, &["a", "abcdef", "ghij b"]);
    assert_chunks("<p>e\u{301}e\u{301}e\u{301}", 5, &["e\u{301}e\u{301}", "e\u{301}"]);
    assert_chunks("<p>🇳🇴🇸🇪🇩🇰", 3, &["🇳🇴", "🇸🇪", "🇩🇰"]);
}

#[test]
fn excerpt_is_escaped_at_its_start() {
    assert_chunks(
        "<p>The result was - # not 1. good",
        14,
        &["The result was", "\\- # not 1.", "good"],
    );
}

#[test]
fn inline_markup_is_closed_and_reopened() {
    assert_chunks(
        "<p><b>The tide comes in. The <i>tide</i> goes out.</b>",
        30,
        &["**The tide comes in.**", "**The *tide* goes out.**"],
    );
    assert_chunks(
        "<p><a href=/t>The tide comes in. The tide goes out.</a>",
        50,
        &[
            "[The tide comes in.](https://example.com/t)",
            "[The tide goes out.](https://example.com/t)",
        ],
    );
}

#[test]
fn link_or_code_span_that_fits_is_not_split() {
    assert_chunks(
        "<p>Now you run <code>cargo test --all</code> again",
        24,
        &["Now you run", "`cargo test --all` again"],
    );
}

#[test]
fn url_longer_than_size_is_omitted() {
    let url = format!("/{}", "x".repeat(80));
    let html = format!("<p><a href={url}>Tables</a> and <a href=/c>charts</a>");
    assert_chunks(&html, 60, &["Tables and [charts](https://example.com/c)"]);
    let html = format!("<h2>Chart</h2><img src={url}.png alt='A tide chart'><p>It rises.");
    assert_chunks(&html, 60, &["## Chart\n\nA tide chart\n\nIt rises."]);
}

#[test]
fn omitted_url_does_not_end_chunk() {
    let html = format!(
        "<p>One</p><p>two <a href=/{0}>three</a></p><img src=/{0}.png><p>four",
        "x".repeat(80)
    );
    assert_chunks(&html, 60, &["One\n\ntwo three\n\nfour"]);
}

#[test]
fn gallery_is_split_between_images() {
    assert_chunks(
        "<p><img src=/a.png alt=Ebb><img src=/b.png alt=Flow></p>",
        40,
        &["![Ebb](https://example.com/a.png)", "![Flow](https://example.com/b.png)"],
    );
}

#[test]
fn code_is_fenced_again_with_its_indentation() {
    let html = "<pre class=language-py>def rise():\n    level += 1\n    return level</pre>";
    let chunks = split_html(html, 40);
    assert_eq!(
        collect_markdown(&chunks),
        ["```py\ndef rise():\n    level += 1\n```", "```py\n    return level\n```"]
    );
    assert_eq!(chunks[1].text, "    return level");
}

const TABLE: &str =
    "<table><tr><th>Day<th>Tide<tr><td>Mon<td>It is high. It is late.<tr><td>Tue<td>Low</table>";

#[test]
fn table_repeats_its_header() {
    let chunks = split_html(TABLE, 65);
    assert_eq!(
        collect_markdown(&chunks),
        [
            "| Day | Tide |\n| --- | --- |\n| Mon | It is high. It is late. |",
            "| Day | Tide |\n| --- | --- |\n| Tue | Low |",
        ]
    );
    assert_eq!(chunks[1].text, "Day\tTide\nTue\tLow");
}

#[test]
fn long_row_keeps_its_columns() {
    let chunks = split_html(TABLE, 47);
    let rows = chunks
        .iter()
        .map(|it| it.markdown.strip_prefix("| Day | Tide |\n| --- | --- |\n").unwrap());
    assert_eq!(
        rows.collect::<Vec<_>>(),
        ["| Mon |  |", "|  | It is high. |", "|  | It is late. |", "| Tue | Low |"]
    );
}

#[test]
fn table_whose_header_leaves_no_room_becomes_lines() {
    assert_chunks(TABLE, 30, &["Day | Tide", "Mon | It is high. It is late.", "Tue | Low"]);
}

#[test]
fn heading_stays_with_its_text() {
    let html = "<p>Before the heading.<h2>Spring</h2><p>The tide comes in. The tide goes out.";
    assert_chunks(
        html,
        40,
        &["Before the heading.", "## Spring\n\nThe tide comes in.", "The tide goes out."],
    );
}

#[test]
fn heading_without_room_for_text_becomes_paragraph() {
    assert_chunks("<p>Text.<h2>Last</h2>", 100, &["Text.\n\nLast"]);
    assert_chunks(
        "<h2>A heading of some length</h2><p>Whereupon it ends.",
        30,
        &["A heading of some length", "Whereupon it ends."],
    );
    assert_chunks(
        "<h2>First of two</h2><h3>Second</h3><p>Whereupon.",
        30,
        &["First of two", "### Second\n\nWhereupon."],
    );
}

fn build_cited_page(note: &str) -> String {
    format!(
        "<p>The tide turns.<sup><a href=#fn1>1</a></sup><p>A paragraph that cites nothing, and fills a chunk.\
         <ol><li id=fn1>{note}</ol>"
    )
}

#[test]
fn footnote_moves_to_chunk_that_cites_it() {
    let chunks = split_html(&build_cited_page("At noon."), 60);
    assert_eq!(
        collect_markdown(&chunks),
        [
            "The tide turns.[^1]\n\n[^1]: At noon.",
            "A paragraph that cites nothing, and fills a chunk.",
        ]
    );
    assert_eq!(
        (chunks[0].blocks.as_slice(), chunks[0].text.as_str()),
        (&[0, 2][..], "The tide turns.[1]\n\n1. At noon.")
    );
}

#[test]
fn reference_stays_footnote_before_bracket() {
    let notes = format!("<ol><li id=fn1>Short.<li id=fn2>{}</ol>", "Long. ".repeat(20));
    for (next, expected) in [
        ("<sup><a href=#fn2>2</a></sup>", "It turns.[^1]<!---->[[2]("),
        ("<sup><a href=#fn2>[2]</a></sup>", "It turns.[^1]<!---->[\\[2\\]]("),
        ("[sic]", "It turns.[^1]<!---->[sic]"),
    ] {
        let chunks =
            split_html(&format!("<p>It turns.<sup><a href=#fn1>1</a></sup>{next}{notes}"), 90);
        assert!(chunks[0].markdown.starts_with(expected), "{chunks:?}");
    }
}

#[test]
fn footnote_that_does_not_fit_stays_in_place() {
    let note = "At noon, or a little later on each following day.";
    let chunks = split_html(&build_cited_page(note), 60);
    assert!(chunks[0].markdown.contains("(https://example.com/a/b#fn1)"), "{chunks:?}");
    assert_eq!(chunks[2].markdown, format!("1. {note}"));
}

#[test]
fn overlap_repeats_whole_sentences_within_section() {
    let page = extract_all(
        "<p>One is here. Two is here. Three is here. Four is here.<h2>Next</h2><p>Five is here.",
    );
    let chunks = page.chunks(&ChunkOptions::new(30).overlap(15)).unwrap();
    assert_eq!(
        collect_markdown(&chunks),
        [
            "One is here. Two is here.",
            "Two is here. Three is here.",
            "Three is here. Four is here.",
            "## Next\n\nFive is here.",
        ]
    );
}

#[test]
fn overlap_falls_back_to_words() {
    let page = extract_all("<p>The tide comes in twice a day.<p>It is later each time.");
    let chunks = page.chunks(&ChunkOptions::new(40).overlap(12)).unwrap();
    assert_eq!(chunks[1].markdown, "twice a day.\n\nIt is later each time.");
    assert_eq!(chunks[1].blocks, [0, 1]);
}

#[test]
fn overlap_shrinks_to_keep_block_whole() {
    let page = extract_all("<p>The tide comes in twice a day.<p>It is later. It is so each time.");
    let chunks = page.chunks(&ChunkOptions::new(40).overlap(20)).unwrap();
    assert_eq!(chunks[1].markdown, "a day.\n\nIt is later. It is so each time.");
}

#[test]
fn dollar_after_line_break_in_cell_closes_no_formula() {
    let chunks = split_html("<table><tr><th>Fare<tr><td>$5<br>$6</table>", 100);
    assert!(chunks[0].markdown.ends_with("| \\$5<br>\\$6 |"), "{chunks:?}");
}
