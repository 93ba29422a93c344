//! Splits the lexicons off the shipped models, as bytes. They are nearly all of the JSON, and
//! parsing them would take most of the first call.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use serde_json::{Value, json};

/// Each model's file name, and the name and JSON pointer of each of its lexicons.
const MODELS: [(&str, &[(&str, &str)]); 2] = [
    ("blocks.json", &[("names", "/weights/lexicons/names"), ("words", "/weights/lexicons/words")]),
    ("router.json", &[("router", "/weights/lexicon")]),
];

/// Empties `lexicon`, and returns its entries in the layout that `Lexicon::with_packed` reads.
fn pack_entries(lexicon: &mut Value) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut take_array = |key: &str| std::mem::replace(&mut lexicon[key], json!([]));
    let steps: Vec<u32> = serde_json::from_value(take_array("token_steps"))?;
    let weights: Vec<i8> = serde_json::from_value(take_array("weights"))?;
    let weights_per_token = weights.len() / steps.len();
    let mut bytes = Vec::new();
    for plane in 0..size_of::<u32>() {
        bytes.extend(steps.iter().map(|step| step.to_le_bytes()[plane]));
    }
    for plane in 0..weights_per_token {
        bytes.extend(weights.chunks(weights_per_token).map(|row| row[plane].cast_unsigned()));
    }
    Ok(bytes)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=models");
    let output_directory = env::var("OUT_DIR")?;
    let output_directory = Path::new(&output_directory);
    for (file_name, lexicons) in MODELS {
        let mut model: Value = serde_json::from_slice(&fs::read(format!("models/{file_name}"))?)?;
        for (name, pointer) in lexicons {
            let lexicon =
                model.pointer_mut(pointer).ok_or(format!("{file_name} lacks {pointer}"))?;
            fs::write(output_directory.join(format!("{name}.lexicon")), pack_entries(lexicon)?)?;
        }
        fs::write(output_directory.join(file_name), model.to_string())?;
    }
    Ok(())
}
