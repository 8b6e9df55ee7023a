//! The command line, as a process. One binary, since each links the whole program again.

mod analyse;
mod api;
mod bad_input;
mod cases;
mod compare;
mod effects;
mod footage;
mod layers;
mod library;
mod link;
mod mp4;
mod outputs;
mod pictures;
mod plane;
mod presets;
mod render;
mod rules;
mod run;
mod search;
#[cfg(target_os = "linux")]
mod signals;
mod sweep;
mod warnings;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// A test that has waited this long for one thing has hung. No test relies on anything being quicker.
const HANG_TIMEOUT: Duration = Duration::from_secs(300);

/// Polls until `condition` holds, and fails the test if it never does.
#[track_caller]
fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < HANG_TIMEOUT, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(1));
    }
}

/// A running program, which is killed if its test fails.
struct Process(Child);

impl Process {
    fn spawn(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }

    /// Waits for the program to end. A pipe that the test has taken away reads as empty.
    fn finish(mut self) -> RunOutput {
        let Self(child) = &mut self;
        let out = read_in_background(child.stdout.take());
        let err = read_in_background(child.stderr.take());
        wait_until("the program ends", || child.try_wait().unwrap().is_some());
        RunOutput { status: child.wait().unwrap().code(), out: out.join().unwrap(), err: err.join().unwrap() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail harmlessly if it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn read_in_background(pipe: Option<impl Read + Send + 'static>) -> JoinHandle<String> {
    thread::spawn(|| pipe.map_or_else(String::new, |pipe| std::io::read_to_string(pipe).unwrap()))
}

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
        let mut process = Process::spawn(command);
        // Every input fits in the pipe, so this does not wait for the program.
        process.0.stdin.take().unwrap().write_all(input).unwrap();
        process.finish()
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
