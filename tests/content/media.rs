//! Links, images and embeds.

use pagepith::{Extraction, Extractor, RenderOptions};

use crate::{PAGE_URL, assert_markdown, assert_output, build_unfiltered_extractor};

#[test]
fn links_are_absolute_and_safe() {
    assert_markdown(&[
        ("<a href='../c?d=1&amp;e#f'>a</a>", "[a](https://example.com/c?d=1&e#f)"),
        ("<a href=' //example.org/c d '>a</a>", "[a](https://example.org/c%20d)"),
        ("<a href='/c_(d)'>[a]</a>", r"[\[a\]](https://example.com/c_\(d\))"),
        ("<base href=/c/><a href=d>a</a>", "[a](https://example.com/c/d)"),
        ("<base href=javascript:x//><a href=d>a</a>", "[a](https://example.com/a/d)"),
        ("<a href=mailto:a@example.com>a</a>", "[a](mailto:a@example.com)"),
        ("a<a href=/c> b </a>c<a href=/d></a>", "a [b](https://example.com/c) c"),
        (
            "<a href=/c><h2>a</h2>b</a>",
            "## [a](https://example.com/c)\n\n[b](https://example.com/c)",
        ),
        ("<a name=c>a</a> <a href=''>b</a>", "a b"),
    ]);
    for url in
        ["javascript:x()", " JaVa\tScript:x", "&#1;javascript:x", "vbscript:x", "data:text/html,x"]
    {
        let page = format!("<a href='{url}'>a</a><img src='{url}'><iframe src='{url}'></iframe>");
        assert_markdown(&[(&page, "a")]);
        assert_eq!(
            build_unfiltered_extractor().extract(&page, None).unwrap().html(),
            "<p>a</p>",
            "{url}"
        );
    }
}

#[test]
fn oversized_urls_are_ignored() {
    let long_path = "a".repeat(10_000);
    assert_markdown(&[
        (&format!("<a href={long_path}><p>a<p>b"), "a\n\nb"),
        (&format!("<base href=/{long_path}/><a href=c>a</a>"), "[a](c)"),
    ]);
}

#[test]
fn image_source_is_resolved_and_deduplicated() {
    let pages = [
        "<img src=/i.jpg>",
        "<img src='data:image/gif;base64,R0' data-src=/i.jpg>",
        "<img src=/low.jpg data-lazy-src=/i.jpg>",
        "<img data-src=/i_{width}.jpg src=/i.jpg>",
        "<img data-original=/i.jpg>",
        "<img nitro-lazy-src=/i.jpg width=1>",
        "<img data-lazy=true src=/i.jpg>",
        "<img data-srcset='/s.jpg 300w, /i.jpg 900w, /m.jpg 600w'>",
        "<img src=/grey.gif srcset='/s.jpg, /i.jpg 2x'>",
        "<img src=/img/lazy-placeholder.png srcset=/i.jpg>",
        "<picture><source srcset='/s.jpg 1x,/i.jpg 2x'><img></picture>",
        "<picture><source data-srcset=/i.jpg><img src='data:,'></picture>",
        "<img src='data:,'><noscript><img src=/i.jpg></noscript>",
        "<img data-src=/i.jpg><noscript><img src=/other.jpg></noscript>",
        "<noscript><img src=/i.jpg></noscript><img data-src='/i.jpg?w=9'>",
        "<img src=/i.jpg class=light><img src=/i.jpg class=dark>",
        "<amp-img src=/i.jpg><noscript><img src=/i.jpg></noscript></amp-img>",
        "<figure><button><img src=/i.jpg></button></figure>",
        "<a href=/big.jpg><img src=/i.jpg></a>",
        "<img src=/i.jpg><img src=/t.gif width=1 height=1><img src=/spacer.gif><img>",
    ];
    assert_markdown(&pages.map(|page| (page, "![](https://example.com/i.jpg)")));
}

#[test]
fn images_and_embeds_preserve_document_order() {
    assert_markdown(&[
        ("<img src=/i alt=' A [b]\n c '>", r"![A \[b\] c](https://example.com/i)"),
        ("<img srcset='/w_1,h_2/i 1x'>", "![](https://example.com/w_1,h_2/i)"),
        ("a <img src=/i> b", "a ![](https://example.com/i) b"),
        ("a<br><img src=/i>", "a\n\n![](https://example.com/i)"),
        (
            "<p><noscript><img src=/i></noscript><p><noscript><img src=/j></noscript>",
            "![](https://example.com/i)\n\n![](https://example.com/j)",
        ),
        ("Good <img src=e.png alt=🙂> <img class=emoji src=e.png alt=:wave:>", "Good 🙂 :wave:"),
        (
            "<iframe data-src=/v src=about:blank title=Film></iframe>",
            "[Film](https://example.com/v)",
        ),
        (
            "<video><source src=/v.mp4>No video</video>",
            "[https://example.com/v.mp4](https://example.com/v.mp4)",
        ),
        ("<p>a</p><iframe src=/t width=0 height=0></iframe>", "a"),
    ]);
}

#[test]
fn render_options_disable_links_and_images() {
    let page = "<a href=/c>a</a> <img src=/i alt=b>";
    let (no_links, no_images) =
        (RenderOptions::default().links(false), RenderOptions::default().images(false));
    assert_output(
        &build_unfiltered_extractor().render(no_links),
        Extraction::markdown,
        &[(page, "a ![b](https://example.com/i)")],
    );
    assert_output(
        &build_unfiltered_extractor().render(no_images),
        Extraction::markdown,
        &[(page, "[a](https://example.com/c)")],
    );
    assert_output(
        &build_unfiltered_extractor().render(no_links.images(false)),
        Extraction::html,
        &[(page, "<p>a</p>")],
    );
    let list_page = "<ul><li><img src=/i><li>a <img src=/i> b</ul><h2><img src=/i></h2>";
    assert_output(
        &build_unfiltered_extractor().render(no_images),
        Extraction::markdown,
        &[(list_page, "- a b")],
    );
}

#[test]
fn outlinks_list_all_links_with_in_content_flag() {
    let page = "<nav><a href=/ rel='Home  nofollow'><img src=l.png alt=Start></a></nav><div hidden><a href=h>Hid</a></div>\
        <p>The tide turns twice a day, as <a href=t>the <b>tables</b><br>show</a> for every harbour on this coast.\
        <a href=javascript:x()>Run</a><a href=#top>↑</a></p><map><area href=m alt=Map></map>";
    let extractor = Extractor::new().main_content(false);
    assert!(extractor.extract(page, Some(PAGE_URL)).unwrap().outlinks().is_empty());
    let page = extractor.outlinks(true).extract(page, Some(PAGE_URL)).unwrap();
    let links: Vec<_> = (page.outlinks().iter())
        .map(|link| (&link.url[19..], &*link.text, link.rel.join("+"), link.in_content))
        .collect();
    let expected = [
        ("/", "Start", "home+nofollow", false),
        ("/a/h", "Hid", "", false),
        ("/a/t", "the tables show", "", true),
        ("/a/b#top", "↑", "", false),
        ("/a/m", "Map", "", false),
    ];
    assert_eq!(
        links,
        expected.map(|(url, text, rel, in_content)| (url, text, rel.to_owned(), in_content))
    );
}

#[test]
fn picture_source_matches_a_wide_light_screen() {
    let queries = [
        ("(min-width: 800px)", true),
        ("only screen and (min-width:40em) and (max-width:100em)", true),
        ("print, (600px <= width < 2000px)", true),
        ("not all and (max-width: 600px)", true),
        ("(prefers-color-scheme: light)", true),
        ("(min-aspect-ratio: 4/3)", true),
        ("(max-width: 500px)", false),
        ("(width < 48rem)", false),
        ("(prefers-color-scheme: dark)", false),
        ("(prefers-reduced-motion: reduce)", false),
        ("(orientation: portrait)", false),
        ("(-webkit-min-device-pixel-ratio: 2)", false),
        ("print", false),
        ("(width <)", false),
    ];
    for (query, is_match) in queries {
        let page = format!("<picture><source media='{query}' srcset=/s><img src=/i></picture>");
        let expected = format!("![](https://example.com/{})", if is_match { "s" } else { "i" });
        assert_markdown(&[(&page, &expected)]);
    }
}

#[test]
fn placeholder_is_replaced_by_a_url_from_any_attribute() {
    let pages = [
        "<img src=/none.gif zoomfile=/i.jpg>",
        "<img src=/grey.png data-echo=/i.jpg data-fallback=/f.jpg>",
        "<img src='data:,' data-a-thumb=/t.jpg data-photo=/i.jpg>",
        "<img class=lazyload src=/logo.png data-url=/i.jpg>",
        "<img data-x-srcset='/s.jpg 1x, /i.jpg 2x'>",
        "<img src=/i.jpg data-zoom=/z.jpg>",
        "<img class=lazy src=/i.jpg data-pin-media=/p.jpg data-page=/about alt=b.jpg>",
    ];
    for page in pages {
        let markdown = build_unfiltered_extractor().extract(page, None).unwrap().markdown();
        assert!(markdown.ends_with("](/i.jpg)"), "{page}: {markdown}");
    }
    assert_markdown(&[("<img src=/grey-heron.jpg>", "![](https://example.com/grey-heron.jpg)")]);
}

#[test]
fn thumbnail_and_full_version_are_one_image() {
    let pages = [
        "<img src=/i-150x150.jpg><img src=/i.jpg>",
        "<div><p><img src=/i.jpg></p><p><img src=/thumbs/i.jpg></p></div>",
        "<img src='/max/60/i.jpg?q=20'><img src=/i.jpg>",
        "<img src='/i.jpg?w=40'><img src=/i.jpg>",
        "<figure><img src=/a.jpg style='filter:blur(9px)'><noscript><img src=/i.jpg></noscript></figure>",
        "<figure><img class=photo-lqip src=/a.jpg><img src=/i.jpg></figure>",
    ];
    assert_markdown(&pages.map(|page| (page, "![](https://example.com/i.jpg)")));
    let distinct_urls = [
        ["/1/i.jpg", "/2/i.jpg"],
        ["/i-1.jpg", "/i-2.jpg"],
        ["/i.php?id=1", "/i.php?id=2"],
        ["/image?url=a.jpg", "/image?url=b.jpg"],
    ];
    for [first, second] in distinct_urls {
        let page = format!("<img src='{first}'><img src='{second}'>");
        let markdown = build_unfiltered_extractor().extract(&page, None).unwrap().markdown();
        assert!(markdown.contains(first) && markdown.contains(second), "{markdown}");
    }
}

#[test]
fn repeated_image_is_removed_only_within_a_gallery() {
    let slides = "<p><img src=/a.jpg><p>A<p><img src=/b.jpg><p>B<p><img src=/a_thumb.jpg><img src=/b_thumb.jpg>";
    let count_images = |class: &str| {
        let page = format!("<div class={class}>{slides}</div>");
        build_unfiltered_extractor().extract(&page, None).unwrap().markdown().matches("![").count()
    };
    assert_eq!((count_images("photo-gallery"), count_images("steps")), (2, 4));
}

#[test]
fn smileys_and_icons_are_omitted_or_replaced_by_text() {
    assert_markdown(&[
        ("a <img src=/images/smilies/grin.gif alt='Big Grin'>", "a"),
        ("a <img class=smilie src=/s.gif> <img src=/s.gif alt=';-)'>", "a ;-)"),
        ("<img src=/pdf.png width=16 height=16 alt=PDF> Report", "Report"),
        ("<img class=icon src=/i.png> <img src=/icons/clock.svg alt=Clock> Noon", "Noon"),
        ("Press <img src=/icons/gear.png alt=Settings> twice", "Press Settings twice"),
        (
            "<table><tr><th>a<th>b<tr><td><img src=/f.png width=16 alt=Peru> Peru<td><img src=/y.png width=16 alt=Yes></table>",
            "| a | b |\n| --- | --- |\n| Peru | Yes |",
        ),
        ("<img src=/icons/saint.jpg width=600>", "![](https://example.com/icons/saint.jpg)"),
        ("<img src=/i width=30%>", "![](https://example.com/i)"),
    ]);
}

#[test]
fn object_is_an_image_an_embed_or_its_fallback() {
    assert_markdown(&[
        (
            "<object data=/f.svg title=Plan><img src=/f.png></object>",
            "![Plan](https://example.com/f.svg)",
        ),
        ("<object data=/f type=image/png></object>", "![](https://example.com/f)"),
        ("<embed src=/f.svg>", "![](https://example.com/f.svg)"),
        (
            "<object data=/r.pdf title=Report>No viewer</object>",
            "[Report](https://example.com/r.pdf)",
        ),
        ("<object data=/a.swf><img src=/i></object>", "![](https://example.com/i)"),
    ]);
}

#[test]
fn advert_and_widget_frames_are_omitted() {
    let count_embeds = |attributes: &str| {
        let page = format!("<p>a</p><iframe {attributes}></iframe>");
        build_unfiltered_extractor().extract(&page, None).unwrap().markdown().matches("](").count()
    };
    let omitted = [
        "src=https://ads.example.org/video title=Offer",
        "src=https://example.org/plugins/like.php?href=a",
        "src=https://example.org/f title=Sale width=300 height=250",
        "src=https://example.org/f id=top_ad width=900 height=300",
        "src=https://example.org/f title='3rd party ad content'",
        "src=https://widgets.example.org/weather height=300",
        "src=https://example.org/f/9a3",
    ];
    let retained = [
        "src=https://example.org/embed/9a3",
        "src=https://player.example.org/why-ads-work",
        "src=https://example.org/f title='Results by county'",
        "src=https://example.org/f width=100% height=500",
        "src=/demo.html",
    ];
    omitted.iter().for_each(|attributes| assert_eq!(count_embeds(attributes), 0, "{attributes}"));
    retained.iter().for_each(|attributes| assert_eq!(count_embeds(attributes), 1, "{attributes}"));
}
