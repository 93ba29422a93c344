//! The Python peers, each in a process of its own that runs `worker.py`.

use std::{
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::extractors::{Input, TimedOutput};

const MANIFEST_DIR: &str = env!("CARGO_MANIFEST_DIR");

pub struct Worker {
    process: Child,
    responses: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(package: &str) -> Result<Self> {
        let mut process = Command::new(install_package(package)?)
            .arg(Path::new(MANIFEST_DIR).join("worker.py"))
            .arg(package)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let responses = BufReader::new(process.stdout.take().context("no pipe from Python")?);
        Ok(Self { process, responses })
    }

    pub fn run(&mut self, pages: &[Input]) -> Result<Vec<TimedOutput>> {
        let requests = self.process.stdin.as_mut().context("no pipe to Python")?;
        let lengths: Vec<_> = pages.iter().map(|page| page.html.len().to_string()).collect();
        writeln!(requests, "{}", lengths.join(" "))?;
        pages.iter().try_for_each(|page| requests.write_all(page.html.as_bytes()))?;
        let mut response = String::new();
        ensure!(self.responses.read_line(&mut response)? > 0, "the Python process ended");
        Ok(serde_json::from_str(&response)?)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes the worker's input, which ends it.
        let _ = self.process.wait();
    }
}

/// Installs the pinned version of a package in a local virtualenv, and returns its interpreter.
fn install_package(package: &str) -> Result<PathBuf> {
    let venv = Path::new(MANIFEST_DIR).join(".venv");
    let python = venv.join("bin/python");
    if !python.exists() {
        run_command(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
    }
    let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", package];
    run_command(
        Command::new(&python)
            .args(pip)
            .arg("-c")
            .arg(Path::new(MANIFEST_DIR).join("requirements.txt")),
    )?;
    Ok(python)
}

fn run_command(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("could not start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
