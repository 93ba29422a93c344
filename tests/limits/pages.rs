//! Generated pages and selectors that could take more than linear time or memory.

fn concat_indexed(count: usize, generate: fn(usize) -> String) -> String {
    (0..count).map(generate).collect()
}

pub type PageGenerator = (&'static str, fn(usize) -> String);

/// Generators of pages whose size is proportional to the argument.
pub const PAGE_GENERATORS: &[PageGenerator] = &[
    ("paragraphs", |n| "<p>Some words.</p>".repeat(n)),
    ("articles", |n| "<article><h2>Title</h2><p>Some words.</article>".repeat(n)),
    ("rows", |n| format!("<table>{}</table>", "<tr><td>a<td>b".repeat(n))),
    ("attributes", |n| {
        format!("<p><b {}>a{}", concat_indexed(n, |i| format!("data-n{i}=1 ")), "<p>b".repeat(n))
    }),
    ("element names", |n| concat_indexed(n, |i| format!("<my-element-{i}>a </my-element-{i}>"))),
    ("one text", |n| "word &amp; word ".repeat(6 * n)),
    ("huge spans", |n| {
        format!(
            "<table>{}</table>",
            "<tr><td colspan=99999999 rowspan=99999999>a<td>b".repeat(n / 10)
        )
    }),
    ("nested blocks", |n| "<div><p>a</p>".repeat(n / 20)),
    ("nested lists", |n| "<ul><li>a".repeat(n / 40)),
    ("nested quotes", |n| "<blockquote>a".repeat(n / 20)),
    ("nested tables", |n| "<table><tr><td>a".repeat(n / 80)),
    ("nested fonts", |n| concat_indexed(n / 20, |i| format!("<font color={i}><p>a</p>"))),
    ("formatting left open in each paragraph", |n| {
        concat_indexed(n, |i| format!("<p><b id={i}>a</p>"))
    }),
    ("formatting left open at the start", |n| {
        format!("<p>{}{}", concat_indexed(n / 50, |i| format!("<i id={i}>")), "<p>a".repeat(n))
    }),
    ("objects left open", |n| {
        format!("<table>{}</table>{}", "<tr><td><object>".repeat(n), "<b>a </b>".repeat(n))
    }),
    ("repeated html and body", |n| {
        concat_indexed(n, |i| format!("<html a{i} class=c><body b{i} id=d>a "))
    }),
    ("text between rows", |n| format!("<table>{}</table>", "a <i>b</i><tr>".repeat(n))),
    ("noscripts", |n| "<noscript><p>a</noscript>".repeat(n)),
    ("deep JSON-LD", |n| {
        format!("<script type=application/ld+json>{}</script>", "[{\"a\":".repeat(n))
    }),
    ("stray end tags in blocks", |n| {
        "<div>".repeat(n / 20) + &"</section></p></li></h2></form></body>".repeat(n)
    }),
    ("stray end tags in inlines", |n| {
        "<span>".repeat(n / 20) + &concat_indexed(n, |i| format!("</x{i}></b></p></td><i>a</i>"))
    }),
    ("stray end tags in SVG", |n| {
        format!("<svg>{}{}</svg>", "<g>".repeat(n / 20), "</x>".repeat(n))
    }),
    ("deep and wide", |n| "<div>".repeat(n / 20) + &"<p>a</p>".repeat(n)),
    ("deep and wide in formatting", |n| {
        format!("<b>{}{}", "<div>".repeat(n / 20), "<p>a</p>".repeat(n))
    }),
    ("self-closed tags", |n| concat_indexed(n, |i| format!("<x-{i}/><a/><script/>a "))),
    ("unclosed titles", |n| "<title>a<iframe>b<p>c".repeat(n)),
];

/// Selectors that are quadratic on a deep or wide page if each element is matched separately.
pub const EXPENSIVE_SELECTORS: &str = ".ad p, .ad div div p, h6 ~ p, h6 ~ * ~ p, :has(~ h6), :has(.ad), \
    :has(> p ~ h6), .ad :not(h6 ~ p), :is(.ad p) + p, [data-ad], h6:nth-last-child(2), \
    :nth-of-type(999999), :only-of-type.ad";
