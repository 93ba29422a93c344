//! A stored site profile is either rejected or safe to apply, extend and store again.
#![no_main]

use pagepith::{Extractor, SiteChrome, SiteProfiles};

fn exercise_profile(mut chrome: SiteChrome) {
    let document = pagepith_fuzz::sample_article();
    pagepith_fuzz::render_all_formats(&Extractor::new().select(document.clone(), Some(&chrome)));
    chrome.learn(document.blocks());
    chrome.merge(&chrome.clone());
    std::hint::black_box(chrome.repeated());
    SiteChrome::from_json(&chrome.to_json()).unwrap();
}

libfuzzer_sys::fuzz_target!(|json: &str| {
    if let Ok(chrome) = SiteChrome::from_json(json) {
        exercise_profile(chrome);
    }
    if let Ok(profiles) = SiteProfiles::from_json(json) {
        profiles.sites().into_values().for_each(exercise_profile);
        SiteProfiles::from_json(&profiles.to_json()).unwrap();
    }
});
