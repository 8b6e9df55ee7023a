//! Draws the grid: one texture of shades for the cells in view, and one shader that shapes them.

use bevy::asset::{RenderAssetUsages, load_internal_asset, uuid_handle};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, ShaderType, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{Material2d, Material2dPlugin};

use super::Stage;
use super::appearance::Appearance;
use super::camera::{PixelRect, ViewCamera};
use super::simulation::Simulation;
use crate::life::{Boundary, Rect, Topology, Viewport};
use crate::paint::{Lattice, Painter, Rgb};
use crate::seed::Tint;

const SHADER: Handle<Shader> = uuid_handle!("6f1c0a52-93b4-4f0e-8d27-5b1de4c7a903");
/// What lies around the grid, and its outline: in the dark interface, and in the light one.
const SURROUND: [Rgb; 2] = [[0x0E, 0x12, 0x19], [0xE4, 0xE8, 0xEF]];
const EDGE: [Rgb; 2] = [[0x2C, 0x36, 0x48], [0xB4, 0xBE, 0xCE]];
/// Every so many cells, a grid line is stronger.
const MAJOR: i64 = 10;
/// Well outside any window, in pixels.
const FAR: DVec2 = DVec2::splat(1e6);
const SHADES: TextureFormat = TextureFormat::R8Uint;
const COLOURS: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "cells.wgsl", Shader::from_wgsl);
    app.add_plugins(Material2dPlugin::<CellMaterial>::default())
        .add_systems(Startup, spawn)
        .add_systems(PostUpdate, paint.in_set(Stage::Paint));
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct CellMaterial {
    #[uniform(0)]
    uniforms: CellUniforms,
    #[texture(1, sample_type = "u_int")]
    shades: Handle<Image>,
    #[texture(2)]
    tint: Handle<Image>,
}

/// `cells.wgsl` says what each field is.
#[derive(ShaderType, Clone)]
struct CellUniforms {
    palette: [Vec4; 256],
    surround: Vec4,
    edge: Vec4,
    ink: Vec4,
    canvas: Vec4,
    grid: Vec4,
    origin: Vec2,
    major: Vec2,
    texel: f32,
    roundness: f32,
    glow: f32,
    lines: f32,
    hairline: f32,
    shear: f32,
    first_row: f32,
}

impl Material2d for CellMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

#[derive(Resource)]
struct Canvas {
    material: Handle<CellMaterial>,
    painter: Painter,
    /// The scene, revision, viewport and look of the texture.
    painted: Option<(u64, u64, Viewport, Appearance)>,
    /// The picture in the other texture, and its viewport.
    tinted: Option<(Tint, Viewport, Lattice)>,
    /// Where the viewport was on the screen.
    placed: Option<PixelRect>,
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<CellMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    let uniforms = CellUniforms {
        palette: [Vec4::ZERO; 256],
        surround: colour(SURROUND[0]),
        edge: default(),
        ink: default(),
        canvas: Vec4::splat(-10.0),
        grid: default(),
        origin: default(),
        major: default(),
        texel: 1.0,
        roundness: 0.0,
        glow: 0.0,
        lines: 0.0,
        hairline: 1.0,
        shear: 0.0,
        first_row: 0.0,
    };
    let [shades, tint] =
        [SHADES, COLOURS].map(|format| images.add(texture(&Viewport::default(), &[], format)));
    let material = materials.add(CellMaterial { uniforms, shades, tint });
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    // Larger than any window. The shader goes by the pixel's own position.
    commands.spawn((Mesh2d(meshes.add(Rectangle::new(32768.0, 32768.0))), MeshMaterial2d(material.clone())));
    commands.insert_resource(Canvas {
        material,
        painter: default(),
        painted: None,
        tinted: None,
        placed: default(),
    });
}

fn paint(
    (grid, viewer, look): (Res<Simulation>, Res<ViewCamera>, Res<Appearance>),
    mut canvas: ResMut<Canvas>,
    (mut materials, mut images): (ResMut<Assets<CellMaterial>>, ResMut<Assets<Image>>),
) -> Result {
    let (topology, theme) = (grid.status.topology, &look.theme);
    let rect = topology.map_or(Rect::ALL, Topology::rect);
    let wanted = (grid.status.scene, grid.change_count, viewer.viewport(rect), *look);
    let placed = wanted.2.cells().map(|cells| viewer.pixels_of(cells));
    if !viewer.has_canvas() || (canvas.painted, canvas.placed) == (Some(wanted), placed) {
        return Ok(());
    }
    let mut material = materials.get_mut(&canvas.material).ok_or("the canvas has lost its material")?;
    if canvas.painted != Some(wanted) {
        if look.reduce_motion || canvas.painted.is_none_or(|(scene, ..)| scene != grid.status.scene) {
            canvas.painter.reset();
        }
        let painter = &mut canvas.painter;
        // While the universe is out of reach, the last texture is moved with the camera.
        if let Some(frame) = grid.runner().try_read(move |universe| painter.paint(universe, wanted.2, theme))
        {
            images.insert(&material.shades, texture(&frame.viewport, frame.shades, SHADES))?;
            material.uniforms.palette =
                frame.palette.map(|(own, weight)| colour(own).with_w(f32::from(weight) / 255.0));
            canvas.painted = Some(wanted);
            let tinted = grid
                .title
                .tint
                .clone()
                .filter(|_| look.picture_colours)
                .map(|tint| (tint, wanted.2, viewer.lattice));
            if canvas.tinted != tinted {
                let under = tinted
                    .as_ref()
                    .map(|(tint, viewport, lattice)| lattice.draw_with(viewport, |view| tint.sample(view)))
                    .unwrap_or_default();
                images.insert(&material.tint, texture(&wanted.2, under.as_flattened(), COLOURS))?;
                canvas.tinted = tinted;
            }
        }
    }
    canvas.placed = placed;
    let (viewport, placed) =
        (canvas.painted.map(|painted| painted.2).unwrap_or_default(), viewer.pixels_of(rect));

    let (uniforms, ink) = (&mut material.uniforms, colour(theme.live_colour()));
    let points = if viewport.level == 0 { viewer.zoom() / viewer.scale } else { 0.0 };
    let between = |value: f64, from: f64, to: f64| ((value - from) / (to - from)).clamp(0.0, 1.0) as f32;
    // All moves by the same part of a pixel, so that cells of a whole number of pixels are crisp.
    let origin = viewport.cells().map_or(placed.min, |cells| viewer.pixels_of(cells).min);
    uniforms.shear = if viewer.lattice == Lattice::Hexagonal { 0.5 } else { 0.0 };
    // Where the sides of a sheared grid cross the top of the canvas, with room for the ends of its rows.
    let lean =
        (viewer.canvas.min.y - viewer.pixels_of(Rect::cell(0, 0)).center().y) * f64::from(uniforms.shear);
    let room = viewer.zoom() * f64::from(uniforms.shear) / 2.0;
    let [min, max] = [placed.min - DVec2::X * (lean + room), placed.max - DVec2::X * (lean - room)]
        .map(|corner| (corner + origin.round() - origin).round().clamp(-FAR, FAR).as_vec2());
    uniforms.first_row = (viewport.top & 1) as f32;
    uniforms.origin = origin.round().as_vec2();
    // No cells under the panels, where they would cost time and could show through a seam.
    uniforms.canvas = (viewer.canvas.min.as_vec2(), viewer.canvas.max.as_vec2()).into();
    uniforms.grid = (min, max.max(min + 1.0)).into();
    uniforms.texel = (viewer.zoom() * f64::from(viewport.level).exp2()) as f32;
    uniforms.major = Vec2::from([viewport.left, viewport.top].map(|first| first.rem_euclid(MAJOR) as f32));
    let pixels = (points * viewer.scale) as f32;
    (uniforms.roundness, uniforms.glow) = (theme.roundness(pixels), theme.glow(pixels));
    uniforms.lines = if look.grid_lines {
        between(points, 8.0, 12.0) * if theme.is_flat() { 2.0 } else { 1.0 }
    } else {
        0.0
    };
    uniforms.hairline = viewer.scale.round().max(1.0) as f32;
    uniforms.ink = colour(if theme.is_flat() { [0x80; 3] } else { [0x8B, 0x97, 0xC0] });
    uniforms.edge = if topology.is_some_and(|grid| grid.boundary() == Boundary::Alive) {
        ink
    } else {
        colour(EDGE[usize::from(look.light_interface)])
    };
    uniforms.surround =
        colour(if look.full_screen { theme.dead } else { SURROUND[usize::from(look.light_interface)] });
    Ok(())
}

/// The shader blends in sRGB, as the eye expects of edges, and converts at the end.
fn colour(rgb: Rgb) -> Vec4 {
    Vec3::from(rgb.map(|channel| f32::from(channel) / 255.0)).extend(1.0)
}

/// Without bytes, one texel of zeros.
fn texture(viewport: &Viewport, bytes: &[u8], format: TextureFormat) -> Image {
    let (dimension, usage) = (TextureDimension::D2, RenderAssetUsages::RENDER_WORLD);
    if bytes.is_empty() {
        return Image::new_fill(
            default(),
            dimension,
            &[0; 4][..if format == SHADES { 1 } else { 4 }],
            format,
            usage,
        );
    }
    let size =
        Extent3d { width: viewport.width as u32, height: viewport.height as u32, depth_or_array_layers: 1 };
    Image::new(size, dimension, bytes.to_vec(), format, usage)
}
