//! The crate's side of `run.py`: for each JSON request on standard input, prints its CPU seconds.

use std::error::Error;
use std::hint::black_box;
use std::{fs, io};

use cpu_time::ProcessTime;
use pagepith::{ChunkOptions, ExtractOptions, Extraction, SiteProfiles};
use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        println!("{}", measure_seconds(&serde_json::from_str(&line?)?)?);
    }
    Ok(())
}

fn measure_seconds(request: &Value) -> Result<f64, Box<dyn Error>> {
    let options: ExtractOptions = serde_json::from_value(request["options"].clone())?;
    let (extractor, profiles, url) =
        (options.build()?, SiteProfiles::new(), request["url"].as_str());
    let paths: Vec<String> = serde_json::from_value(request["paths"].clone())?;
    let pages = paths.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let is_text = request["input"] == "string";
    let texts: Vec<_> =
        pages.iter().map(|page| str::from_utf8(page).ok().filter(|_| is_text)).collect();
    let output = request["output"].as_str().ok_or("`output` is not a string")?;

    let start = ProcessTime::now();
    for (bytes, text) in pages.iter().zip(texts) {
        let document = match text {
            Some(text) => extractor.parse(text, url)?,
            None => extractor.parse_bytes(bytes, url, None)?,
        };
        let chrome = (output == "chrome").then(|| profiles.learn("site", document.blocks()));
        read_output(&extractor.try_select(document, chrome.as_ref())?, output, &options)?;
    }
    Ok(start.elapsed().as_secs_f64())
}

fn read_output(
    page: &Extraction,
    output: &str,
    options: &ExtractOptions,
) -> Result<(), Box<dyn Error>> {
    match output {
        "html" => drop(black_box(page.html())),
        "explain" => drop(black_box(page.explain())),
        "record" => drop(black_box(serde_json::to_string(page)?)),
        "chunks" => drop(black_box(page.chunks(&ChunkOptions::new(options.chunks.unwrap_or(0)))?)),
        "structured" => {
            black_box((page.posts(), page.product(), page.items(), page.structured_data()));
            black_box(page.markdown());
        }
        _ => drop(black_box(page.markdown())),
    }
    Ok(())
}
