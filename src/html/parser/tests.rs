//! Differential tests of the lexer front end against scraper.

use std::fmt::Write;
use std::io::Read;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use scraper::Html;

use super::*;
use crate::Document;
use crate::html::attr::Attr;

/// Serializes a tree with all end tags. Dropped elements have a `!`, and dropped text is in
/// brackets.
fn serialize_tree(tree: &Tree) -> String {
    let (mut markup, mut open) = (String::new(), Vec::<Node>::new());
    for node in tree.root().descendants() {
        while let Some(closed) = open.pop_if(|last| node.parent() != Some(*last)) {
            write!(markup, "</{}>", closed.name()).unwrap();
        }
        if node.tag().is_none() {
            let text = node.text().replace('<', "&lt;");
            markup += &if node.is_dropped() { format!("[{text}]") } else { text };
            continue;
        }
        let mut attrs: Vec<_> = node.attrs().collect();
        attrs.sort();
        write!(markup, "<{}{}", if node.is_dropped() { "!" } else { "" }, node.name()).unwrap();
        for attr in attrs {
            write!(markup, " {attr}={:?}", node.attr(attr).unwrap()).unwrap();
        }
        markup.push('>');
        open.push(node);
    }
    open.iter().rev().for_each(|closed| write!(markup, "</{}>", closed.name()).unwrap());
    markup
}

fn parse_with_lexer(page: &str, selectors: &Selectors) -> String {
    serialize_tree(&parse(page, &Limits::default(), selectors).unwrap())
}

fn parse_with_scraper(html: &Html, selectors: &Selectors) -> String {
    serialize_tree(&convert_scraper_tree(html, &Limits::default(), selectors).unwrap())
}

fn extract_body(markup: &str) -> &str {
    markup.split_once("body>").unwrap().1.rsplit_once("</body>").unwrap().0
}

/// Returns the first difference between the front ends on `page`, in the tree or in the document.
fn find_difference(page: &str) -> Option<String> {
    let no_selectors = Selectors::default();
    let html = Html::parse_document(page);
    let json = |document: Result<Document, Error>| {
        let mut document = document.unwrap();
        document.map_source_ranges(|_| None);
        serde_json::to_string(&document).unwrap()
    };
    let standard = parse_with_syntax(page, Syntax::StandardHtml, &Limits::default(), &no_selectors);
    let (mut actual, mut expected) =
        (serialize_tree(&standard.unwrap()), parse_with_scraper(&html, &no_selectors));
    // The documents are equal only if no missing end tag was recovered.
    if actual == parse_with_lexer(page, &no_selectors) {
        actual += &json(crate::html::Reader::default().read_html(page, None));
        expected += &json(Document::from_parsed(&html, None));
    }
    let common_len = actual.chars().zip(expected.chars()).take_while(|(a, b)| a == b).count();
    let excerpt =
        |text: &str| String::from_iter(text.chars().skip(common_len.saturating_sub(80)).take(200));
    (actual != expected)
        .then(|| format!("lexer: {:?}\nscraper: {:?}", excerpt(&actual), excerpt(&expected)))
}

const NAMES: &str = "a b i font nobr em p div section address ul ol li dl dd dt h1 h2 pre listing \
    span button form input select option optgroup hr br img image table caption colgroup col tbody \
    tr td th template object html head body frameset frame meta script style title textarea xmp \
    iframe noembed noframes noscript svg math mi desc foreignObject annotation-xml linearGradient \
    ruby rt path g caption link label dialog summary DIV ScRiPt my-own-element my-own-element-with-a-long-name x\0y é";

const ATTRIBUTES: &[&str] = &[
    " class=a",
    " class='a'",
    " CLASS=\"b c\"",
    " id=x id=y",
    " href='?a=1&copy=2&amp;b&lt'",
    " hidden",
    " href=\"/a-value-that-is-longer-than-32-bytes?a&amp;b\"",
    " id=\"\"",
    " title = \"a>b\r\nc\0\"",
    " type=hidden",
    " type='application/ld+json'",
    " color=red",
    " x=1",
    " x=2",
    " encoding=text/html",
    " xlink:href=u",
    " xml:lang=de",
    " alt=",
    " src=a/",
    "/",
    " / ",
    " =",
    " \"",
    "lang=en",
    " shadowrootmode=open",
    " data-lazy-srcset=&notin;",
];

const FRAGMENTS: &[&str] = &[
    "word",
    " ",
    "\n",
    "\r\n",
    "\r",
    "\t\x0C",
    "\0",
    "é中",
    " a longer run of text ",
    "<",
    "</",
    ">",
    "</>",
    "<>",
    "-",
    "--",
    "<!--",
    "-->",
    "--!>",
    "<!-->",
    "<!--->",
    "<!",
    "<?x?>",
    "</ x>",
    "<![CDATA[",
    "]]>",
    "]",
    "<!DOCTYPE html>",
    "<!doctype html public '-//W3C//DTD HTML 3.2//EN'>",
    "<script type='math/tex'>",
    "<!--<script>",
    "</script ",
    "</script>",
    "&",
    "&amp",
    "&amp;",
    "&notit;",
    "&notin;",
    "&ampx",
    "&#65",
    "&#x41;",
    "&#0;",
    "&#x80;",
    "&#xD800;",
    "&#99999999999;",
    "&#",
    "&#x;",
    "&#10;",
    "&#13;",
    "&nosuch;",
    "&nbsp;",
    "&#8217;",
    "&#159;",
    "&#;",
    "&;",
    "\"",
    "'",
    "=",
];

fn generate_tag_soup(fragments: usize) -> impl Strategy<Value = String> {
    let name = || prop::sample::select(Vec::from_iter(NAMES.split(' ')));
    let attributes = || prop::collection::vec(prop::sample::select(ATTRIBUTES), 0..3);
    let fragment = prop_oneof![
        3 => name().prop_map(|name| format!("<{name}>")),
        3 => (name(), attributes()).prop_map(|(name, attrs)| format!("<{name}{}>", attrs.concat())),
        3 => name().prop_map(|name| format!("</{name}>")),
        1 => (name(), attributes()).prop_map(|(name, attrs)| format!("</{name}{}>", attrs.concat())),
        7 => prop::sample::select(FRAGMENTS).prop_map(str::to_owned),
    ];
    // The fast path starts only after the body is open.
    (prop::sample::select(&["", "<body>"][..]), prop::collection::vec(fragment, 0..fragments))
        .prop_map(|(start, fragments)| start.to_owned() + &fragments.concat())
}

/// Generates mostly well-nested elements, which exercise the fast path.
fn generate_nested_elements() -> impl Strategy<Value = String> {
    let names = "a b b i p div ul li dl dd h1 h2 span button svg path g table td select pre form \
        img script noscript template object font label x-y table tbody tr tr td th li dt option title \
        clipPath style o:p hgroup legend embed base";
    let element = move |content: BoxedStrategy<String>| {
        let name = prop::sample::select(Vec::from_iter(names.split(' ')));
        let children = prop::collection::vec(content, 0..4);
        let parts = (name, prop::sample::select(ATTRIBUTES), children, prop::bool::weighted(0.85));
        parts.prop_map(|(name, attr, children, closed)| {
            let end = if closed { format!("</{name}>") } else { String::new() };
            format!("<{name}{attr}>{}{end}", children.concat())
        })
    };
    let leaf = prop_oneof![3 => Just("x".to_owned()), 2 => Just("\n".to_owned()), 1 => generate_tag_soup(3)];
    let elements = prop::collection::vec(leaf.prop_recursive(8, 200, 2, element), 1..4);
    // The lexer reads the last bytes of a page without SIMD.
    elements.prop_map(|elements| format!("<body>{}{:64}", elements.concat(), ""))
}

fn create_seeded_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn assert_agreement_on_every_prefix(page: &str) {
    for prefix in (0..=page.len()).filter_map(|end| page.get(..end)) {
        assert_eq!(find_difference(prefix), None, "{prefix:?}");
    }
}

proptest! {
    #![proptest_config(create_seeded_config(2000))]
    #[test]
    fn front_ends_agree_on_nested_elements(page in generate_nested_elements()) {
        prop_assert_eq!(find_difference(&page), None);
    }

    #[test]
    fn front_ends_agree_on_tag_soup(page in generate_tag_soup(40)) {
        prop_assert_eq!(find_difference(&page), None);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(300))]
    #[test]
    fn front_ends_agree_while_stray_end_tags_are_filtered(page in generate_tag_soup(40)) {
        let page = format!("<body>{}</section>{page}", "<div>".repeat(100));
        prop_assert_eq!(find_difference(&page), None);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(80))]
    #[test]
    fn front_ends_agree_on_truncated_tag_soup(page in generate_tag_soup(20)) {
        assert_agreement_on_every_prefix(&page);
    }
}

#[test]
fn front_ends_agree_on_edge_cases() {
    for page in [
        "<script type=math/tex>a<!--<script>b</script>c--></script>d<script><!--><script></script>e",
        "<script type=math/tex><!--<script/>--></script>a<script><!--<scripts></SCRIPT\n>b",
        "<title>a&amp</titles></title x='>'><textarea>\r\n\nb\0</textarea><xmp>&amp;</xmp><plaintext></plaintext>\0",
        "<svg><![CDATA[a<b>\0]]]>c<title><![CDATA[d]]></title><font>e<font size=1>f</svg><![CDATA[g>h]]>",
        "<p><b x=1 id=a><b id='a' x=1><b X=1 id=a x=2><b x=1 id=&#97;><b x=2 id=a>a<p>b",
        "<a href=1><b class=c><div>a<a href=2>b</b>c<table><td><a href=3>d</table><p>e<b>f",
        "<table> a<input type=HIDDEN><input><b id=1>b<tr>c\0 <td>d</table>e",
        "<html lang=a><body id=b><html lang=c class=d><body id=e hidden><image src=f></p></br>",
        "<p>a<button><div>b<p>c<div>d</button><div>e<li>f<div><li>g<section><li>h<h1><h2>",
        "<pre>\n\na</pre><pre>&NewLine;b</pre><pre><!---->\nc</pre><pre></>\nd",
        "<!DOCTYPE html><p><table></table>",
        "<table>\n<tr><td>a<td><p>b<p>c<tr> <th>d</tr></tbody><tr></table><dl><dt>e<dd>f<div><dt>g",
        "<select><option>a<option>b</option><b>c</select><pre>\r\n\n\0a</pre><pre>\n\n</b>b",
        "<svg><clipPath/><TITLE>a<b>b</b></title><style>c</style><title/><desc><g></desc></svg>d",
        "<button>a<a>b<a>c</div>d<!---->e<a>f",
        "<p><b><b><b><b>a</b></p>b<div></div><frameset>",
    ] {
        assert_agreement_on_every_prefix(page);
        assert_agreement_on_every_prefix(&format!("<body>{page}"));
    }
}

#[test]
fn front_ends_agree_on_nul_in_framework_state() {
    let body = "The tide turns twice\0 a day. ".repeat(12);
    let page = format!("<script>window.__NUXT__={{post:{{content:'{body}'}}}}</script>");
    assert!(Document::parse(&page).unwrap().blocks()[0].text().contains("twice\u{FFFD}"));
    assert_eq!(find_difference(&page), None);
}

#[test]
fn front_ends_agree_on_quirks_mode() {
    for doctype in [
        "",
        "html",
        " HTML ",
        " svg",
        " html x",
        " html system \"a\" x",
        " html system a",
        " html public \"a",
        " html public 'a' b",
        " html public '-//W3C//DTD HTML 4.01 Transitional//EN'",
        " html PUBLIC\"-//W3C//DTD HTML 4.01 Transitional//EN\"'a'",
    ] {
        assert_eq!(
            find_difference(&format!("<!doctype{doctype}><p><table></table>")),
            None,
            "{doctype}"
        );
    }
}

#[test]
fn noscript_content_is_parsed_in_isolation() {
    let page = "<head><noscript><link rel=a></noscript><noscript><p>x &amp; y</noscript><title>t</title>\
        </head><noscript><iframe>z</noscript><p>after";
    let expected = "<html><head><noscript><link rel=\"a\"></link></noscript><title>t</title></head><body>\
        <noscript><p>x & y</p></noscript><noscript><iframe>z</iframe></noscript><p>after</p></body></html>";
    assert_eq!(parse_with_lexer(page, &Selectors::default()), expected);
    assert_eq!(find_difference(page), None);
}

#[test]
fn scraper_fragment_is_wrapped_in_body() {
    let html = Html::parse_fragment("a<noscript><b>b</b></noscript><template><i>c</template>");
    let expected = "a<noscript><b>b</b></noscript><template><i>c</i></template>";
    assert_eq!(extract_body(&parse_with_scraper(&html, &Selectors::default())), expected);
}

#[test]
fn only_json_ld_and_tex_scripts_have_text_nodes() {
    let page =
        "<body><script>a</script><style>b</style><script type=Application/LD+JSON>c</script>";
    let expected =
        "<script></script><style></style><script type=\"Application/LD+JSON\">c</script>";
    assert_eq!(extract_body(&parse_with_lexer(page, &Selectors::default())), expected);
}

/// Applies `read` to the element with the ID `x` in both front ends, which must agree.
fn read_from_both_front_ends(page: &str, read: fn(Node) -> Option<String>) -> Option<String> {
    let (html, limits, mut selectors) =
        (Html::parse_document(page), Limits::default(), Selectors::default());
    selectors.add_drop("[data-selected]").unwrap();
    let trees =
        [parse(page, &limits, &selectors), convert_scraper_tree(&html, &limits, &selectors)];
    let [actual, expected] = trees.map(|tree| {
        let is_target = |node: &Node| node.attr(Attr::Id).as_deref() == Some("x");
        read(tree.unwrap().root().descendants().filter(is_target).last().unwrap())
    });
    assert_eq!(actual, expected, "{page}");
    actual
}

#[test]
fn attributes_of_any_name_and_value_length_are_read() {
    for length in 1..300 {
        let (name, value) = ("n".repeat(length % 20 + 1), "v".repeat(length));
        let page =
            format!("<p {name}=\"{value}\" title=\"{value}&amp;\" id=\"x\">the end of the page");
        let attributes = read_from_both_front_ends(&page, |node| {
            Some(node.all_attributes().map(|(name, value)| format!("{name}={value};")).collect())
        });
        assert_eq!(attributes, Some(format!("id=x;{name}={value};title={value}&;")));
    }
}

#[test]
fn script_source_returns_the_raw_text_of_any_script() {
    for (page, expected) in [
        ("<script id=x>a &amp; <b></script><script>c</script>", Some("a &amp; <b>")),
        ("<body><script>a</script><script id=x type=application/json>{}</script>", Some("{}")),
        ("<script id=x type=application/ld+json>[]</script>", Some("[]")),
        ("<table>text<script id=x>a</script>", Some("a")),
        ("<body><noscript><script id=x>a</script></noscript>", Some("a")),
        ("<svg><script id=x>a</script></svg>", Some("a")),
        ("<script id=x src=a.js></script>", Some("")),
        ("<script id=x>truncated", Some("truncated")),
        ("<p id=x>a<script>b</script>", None),
    ] {
        let source =
            read_from_both_front_ends(page, |node| node.script_source().map(str::to_owned));
        assert_eq!(source.as_deref(), expected, "{page}");
    }
}

#[test]
fn all_attributes_includes_skipped_attributes() {
    for (page, expected) in [
        ("<p id=x class=a>", "class=a id=x"),
        ("<p id=x Data-A='&lt;1' data-a=2 id=y v:on b=><i c=1>", "b= data-a=<1 id=x v:on="),
        ("<p data-selected=1 id=x>", "data-selected=1 id=x"),
        ("<p><b id=x data-a=1>a<p>reconstructed", "data-a=1 id=x"),
        ("<body a=1 id=x><body a=2 b=3 class=c>", "a=1 b=3 class=c id=x"),
        ("<body><noscript><p id=x data-a=1></noscript>", "data-a=1 id=x"),
        ("<svg id=x viewBox=0 xlink:href=u />", "id=x viewbox=0 xlink:href=u"),
    ] {
        let attributes = read_from_both_front_ends(page, |node| {
            let pairs = node.all_attributes().map(|(name, value)| format!("{name}={value}"));
            Some(Vec::from_iter(pairs).join(" "))
        });
        assert_eq!(attributes.as_deref(), Some(expected), "{page}");
    }
}

fn apply_selectors(page: &str, keep: &[&str], drop: &[&str]) -> String {
    let mut selectors = Selectors::default();
    keep.iter().for_each(|css| selectors.add_keep(css).unwrap());
    drop.iter().for_each(|css| selectors.add_drop(css).unwrap());
    let markup = parse_with_lexer(page, &selectors);
    assert_eq!(markup, parse_with_scraper(&Html::parse_document(page), &selectors));
    extract_body(&markup).to_owned()
}

#[test]
fn keep_selectors_retain_matches_and_their_ancestors() {
    let page = "a<div>b<p id=k>c<i>d</i></p><hr></div><ul><li>e</ul>";
    let expected = "[a]<div>[b]<p id=\"k\">c<!i>d</i></p><!hr></hr></div><ul><li>e</li></ul>";
    assert_eq!(apply_selectors(page, &["#k", "ul"], &["p > i"]), expected);
    assert_eq!(apply_selectors("<p>a", &["nav"], &[]), "<!p>[a]</p>");
}

#[test]
fn selectors_match_any_attribute_and_noscript_content() {
    let page = "<p Data-Ad='x&amp;y'>a<p v:on>b<p>c<p></p><noscript><x-banner-ad class='u v'>";
    let drop = ["[ DATA-ad ^= 'x&' ]", r"[v\3A on]", "p:empty", "noscript x-banner-ad.v"];
    let expected = "<!p>a</p><!p>b</p><p>c</p><!p></p><noscript><!x-banner-ad class=\"u v\"></x-banner-ad></noscript>";
    assert_eq!(apply_selectors(page, &[], &drop), expected);
}

#[test]
fn selector_matches_equal_scraper_matches() {
    let page = "<div id=1 class='a B'><p id=2 lang=en-GB>x</p> <p id=3></p><h2 id=4><i id=5></i></h2>\
        <p id=6 data-x='a b'>y</div><svg id=7 viewBox=0><clipPath id=8 /></svg><X-Y id=9>";
    let html = Html::parse_document(page);
    for css in [
        ".a",
        ".B:not(.b)",
        "P",
        "p + p",
        "h2 ~ p",
        "div > :first-child",
        "div :last-child",
        "p:nth-of-type(2n+1)",
        ":nth-last-child(2)[id]",
        "i:only-child",
        "[lang|=en]",
        "[data-x~=b]",
        "[class*=b i]",
        "[viewBox]",
        "clipPath",
        "x-y",
        ":has(> i)",
        "div:has(i)",
        "p:has(+ h2)",
        ":is(h2, i)",
        ":root div",
        "p:empty",
        r"#\34",
        ":only-of-type",
        "p:last-of-type",
        ":nth-last-of-type(2)",
        "*|p",
        ":scope > body *",
        "[*|lang]",
        "[LANG=EN-gb]",
        ":where(p, :nope)",
    ] {
        let selector = scraper::Selector::parse(css).unwrap();
        let expected =
            Vec::from_iter(html.select(&selector).filter_map(|element| element.attr("id")));
        let mut selectors = Selectors::default();
        selectors.add_drop(css).unwrap();
        let tree = parse(page, &Limits::default(), &selectors).unwrap();
        let dropped = tree.root().descendants().filter(|node| node.is_dropped());
        assert!(!expected.is_empty(), "{css}");
        assert_eq!(
            Vec::from_iter(dropped.filter_map(|node| node.attr(Attr::Id))),
            expected,
            "{css}"
        );
    }
}

fn generate_selector() -> impl Strategy<Value = String> {
    let simple = prop::sample::select(
        &[
            "p",
            "div",
            "b",
            "*",
            ".a",
            "[hidden]",
            ":empty",
            ":first-child",
            ":only-child",
            ":nth-child(2n)",
            ":nth-last-child(-n+2)",
            ":nth-of-type(2)",
            ":last-of-type",
        ][..],
    );
    let combinator = || prop::sample::select(&[" ", " > ", " + ", " ~ "][..]);
    let complex = simple.prop_map(str::to_owned).prop_recursive(3, 8, 2, move |inner| {
        prop_oneof![
            3 => (inner.clone(), combinator(), inner.clone()).prop_map(|(a, c, b)| format!("{a}{c}{b}")),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("{a}:not({b})")),
            1 => (inner.clone(), inner).prop_map(|(a, b)| format!(":is({a}, {b})")),
        ]
    });
    let complex = complex.boxed();
    let has = (complex.clone(), combinator(), complex.clone());
    prop_oneof![complex, has.prop_map(|(a, c, b)| format!("{a}:has({c}{b})"))]
}

/// Generates nested `div`, `p` and `b` elements.
fn generate_selector_page() -> impl Strategy<Value = String> {
    let tags =
        &["<div>", "<div class=a>", "</div>", "<p>", "<p hidden>", "</p>", "<b>", "</b>", "x"];
    prop::collection::vec(prop::sample::select(&tags[..]), 0..40).prop_map(|tags| tags.concat())
}

proptest! {
    #![proptest_config(create_seeded_config(1000))]
    #[test]
    fn generated_selectors_match_as_in_scraper(page in generate_selector_page(), css in generate_selector()) {
        let (html, selector) = (Html::parse_document(&page), scraper::Selector::parse(&css).unwrap());
        let elements = html.root_element().descendent_elements();
        let expected = Vec::from_iter(elements.map(|element| selector.matches(&element)));
        let mut selectors = Selectors::default();
        selectors.add_drop(&css).unwrap();
        let tree = parse(&page, &Limits::default(), &selectors).unwrap();
        let elements = tree.root().descendants().filter(|node| node.tag().is_some());
        prop_assert_eq!(Vec::from_iter(elements.map(Node::is_dropped)), expected);
    }
}

#[test]
fn stray_end_tag_filter_does_not_change_the_tree() {
    let deep_prefix = format!("<body>{}</section>", "<div>".repeat(100));
    for suffix in [
        "a</p>b</p>c<p>d</p>e</br>f</li></span></body>g</html>h",
        "<h2>a</h3>b<section>c</section></section>d",
        "<table>a</x> <tr></td><td>b</p></x></table>c",
        "<svg><clipPath></x></clippath><g></p>a",
        "<b>a<p>b</b>c</i></b><form>d</form><pre></x>\ne",
        "<script>a</script><textarea>b</textarea><template>c</template>d",
    ] {
        assert_eq!(find_difference(&format!("{deep_prefix}{suffix}")), None, "{suffix}");
    }
}

#[test]
fn self_closing_tag_is_closed_unless_it_has_an_end_tag() {
    for (markup, expected) in [
        ("<b/>a", "<b></b>a"),
        ("<B/>a<b>b</b>", "<b></b>a<b>b</b>"),
        ("<div><div/>a</div>b", "<div><div></div>a</div>b"),
        ("<div><div/>a</div>b</div>", "<div><div>a</div>b</div>"),
        ("<i/>a<script>'</i>'</script><!--</i>-->", "<i></i>a<script></script>"),
        ("<x-icon/>a", "<x-icon></x-icon>a"),
        ("<a/>a<a/>b</a>c<a>d", "<a></a>a<a>b</a>c<a>d</a>"),
        ("<script/>a<script>b</script>", "<script></script>a<script></script>"),
        ("<script/>a</script>b", "<script></script>b"),
        ("<textarea/>a</textarea>", "<textarea>a</textarea>"),
        ("<p/>a<li/>b", "<p>a</p><li>b</li>"),
        ("<svg><a/><title/></svg>a", "<svg><a></a><title></title></svg>a"),
        (
            "<noscript><iframe/><b>a</b></noscript>",
            "<noscript><iframe></iframe><b>a</b></noscript>",
        ),
    ] {
        let tree = parse_with_lexer(&format!("<body>{markup}"), &Selectors::default());
        assert_eq!(extract_body(&tree), expected, "{markup}");
    }
}

#[test]
fn invalid_selector_is_rejected() {
    for css in ["", "p >", "a::b", "p:nope", "1a", "a{", "a,,b", "#", "@x", "[a=]", "a;"] {
        let result = Selectors::default().add_drop(css);
        assert!(matches!(result, Err(Error::Selector { .. })), "{css}");
    }
}

fn load_corpus_pages() -> Vec<(String, String)> {
    let corpora = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpora");
    let directories = ["wcxb", "multilingual"].map(|name| corpora.join(name).join("dev/html"));
    let files = directories
        .iter()
        .flat_map(|directory| directory.read_dir().expect("the corpus is missing"));
    let pages = files.map(|file| {
        let (path, mut bytes) = (file.unwrap().path(), Vec::new());
        let file = std::fs::File::open(&path).unwrap();
        flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
        (
            path.display().to_string(),
            input::decode_page(&bytes, None, find_declared_encoding).unwrap().0.into_owned(),
        )
    });
    pages.collect()
}

#[test]
#[ignore = "needs the corpora"]
fn front_ends_agree_on_the_corpora() {
    let (pages, mut max_depth, mut mismatch_count) = (load_corpus_pages(), 0, 0);
    for (path, page) in &pages {
        max_depth = max_depth.max(limits::compute_depth(
            &parse(page, &Limits::default(), &Selectors::default()).unwrap(),
        ));
        if let Some(difference) = find_difference(page) {
            println!("{path}\n{difference}");
            mismatch_count += 1;
        }
    }
    println!("{} pages, maximum depth {max_depth}", pages.len());
    assert!(!pages.is_empty());
    assert_eq!(mismatch_count, 0);
}
