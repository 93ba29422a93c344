//! Reading an MHTML file must not panic or hang, from bytes or from text.
#![no_main]

use std::hint::black_box;

use pagepith::Extractor;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The prefix keeps most inputs recognizable as MHTML.
    let file = [b"MIME-Version: 1.0\r\n", bytes].concat();
    let extractor = Extractor::new();
    let _ = black_box(extractor.parse_bytes(&file, None, None));
    let _ = black_box(extractor.parse(&String::from_utf8_lossy(bytes), None));
});
