//! `pagepith-bindgen MODULE OUTPUT_DIRECTORY` writes the final module, its glue and the glue's types.
//!
//! It replaces the `wasm-bindgen` command, which takes longer to compile, and whose version would
//! have to be kept equal to the one in Cargo.lock.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = env::args_os().skip(1).map(Into::into).collect();
    let [module_path, output_directory] = &paths[..] else {
        bail!("usage: pagepith-bindgen MODULE OUTPUT_DIRECTORY");
    };
    let mut output = Bindgen::new()
        .input_path(module_path)
        .no_modules(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate_output()?;
    // The glue holds one instance. In a function, it can be evaluated again after a trap. The
    // parameter hides the global `document`, in which the glue would look for its script's URL.
    let (code, types) = (output.js(), output.ts().context("no types were generated")?);
    let glue =
        format!("export function createGlue(document) {{\n{code}\nreturn wasm_bindgen;\n}}\n");
    let types = format!("{types}\nexport function createGlue(): typeof wasm_bindgen;\n");
    fs::create_dir_all(output_directory)?;
    fs::write(output_directory.join("glue.js"), glue)?;
    fs::write(output_directory.join("glue.d.ts"), types)?;
    Ok(fs::write(output_directory.join("pagepith.wasm"), output.wasm_mut().emit_wasm())?)
}
