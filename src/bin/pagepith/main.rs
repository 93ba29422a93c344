//! The `pagepith` command.

mod batch;
mod chrome;
#[cfg(feature = "eval")]
mod eval;
mod explain;
mod extract;
mod input;
mod json;
mod output;
mod pipeline;
mod record_args;
mod report;
mod resume;
mod settings;
mod signal;
mod sites;
#[cfg(feature = "train")]
mod train;
mod writer;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Reduces web pages to their own content, and says what each step removed.
#[derive(Parser)]
#[command(version, propagate_version = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Extract the content of pages, directories, JSON Lines and WARC files
    Extract(extract::Args),
    /// Show every block of a page with its decision, pass, reason and value
    Explain(explain::Args),
    /// Show and save what sites repeat on their pages
    Chrome(chrome::Args),
    /// Score extraction on a corpus, by page type
    #[cfg(feature = "eval")]
    Eval(eval::Args),
    /// Train the router and the block model on corpora, or cross-validate them
    #[cfg(feature = "train")]
    Train(train::Args),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Extract(args) => extract::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Chrome(args) => chrome::run(args),
        #[cfg(feature = "eval")]
        Command::Eval(args) => eval::run(args),
        #[cfg(feature = "train")]
        Command::Train(args) => train::run(args),
    };
    result.unwrap_or_else(|error| {
        if output::is_broken_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        report::print_message(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}
