//! Times each stage, and each input and output path, on a 2 KB and a 5 MB page.

use std::{fmt::Write, hint::black_box, time::Duration};

use criterion::{
    BenchmarkGroup, Criterion, SamplingMode, Throughput, criterion_main, measurement::WallTime,
};
use encoding_rs::WINDOWS_1252;
use pagepith::{
    ChunkOptions, Document, Extractor, RenderOptions, SHIPPED_MODEL, SelectOptions, default_router,
    detect_site_chrome, extract, scraper::Html, select_content,
};

type Group<'a> = BenchmarkGroup<'a, WallTime>;

const URL: Option<&str> = Some("https://tides.example/guides/estuary");
const UTF8: &str = r#"<meta charset="utf-8">"#;

/// Page `number` of a synthetic site with shared boilerplate, at least `size` bytes long.
fn generate_page(number: usize, size: usize) -> String {
    const HTML_SUFFIX: &str = r#"</article></main><aside class="sidebar"><a href="/popular">Most read</a></aside>
<div class="cookie-notice">We use cookies to count visits.</div>
<footer><a href="/privacy">Privacy</a> © Tide Tables</footer></body></html>"#;
    let mut html = format!(
        r#"<!doctype html><html lang="en"><head>{UTF8}<title>Estuary {number} | Tide Tables</title>
<script type="application/ld+json">{{"@type":"Article","datePublished":"2026-03-12","author":{{"name":"Tide Tables"}}}}</script>
<style>.lead {{ font-weight: 600 }}</style></head><body class="guide">
<nav><ul><li><a href="/">Home</a><li><a href="/ports">Ports</a><li><a href="/guides">Guides</a></ul></nav>
<main><article><h1>Estuary {number}</h1>"#
    );
    let mut part = 0;
    while html.len() + HTML_SUFFIX.len() < size {
        part += 1;
        let id = format!("{number}.{part}");
        write!(
            html,
            r#"<section class="reach reach-{part}" data-id="{id}"><h2>Reach {id}</h2>
<p class="lead">The flood arrives at buoy {id} about <em>fifty minutes</em> later each day. Near the
café at Süderhöft it runs at three knots &amp; more, so read the <a href="../charts/{id}">chart</a> first.</p>
<p>At springs the bank off marker {id} dries for two hours. Boats that draw over a metre should wait
outside, where the holding is good, and go in on the last third of the tide.</p>
<ul><li>Call the lock on channel {part}</li><li>Keep the red posts <b>to port</b></li></ul>
<table><tr><th>Tide</th><th>Height</th></tr><tr><td>Springs</td><td>{id} m</td></tr></table>
<pre><code>tides --reach {id}</code></pre><img src="/img/{id}.jpg" alt="Reach {id} at low water">
<div class="promo"><a href="/shop?from={id}">Buy the almanac</a></div>
<script>track({{"reach": "{id}", "visible": innerWidth < 900}})</script></section>"#
        )
        .unwrap();
    }
    html + HTML_SUFFIX
}

fn bench_case<T>(group: &mut Group, name: &str, routine: impl Fn() -> T) {
    group.bench_function(name, |bencher| bencher.iter(|| black_box(&routine)()));
}

/// From the input to Markdown.
fn bench_end_to_end(group: &mut Group, html: &str) {
    let extractor = Extractor::new();
    bench_case(group, "whole/string", || extract(html).unwrap().markdown());
    bench_case(group, "whole/string-with-url", || extractor.extract(html, URL).unwrap().markdown());

    let encode_legacy = |meta| WINDOWS_1252.encode(&html.replace(UTF8, meta)).0.into_owned();
    for (name, bytes) in [
        ("whole/bytes", html.as_bytes().to_vec()),
        ("whole/legacy-declared", encode_legacy(r#"<meta charset="windows-1252">"#)),
        ("whole/legacy-guessed", encode_legacy("")),
    ] {
        bench_case(group, name, || extractor.extract_bytes(&bytes, URL, None).unwrap().markdown());
    }

    let parsed = Html::parse_document(html);
    bench_case(group, "whole/scraper", || {
        extractor.extract_parsed(&parsed, URL).unwrap().markdown()
    });
    let with_selectors =
        Extractor::new().keep_only("main").unwrap().drop_matching(".promo").unwrap();
    bench_case(group, "whole/selectors", || with_selectors.extract(html, URL).unwrap().markdown());
    let site_list = Vec::from_iter((0..200).map(|it| format!(".promo-{it}"))).join(", ");
    let with_site_list = Extractor::new().drop_matching(&(site_list + ", .promo")).unwrap();
    bench_case(group, "whole/200-selectors", || {
        with_site_list.extract(html, URL).unwrap().markdown()
    });
    let with_outlinks = Extractor::new().outlinks(true);
    bench_case(group, "whole/outlinks", || with_outlinks.extract(html, URL).unwrap().markdown());
}

/// From the input to each result that is computed on first use, and so only once for an extraction.
fn bench_derived_results(group: &mut Group, html: &str) {
    let extractor = Extractor::new();
    let extract = || extractor.extract(html, URL).unwrap();
    bench_case(group, "whole/status", || extract().content_status());
    bench_case(group, "whole/posts", || extract().posts().len());
    bench_case(group, "whole/product", || extract().product().is_some());
    bench_case(group, "whole/items", || extract().items().len());
    bench_case(group, "whole/structured-data", || extract().structured_data().len());
    bench_case(group, "whole/chunks", || extract().chunks(&ChunkOptions::new(1500)).unwrap());
    let with_front_matter = Extractor::new().render(RenderOptions::default().front_matter(true));
    bench_case(group, "whole/front-matter", || {
        with_front_matter.extract(html, URL).unwrap().markdown()
    });
}

/// From the input to the kept blocks, a stage at a time.
fn bench_stages(group: &mut Group, html: &str) {
    let extractor = Extractor::new();
    bench_case(group, "parse", || extractor.parse(html, URL).unwrap());

    let document = extractor.parse(html, URL).unwrap();
    bench_case(group, "detach-block", || document.blocks()[0].detach());
    bench_case(group, "route", || default_router().route(&document));

    let rules = SelectOptions::default().title("Estuary 0");
    bench_case(group, "select/rules", || select_content(document.blocks(), &rules));
    let with_model =
        rules.clone().model(&SHIPPED_MODEL).routing(&default_router().route(&document));
    bench_case(group, "select/model", || select_content(document.blocks(), &with_model));

    let site: Vec<_> =
        (0..6).map(|it| Document::parse(&generate_page(it, html.len())).unwrap()).collect();
    let detect_chrome = || detect_site_chrome(site.iter().map(Document::blocks));
    let chrome = detect_chrome();
    let with_chrome = rules.clone().chrome(&chrome);
    bench_case(group, "chrome/learn-six-pages", detect_chrome);
    bench_case(group, "chrome/select", || select_content(document.blocks(), &with_chrome));
}

fn bench_outputs(group: &mut Group, html: &str) {
    let extraction = Extractor::new().extract(html, URL).unwrap();
    bench_case(group, "render/markdown", || extraction.markdown());
    bench_case(group, "render/text", || extraction.text());
    bench_case(group, "render/html", || extraction.html());

    let stored = serde_json::to_string(extraction.document()).unwrap();
    bench_case(group, "json/selection", || serde_json::to_string(extraction.selection()).unwrap());
    bench_case(group, "json/write-document", || {
        serde_json::to_string(extraction.document()).unwrap()
    });
    bench_case(group, "json/read-document", || serde_json::from_str::<Document>(&stored).unwrap());
}

fn run_benchmarks() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    for (name, size) in [("2KB", 1_500), ("5MB", 5_000_000)] {
        let html = generate_page(0, size);
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Bytes(html.len() as u64)).sampling_mode(SamplingMode::Flat);
        bench_end_to_end(&mut group, &html);
        bench_derived_results(&mut group, &html);
        bench_stages(&mut group, &html);
        bench_outputs(&mut group, &html);
        group.finish();
    }
}

criterion_main!(run_benchmarks);
