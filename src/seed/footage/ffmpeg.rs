//! Video files, decoded by the user's own `ffmpeg`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use image::RgbaImage;

use super::FootageError;
use crate::life::{Limits, Size};
use crate::seed::Picture;

/// ffmpeg drops or repeats frames to give so many in a second.
const FRAMES_PER_SECOND: f64 = 30.0;
/// No more of ffmpeg's messages is read.
const MAX_LOG_BYTES: u64 = 1 << 20;

/// A video file that ffmpeg has been able to open.
#[derive(Clone)]
pub struct Video {
    /// Absolute, so that it holds when the working folder changes.
    path: PathBuf,
    demuxer: &'static str,
    pub duration: Option<f64>,
}

impl Video {
    /// The video, and its first frame: upright, with square pixels, and at its full size.
    pub fn open(path: &Path, demuxer: &'static str, limits: Limits) -> Result<(Self, Picture), FootageError> {
        let path = path.canonicalize().ok().filter(|path| path.is_file()).ok_or(FootageError::NotAFile)?;
        let mut video = Self { path, demuxer, duration: None };
        let mut process = video.start(
            "info",
            &["-vf", "scale=iw*sar:ih,setsar=1", "-frames:v", "1", "-c:v", "png", "-f", "image2pipe"],
        )?;
        let mut file = Vec::new();
        (&mut process.output).take(limits.memory).read_to_end(&mut file).map_err(FootageError::Ffmpeg)?;
        limits.check_allocation(2 * file.len() as u128, || "a frame of this video".to_owned())?;
        let log = process.finish()?;
        if file.is_empty() {
            return Err(explain_failure(&log));
        }
        video.duration = parse_duration(&log);
        Ok((video, Picture::decode(&file, limits)?))
    }

    /// The frames from the first on, of which `part` is scaled to `size`. It is the left, the top, the width and the
    /// height, as fractions of the whole.
    pub fn frames(&self, part: [f64; 4], size: Size) -> Result<VideoFrames, FootageError> {
        let [left, top, width, height] = part;
        let filters = format!(
            "fps={FRAMES_PER_SECOND}:eof_action=pass,crop='max(2,iw*{width})':'max(2,ih*{height})':iw*{left}:ih*{top}:exact=1,scale={}:{}",
            size.width(),
            size.height()
        );
        let process = self.start("error", &["-vf", &filters, "-f", "rawvideo"])?;
        Ok(VideoFrames { process, size, is_at_start: true })
    }

    fn start(&self, log_level: &str, output_options: &[&str]) -> Result<Process, FootageError> {
        // With the protocol and the format given, neither the file's name nor its content can lead anywhere else.
        let mut input = OsString::from("file:");
        input.push(&self.path);
        let mut command = Command::new("ffmpeg");
        command.args(["-nostdin", "-hide_banner", "-nostats", "-loglevel", &format!("level+{log_level}")]);
        command.args(["-protocol_whitelist", "file", "-f", self.demuxer, "-i"]).arg(input);
        // The capital leaves out an album's cover.
        command.args(["-map", "0:V:0", "-pix_fmt", "rgba"]).args(output_options).arg("pipe:1");
        command.env("AV_LOG_FORCE_NOCOLOR", "1");
        Process::spawn(command).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound if error.get_ref().is_none() => FootageError::NoFfmpeg,
            _ => FootageError::Ffmpeg(error),
        })
    }
}

pub struct VideoFrames {
    process: Process,
    size: Size,
    is_at_start: bool,
}

impl VideoFrames {
    /// The next frame, and the seconds for which it is shown.
    pub fn read(&mut self) -> Result<Option<(RgbaImage, f64)>, FootageError> {
        let mut frame = RgbaImage::new(self.size.width(), self.size.height());
        match self.process.output.read_exact(&mut frame) {
            Ok(()) => {
                self.is_at_start = false;
                Ok(Some((frame, 1.0 / FRAMES_PER_SECOND)))
            }
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                let log = self.process.finish()?;
                if self.is_at_start { Err(explain_failure(&log)) } else { Ok(None) }
            }
            Err(error) => Err(FootageError::Ffmpeg(error)),
        }
    }
}

/// A running ffmpeg, which ends when this is dropped.
struct Process {
    child: Child,
    output: ChildStdout,
    /// A file, since ffmpeg would wait for ever on a pipe that nobody reads.
    log: File,
}

impl Process {
    fn spawn(mut command: Command) -> io::Result<Self> {
        // Wrapped, so that a missing folder for temporary files is not taken for a missing program.
        let log = tempfile::tempfile().map_err(io::Error::other)?;
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log.try_clone()?);
        // Ctrl+C is for this program, which would otherwise see a video that ends early.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // This flag does the same on Windows, where ffmpeg would also open a console over the window.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
        );
        let mut child = command.spawn()?;
        let output = child.stdout.take().expect("the output is piped");
        Ok(Self { child, output, log })
    }

    /// Waits for the end, once all output has been read, and returns the messages unless ffmpeg has failed.
    fn finish(&mut self) -> Result<String, FootageError> {
        let status = self.child.wait().map_err(FootageError::Ffmpeg)?;
        let mut log = Vec::new();
        self.log.rewind().map_err(FootageError::Ffmpeg)?;
        (&self.log).take(MAX_LOG_BYTES).read_to_end(&mut log).map_err(FootageError::Ffmpeg)?;
        let log = String::from_utf8_lossy(&log).into_owned();
        if status.success() { Ok(log) } else { Err(explain_failure(&log)) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail harmlessly if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn explain_failure(log: &str) -> FootageError {
    let first_error =
        log.lines().find_map(|line| line.split_once("[error] ").or_else(|| line.split_once("[fatal] ")));
    match first_error {
        Some((_, message)) if message.contains("matches no streams") => FootageError::NoVideoStream,
        Some((_, message)) => FootageError::DamagedVideo(message.trim().replace(char::is_control, " ")),
        None => FootageError::DamagedVideo("ffmpeg gave no frame".to_owned()),
    }
}

/// Reads a line such as `[info]   Duration: 00:01:02.50, start: 0.000000`. A recorded stream may have `N/A`.
fn parse_duration(log: &str) -> Option<f64> {
    let line = log.lines().find_map(|line| line.strip_prefix("[info]   Duration: "))?;
    let mut fields = line.split(',').next()?.split(':');
    let seconds = fields.try_fold(0.0, |total, field| Some(60.0 * total + field.parse::<f64>().ok()?))?;
    (seconds > 0.0).then_some(seconds)
}
