//! The handler of an async service: from a fetched HTTP response to a JSON record.
//!
//!     cargo run --example service --features http
//!
//! The response is built in memory. With reqwest or hyper, collect the body into an
//! `http::Response<Bytes>` instead.

use std::error::Error;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use pagepith::http::Response;
use pagepith::{ExtractOptions, Extractor};

const OPTIONS: &str = r#"{
    "fingerprint": true,
    "only_content": true,
    "sites": {"harbour.example": {"drop": [".promo"], "protect": [".opening-hours"]}}
}"#;

/// With `only_content`, an error page or a login wall is an error, whatever its HTTP status.
///
/// A page takes about a millisecond, so this extracts on the calling task. For very large pages,
/// move a clone of `extractor` to the runtime's blocking pool.
async fn handle_request(extractor: &Extractor, url: &str) -> Result<String, Box<dyn Error>> {
    let response = fetch_page(url).await?;
    let page = extractor.extract_response(&response, Some(url))?;
    Ok(serde_json::to_string_pretty(&page)?)
}

async fn fetch_page(_url: &str) -> pagepith::http::Result<Response<&'static [u8]>> {
    let body = b"<title>The caf\xE9</title><h1>The caf\xE9</h1>
        <p>The caf\xE9 on the quay has served the crews of the fishing fleet for sixty years.
        <p class=promo>Subscribe for our offers.
        <footer><p class=opening-hours>Open daily from five.</footer>";
    Response::builder()
        .header("Content-Type", "text/html; charset=windows-1252")
        .header("Content-Language", "en-GB")
        .header("X-Robots-Tag", "noai")
        .body(body.as_slice())
}

fn main() -> Result<(), Box<dyn Error>> {
    let extractor = serde_json::from_str::<ExtractOptions>(OPTIONS)?.build()?;
    // `fetch_page` never waits, so one poll replaces a runtime.
    let request = pin!(handle_request(&extractor, "https://harbour.example/cafe"));
    if let Poll::Ready(json) = request.poll(&mut Context::from_waker(Waker::noop())) {
        println!("{}", json?);
    }
    Ok(())
}
