//! A stored block model or router is either rejected or safe to select with.
#![no_main]

use pagepith::{BlockModel, Extractor, Router};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let article = pagepith_fuzz::sample_article();
    if let Ok(model) = BlockModel::from_json(json) {
        pagepith_fuzz::render_all_formats(
            &Extractor::new().model(Some(model)).select(article.clone(), None),
        );
    }
    if let Ok(router) = Router::from_json(json) {
        std::hint::black_box(router.reasons(article));
        pagepith_fuzz::render_all_formats(
            &Extractor::new().router(Some(router)).select(article.clone(), None),
        );
    }
});
