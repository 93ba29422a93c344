//! A stored document is either rejected or as safe to use as one that was just parsed.
#![no_main]

use pagepith::{Document, Extractor};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(document) = serde_json::from_slice::<Document>(bytes) {
        for main_content in [true, false] {
            pagepith_fuzz::render_all_formats(
                &Extractor::new().main_content(main_content).select(document.clone(), None),
            );
        }
    }
});
