//! Draws an SVG. Nothing that it links to is read: neither other files nor the network.

use std::io::Read;
use std::sync::{Arc, OnceLock};

use image::metadata::Orientation;
use image::{ImageDecoder, RgbaImage};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontdbResolver, Group, ImageHrefResolver, ImageKind, Node, Paint, Tree, fontdb};

use super::error::PictureError;
use super::raster::{self, Decoded};
use super::{signature, size};
use crate::formats::{XmlRoot, xml_root};
use crate::life::Limits;
use crate::numbers::{format_memory, with_commas};

/// The pixels on the longer side.
const SIDE: f32 = 2048.0;
const MAX_TEXT_BYTES: u64 = 64 << 20;
/// About how much memory the parsed document takes for each byte of its text.
const MEMORY_PER_TEXT_BYTE: u128 = 16;
/// Parsing and drawing recurse this deep, on a thread with an ordinary stack.
const MAX_DEPTH: u32 = 128;
/// resvg clips a layer to five times the picture's width and height.
const MAX_LAYER_SIDE: f32 = 5.0 * SIDE;
/// An estimate: usvg does not show a filter's steps.
const LAYERS_PER_FILTER: usize = 3;

const FALLBACK_FAMILY: &str = "Inter";
const FALLBACK_FONTS: [&[u8]; 2] = [
    include_bytes!("../../../../assets/fonts/Inter-Regular.otf"),
    include_bytes!("../../../../assets/fonts/Inter-SemiBold.otf"),
];

pub fn draw(file: &[u8], limits: Limits) -> Result<Decoded, PictureError> {
    let tree = parse(&read_text(file, limits)?, limits)?;
    let scale = SIDE / tree.size().width().max(tree.size().height());
    let width = (tree.size().width() * scale).round().clamp(1.0, SIDE);
    let height = (tree.size().height() * scale).round().clamp(1.0, SIDE);
    let transform = Transform::from_scale(width / tree.size().width(), height / tree.size().height());

    let pixels = width * height + layer_pixels(tree.root(), transform);
    let (width, height) = (width as u32, height as u32);
    size::check_memory(file, (width, height), (4.0 * pixels) as u64, limits)?;
    let mut pixmap = Pixmap::new(width, height).ok_or(PictureError::Empty)?;
    resvg::render(&tree, transform, &mut pixmap.as_mut());
    if pixmap.pixels().iter().all(|pixel| pixel.alpha() == 0) {
        return Err(PictureError::BlankSvg);
    }
    let image = RgbaImage::from_raw(width, height, pixmap.take_demultiplied()).expect("four bytes a pixel");
    Ok(Decoded { image: image.into(), orientation: Orientation::NoTransforms })
}

fn read_text(file: &[u8], limits: Limits) -> Result<String, PictureError> {
    let mut bytes = Vec::new();
    let read = signature::text_reader(file).take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes);
    read.map_err(|cause| PictureError::DamagedSvg(cause.to_string()))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(PictureError::SvgPastLimit(format!("{} of text", format_memory(MAX_TEXT_BYTES.into()))));
    }
    limits.check_allocation(MEMORY_PER_TEXT_BYTE * bytes.len() as u128, || "the SVG".to_owned())?;
    // What is not UTF-8 is Latin-1, as Illustrator may save it.
    let text = String::from_utf8(bytes)
        .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
    if xml_root(&text) == XmlRoot::Other { Err(PictureError::NotSvg) } else { Ok(text) }
}

fn parse(text: &str, limits: Limits) -> Result<Tree, PictureError> {
    let refusal = OnceLock::new();
    let load_embedded = ImageHrefResolver::default_data_resolver();
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|mime, data, options, resolvers| {
            let image = load_embedded(mime, data, options, resolvers)?;
            match check_embedded(&image, limits) {
                Ok(()) => Some(image),
                Err(error) => {
                    refusal.get_or_init(|| error);
                    None
                }
            }
        }),
        resolve_string: Box::new(|_, _, _| None),
    };
    let options = usvg::Options {
        font_family: FALLBACK_FAMILY.to_owned(),
        max_depth: MAX_DEPTH,
        ..usvg::Options::default()
    };
    let font = FontdbResolver::new(load_fonts);
    let tree = Tree::from_str(text.trim_start(), &options, &usvg::Resolvers { image_href, font: &font });
    if let Some(error) = refusal.into_inner() {
        return Err(error);
    }
    tree.map_err(|error| match error {
        usvg::Error::InvalidSize => PictureError::Empty,
        usvg::Error::ElementsLimitReached
        | usvg::Error::ParsingFailed(usvg::roxmltree::Error::NodesLimitReached) => {
            PictureError::SvgPastLimit(format!(
                "{} elements, nested {MAX_DEPTH} deep",
                with_commas(1_000_000)
            ))
        }
        usvg::Error::ParsingFailed(cause) => PictureError::DamagedSvg(cause.to_string()),
        other => PictureError::DamagedSvg(other.to_string()),
    })
}

/// Holds a picture inside the SVG to the limits of any other, which resvg does not.
fn check_embedded(image: &ImageKind, limits: Limits) -> Result<(), PictureError> {
    let (format, file) = match image {
        ImageKind::JPEG(file) => (image::ImageFormat::Jpeg, file),
        ImageKind::PNG(file) => (image::ImageFormat::Png, file),
        ImageKind::GIF(file) => (image::ImageFormat::Gif, file),
        ImageKind::WEBP(file) => (image::ImageFormat::WebP, file),
        ImageKind::SVG(_) => return Ok(()),
    };
    let (width, height) = raster::open(file, format, limits)?.dimensions();
    size::check_memory(file, (width, height), 8 * u64::from(width) * u64::from(height), limits)
}

/// The system's fonts, for text that names one. All other text is in Inter, on every machine.
fn load_fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    for font in FALLBACK_FONTS {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(font)));
    }
    fonts.load_system_fonts();
    // usvg falls back on the serif family.
    fonts.set_serif_family(FALLBACK_FAMILY);
    fonts.set_sans_serif_family(FALLBACK_FAMILY);
    fonts
}

/// About the most pixels that drawing a group holds at once, in layers, filter results and pattern tiles.
fn layer_pixels(group: &Group, parent_transform: Transform) -> f32 {
    let transform = parent_transform.pre_concat(group.transform());
    let children = group.children().iter().map(|node| match node {
        Node::Group(child) => layer_pixels(child, transform),
        Node::Text(text) => layer_pixels(text.flattened(), transform),
        Node::Path(path) => {
            let paints = [path.fill().map(usvg::Fill::paint), path.stroke().map(usvg::Stroke::paint)];
            paints.into_iter().flatten().map(|paint| tile_pixels(paint, transform)).fold(0.0, f32::max)
        }
        Node::Image(image) => match image.kind() {
            ImageKind::SVG(tree) => SIDE * SIDE + layer_pixels(tree.root(), transform),
            _ => 0.0,
        },
    });
    let mask = group.mask().map(|mask| layer_pixels(mask.root(), transform));
    let contents = children.chain(mask).fold(0.0, f32::max);
    match group.layer_bounding_box().and_then(|bounds| bounds.transform(transform)) {
        Some(bounds) if group.should_isolate() => {
            let filter_results = LAYERS_PER_FILTER * group.filters().len();
            let layers =
                1 + filter_results + usize::from(group.mask().is_some() || group.clip_path().is_some());
            contents
                + layers as f32 * bounds.width().min(MAX_LAYER_SIDE) * bounds.height().min(MAX_LAYER_SIDE)
        }
        _ => contents,
    }
}

fn tile_pixels(paint: &Paint, transform: Transform) -> f32 {
    let Paint::Pattern(pattern) = paint else { return 0.0 };
    let (scale_x, scale_y) = transform.pre_concat(pattern.transform()).get_scale();
    let tile = pattern.rect().width() * scale_x * pattern.rect().height() * scale_y;
    tile + layer_pixels(pattern.root(), Transform::from_scale(scale_x, scale_y))
}
