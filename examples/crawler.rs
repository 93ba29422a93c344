//! A multithreaded crawler: threads share one extractor and one set of site profiles, and follow
//! the extracted links. `fetch_page` simulates the network.
//!
//! Run it with `cargo run --example crawler`.

use std::collections::BTreeSet;
use std::thread;

use pagepith::{Error, Extraction, Extractor, SiteProfiles};

const HOST: &str = "harbour.example";
const BOATS: [&str; 7] = ["coble", "dory", "ketch", "lugger", "skiff", "smack", "yawl"];

fn main() -> Result<(), Error> {
    let (extractor, profiles) = (Extractor::new().outlinks(true), SiteProfiles::new());
    let mut frontier = vec![format!("https://{HOST}/coble")];
    let mut seen_urls: BTreeSet<String> = frontier.iter().cloned().collect();

    while !frontier.is_empty() {
        let pages: Vec<_> = thread::scope(|scope| {
            let (extractor, profiles) = (&extractor, &profiles);
            let spawn_worker = |url| scope.spawn(move || crawl_page(url, extractor, profiles));
            let threads: Vec<_> = frontier.iter().map(String::as_str).map(spawn_worker).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().expect("worker thread panicked"))
                .collect()
        });
        frontier.clear();
        for page in pages {
            let page = page?;
            let (url, selection) = (page.document().url().unwrap_or_default(), page.selection());
            println!(
                "{url}: kept {} of {} blocks, {} removed as site chrome",
                selection.kept, selection.total, selection.chrome_removed
            );
            let links = page.outlinks().iter().map(|link| link.url.clone());
            frontier.extend(links.filter(|url| seen_urls.insert(url.clone())));
        }
    }

    // A later crawl that loads this JSON has an active profile from its first page.
    let profiles_json = profiles.to_json();
    for (site, chrome) in SiteProfiles::from_json(&profiles_json)?.sites() {
        println!("\n{site} repeats, on {} pages:", chrome.page_count());
        chrome.repeated().iter().for_each(|block| println!("  {}", block.text));
    }
    Ok(())
}

fn crawl_page(
    url: &str,
    extractor: &Extractor,
    profiles: &SiteProfiles,
) -> Result<Extraction, Error> {
    let (body, charset) = fetch_page(url);
    let document = extractor.parse_bytes(&body, Some(url), charset)?;
    let chrome = profiles.learn(HOST, document.blocks());
    Ok(extractor.select(document, Some(&chrome)))
}

/// Returns the response body and its `Content-Type` charset. Each page links to the next two.
fn fetch_page(url: &str) -> (Vec<u8>, Option<&'static str>) {
    let boat = url.rsplit('/').next().unwrap_or_default();
    let next_boats = BOATS.iter().skip_while(|&&name| name != boat).skip(1).take(2);
    let links: String = next_boats.map(|name| format!("<a href=/{name}>{name}</a> ")).collect();
    let html = format!(
        "<title>The {boat}</title><nav>{links}</nav><h1>The {boat}</h1>
         <p>The {boat} was built on this coast for two hundred years, always by eye and without plans.
         <p>Friends of the Harbour Museum get in free, and are invited to every launch.
         <p>Our {boat} was found in a barn, and volunteers took three winters to make her float again."
    );
    (html.into_bytes(), Some("utf-8"))
}
