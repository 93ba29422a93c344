//! Site chrome: detection, incremental learning, merging, serialization and memory limits.

use std::ops::Range;
use std::thread;

use pagepith::{
    Block, Document, Method, SelectOptions, SiteChrome, SiteProfiles, detect_site_chrome,
    select_content,
};
use proptest::prelude::*;

const SLOGAN: &str = "Sound boats at fair prices";

/// Builds a page with a unique heading and paragraph, followed by `extra_html`.
fn build_page(number: usize, extra_html: &str) -> Vec<Block> {
    let body_text =
        format!("Boat {number} was built of larch on oak, and sailed for forty years. ");
    let html = format!("<h1>Boat {number}</h1><p>{}</p>{extra_html}", body_text.repeat(4));
    Document::parse(&html).unwrap().blocks().to_vec()
}

fn build_site(numbers: Range<usize>) -> Vec<Vec<Block>> {
    numbers.map(|number| build_page(number, &format!("<p>{SLOGAN}</p>"))).collect()
}

fn get_removed_texts(blocks: &[Block], chrome: &SiteChrome) -> Vec<String> {
    let selection =
        select_content(blocks, &SelectOptions::default().chrome(chrome).main_content(false));
    let removals = selection.removals.iter().filter(|removal| removal.method == Method::SiteChrome);
    removals.map(|removal| blocks[removal.block].text().to_owned()).collect()
}

/// Builds `count` pages with `extra_html(number)`, and returns the texts removed from the first.
fn detect_removed_texts(count: usize, extra_html: impl Fn(usize) -> String) -> Vec<String> {
    let pages: Vec<_> = (0..count).map(|number| build_page(number, &extra_html(number))).collect();
    get_removed_texts(&pages[0], &detect_site_chrome(&pages))
}

#[test]
fn profile_is_active_from_sixth_page() {
    let mut chrome = SiteChrome::new();
    for (index, page) in build_site(0..8).iter().enumerate() {
        chrome.learn(page);
        assert_eq!((chrome.page_count(), chrome.active()), (index + 1, index >= 5));
        assert_eq!(
            get_removed_texts(page, &chrome),
            if index >= 5 { vec![SLOGAN] } else { vec![] }
        );
    }
}

#[test]
fn block_must_occur_on_90_percent_of_pages() {
    let slogan_on_first = |page_count| {
        move |number| if number < page_count { format!("<p>{SLOGAN}") } else { String::new() }
    };
    assert_eq!(detect_removed_texts(100, slogan_on_first(90)), [SLOGAN]);
    assert!(detect_removed_texts(100, slogan_on_first(89)).is_empty());
}

#[test]
fn slot_matches_with_reordered_words_or_missing_pages() {
    let reordered_html = |number: usize| {
        let mut words = ["oars", "ropes", "sails"];
        words.rotate_left(number % 3);
        format!("<div class=wares>{}</div>", words.join(" "))
    };
    assert_eq!(detect_removed_texts(9, reordered_html), ["oars ropes sails"]);
    let optional_html =
        |number| if number < 7 { format!("<div class=motto>{SLOGAN}</div>") } else { "".into() };
    assert_eq!(detect_removed_texts(10, optional_html), [SLOGAN]);
}

#[test]
fn slot_with_varying_value_is_kept() {
    let stock_html =
        |number| format!("<div class=stock>{}</div>", if number < 8 { "In stock" } else { "Sold" });
    assert!(detect_removed_texts(10, stock_html).is_empty());
    assert!(
        detect_removed_texts(10, |number| format!("<div class=price>£{number}.00</div>"))
            .is_empty()
    );
}

#[test]
fn headings_and_labels_of_varying_sections_are_kept() {
    let documentation_html = |number| {
        format!(
            "<h2>Parameters</h2><p>All are optional.</p><p>length{number}</p>
             <p><b>Returns</b></p><p>hull{number}</p><dl><dt>Raises<dd>leak{number}</dl>
             <p>Example:</p><p>launch{number}</p><pre>import boats</pre>
             <div><h2>Our yard</h2><p>{SLOGAN}</p></div><p>note{number}</p>"
        )
    };
    assert_eq!(
        detect_removed_texts(8, documentation_html),
        ["All are optional.", "Our yard", SLOGAN]
    );
}

#[test]
fn images_are_compared_by_url() {
    let images_html = |number| {
        let parent_path = "../".repeat(number % 3);
        format!(
            "<p><img src='{parent_path}logo.png' alt=Yard></p><p><img src=boat{number}.png alt=Boat></p>"
        )
    };
    let chrome = detect_site_chrome((0..6).map(|number| build_page(number, &images_html(number))));
    let repeated: Vec<_> = chrome.repeated().into_iter().map(|block| block.text).collect();
    assert_eq!(repeated, ["logo.png"]);
}

#[test]
fn duplicate_pages_are_counted_once() {
    let identical = detect_site_chrome((0..10).map(|_| build_page(0, "")));
    let near_duplicates =
        detect_site_chrome((0..10).map(|number| build_page(0, &format!("<p>Read {number} times"))));
    assert_eq!((identical.page_count(), near_duplicates.page_count()), (1, 1));

    let mut merged = SiteChrome::new();
    (0..10).for_each(|_| merged.merge(&identical));
    assert_eq!(merged, identical);
}

#[test]
fn removal_is_limited_to_half_of_words_and_prioritizes_links() {
    let terms = format!("<p>{}</p>", "Terms apply to every order. ".repeat(6));
    let extra_html = format!("<p><a href=/shop>Shop</a></p>{}", terms.repeat(8));
    let pages: Vec<_> = (0..6).map(|number| build_page(number, &extra_html)).collect();
    let removed = get_removed_texts(&pages[0], &detect_site_chrome(&pages));
    let removed_words: usize = removed.iter().map(|text| text.split(' ').count()).sum();
    let total_words: usize = pages[0].iter().map(Block::words).sum();
    assert!(
        (total_words / 2 - 30..=total_words / 2).contains(&removed_words),
        "{removed_words} of {total_words}"
    );
    assert_eq!(removed[0], "Shop");
}

#[test]
fn concurrent_learning_equals_sequential_learning() {
    let (pages, profiles) = (build_site(0..200), SiteProfiles::new());
    thread::scope(|scope| {
        for part in pages.chunks(50) {
            scope.spawn(|| part.iter().for_each(|page| drop(profiles.learn("yard", page))));
        }
    });
    assert_eq!(profiles.get("yard"), Some(detect_site_chrome(&pages)));
}

#[test]
fn profile_size_is_bounded() {
    let build_blocks =
        |number| [Block::heading(1, &format!("Boat {number}")), Block::paragraph(SLOGAN)];
    let (smaller, larger) = (
        detect_site_chrome((0..4096).map(build_blocks)),
        detect_site_chrome((0..16_000).map(build_blocks)),
    );
    assert!(larger.to_json().len() <= smaller.to_json().len());
    assert!((15_000..17_000).contains(&larger.page_count()), "{}", larger.page_count());
    assert_eq!(larger.repeated()[0].text, SLOGAN);
}

#[test]
fn inactive_sites_are_evicted_before_active_sites() {
    let (pages, profiles) = (build_site(0..6), SiteProfiles::with_budget(50_000));
    pages.iter().for_each(|page| drop(profiles.learn("old", page)));
    (0..2000).for_each(|number| drop(profiles.learn(&format!("site{number}"), &pages[0])));
    assert!(profiles.to_json().len() < 50_000);
    assert_eq!(profiles.sites().len() + profiles.forgotten(), 2001);
    assert!(profiles.get("old").unwrap().active());
}

#[test]
fn new_site_becomes_active_when_active_sites_fill_budget() {
    let (pages, profiles) = (build_site(0..6), SiteProfiles::with_budget(80_000));
    for pair in 0..100 {
        for page in &pages {
            profiles.learn(&format!("a{pair}"), page);
            profiles.learn(&format!("b{pair}"), page);
        }
        assert!(profiles.get(&format!("a{pair}")).unwrap().active());
    }
    assert!(profiles.get("a0").is_none());
}

/// A page with 300 blocks, of which half are the site's.
fn build_large_page(page_number: usize) -> Vec<Block> {
    let menu = (0..150).map(|item| format!("<li><a href=/{item}>Section {item} of the site</a>"));
    let body =
        (0..150).map(|line| format!("<p>Line {line} of page {page_number} has a few words."));
    let html =
        format!("<p>Printed in Whitby on paper from the north<ul>{}</ul>", String::from_iter(menu));
    pagepith::Document::parse(&(html + &String::from_iter(body))).unwrap().blocks().to_vec()
}

/// Visits `host_count` hosts in turn. The budget is a twentieth of the default.
fn crawl_hosts_in_turn(host_count: usize, round_count: usize) -> SiteProfiles {
    let profiles = SiteProfiles::with_budget(SiteProfiles::DEFAULT_BUDGET / 20);
    for page in (0..round_count).map(build_large_page) {
        (0..host_count).for_each(|host| drop(profiles.learn(&format!("host{host}"), &page)));
    }
    profiles
}

#[test]
fn hosts_visited_in_turn_become_active_and_stay_active() {
    let profiles = crawl_hosts_in_turn(2000 / 20, 24);
    assert_eq!((profiles.sites().len(), profiles.forgotten()), (100, 0));
    for mut chrome in SiteProfiles::from_json(&profiles.to_json()).unwrap().sites().into_values() {
        assert_eq!((chrome.active(), chrome.page_count()), (true, 24));
        chrome.merge(&detect_site_chrome([build_large_page(24)]));
        let chrome = SiteChrome::from_json(&chrome.to_json()).unwrap();
        assert_eq!(chrome.page_count(), 25);
        assert!(chrome.repeated().iter().any(|block| block.text.starts_with("Printed in")));
    }
}

#[test]
fn some_hosts_become_active_when_not_all_fit() {
    let sites = crawl_hosts_in_turn(400, 7).sites();
    assert!(sites.values().filter(|chrome| chrome.active()).count() > 100);
}

/// A failure means that saved profiles no longer match their pages: increment the format version.
#[test]
fn hashes_are_stable_across_runs_and_platforms() {
    let blocks =
        [Block::heading(2, "Tides"), Block::paragraph("Twice a day").inside("div", "note")];
    let saved: serde_json::Value =
        serde_json::from_str(&detect_site_chrome([blocks]).to_json()).unwrap();
    let expected = serde_json::json!({
        "id": 8918369265588531_u64,
        "outline": 2415229953086662_u64,
        "lines": [[209794275073918_u64, 1], [5532806815473041_u64, 3]],
        "slots": [
            [1144475469039264_u64, 8445965125882740_u64],
            [8356065868926752_u64, 4735078558234932_u64],
        ],
    });
    assert_eq!(saved["sample"]["pages"][0], expected);
}

#[test]
fn saved_profile_loads_and_invalid_profile_is_rejected() {
    let pages = build_site(0..6);
    let json = detect_site_chrome(&pages).to_json();
    assert_eq!(get_removed_texts(&pages[0], &SiteChrome::from_json(&json).unwrap()), [SLOGAN]);

    let get_error_message = |json: &str| SiteChrome::from_json(json).unwrap_err().to_string();
    assert!(
        get_error_message(&json.replace("\"version\":1", "\"version\":2")).contains("version 2")
    );
    assert!(get_error_message(&json.replace("\"ids\":[", "\"ids\":[1,")).contains("ids"));
    assert!(get_error_message(&json[..json.len() / 2]).starts_with("invalid site profile"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn merging_overlapping_profiles_equals_profile_of_union(
        left_count in 0..160_usize, shared_count in 0..40_usize, right_count in 0..160_usize,
    ) {
        let pages = build_site(0..left_count + shared_count + right_count);
        let mut merged = detect_site_chrome(&pages[..left_count + shared_count]);
        merged.merge(&detect_site_chrome(pages[left_count..].iter().rev()));
        prop_assert_eq!(&merged, &detect_site_chrome(&pages));
        prop_assert_eq!(&SiteChrome::from_json(&merged.to_json()).unwrap(), &merged);
    }
}

#[test]
fn profile_does_not_change_model_scores() {
    let pages = build_site(0..6);
    let chrome = detect_site_chrome(&pages);
    let options = SelectOptions::default().model(&pagepith::SHIPPED_MODEL);
    let without_profile = select_content(&pages[0], &options);
    let with_profile = select_content(&pages[0], &options.chrome(&chrome));
    assert_eq!(with_profile.chrome_removed, 1);
    assert_eq!(with_profile.values[..2], without_profile.values[..2]);
}
