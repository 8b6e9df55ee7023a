//! A document as a history file holds it. Values are written as they are on the command line.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::error::RestoreError;
use super::picture_json::RestoredPicture;
use crate::life::{Metadata, Rect, ScriptOrigin, Size};
use crate::paint::{CellShape, Theme};
use crate::seed::{Crop, Density, Soup, Symmetry};
use crate::session::document::{Document, LookOverride, Origin, SceneIdentity, SoupSettings};
use crate::session::picture::{ImageKind, PicturePlacement, PictureSettings};
use crate::session::speed::Speed;

/// What all documents of one scene have in common.
#[derive(Serialize, Deserialize)]
pub struct SceneJson {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    pattern_name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    script_origin: Option<ScriptOrigin>,
    origin: OriginJson,
    /// An index into the file's pictures.
    pub picture: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum OriginJson {
    Soup { seed: u64, density: f64, size: String, symmetry: String },
    Picture { method: String, crop: String, cells: String, covers: bool },
    Pattern,
    Blank,
}

/// What may differ from one step of a scene to the next.
#[derive(Serialize, Deserialize)]
pub struct DocumentJson {
    /// An index into the file's scenes.
    pub scene: usize,
    edited: bool,
    /// Left, top, right and bottom.
    selection: Option<[i64; 4]>,
    size: String,
    seed: u64,
    density: f64,
    patch: Option<String>,
    symmetry: String,
    method: String,
    level: u8,
    fit: Option<String>,
    crop: Option<String>,
    flipped: bool,
    on_light_theme: bool,
    theme: Option<String>,
    round_cells: bool,
    speed: Option<f64>,
}

/// A scene that has been brought back.
pub struct RestoredScene<'a> {
    identity: SceneIdentity,
    name: String,
    file: Option<PathBuf>,
    metadata: Arc<Metadata>,
    origin: Origin,
    picture: &'a RestoredPicture,
}

fn name_of(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn from_name<T: ValueEnum>(name: &str) -> Result<T, RestoreError> {
    T::from_str(name, false).map_err(RestoreError::damaged)
}

fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T, RestoreError> {
    text.parse().map_err(|error: T::Err| RestoreError::damaged(error.to_string()))
}

impl SceneJson {
    pub fn encode(document: &Document, picture: usize) -> Self {
        let origin = match &document.origin {
            Origin::Soup(soup) => OriginJson::Soup {
                seed: soup.seed,
                density: soup.density.fraction(),
                size: soup.size.to_string(),
                symmetry: name_of(soup.symmetry),
            },
            // A camera's picture is not stored, so its cells come back as a pattern.
            Origin::Picture(_) if document.picture.image.kind == ImageKind::Camera => OriginJson::Pattern,
            Origin::Picture(placement) => OriginJson::Picture {
                method: name_of(placement.method),
                crop: placement.crop.to_string(),
                cells: placement.cells.to_string(),
                covers: placement.covers,
            },
            Origin::Pattern => OriginJson::Pattern,
            Origin::Blank => OriginJson::Blank,
        };
        let Metadata { name: pattern_name, author, comments, script_origin } = (*document.metadata).clone();
        let script_origin = Some(script_origin).filter(|origin| *origin != ScriptOrigin::default());
        let file = document.file.as_deref().and_then(Path::to_str).map(str::to_owned);
        Self {
            name: document.name.clone(),
            file,
            pattern_name,
            author,
            comments,
            script_origin,
            origin,
            picture,
        }
    }

    pub fn decode(self, picture: &RestoredPicture) -> Result<RestoredScene<'_>, RestoreError> {
        let origin = match self.origin {
            OriginJson::Soup { seed, density, size, symmetry } => {
                let symmetry: Symmetry = from_name(&symmetry)?;
                let size = symmetry.fit_size(parse(&size)?);
                Origin::Soup(Soup { seed, density: Density::from_fraction(density), size, symmetry })
            }
            OriginJson::Picture { method, crop, cells, covers } => {
                let crop = picture.scale_crop(parse(&crop)?);
                Origin::Picture(Arc::new(PicturePlacement::new(
                    from_name(&method)?,
                    crop,
                    parse(&cells)?,
                    covers,
                )))
            }
            OriginJson::Pattern => Origin::Pattern,
            OriginJson::Blank => Origin::Blank,
        };
        let metadata = Arc::new(Metadata {
            name: self.pattern_name,
            author: self.author,
            comments: self.comments,
            script_origin: self.script_origin.unwrap_or_default(),
        });
        Ok(RestoredScene {
            identity: SceneIdentity::default(),
            name: self.name,
            file: self.file.map(PathBuf::from),
            metadata,
            origin,
            picture,
        })
    }
}

impl DocumentJson {
    pub fn encode(document: &Document, scene: usize) -> Self {
        let Document { soup, picture, look, .. } = document;
        Self {
            scene,
            edited: document.edited,
            selection: document.selection.map(|rect| [rect.left, rect.top, rect.right, rect.bottom]),
            size: document.size.to_string(),
            seed: soup.seed,
            density: soup.density.fraction(),
            patch: soup.patch.map(|patch| patch.to_string()),
            symmetry: name_of(soup.symmetry),
            method: name_of(picture.method),
            level: picture.level,
            fit: picture.fit.map(name_of),
            crop: picture
                .crop
                .filter(|_| picture.image.kind != ImageKind::Camera)
                .map(|crop| crop.to_string()),
            flipped: picture.flipped,
            on_light_theme: picture.on_light_theme,
            theme: look.theme.map(|theme| theme.name.to_owned()),
            round_cells: look.theme.is_some_and(|theme| theme.shape == CellShape::Round),
            speed: look.speed.map(Speed::per_second),
        }
    }

    pub fn decode(&self, scene: &RestoredScene) -> Result<Document, RestoreError> {
        let soup = SoupSettings {
            seed: self.seed,
            density: Density::from_fraction(self.density),
            patch: self.patch.as_deref().map(parse::<Size>).transpose()?,
            symmetry: from_name(&self.symmetry)?,
        };
        let crop = self.crop.as_deref().map(parse::<Crop>).transpose()?;
        let picture = PictureSettings {
            image: scene.picture.image.clone(),
            method: from_name(&self.method)?,
            level: self.level,
            fit: self.fit.as_deref().map(from_name).transpose()?,
            crop: crop.map(|crop| scene.picture.scale_crop(crop)),
            flipped: self.flipped,
            on_light_theme: self.on_light_theme,
        };
        let shape = if self.round_cells { CellShape::Round } else { CellShape::Square };
        let look = LookOverride {
            theme: self.theme.as_deref().and_then(Theme::find).map(|theme| theme.with_shape(shape)),
            speed: self.speed.map(Speed::nearest),
        };
        Ok(Document {
            identity: scene.identity.clone(),
            name: scene.name.clone(),
            file: scene.file.clone(),
            metadata: scene.metadata.clone(),
            origin: scene.origin.clone(),
            edited: self.edited,
            selection: self
                .selection
                .map(|[left, top, right, bottom]| Rect::from_corners([left, top], [right, bottom])),
            soup,
            picture,
            size: parse(&self.size)?,
            look,
            frame_tint: None,
        })
    }
}
