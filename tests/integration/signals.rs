//! SIGINT, SIGTERM and SIGHUP: a long command keeps what it has, and leaves no temporary file.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::JoinHandle;

use image::Frame;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use vivarium::internal::{
    ExportSettings, ExportSummary, ExportTarget, Limits, Progress, RuleSpec, Scale, Scene, SceneOptions,
    Source, TEMP_PREFIX, export_until,
};

use crate::render::{animation, series};
use crate::{Process, RunOutput, TestFolder, wait_until};

const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];
/// A soup that never settles, in an engine that takes no shortcut.
const SOUP: &str = "soup --seed 1 --size 64x64 --density 50% --rule B34/S34 --engine dense";
const VIDEO: &str = "--theme mono --cell-size 1 --step 500";

impl Process {
    /// Starts a program with the three signals at their defaults, even if the tests run under `nohup`.
    fn start(folder: &TestFolder, words: &str) -> Self {
        Self::start_with("--default-signal=INT,TERM,HUP", folder, words)
    }

    fn start_with(env_option: &str, folder: &TestFolder, words: &str) -> Self {
        let program = folder.command(words);
        let mut command = Command::new("env");
        command.arg(env_option).arg(program.get_program()).args(program.get_args());
        command.current_dir(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
        let process = Self::spawn(&mut command);
        wait_until("the program handles signals", || process.has_signal_in("SigCgt:", SIGTERM));
        process
    }

    /// Whether one of the masks in `/proc/PID/status` holds a signal.
    fn has_signal_in(&self, mask_name: &str, signal: i32) -> bool {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix(mask_name)).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap() >> (signal - 1) & 1 == 1
    }

    fn send(&self, signal: i32) {
        let kill = format!("kill -{signal} {}", self.0.id());
        Self::spawn(Command::new("sh").args(["-c", &kill])).finish().ok();
    }

    #[track_caller]
    fn interrupt(self, signal: i32) -> RunOutput {
        self.send(signal);
        let output = self.finish();
        assert_eq!(output.status, Some(130), "signal {signal}: {}", output.err);
        output
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn temporary_entries(folder: &TestFolder) -> Vec<PathBuf> {
    let mut paths = entries(&folder.path(""));
    paths.retain(|path| path.file_name().unwrap().to_string_lossy().starts_with(TEMP_PREFIX));
    paths
}

/// Whether output has reached a temporary file, or a series' temporary folder.
fn is_writing(folder: &TestFolder) -> bool {
    let has_bytes = |path: &Path| path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    temporary_entries(folder).iter().any(|path| has_bytes(path) || !entries(path).is_empty())
}

/// Checks that `stopped.rle` is a whole generation of the soup and the only file, and returns its generation.
fn saved_generation(folder: &TestFolder) -> u64 {
    assert_eq!(entries(&folder.path("")), [folder.path("stopped.rle")]);
    let generation = folder.json("run stopped.rle")["generation"].as_u64().unwrap();
    let expected = folder.run(&format!("run {SOUP} -g {generation} -o -")).ok().out;
    assert_eq!(expected.as_bytes(), folder.read("stopped.rle"));
    generation
}

#[test]
fn run_saves_the_generation_reached() {
    for signal in SIGNALS {
        let folder = TestFolder::new();
        let output = Process::start(&folder, &format!("run {SOUP} -g 1e18 -o stopped.rle")).interrupt(signal);
        let message = format!("interrupted at generation {}\n", saved_generation(&folder));
        assert!(output.err.contains(&message), "{}", output.err);
    }
}

#[test]
fn run_saves_when_its_terminal_is_gone_and_the_signal_comes_twice() {
    let folder = TestFolder::new();
    let mut process = Process::start(&folder, &format!("run {SOUP} -g 1e18 -o stopped.rle"));
    drop(process.0.stdout.take());
    drop(process.0.stderr.take());
    process.send(SIGHUP);
    process.interrupt(SIGHUP);
    saved_generation(&folder);
}

#[test]
fn run_finishes_a_save_that_has_begun() {
    let words = "run soup --seed 1 --size 2500x2500 --density 50%";
    let population = TestFolder::new().json(words)["population"].clone();
    for signal in SIGNALS {
        let folder = TestFolder::new();
        let process = Process::start(&folder, &format!("{words} -o big.rle.gz"));
        wait_until("the save begins", || is_writing(&folder) || folder.path("big.rle.gz").exists());
        process.send(signal);
        // On a busy machine the signal may come after the end.
        assert!(matches!(process.finish().status, Some(130 | 0)));
        assert_eq!(entries(&folder.path("")), [folder.path("big.rle.gz")]);
        assert_eq!(folder.json("run big.rle.gz")["population"], population);
    }
}

#[test]
fn a_hangup_that_was_ignored_stays_ignored() {
    let folder = TestFolder::new();
    let words = format!("run {SOUP} -g 1e18 -o stopped.rle");
    let process = Process::start_with("--ignore-signal=HUP", &folder, &words);
    assert!(process.has_signal_in("SigIgn:", SIGHUP));
    process.interrupt(SIGTERM);
    saved_generation(&folder);
}

#[test]
fn link_prints_the_generation_reached() {
    for signal in SIGNALS {
        let folder = TestFolder::new();
        folder.run(&format!("run {SOUP} -o start.rle")).ok();
        let output = Process::start(&folder, "link start.rle --engine dense -g 1e18").interrupt(signal);
        std::fs::remove_file(folder.path("start.rle")).unwrap();
        folder.run(&format!("run {} -o stopped.rle", output.out)).ok();
        let message = format!("interrupted at generation {}\n", saved_generation(&folder));
        assert!(output.err.contains(&message), "{}", output.err);
    }
}

#[test]
fn render_keeps_the_frames_so_far() {
    for (signal, name) in SIGNALS.into_iter().zip(["a.gif", "a.apng", "a-%03d.raw"]) {
        let folder = TestFolder::new();
        let process =
            Process::start(&folder, &format!("render {SOUP} {VIDEO} --frames 1e5 --json -o {name}"));
        wait_until("frames are written", || is_writing(&folder));
        let output = process.interrupt(signal);
        assert!(temporary_entries(&folder).is_empty());

        let report: serde_json::Value = serde_json::from_str(&output.out).unwrap();
        let expected = TestFolder::new();
        expected.run(&format!("render {SOUP} {VIDEO} --frames {} -o {name}", report["frames"])).ok();
        let frames = |folder: &TestFolder| {
            if name.contains('%') {
                series(folder, name)
            } else {
                animation(folder, name)
                    .into_iter()
                    .map(Frame::into_buffer)
                    .map(|image| image.into_raw())
                    .collect()
            }
        };
        assert!(frames(&folder) == frames(&expected), "{name}");
        assert_eq!(report["frames"], frames(&folder).len());
    }
}

#[test]
fn a_stopped_mp4_is_the_same_as_a_shorter_one() {
    let folder = TestFolder::new();
    let export = |name: &str, snapshots: u32, stop: Progress, progress: Progress| {
        let target = ExportTarget::new(&folder.path(name)).unwrap();
        let options = SceneOptions {
            seed: Some(1),
            size: "64x64".parse().ok(),
            density: "50%".parse().unwrap(),
            rule: Some("B34/S34".parse::<RuleSpec>().unwrap().rule),
            ..SceneOptions::default()
        };
        let universe = Scene::new(Source::Soup, &options, Limits::default(), &progress).unwrap().universe;
        let settings =
            ExportSettings { snapshots, scale: Scale::parse_cell("1").unwrap(), ..ExportSettings::default() };
        std::thread::spawn(move || export_until(universe, &settings, &target, &stop, &progress).unwrap())
    };
    let finish = |export: JoinHandle<ExportSummary>| {
        wait_until("the export ends", || export.is_finished());
        export.join().unwrap()
    };
    let [stop, progress] = [(); 2].map(|()| Progress::default());
    let stopped = export("stopped.mp4", 1_000_000, stop.clone(), progress.clone());
    wait_until("a frame is encoded", || progress.fraction() > 0.0);
    stop.cancel();
    let frames = finish(stopped).frames;
    assert!(frames < 1_000_000);
    finish(export("short.mp4", frames, Progress::default(), Progress::default()));
    assert!(folder.read("stopped.mp4") == folder.read("short.mp4"));
}

#[test]
fn render_never_replaces_a_file_with_part_of_a_video() {
    for signal in SIGNALS {
        let folder = TestFolder::new();
        folder.write("old.gif", "precious");
        let process = Process::start(&folder, &format!("render {SOUP} {VIDEO} --frames 1e6 -o old.gif"));
        wait_until("frames are written", || is_writing(&folder));
        assert!(process.interrupt(signal).err.contains("nothing was written"));
        assert_eq!(entries(&folder.path("")), [folder.path("old.gif")]);
        assert_eq!(folder.read("old.gif"), b"precious");
    }
}

#[test]
fn analyse_stops() {
    for signal in SIGNALS {
        let words =
            "analyse soup --seed 1 --size 500x500 --density 50% --rule B34/S34 --max-generations 1e18";
        let output = Process::start(&TestFolder::new(), words).interrupt(signal);
        assert!(output.err.contains("interrupted"), "{}", output.err);
    }
}

#[test]
fn a_search_reports_and_keeps_every_soup_that_it_has_counted() {
    let folder = TestFolder::new();
    let mut soups = 0;
    for signal in SIGNALS {
        let before = std::fs::read(folder.path("s.json")).ok();
        let process = Process::start(&folder, "search --root k_test -o s.json --json");
        wait_until("it has saved", || std::fs::read(folder.path("s.json")).ok() != before);
        let report: serde_json::Value = serde_json::from_str(&process.interrupt(signal).out).unwrap();
        assert!(report["soups"].as_u64().unwrap() >= soups);
        soups = report["soups"].as_u64().unwrap();
        assert_eq!(folder.json("merge s.json")["census"], report["census"]);
    }
    assert!(soups > 0);
    assert_eq!(entries(&folder.path("")), [folder.path("s.json")]);
}
