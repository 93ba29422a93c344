//! End-to-end tests of the command.
#![cfg(feature = "cli")]

mod chrome;
mod explain;
mod inputs;
mod integrity;
mod mirror;
mod options;
mod outputs;
mod protection;
mod records;
mod resume;
mod settings;
mod warc;

use std::fs;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;

use flate2::write::GzEncoder;
use serde_json::{Value, json};
use tempfile::TempDir;

const SLOGAN: &str = "The Harbour Gazette has reported on boats, tides and weather since 1902.";

/// A page whose title is "Boat `number`".
fn build_page(number: usize) -> String {
    format!(
        "<!doctype html><title>Boat {number}</title><nav><a href=/>Home</a></nav><h1>Boat {number}</h1>
         <p>Boat {number} was built of larch on oak, and her <a href=log>log</a> covers forty years at sea.
         <p>{SLOGAN}
         <p>Volunteers found boat {number} in a barn, and took three winters to make her float again."
    )
}

fn build_row(number: usize) -> String {
    let url = format!("https://example.org/{number}");
    format!("{}\n", json!({"id": number, "url": url, "html": build_page(number)}))
}

fn build_rows(numbers: std::ops::Range<usize>) -> String {
    numbers.map(build_row).collect()
}

fn compress_gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn compress_zstd(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    zstd::encode_all(bytes.as_ref(), 0).unwrap()
}

/// A temporary working directory for the command.
struct TestDirectory(TempDir);

impl TestDirectory {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the directory `name`, without hidden ones.
    fn list_files(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        names
    }

    /// The visible files at any depth below `name`.
    fn list_tree(&self, name: &str) -> Vec<String> {
        let list_entry = |entry: String| match format!("{name}/{entry}") {
            path if self.path(&path).is_dir() => {
                self.list_tree(&path).iter().map(|child| format!("{entry}/{child}")).collect()
            }
            _ => vec![entry],
        };
        self.list_files(name).into_iter().flat_map(list_entry).collect()
    }

    /// Decompresses by extension. A compressed file must be one complete gzip member or zstd frame.
    fn read_decompressed(&self, name: &str) -> String {
        let (file, mut text) = (fs::File::open(self.path(name)).unwrap(), String::new());
        let mut reader: Box<dyn Read> = match name.rsplit('.').next() {
            Some("gz") => Box::new(flate2::read::GzDecoder::new(file)),
            Some("zst") => Box::new(zstd::Decoder::new(file).unwrap().single_frame()),
            _ => Box::new(file),
        };
        reader.read_to_string(&mut text).unwrap();
        text
    }

    fn build_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pagepith"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> CommandOutput {
        self.run_with_stdin(arguments, "")
    }

    fn run_with_stdin(&self, arguments: &str, input: impl Into<Vec<u8>>) -> CommandOutput {
        let mut child = self.build_command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
        thread::spawn(move || stdin.write_all(&input));
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        CommandOutput {
            exit_code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// Runs `extract - --format json` on `input`.
fn run_extract(input: impl Into<Vec<u8>>) -> CommandOutput {
    TestDirectory::new().run_with_stdin("extract - --format json", input)
}

#[derive(Debug)]
struct CommandOutput {
    exit_code: i32,
    stdout: String,
    stderr: String,
}

impl CommandOutput {
    fn rows(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// For each row, the number in its page's title, or `!` for a failure.
    fn page_numbers(&self) -> String {
        let page_number = |row: &Value| match row.get("error") {
            Some(_) => "!".to_owned(),
            None => row["title"].as_str().unwrap().replace("Boat ", ""),
        };
        self.rows().iter().map(page_number).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn assert_exit(&self, exit_code: i32, message: &str) -> &Self {
        assert!(
            self.exit_code == exit_code && self.stderr.contains(message),
            "{} {}",
            self.exit_code,
            self.stderr
        );
        self
    }
}
