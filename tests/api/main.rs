//! The API for services: options, the record, the caller's rules, inputs and derived fields.

mod cached;
mod fingerprint;
mod input;
#[cfg(feature = "language")]
mod language;
mod options;
mod record;
#[cfg(feature = "http")]
mod response;
mod rules;

use pagepith::{ExtractOptions, Extraction, Extractor};
use serde_json::{Value, json};

const URL: Option<&str> = Some("https://www.example.com/tides");

const PAGE: &str = "<title>Tides</title>
    <nav><a href=/>Home</a> <span class=phone>01947 600</span></nav>
    <main><h1>Tides</h1>
    <p>The tide comes in twice a day, about fifty minutes later each day, as the <a href=t>tables</a> show.
    <div class=promo id=offer data-kind=ad><p>Our members sail on every tide of the year, and pay nothing for it.</div>
    <p>Nobody leaves the mooring without a look at the sky, because wind can hold the water in the bay.
    </main>
    <div id=comments><p>Thank you, this <b>really</b> helped me to plan my first trip.</div>
    <footer><p class=hours>Open daily<p>Imprint<p hidden>Saved</p><img class=map src=map.png alt=Map></footer>";

/// Uses no model, so that no result depends on its scores, and keeps `.promo`.
fn build_extractor(overrides: Value) -> Extractor {
    let mut options = ExtractOptions::default();
    options.merge(json!({"model": false, "router": false, "skip": "named-menu"})).unwrap();
    options.merge(overrides).unwrap();
    options.build().unwrap()
}

fn extract_page(overrides: Value) -> Extraction {
    build_extractor(overrides).extract(PAGE, URL).unwrap()
}
