//! Writes valid seed inputs for each fuzz target, in the current formats.

use std::error::Error;
use std::fs;
use std::path::Path;

use pagepith::{BlockModel, Document, Router, SHIPPED_MODEL, SiteProfiles, default_router};
use serde_json::Value;

const FUZZ_DIRECTORY: &str = env!("CARGO_MANIFEST_DIR");

fn write_seed(target: &str, name: &str, content: impl AsRef<[u8]>) -> std::io::Result<()> {
    let corpus = Path::new(FUZZ_DIRECTORY).join("corpus").join(target);
    fs::create_dir_all(&corpus)?;
    fs::write(corpus.join(name), content)
}

/// Reduces a stored model to 2 trees and 3 tokens, which keeps it valid.
fn shrink_model(value: &mut Value) {
    let Value::Object(fields) = value else { return };
    let tokens = fields.get("token_steps").and_then(Value::as_array).map(Vec::len);
    for (name, field) in fields {
        match (field, tokens) {
            (Value::Array(column), Some(tokens @ 1..)) => {
                column.truncate(column.len() / tokens * 3)
            }
            (Value::Array(trees), _) if name == "forest" => trees.truncate(2),
            (field, _) => shrink_model(field),
        }
    }
}

fn shrink_model_json(json: &str) -> serde_json::Result<String> {
    let mut model = serde_json::from_str(json)?;
    shrink_model(&mut model);
    Ok(model.to_string())
}

fn main() -> Result<(), Box<dyn Error>> {
    let (model, router) = (
        shrink_model_json(&SHIPPED_MODEL.to_json())?,
        shrink_model_json(&default_router().to_json())?,
    );
    write_seed("model", "blocks", BlockModel::from_json(&model)?.to_json())?;
    write_seed("model", "router", Router::from_json(&router)?.to_json())?;

    for (index, file) in fs::read_dir(Path::new(FUZZ_DIRECTORY).join("pages"))?.enumerate() {
        let (name, page) = (format!("seed-{index}"), fs::read_to_string(file?.path())?);
        write_seed("front_ends", &name, &page)?;
        write_seed("extract", &name, &page)?;
        write_seed("document", &name, serde_json::to_string(&Document::parse(&page)?)?)?;
    }

    write_seed("mhtml", "chromium", include_str!("../../fixtures/input/chromium.mhtml"))?;

    let profiles = SiteProfiles::new();
    for index in 0..8 {
        let page = format!("<nav>Home</nav><p>Story {index} has its own words.<footer>Imprint");
        let chrome = profiles.learn("example.org", Document::parse(&page)?.blocks());
        write_seed("profile", &format!("site-{index}"), chrome.to_json())?;
    }
    Ok(write_seed("profile", "sites", profiles.to_json())?)
}
