//! The product that a page offers.

use pagepith::Availability::{InStock, OutOfStock};
use pagepith::{Document, Extractor, PageType, Product};
use serde_json::{Value, json};

const URL: &str = "https://shop.example/boats/harbour-dinghy";
const BUY_BUTTON: &str = "<form><button>Add to cart</button></form>";
const DESCRIPTION: &str = "<p>The hull is light enough for one person to carry, and stable enough \
    for a family to sail across the harbour on a windy afternoon.</p>";

/// Returns a product page with `head`, and with `buy_box` below its name.
fn build_page(head: &str, buy_box: &str) -> String {
    format!(
        "<title>Harbour dinghy | Voss Marine</title>{head}
         <header><p>Free shipping over $50</p><a href='/cart' class='price'>$12.00</a></header>
         <main><div><h1>Harbour dinghy</h1>{buy_box}</div>{DESCRIPTION}</main>"
    )
}

fn to_script(value: Value) -> String {
    format!("<script type='application/ld+json'>{value}</script>")
}

fn declare_offers(offers: Value) -> String {
    to_script(json!({"@type": "Product", "name": "Harbour dinghy", "offers": offers}))
}

fn extract_as(page_type: PageType, url: &str, html: &str) -> Option<Product> {
    Extractor::new().page_type(page_type).extract(html, Some(url)).unwrap().product().cloned()
}

fn extract_product(head: &str, buy_box: &str) -> Product {
    extract_as(PageType::Product, URL, &build_page(head, buy_box)).unwrap_or_default()
}

/// Returns `count` cards of other products, with `price` in each.
fn build_cards(count: usize, price: impl Fn(usize) -> String) -> String {
    let build_card = |index| {
        format!("<div><h3><a href='/p/{index}'>Wooden oar {index}</a></h3>{}</div>", price(index))
    };
    format!("<section>{}</section>", (0..count).map(build_card).collect::<String>())
}

#[test]
fn json_ld_gives_every_field() {
    let head = to_script(json!({"@context": "https://schema.org", "@graph": [
        {"@type": "Brand", "@id": "#brand", "name": "Voss &amp; Holm"},
        {"@type": "Product", "name": "Harbour dinghy", "sku": 7041, "gtin13": "4006381333931",
         "brand": {"@id": "#brand"}, "aggregateRating": {"ratingValue": "4,5"},
         "image": ["/a.jpg", {"@type": "ImageObject", "url": "b.jpg"}, "/a.jpg", "javascript:x"],
         "offers": {"availability": "https://schema.org/PreOrder", "priceSpecification": [
            {"priceType": "https://schema.org/StrikethroughPrice", "price": 1499.5},
            {"price": "1299.0000", "priceCurrency": "eur"}]}}]}));
    let expected = json!({
        "name": "Harbour dinghy", "price": "1299.00", "regular_price": "1499.50", "currency": "EUR",
        "availability": "InStock", "sku": "7041", "gtin": "4006381333931", "brand": "Voss & Holm",
        "rating": 4.5, "images": ["https://shop.example/a.jpg", "https://shop.example/boats/b.jpg"],
    });
    assert_eq!(json!(extract_product(&head, "")), expected);
}

#[test]
fn microdata_and_open_graph_give_a_product() {
    let microdata = "<div itemscope itemtype='http://schema.org/Product'>
        <meta itemprop='name' content='Harbour dinghy'><p itemprop='sku'>HD-7</p>
        <p itemprop='offers' itemscope itemtype='http://schema.org/Offer'>
        <span itemprop='price'>1.299,00</span><meta itemprop='priceCurrency' content='DKK'>
        <link itemprop='availability' href='http://schema.org/SoldOut'></p></div>";
    let open_graph = "<meta property='product:price:amount' content='1499.00'>
        <meta property='product:sale_price:amount' content='1299.00'>
        <meta property='og:price:currency' content='DKK'><meta property='og:availability' content='oos'>
        <meta property='product:retailer_item_id' content='HD-7'>";
    for product in [extract_product("", microdata), extract_product(open_graph, "")] {
        let actual = [product.price, product.currency, product.sku].map(Option::unwrap_or_default);
        assert_eq!(actual, ["1299.00", "DKK", "HD-7"]);
        assert_eq!(product.availability, Some(OutOfStock));
    }
}

#[test]
fn buy_box_gives_the_current_and_the_regular_price() {
    for (buy_box, price, regular_price) in [
        ("<p><del>$120.00</del> <ins>$99.00</ins></p>", "99.00", Some("120.00")),
        ("<p>Was £120</p><p>Now £99</p><p>You save £21</p>", "99", Some("120")),
        ("<p class='old-price'>120,00 €</p><p class='price'>99,00 €</p>", "99.00", Some("120.00")),
        ("<p>UVP:</p><p>120,00 €</p><p>99,00 €</p>", "99.00", Some("120.00")),
        ("<p class='price'>1 200 zł 990 zł</p>", "990", None),
        ("<p>Regular price $99.00</p>", "99.00", None),
        ("<p>$99<sup>95</sup></p>", "99.95", None),
        ("<p>1 299<sup>95</sup> Kč</p>", "1299.95", None),
        ("<p>9,90 – 19,90 €</p>", "9.90", None),
        ("<p>$9.90 - $19.90</p>", "9.90", None),
        ("<p>Free delivery on orders over $35</p><p>$99</p>", "99", None),
        ("<p>4 payments of $24.75</p><p>$8.25/mo</p><p>$99.00</p>", "99.00", None),
        ("<p>12x de R$ 8,25 sem juros</p><p>R$ 99,00</p>", "99.00", None),
        ("<p>£82.50 ex VAT</p><p>£99.00 inc VAT</p>", "99.00", None),
        ("<p>9,90 € (1,98 €/100 ml)</p><p>+ 4,90 € Versand</p>", "9.90", None),
        ("<p class='product-price'>1,299</p>", "1299", None),
        ("<p>٩٩٫٥٠ ر.س</p>", "99.50", None),
    ] {
        let product = extract_product("", buy_box);
        let actual = (product.price.as_deref(), product.regular_price.as_deref());
        assert_eq!(actual, (Some(price), regular_price), "{buy_box}");
    }
}

#[test]
fn prices_of_other_products_are_not_the_price() {
    let unlinked: String = (1..5)
        .map(|index| format!("<div><p>Oar</p><p>Ash</p><p class='price'>${index}9</p></div>"))
        .collect();
    for others in [
        build_cards(1, |_| "<p class='price'>$19</p>".into()),
        "<div class='related'><p class='price'>$19</p></div>".into(),
        unlinked,
    ] {
        assert_eq!(extract_product("", &format!("{BUY_BUTTON}{others}")).price, None, "{others}");
    }
}

#[test]
fn declared_price_is_reconciled_with_the_buy_box() {
    for (declared, buy_box, expected) in [
        (json!("1.299"), "", "1299"),
        (json!(19.9), "<p>Ships in 2 days</p>", "19.90"),
        (json!("19.99"), "<p class='price'>$1999</p>", "19.99"),
        (json!("120"), "<p class='price'><s>$120</s> $99</p>", "99"),
        (json!("9900"), "<p class='price'>$99.00</p>", "99.00"),
        (json!("0.00"), "<p class='price'>$99.00</p>", "99.00"),
    ] {
        let product = extract_product(&declare_offers(json!({"price": declared})), buy_box);
        assert_eq!(product.price.as_deref(), Some(expected), "{declared} {buy_box}");
    }
    let software =
        json!({"@type": "SoftwareApplication", "offers": {"price": 5, "priceCurrency": "XPF"}});
    let product = extract_product(&to_script(software), "");
    assert_eq!((product.price.as_deref(), product.currency.as_deref()), (Some("5"), Some("XPF")));
    let aggregate = json!({"@type": "AggregateOffer", "lowPrice": 89, "highPrice": 120});
    assert_eq!(extract_product(&declare_offers(aggregate), "").price.as_deref(), Some("89"));
}

#[test]
fn url_selects_a_variant() {
    let build_variant = |sku: &str, price: u32, availability: &str| {
        json!({"@type": "Product", "sku": sku, "offers":
            {"url": format!("{URL}?variant={sku}"), "price": price, "availability": availability}})
    };
    let head = to_script(
        json!({"@type": "ProductGroup", "name": "Harbour dinghy", "productGroupID": "HD",
        "hasVariant": [build_variant("HD-1", 90, "InStock"), build_variant("HD-2", 95, "OutOfStock")]}),
    );
    for (query, sku, price, availability) in
        [("", "HD", "90", InStock), ("?ref=mail&variant=HD-2", "HD-2", "95", OutOfStock)]
    {
        let url = format!("{URL}{query}");
        let product = extract_as(PageType::Product, &url, &build_page(&head, "")).unwrap();
        let actual = (product.sku.as_deref(), product.price.as_deref(), product.availability);
        assert_eq!(actual, (Some(sku), Some(price), Some(availability)));
    }
}

#[test]
fn product_with_the_title_is_chosen_among_several() {
    let head = to_script(json!([
        {"@type": "Product", "name": "Wooden oar", "sku": "OAR-1", "offers": {"price": 19}},
        {"@type": "Product", "name": "Harbour dinghy", "offers": {"price": 99}},
        {"@type": "Product", "name": "Harbour dinghy", "aggregateRating": {"ratingValue": 4}},
    ]));
    let product = extract_product(&head, "");
    assert_eq!(
        (product.price.as_deref(), product.sku, product.rating),
        (Some("99"), None, Some(4.0))
    );
}

#[test]
fn ambiguous_symbol_is_resolved_by_declaration_domain_or_language() {
    let declared = declare_offers(json!({"priceCurrency": "NZD"}));
    for (host, head, price, expected) in [
        ("shop.example", &*declared, "$99", Some("NZD")),
        ("shop.example", &*declared, "99 €", Some("EUR")),
        ("shop.example.ca", "", "$99", Some("CAD")),
        ("shop.example", "<html lang='en-AU'>", "$99", Some("AUD")),
        ("shop.example", "<html lang='da'>", "99 kr.", Some("DKK")),
        ("shop.example", "<html lang='es'>", "$99", None),
    ] {
        let html = build_page(head, &format!("<p>{price}</p>"));
        let product = extract_as(PageType::Product, &format!("https://{host}/dinghy"), &html);
        assert_eq!(product.unwrap().currency.as_deref(), expected, "{host} {head}");
    }
}

#[test]
fn buy_box_gives_the_availability() {
    let other_products = build_cards(2, |_| "<p>Sold out</p>".into());
    for (message, expected) in [
        ("<button disabled>Sold out</button>", OutOfStock),
        (
            "<p>Currently unavailable.<br>We do not know when it will be back in stock.</p>",
            OutOfStock,
        ),
        ("<p class='stock'>Nicht auf Lager</p><button>In den Warenkorb</button>", OutOfStock),
        ("<p>Нет в наличии</p>", OutOfStock),
        ("<p class='stock out-of-stock'>Ekki til á lager</p>", OutOfStock),
        ("<p>この商品は売り切れです</p>", OutOfStock),
        ("<p>Sold out</p><button>Add to cart</button>", InStock),
        ("<ul><li>Small<li>Large – sold out</ul>", InStock),
        ("<p>Almost sold out</p>", InStock),
        ("<p hidden>Sold out</p>", InStock),
        (&other_products, InStock),
    ] {
        let product = extract_product("", &format!("<p>$99</p>{message}"));
        assert_eq!(product.availability, Some(expected), "{message}");
    }
    let head = declare_offers(json!({"price": 99, "availability": "InStock"}));
    assert_eq!(extract_product(&head, "<button>Sold out</button>").availability, Some(OutOfStock));
}

#[test]
fn labels_give_the_identifiers() {
    for (details, expected) in [
        ("<p>SKU: HD-7041/B.</p>", Some("HD-7041/B")),
        ("<p>Art.-Nr. 7041</p>", Some("7041")),
        ("<dl><dt>Артикул</dt><dd>7041</dd></dl>", Some("7041")),
        ("<p>商品番号：hd7041</p>", Some("hd7041")),
        ("<p>SKU: N/A</p>", None),
        ("<p>Use code SAIL20 at checkout</p>", None),
        ("<p>Manufacturer code: 7041</p>", None),
    ] {
        let product = extract_product("", &format!("<p>$99</p>{details}"));
        assert_eq!(product.sku.as_deref(), expected, "{details}");
    }
    for (gtin, is_valid) in [("4006381333931", true), ("4006381333932", false), ("00000000", false)]
    {
        let details = format!("<p>$99</p><p>Brand: Voss</p><p>EAN: {gtin}</p>");
        let product = extract_product("", &details);
        assert_eq!(product.gtin.as_deref(), is_valid.then_some(gtin));
        assert_eq!(product.brand.as_deref(), Some("Voss"));
    }
}

#[test]
fn url_gives_the_sku_if_it_has_one_id() {
    for (path, expected) in [
        ("/item/704112_harbour-dinghy", Some("704112")),
        ("/view?product_id=71&page=2", Some("71")),
        ("/harbour-dinghy-2024", None),
        ("/c/10442/704112", None),
    ] {
        let html = build_page("", "<p>$99</p>");
        let product = extract_as(PageType::Product, &format!("https://shop.example{path}"), &html);
        assert_eq!(product.unwrap().sku.as_deref(), expected, "{path}");
    }
}

#[test]
fn articles_and_listings_have_no_product() {
    let review = to_script(json!({"@type": "Review", "itemReviewed":
        {"@type": "Product", "name": "Harbour dinghy", "offers": {"price": 99}}}));
    let entries = to_script(json!([
        {"@type": "Product", "name": "Wooden oar", "offers": {"price": 19}},
        {"@type": "Product", "name": "Red sail", "offers": {"price": 49}},
    ]));
    let cards = build_cards(6, |index| format!("<p class='price'>${index}9</p>{BUY_BUTTON}"));
    for html in [
        build_page(&review, "<p>It costs $99.</p>"),
        build_page("", &DESCRIPTION.repeat(8)),
        build_page(&entries, &cards),
    ] {
        for page_type in [PageType::Article, PageType::Collection] {
            assert_eq!(extract_as(page_type, URL, &html), None, "{html}");
        }
    }
    assert_eq!(extract_as(PageType::Product, URL, ""), None);
}

#[test]
fn buy_box_makes_a_product_of_a_page_of_another_type() {
    let html = build_page("", &format!("<p class='price'>$99</p>{BUY_BUTTON}"));
    for page_type in [PageType::Article, PageType::Collection] {
        assert_eq!(extract_as(page_type, URL, &html).unwrap().price.as_deref(), Some("99"));
    }
}

#[test]
fn buy_button_and_sku_make_a_product_without_a_price() {
    let html = build_page("", &format!("<p>Item no. 7041</p>{BUY_BUTTON}"));
    let product = extract_as(PageType::Article, URL, &html).unwrap();
    assert_eq!((product.sku.as_deref(), product.price), (Some("7041"), None));
}

#[test]
fn stored_document_gives_the_same_product() {
    let html =
        build_page("<meta property='product:brand' content='Voss'>", "<p><s>$120</s> $99</p>");
    let extractor = Extractor::new().page_type(PageType::Product);
    let page = extractor.extract(&html, Some(URL)).unwrap();
    let stored: Document = serde_json::from_value(json!(page.document())).unwrap();
    assert_eq!(page.product().unwrap().brand.as_deref(), Some("Voss"));
    assert_eq!(extractor.select(stored, None).product(), page.product());
}
