//! Times extraction and chunking for `compare.py`, and prints one line of JSON for each page.
//!
//! The arguments are a directory of gzipped pages and the chunk size.

use std::error::Error;
use std::fs::File;
use std::hint::black_box;
use std::io::Read;
use std::time::Instant;

use flate2::read::GzDecoder;
use pagepith::{ChunkOptions, Extractor};

const RUN_COUNT: usize = 5;

/// The shortest time of `run` in seconds.
fn measure_seconds<T>(run: impl Fn() -> T) -> f64 {
    let measure_once = |_| {
        let start = Instant::now();
        black_box(run());
        start.elapsed().as_secs_f64()
    };
    (0..RUN_COUNT).map(measure_once).fold(f64::INFINITY, f64::min)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [directory, max_size, ..] = arguments.as_slice() else {
        eprintln!("run this benchmark through benches/chunks/compare.py");
        return Ok(());
    };
    let (extractor, options) = (Extractor::new(), ChunkOptions::new(max_size.parse()?));
    for entry in std::fs::read_dir(directory)? {
        let mut html = Vec::new();
        GzDecoder::new(File::open(entry?.path())?).read_to_end(&mut html)?;
        let extract = || extractor.extract_bytes(&html, Some("https://example.com/page"), None);
        let page = extract()?;
        let row = serde_json::json!({
            "markdown": page.markdown(),
            "chunks": Vec::from_iter(page.chunks(&options)?.into_iter().map(|it| it.markdown)),
            "seconds": measure_seconds(|| page.chunks(&options)),
            "markdown_seconds": measure_seconds(|| page.markdown()),
            "extract_markdown_seconds": measure_seconds(|| extract().map(|it| it.markdown())),
            "extract_chunks_seconds": measure_seconds(|| extract()?.chunks(&options)),
        });
        println!("{row}");
    }
    Ok(())
}
