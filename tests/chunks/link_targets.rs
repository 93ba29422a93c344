//! The ids that clean HTML keeps for its own links.

use pagepith::RenderOptions;

use crate::{PAGE_URL, build_unfiltered_extractor, extract_all};

#[test]
fn linked_ids_are_kept_and_other_ids_are_not() {
    for (target, expected) in [
        ("<h2 id=t>T</h2><h2 id=u>U</h2>", "<h2 id=\"t\">T</h2>\n<h2>U</h2>"),
        ("<a name=t></a><h2>T</h2>", "<h2 id=\"t\">T</h2>"),
        ("<section id=t><h2 id=u>T</h2><p>U</section>", "<h2 id=\"t\">T</h2>\n<p>U</p>"),
        ("<div id=t><p>T<p>U</div>", "<p><a id=\"t\"></a>T</p>\n<p>U</p>"),
        ("<dl><dt id=t>T</dl>", "<dl>\n<dt><a id=\"t\"></a>T</dt>\n</dl>"),
        ("<h2 id=t>T</h2><h2 id=t>U</h2>", "<h2 id=\"t\">T</h2>\n<h2>U</h2>"),
    ] {
        for href in ["#t", "b#t"] {
            let html =
                extract_all(&format!("<p>See <a href={href}>this part</a>.</p>{target}")).html();
            assert_eq!(html, format!("<p>See <a href=\"#t\">this part</a>.</p>\n{expected}"));
        }
    }
}

#[test]
fn fragment_is_decoded_and_id_is_escaped() {
    let html = extract_all("<p><a href='#潮\"'>See this</a><h2 id='潮\"'>T</h2>").html();
    assert_eq!(html, "<p><a href=\"#%E6%BD%AE%22\">See this</a></p>\n<h2 id=\"潮&quot;\">T</h2>");
}

#[test]
fn link_to_other_page_or_missing_target_stays_absolute() {
    let html = extract_all("<p><a href=c#t>Other</a> <a href=#u>Missing</a><h2 id=t>T</h2>").html();
    let links = format!(
        "<a href=\"https://example.com/a/c#t\">Other</a> <a href=\"{PAGE_URL}#u\">Missing</a>"
    );
    assert_eq!(html, format!("<p>{links}</p>\n<h2>T</h2>"));
}

#[test]
fn ids_need_links_but_no_page_url() {
    let html = "<p><a href=#t>See this</a><h2 id=t>T</h2>";
    let render =
        |options| build_unfiltered_extractor().render(options).extract(html, None).unwrap().html();
    assert_eq!(
        render(RenderOptions::default()),
        "<p><a href=\"#t\">See this</a></p>\n<h2 id=\"t\">T</h2>"
    );
    assert_eq!(render(RenderOptions::default().links(false)), "<p>See this</p>\n<h2>T</h2>");
}
