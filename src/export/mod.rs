//! From a universe to a film: a series of files, a GIF, an APNG or an MP4.
//!
//! A [`Shoot`] runs the universe once and paints its frames. They are cut into reels, which threads encode
//! forwards, backwards or both, so that playing in reverse keeps nothing but compressed output.

mod change;
mod error;
mod film;
mod gif;
mod mp4;
mod png;
mod reels;
mod rushes;
mod series;
mod shoot;
mod spool;
mod target;
mod thumbnail;

use std::io::{self, BufWriter, Seek};

pub use error::ExportError;
pub use film::{Film, Play, Timeline};
use reels::Codec;
pub use rushes::Rush;
pub use shoot::Shoot;
pub use target::{Format, Target};
pub use thumbnail::thumbnail;

use crate::disk::{Draft, made_folder_of};
use crate::formats::{Staging, scene_chunk};
use crate::job::Progress;
use crate::life::Universe;

/// What was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Exported {
    /// The frames, repeated ones included.
    pub frames: u32,
    /// Pixels across and down, or for numeric frames cells.
    pub size: [usize; 2],
    /// Frames a second.
    pub fps: f64,
    /// In all files.
    pub bytes: u64,
    /// What the user should know.
    pub warnings: Vec<String>,
}

enum Place {
    File(Draft),
    Series(Box<series::Series>),
}

/// Films a universe. After any failure, the files that were there before are as they were.
pub fn export(
    universe: Universe,
    film: &Film,
    target: &Target,
    progress: &Progress,
) -> Result<Exported, ExportError> {
    let (film, mut warnings) = target.adapt(film);
    let failed = |cause: io::Error| match progress.check() {
        Ok(()) => ExportError::Io { name: target.path().display().to_string(), cause },
        Err(cancelled) => ExportError::Halt(cancelled.into()),
    };
    // The place is tried before any work is done.
    let place = match target.numbering() {
        Some(numbering) => series::Series::new(target, numbering).map(Box::new).map(Place::Series),
        None => Draft::new(target.path()).map(Place::File),
    }
    .map_err(failed)?;

    let mut shoot = Shoot::new(universe, &film, target.format(), progress)?;
    let (frames, size, raster) = (shoot.timeline().length(), shoot.size(), shoot.raster());
    let codec: Box<dyn Codec> = match (target.format(), raster) {
        (Format::Mp4, Some(raster)) => Box::new(mp4::Encoder::new(raster, film.fps)),
        (Format::Gif, Some(raster)) => Box::new(gif::Encoder::new(raster, film.fps)),
        (Format::Apng, Some(raster)) => Box::new(png::Changes::new(raster, film.fps)),
        (_, Some(raster)) if target.is_still() => {
            let staging =
                Staging { theme: Some(film.theme.name.to_owned()), paused: Some(true), ..Staging::default() };
            let pattern =
                shoot.first_generation(progress)?.as_pattern(staging.added_to(film.credits.clone()));
            let scene = scene_chunk(&pattern, progress).map_err(failed)?;
            warnings.extend(
                scene.is_none().then(|| "the scene is too large to be kept in the picture".to_owned()),
            );
            Box::new(png::Stills(raster, scene))
        }
        (_, Some(raster)) => Box::new(png::Stills(raster, None)),
        (format, None) => Box::new(series::Numbers::new(format, size)),
    };
    if let Some(bytes) = codec.bytes_a_frame() {
        series::check_room(target.path(), u128::from(frames) * bytes as u128).map_err(failed)?;
    }
    warnings.extend(mp4::warning(size).filter(|_| target.format() == Format::Mp4));

    let folder = made_folder_of(target.path()).map_err(failed)?;
    let bytes = match place {
        Place::Series(mut series) => {
            series.check_names(frames).map_err(failed)?;
            reels::run(shoot, &*codec, &mut *series, folder, progress, &failed)?;
            warnings.extend(series.leftovers(frames));
            series.bytes()
        }
        Place::File(draft) => {
            let out = BufWriter::with_capacity(1 << 16, draft.file());
            let mut sink = codec.container(out, frames).map_err(failed)?;
            reels::run(shoot, &*codec, &mut *sink, folder, progress, &failed)?;
            drop(sink);
            let bytes = draft.file().stream_position().map_err(failed)?;
            draft.finish().map_err(failed)?;
            bytes
        }
    };
    Ok(Exported { frames, size, fps: film.fps, bytes, warnings })
}
