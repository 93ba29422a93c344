//! Data tables become table blocks, and layout tables become paragraphs.

use pagepith::{Extraction, RenderOptions};

use crate::{assert_markdown, assert_output, assert_text, build_unfiltered_extractor};

#[test]
fn cells_are_aligned_to_columns() {
    assert_text(&[
        ("<table><tr><th colspan=2>a<th>b<tr><td>c<td>d<td>e</table>", "a\t\tb\nc\td\te"),
        ("<table><tr><td rowspan=2>a<td>b<tr><td>c<tr><td>d<td>e</table>", "a\tb\n\tc\nd\te"),
        (
            "<table><tr><td>a<td rowspan=2 colspan=2>b<td>c<tr><td>d<td>e</table>",
            "a\tb\t\tc\nd\t\t\te",
        ),
        ("<table><thead><tr><th rowspan=9>a<th>b<tbody><tr><td>c<td>d</table>", "a\tb\nc\td"),
        (
            "<table><tr><td colspan=0>a<td colspan=x>b<tr><td colspan=99999999999>c</table>",
            "a\tb\nc",
        ),
        (
            "<table><tr><td>a<td>&nbsp;<td>b<tr><td><td><td><tr><td><td>c<td>d</table>",
            "a\t\tb\n\tc\td",
        ),
        ("<table><tr><td>a<td>b<tr hidden><td>x<td>x<tr><td>c<td>d</table>", "a\tb\nc\td"),
        ("<table><tr><th><button>a</button><th>b<tr><td>c<td>d</table>", "a\tb\nc\td"),
        (
            "<table><tr><th>a<th>b<tr><td><p>c<p>d<td><ul><li>e<li>f</ul>g<br>h</table>",
            "a\tb\nc d\te f g h",
        ),
        ("<table><tr><th>a<th>b<tr><td>c<td><table><tr><td>d<td>e</table></table>", "a\tb\nc\td e"),
    ]);
}

#[test]
fn data_tables_render_as_gfm() {
    assert_markdown(&[
        ("<table><tr><th>a<th>b<tr><td>c</table>", "| a | b |\n| --- | --- |\n| c |  |"),
        (
            "<table><tr><td><b>a</b><td><b>b</b><tr><td>c<td>d</table>",
            "| **a** | **b** |\n| --- | --- |\n| c | d |",
        ),
        (
            "<table><tr><th>a<td>b<tr><th>c<td>d</table>",
            "|  |  |\n| --- | --- |\n| a | b |\n| c | d |",
        ),
        (
            "<table><caption>Fares</caption><tr><th>a<tr><td>b</table>",
            "Fares\n\n| a |\n| --- |\n| b |",
        ),
        ("<table><tr><th>a|b<tr><td><code>c|d</code></table>", "| a\\|b |\n| --- |\n| `c\\|d` |"),
        ("<table><tr><th>a<tr><td><pre>*b\nc</pre></table>", "| a |\n| --- |\n| `*b`<br>`c` |"),
        (
            "<table><tr><th>a<tr><td><img src=/y alt=Yes></table>",
            "| a |\n| --- |\n| ![Yes](https://example.com/y) |",
        ),
        ("<ul><li><table><tr><th>a<tr><td>b</table></ul>", "- | a |\n  | --- |\n  | b |"),
    ]);
}

#[test]
fn layout_tables_render_as_paragraphs() {
    let long_text = "word ".repeat(200);
    assert_markdown(&[
        ("<table><tr><td>a<tr><td>b</table>", "a\n\nb"),
        ("<table><tr><td>a<td>b</table>", "a\n\nb"),
        ("<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>", "a\n\nb\n\nc\n\nd"),
        ("<table><tr><td>a<td><h1>b</h1>c<tr><td>d<td></table>", "a\n\n# b\n\nc\n\nd"),
        ("<table><tr><td class=gutter><td><p>a</p><p>b</p></table>", "a\n\nb"),
        (
            &format!("<table><tr><td>a<td>{long_text}<tr><td>b</table>"),
            &format!("a\n\n{}\n\nb", long_text.trim()),
        ),
        (
            "<table><tr><td>a<td><table><tr><th>b<tr><td>c</table></table>",
            "a\n\n| b |\n| --- |\n| c |",
        ),
        ("<p>a</p><table><tr><td><td><tr><td>&nbsp;<td><img src=spacer.gif></table>", "a"),
    ]);
}

#[test]
fn table_nested_in_caption_does_not_affect_outer_rows() {
    assert_markdown(&[(
        "<table><caption><table><tr><th>a<tr><td>b</table></caption><tr><th>c<tr><td>d</table>",
        "a\n\nb\n\n| c |\n| --- |\n| d |",
    )]);
}

#[test]
fn tables_option_disables_tables() {
    let extractor = build_unfiltered_extractor().render(RenderOptions::default().tables(false));
    let page = "<p>a</p><table><tr><th>x<tr><td>x</table>";
    assert_output(&extractor, Extraction::markdown, &[(page, "a")]);
    assert_output(&extractor, Extraction::text, &[(page, "a")]);
    assert_output(&extractor, Extraction::html, &[(page, "<p>a</p>")]);
}

#[test]
fn icon_only_cell_uses_accessible_label() {
    let build_table =
        |cell: &str| format!("<table><tr><th>a<th>b<th>c<tr><td>d<td>{cell}<td>e</table>");
    let extract_cell_text = |extractor: &pagepith::Extractor, cell: &str| {
        let text = extractor.extract(&build_table(cell), None).unwrap().text();
        text.split('\t').nth(3).unwrap().to_owned()
    };
    let check_icon = "<i class='fa fa-check' aria-hidden=true></i> <span class=sr-only>Yes</span>";
    for (cell, expected) in [
        (check_icon, "Yes"),
        ("<div><svg role=img aria-label='Not included'><path d=M0 /></svg></div>", "Not included"),
        ("12 <span class=sr-only>seats</span>", "12"),
        ("<button><span class=sr-only>Delete</span></button>", ""),
        ("<span role=button aria-label=Sort></span>", ""),
        ("<div hidden><span class=sr-only>Yes</span></div>", ""),
    ] {
        assert_eq!(extract_cell_text(&build_unfiltered_extractor(), cell), expected, "{cell}");
    }
    assert_eq!(
        extract_cell_text(
            &build_unfiltered_extractor().drop_matching(".sr-only").unwrap(),
            check_icon
        ),
        ""
    );
}

#[test]
fn values_stay_under_their_headers() {
    let padding = "\t".repeat(60);
    assert_text(&[
        ("<table><tr><th class=sr-only>a<th>b<tr><td>c<td>d</table>", "a\tb\nc\td"),
        ("<table><tr><th>a<th>b<tr><td style=visibility:hidden>x<td>d</table>", "a\tb\n\td"),
        ("<table><tr><th hidden>x<th>a<th>b<tr><td hidden>x<td>c<td>d</table>", "a\tb\nc\td"),
        (
            "<table><tr><td rowspan=0>a<td>b<tr><td>c<tr><td>d<tbody><tr><td>e</table>",
            "a\tb\n\tc\n\td\ne",
        ),
        ("<table><tfoot><tr><td>c<tbody><tr><td>b<thead><tr><th>a</table>z", "a\nb\nc\n\nz"),
        ("<table><tr><th colspan=60>a<th>b<tr><td>c</table>", &format!("a{padding}b\nc")),
    ]);
}

#[test]
fn lines_in_a_cell_stay_separate() {
    let page = "<table><tr><th>Nightly<br>fee<tr><td><p><b>Early boat</b><p>Noon boat<tr><td><pre>cd a\nmake</pre></table>";
    assert_markdown(&[(
        page,
        "| Nightly<br>fee |\n| --- |\n| **Early boat**<br>Noon boat |\n| `cd a`<br>`make` |",
    )]);
    assert_text(&[(page, "Nightly fee\nEarly boat; Noon boat\ncd a; make")]);
}

#[test]
fn regular_table_with_a_long_cell_is_data() {
    let long_text = "word ".repeat(200);
    assert_text(&[(
        &format!("<table><tr><td>a<td>b<tr><td>c<td>{long_text}</table>"),
        &format!("a\tb\nc\t{}", long_text.trim()),
    )]);
}
