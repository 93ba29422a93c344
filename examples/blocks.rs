//! Selects and renders blocks from a source other than HTML, such as a PDF parser.
//!
//!     cargo run --example blocks

use pagepith::{Block, Error, RenderOptions, SelectOptions, Style, select_content};

fn main() -> Result<(), Error> {
    let lead_text = "High water comes about fifty minutes later each day, because the moon moves on \
        while the earth turns.";
    let blocks = [
        Block::paragraph("Harbour handbook, page 12").inside("header", ""),
        Block::heading(1, "Tides"),
        Block::paragraph(lead_text).with_span(0..10, Style::Strong)?,
        Block::table([["Day", "High water"], ["Monday", "12:00"], ["Tuesday", "12:50"]]),
        Block::paragraph(
            "Strong onshore winds and low pressure can add half a metre to any of these.",
        ),
        Block::paragraph("Continued overleaf"),
    ];

    let selection = select_content(&blocks, &SelectOptions::default().title("Tides"));
    println!("{}\n", RenderOptions::default().markdown(&selection.blocks));
    for removal in &selection.removals {
        let text = blocks[removal.block].text();
        println!("removed {text:?}: {} ({})", removal.reason, removal.method);
    }
    Ok(())
}
