//! Where a video goes: the format and the numbering that a name asks for.

use std::io;
use std::path::{Path, PathBuf};

use super::{ExportError, ExportSettings, PlayOrder, gif};
use crate::job::Progress;
use crate::paint::Glow;
use crate::remedies::SMALLER_FRAME;

/// The kinds of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum ExportFormat {
    Mp4,
    Gif,
    Apng,
    Png,
    Npy,
    Raw,
    Svg,
}

impl ExportFormat {
    const ALL: [ExportFormat; 7] =
        [Self::Mp4, Self::Gif, Self::Apng, Self::Png, Self::Npy, Self::Raw, Self::Svg];

    /// The extension, without its dot.
    pub fn extension(self) -> &'static str {
        ["mp4", "gif", "apng", "png", "npy", "raw", "svg"][self as usize]
    }

    /// Whether one file holds a whole video.
    pub fn is_animated(self) -> bool {
        matches!(self, Self::Mp4 | Self::Gif | Self::Apng)
    }

    /// Whether it holds states rather than colours.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Npy | Self::Raw)
    }

    /// Whether each frame can have a file of its own.
    pub fn can_be_series(self) -> bool {
        matches!(self, Self::Png | Self::Npy | Self::Raw)
    }

    /// Whether it can be without a background.
    pub fn can_be_transparent(self) -> bool {
        matches!(self, Self::Png | Self::Apng | Self::Svg)
    }

    /// Refuses a frame that the format cannot hold.
    pub(super) fn check_size(self, size: [u128; 2]) -> Result<(), ExportError> {
        let [width, height] = size;
        let longer = width.max(height);
        let area = width.saturating_mul(height);
        let blocks = width.div_ceil(16).saturating_mul(height.div_ceil(16));
        let (format, limit) = match self {
            // H.264's highest level.
            Self::Mp4 if longer > 16_384 || blocks > 139_264 => {
                ("MP4", "which holds 8,192 x 4,352, or as many with at most 16,384 a side")
            }
            Self::Gif if longer > 65_535 => ("GIF", "which holds 65,535 a side"),
            _ if longer > 1 << 24 || area > 1 << 30 => {
                ("one file", "where the limit is 2^30 in all and 2^24 a side")
            }
            _ => return Ok(()),
        };
        let (unit, remedy) = if self.is_numeric() {
            ("cells", "save one generation as .rle or .mc instead".to_owned())
        } else {
            ("pixels", format!("choose {}", SMALLER_FRAME.command_line))
        };
        Err(ExportError::TooLarge { size, unit, format, limit, remedy })
    }
}

/// The name of a series' files, around their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbering {
    prefix: String,
    digits: usize,
    suffix: String,
}

impl Numbering {
    /// The name of one file.
    pub fn name(&self, number: u32) -> String {
        format!("{}{number:0digits$}{}", self.prefix, self.suffix, digits = self.digits)
    }

    /// Finds the first `%d` or `%05d`. Any other percent sign is an ordinary character.
    fn find(name: &str) -> Option<Self> {
        name.match_indices('%').find_map(|(at, _)| {
            let (digits, suffix) = name[at + 1..].split_once('d')?;
            let digits = digits
                .bytes()
                .all(|byte| byte.is_ascii_digit())
                .then(|| format!("0{digits}").parse().unwrap_or(usize::MAX))?;
            Some(Self { prefix: name[..at].to_owned(), digits, suffix: suffix.to_owned() })
        })
    }
}

/// A file, or a numbered series of files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExportTarget {
    path: PathBuf,
    format: ExportFormat,
    numbering: Option<Numbering>,
}

impl ExportTarget {
    /// Reads a name such as `demo.mp4` or `frames/life-%05d.png`.
    pub fn new(path: &Path) -> Result<Self, ExportError> {
        let is_named = |format: &ExportFormat| {
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case(format.extension()))
        };
        let format = ExportFormat::ALL
            .into_iter()
            .find(is_named)
            .ok_or_else(|| ExportError::Extension(path.to_owned()))?;
        match Numbering::find(&path.file_name().unwrap_or_default().to_string_lossy()) {
            Some(_) if !format.can_be_series() => Err(ExportError::NotASeries(path.to_owned())),
            Some(numbering) if numbering.digits > 20 || Numbering::find(&numbering.suffix).is_some() => {
                Err(ExportError::Numbering(path.to_owned()))
            }
            numbering => Ok(Self { path: path.to_owned(), format, numbering }),
        }
    }

    /// The name as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The error for a failure to write it, which may only be that the work was cancelled.
    pub(super) fn write_error(&self, cause: io::Error, progress: &Progress) -> ExportError {
        match progress.check() {
            Ok(()) => ExportError::Io { name: self.path.display().to_string(), cause },
            Err(cancelled) => cancelled.into(),
        }
    }

    /// The first file that would be written.
    pub fn first_file(&self) -> PathBuf {
        self.numbering().map_or(self.path.clone(), |numbering| self.path.with_file_name(numbering.name(0)))
    }

    /// Whether writing so many frames would replace a file.
    pub(super) fn would_replace(&self, frames: u32) -> bool {
        match self.numbering() {
            Some(numbering) => {
                (0..frames).any(|frame| self.path.with_file_name(numbering.name(frame)).exists())
            }
            None => self.path.exists(),
        }
    }

    /// What the user gets: in a page, a series is one zip.
    pub fn output_name(&self) -> PathBuf {
        if !crate::IN_BROWSER || !self.is_series() {
            return self.path.clone();
        }
        let stem = self.stem();
        format!(
            "{}.zip",
            Some(stem.trim_end_matches(['-', '_', ' '])).filter(|stem| !stem.is_empty()).unwrap_or("life")
        )
        .into()
    }

    /// The kind of file.
    pub fn format(&self) -> ExportFormat {
        self.format
    }

    pub(super) fn numbering(&self) -> Option<&Numbering> {
        self.numbering.as_ref()
    }

    /// The name without its folder, number and extension.
    pub fn stem(&self) -> String {
        let whole = || self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.numbering().map_or_else(whole, |numbering| numbering.prefix.clone())
    }

    /// Whether each frame has a file of its own.
    pub fn is_series(&self) -> bool {
        self.numbering.is_some()
    }

    /// Whether it holds just one frame.
    pub fn is_still(&self) -> bool {
        self.numbering.is_none() && !self.format.is_animated()
    }

    /// The nearest frames a second that this target can show.
    pub fn adapt_fps(&self, fps: f64) -> f64 {
        if self.format == ExportFormat::Gif { fps.min(gif::MAX_FPS) } else { fps }
    }

    /// The nearest settings that this target can meet, and what the user should know of the difference.
    pub fn adapt(&self, settings: &ExportSettings) -> (ExportSettings, Vec<String>) {
        let mut warnings = Vec::new();
        let mut settings = settings.clone();
        if settings.transparent && !self.format.can_be_transparent() {
            warnings.push("only PNG, APNG and SVG can be transparent, so the background stays".to_owned());
            settings.transparent = false;
        }
        if self.format.is_numeric() && settings.has_effects() {
            warnings.push("a .npy or .raw file holds whole generations of cells, so the camera and all effects are left out".to_owned());
            settings = settings.without_effects();
        }
        if self.format == ExportFormat::Svg && (settings.glow != Glow::OFF || settings.caption) {
            warnings.push("an SVG holds only the cells, without glow or a caption".to_owned());
        }
        if self.is_still() {
            settings = ExportSettings {
                snapshots: 1,
                duration: None,
                play: PlayOrder::Forward,
                hold: 0.0,
                ease: 0.0,
                ..settings
            };
        } else if self.adapt_fps(settings.fps) != settings.fps {
            warnings.push(format!(
                "a GIF cannot show more than {0} frames a second, so this one shows {0}, not {1}",
                gif::MAX_FPS,
                settings.fps
            ));
            settings.fps = gif::MAX_FPS;
        }
        (settings, warnings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_their_numbers() {
        let names = [
            ("frames/life-%05d.png", "frames/life-00000.png"),
            ("%d.NPY", "0.NPY"),
            ("50% and %3d.raw", "50% and 000.raw"),
            ("50%-dense.png", "50%-dense.png"),
            ("run%d/life.gif", "run%d/life.gif"),
        ];
        for (name, first) in names {
            assert_eq!(ExportTarget::new(Path::new(name)).unwrap().first_file(), Path::new(first));
        }
        for name in ["life", "life.avi", "%d.mp4", "%d-%d.png", "%099999999999999999999d.png"] {
            assert!(ExportTarget::new(Path::new(name)).unwrap_err().to_string().starts_with(name), "{name}");
        }
    }
}
