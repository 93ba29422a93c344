//! Tests of `items`.

use pagepith::{Extraction, Extractor, Item, PageType};

const TITLES: [&str; 4] =
    ["Brass tide clock", "Folding chart table", "Storm lantern with hook", "Waxed canvas sea bag"];

fn fill_template(template: &str) -> String {
    let fill = |(title, number): (&&str, u32)| {
        template.replace("TITLE", title).replace("NUMBER", &number.to_string())
    };
    TITLES.iter().zip(1..).map(fill).collect()
}

fn build_page(content: &str) -> String {
    let menu: String = (1..9)
        .map(|number| format!("<li><a href=/d/{number}>Department number {number}</a>"))
        .collect();
    format!(
        "<html lang=en><title>Ship's stores</title><nav><ul>{menu}</ul></nav><main><h1>Ship's stores</h1>{content}</main>"
    )
}

fn extract_as(page_type: PageType, content: &str) -> Extraction {
    Extractor::new()
        .page_type(page_type)
        .extract(&build_page(content), Some("https://shop.example/all"))
        .unwrap()
}

/// Returns the second item, after checking all titles.
#[track_caller]
fn extract_second_item(page_type: PageType, content: &str) -> Item {
    let page = extract_as(page_type, content);
    assert_eq!(page.items().iter().map(|item| &*item.title).collect::<Vec<_>>(), TITLES);
    page.items()[1].clone()
}

const PRODUCT_CARD: &str = "<div class=card><a href=/p/NUMBER><img src=/i/NUMBER.jpg alt=Photo width=300 height=300></a>\
    <div class=brand><a href=/b/north>Northwind</a></div><h3><a href=/p/NUMBER>TITLE</a></h3>\
    <div class=price><del>$99.00</del> $1,20NUMBER.50</div><a class=button href=/cart?NUMBER>Add to cart</a></div>";

#[test]
fn product_card_has_url_image_and_current_price() {
    let item = extract_second_item(PageType::Collection, &fill_template(PRODUCT_CARD));
    assert_eq!(item.url.as_deref(), Some("https://shop.example/p/2"));
    assert_eq!(item.image.as_deref(), Some("https://shop.example/i/2.jpg"));
    assert_eq!((item.price.as_deref(), item.date, item.summary), (Some("1202.50"), None, None));
}

#[test]
fn teaser_has_date_and_summary() {
    let item = extract_second_item(
        PageType::Listing,
        &fill_template(
            "<article><h2><a href=/n/NUMBER>TITLE</a></h2><p class=date>March 1NUMBER, 2024</p>\
             <p>We took it to sea for NUMBER weeks in June 2021, paid $40 for repairs, and would still buy it again today.</p></article>",
        ),
    );
    assert_eq!((item.date.as_deref(), item.price), (Some("2024-03-12"), None));
    assert!(item.summary.unwrap().starts_with("We took it to sea for 2 weeks"));
}

#[test]
fn headings_without_cards_extend_to_the_next_heading() {
    let content = fill_template(
        "<h2>TITLE</h2><p>It earned rank NUMBER after a whole season of daily use on our boat.</p>",
    );
    let item = extract_second_item(PageType::Listing, &content);
    assert_eq!(item.url, None);
    assert!(item.summary.unwrap().contains("rank 2"));
}

#[test]
fn list_of_links_with_descriptions() {
    let rows = fill_template(
        "<li><a href=/n/NUMBER>TITLE</a> – a review from harbour NUMBER, written after a long winter.",
    );
    let item = extract_second_item(PageType::Listing, &format!("<ul>{rows}</ul>"));
    assert_eq!(
        item.summary.as_deref(),
        Some("a review from harbour 2, written after a long winter.")
    );
}

#[test]
fn link_around_the_card_does_not_put_the_price_in_the_title() {
    let rows = fill_template("<li><a href=/p/NUMBER>TITLE <span>€4NUMBER,90</span></a>");
    let item = extract_second_item(PageType::Collection, &format!("<ul>{rows}</ul>"));
    assert_eq!(
        (item.price.as_deref(), item.url.as_deref()),
        (Some("42.90"), Some("https://shop.example/p/2"))
    );
}

#[test]
fn table_rows_are_items() {
    let rows = fill_template(
        "<tr><td>NUMBER<td><a href=/p/NUMBER>TITLE</a><td>£NUMBER5.00<td>2024-03-1NUMBER",
    );
    let item = extract_second_item(
        PageType::Listing,
        &format!("<table><tr><th>Rank<th>Name<th>Price<th>Added{rows}</table>"),
    );
    assert_eq!(item.url.as_deref(), Some("https://shop.example/p/2"));
    assert_eq!((item.price.as_deref(), item.date.as_deref()), (Some("25.00"), Some("2024-03-12")));
}

#[test]
fn repeated_cards_are_listed_once() {
    let cards = fill_template(PRODUCT_CARD);
    extract_second_item(
        PageType::Collection,
        &format!("<section>{cards}</section><section>{cards}</section>"),
    );
}

#[test]
fn cards_that_the_caller_drops_are_not_items() {
    let sponsored = PRODUCT_CARD
        .replace("class=card", "class='card paid'")
        .replace("TITLE", "Paid placement")
        .replace("NUMBER", "9");
    let html = build_page(&(fill_template(PRODUCT_CARD) + &sponsored));
    let extractor =
        Extractor::new().page_type(PageType::Collection).drop_matching(".paid").unwrap();
    assert_eq!(extractor.extract(&html, None).unwrap().items().len(), TITLES.len());
}

#[test]
fn menus_sections_and_recommendations_are_not_items() {
    let sections = fill_template(
        "<h2>TITLE</h2><p>Section NUMBER explains how to care for it through the winter months.</p>",
    );
    assert_eq!(extract_as(PageType::Article, &sections).items(), []);
    assert_eq!(extract_as(PageType::Product, &fill_template(PRODUCT_CARD)).items(), []);
    assert_eq!(
        extract_as(
            PageType::Listing,
            "<p>Nothing matches your search, so please try other words.</p>"
        )
        .items(),
        []
    );
}
