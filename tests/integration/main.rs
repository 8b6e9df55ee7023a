//! The command line, as a process. One binary, since each links the whole program again.

mod analyse;
mod api;
mod bad_input;
mod cases;
mod library;
mod link;
mod outputs;
mod pictures;
mod plane;
mod render;
mod run;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder to run the program in.
struct TestFolder(TempDir);

struct RunOutput {
    status: Option<i32>,
    out: String,
    err: String,
}

fn case(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name).display().to_string()
}

impl TestFolder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    /// `words` are split at spaces, and `@name` stands for a file in `tests/cases`.
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vivarium"));
        command
            .args(words.split_whitespace().map(|word| word.strip_prefix('@').map_or(word.to_owned(), case)));
        command.current_dir(&self.0).env_remove("DISPLAY").env_remove("VIVARIUM_KERNEL");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, words: &str) -> RunOutput {
        RunOutput::from_command(&mut self.command(words), b"")
    }

    fn json(&self, words: &str) -> Value {
        self.run(&format!("{words} --json")).json()
    }
}

impl RunOutput {
    fn from_command(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.ok().out).unwrap()
    }

    #[track_caller]
    fn fails(self, status: i32, cause: &str) {
        assert!(
            self.status == Some(status) && self.err.contains(cause),
            "{:?}, wanted {cause}: {}",
            self.status,
            self.err
        );
        assert!(self.out.is_empty() && !self.err.contains("panicked"));
    }
}
