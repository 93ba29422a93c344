//! Extraction and rendering must not panic or hang on any input.
#![no_main]

use pagepith::Extractor;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let with_selectors =
        Extractor::new().main_content(false).outlinks(true).drop_matching("p > b, [x]");
    for (extractor, url) in
        [(Extractor::new(), None), (with_selectors.unwrap(), Some("https://example.org/a/b"))]
    {
        if let Ok(extraction) = extractor.extract_bytes(bytes, url, None) {
            pagepith_fuzz::render_all_formats(&extraction);
        }
    }
});
