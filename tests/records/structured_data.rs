//! A page's JSON-LD and microdata as JSON values.

use pagepith::{Document, Extractor};
use serde_json::{Value, json};

fn parse_page(html: &str) -> Document {
    Extractor::new().parse(html, Some("https://shop.example/boats/dinghy")).unwrap()
}

fn read_values(html: &str) -> Value {
    parse_page(html).structured_data().into()
}

fn read_script(script: &str) -> Value {
    read_values(&format!("<script type='application/ld+json'>{script}</script><p>Text</p>"))
}

#[test]
fn page_without_structured_data_has_no_values() {
    assert_eq!(
        read_values("<script>var a = {\"b\": 1}</script><p itemprop='name'>Text"),
        json!([])
    );
}

#[test]
fn json_ld_keeps_every_property_and_type() {
    let event = json!({"@type": "Event", "free": true, "seats": 12, "fee": -1.5, "note": null,
        "location": [{"geo": {"latitude": "54.3"}}, null, []]});
    assert_eq!(read_script(&event.to_string()), json!([event]));
}

#[test]
fn arrays_and_graphs_are_unwrapped() {
    assert_eq!(read_script(r#"[{"a": 1}, 7, {"b": 2}]"#), json!([{"a": 1}, {"b": 2}]));
    assert_eq!(
        read_script(r#"{"@context": "https://schema.org", "@graph": [{"a": 1}, {"b": 2}]}"#),
        json!([{"@context": "https://schema.org", "a": 1}, {"@context": "https://schema.org", "b": 2}])
    );
    let named_graph = json!({"@id": "#graph", "@graph": [{"a": 1}]});
    assert_eq!(read_script(&named_graph.to_string()), json!([named_graph]));
}

#[test]
fn invalid_json_ld_is_repaired_or_truncated() {
    for (script, expected) in [
        ("/*<![CDATA[*/ {\"a\": 1} /*]]>*/", json!([{"a": 1}])),
        ("<![CDATA[ {\"a\": 1} ]]>", json!([{"a": 1}])),
        ("<!-- [{\"a\": 1}] -->", json!([{"a": 1}])),
        ("{\"a\": [1, 2,],};", json!([{"a": [1, 2]}])),
        ("{\"a\": \"one\ntwo \\'s\"}", json!([{"a": "one\ntwo 's"}])),
        ("{\"a\": 1} {\"b\": 2}, {\"c\": 3}", json!([{"a": 1}, {"b": 2}, {"c": 3}])),
        ("{\"a\": 1, \"b\": {\"c\": [2, \"cut", json!([{"a": 1, "b": {"c": [2]}}])),
        ("no JSON", json!([])),
    ] {
        assert_eq!(read_script(script), expected, "{script}");
    }
}

#[test]
fn microdata_values_depend_on_the_element() {
    let html = "<div itemscope itemtype='https://schema.org/Product https://schema.org/Vehicle' itemid='/p/7'>
        <h1 itemprop='name headline name'>Red\n <b>dinghy</b></h1>
        <div itemprop='description'><p>Light.</p>Stable.<script>track()</script></div>
        <img itemprop='image' src='a.jpg'><img itemprop='image' src='data:,' data-src='/b.jpg'>
        <a itemprop='url' href='javascript:buy()'>Buy</a>
        <time itemprop='releaseDate' datetime='2024-03-18'>March</time>
        <data itemprop='sku' value='D7'>seven</data>
        <span hidden><span itemprop='offers' itemscope itemtype='https://schema.org/Offer'>
          <meta itemprop='priceCurrency' content='EUR'><b itemprop='price' content='900.00'>900</b>
        </span></span>
        <p itemscope><i itemprop='note'>Separate item</i></p></div>";
    let product = json!({
        "@context": "https://schema.org", "@type": ["Product", "Vehicle"], "@id": "https://shop.example/p/7",
        "name": "Red dinghy", "headline": "Red dinghy", "description": "Light. Stable.",
        "image": ["https://shop.example/boats/a.jpg", "https://shop.example/b.jpg"],
        "url": "", "releaseDate": "2024-03-18", "sku": "D7",
        "offers": {"@type": "Offer", "priceCurrency": "EUR", "price": "900.00"},
    });
    assert_eq!(read_values(html), json!([product, {"note": "Separate item"}]));
}

#[test]
fn itemref_adds_properties_in_document_order() {
    let html = "<div id='before'><p itemprop='tag'>one</p></div>
        <div itemscope itemref='after before missing before'><p itemprop='tag'>two</p></div>
        <div id='after' itemprop='maker' itemscope><p itemprop='name'>Ada</p></div>";
    assert_eq!(read_values(html), json!([{"tag": ["one", "two"], "maker": {"name": "Ada"}}]));
}

#[test]
fn item_with_itemprop_and_no_parent_is_top_level() {
    let html = "<div itemprop='mainEntity' itemscope><p itemprop='name'>Ada</p></div>";
    assert_eq!(read_values(html), json!([{"name": "Ada"}]));
}

#[test]
fn itemref_cycle_is_cut() {
    let html = "<div itemscope itemref='a'></div>
        <div id='a' itemprop='a' itemscope itemref='b'><p itemprop='name'>A</p></div>
        <div id='b' itemprop='b' itemscope itemref='a'><p itemprop='name'>B</p></div>";
    assert_eq!(read_values(html), json!([{"a": {"name": "A", "b": {"name": "B"}}}]));
}

#[test]
fn output_is_bounded_for_exponential_references() {
    let item = |index: usize| {
        let next = index + 1;
        format!(
            "<p id='i{index}' itemprop='a b c' itemscope itemref='i{next}'><b itemprop='n'>x</b>"
        )
    };
    let html: String = (0..40).map(item).collect();
    let length = read_values(&html).to_string().len();
    assert!((1000..1 << 20).contains(&length), "{length}");
}

#[test]
fn values_survive_storage_at_any_depth() {
    let script = format!("{}1{}", "{\"a\":".repeat(300), "}".repeat(300));
    let items = "<div itemprop='part' itemscope><b itemprop='part'>x</b>".repeat(200);
    let document = parse_page(&format!(
        "<meta property='product:brand' content='Voss'>
         <script type='application/ld+json'>{script}</script>{items}"
    ));
    let stored: Document =
        serde_json::from_str(&serde_json::to_string(&document).unwrap()).unwrap();
    assert!(stored.structured_data().len() >= 2);
    assert_eq!(stored.structured_data(), document.structured_data());
    assert_eq!(stored, document);
    let text = serde_json::to_string(document.structured_data()).unwrap();
    assert!(serde_json::from_str::<Value>(&text).is_ok());
}
