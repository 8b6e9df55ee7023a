//! Draws the grid: one texture of shades for the cells in view, and one shader that shapes them.

mod halo;
mod material;

use std::sync::Arc;

use bevy::asset::{RenderAssetUsages, load_internal_asset};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite_render::Material2dPlugin;
use material::{CellKind, CellMaterial, SHADER, ShaderVariant};

use super::Stage;
use super::appearance::Appearance;
use super::camera::{PixelRect, ViewCamera};
use super::simulation::Simulation;
use crate::life::{Icons, Rect, RevisionId, Topology, Viewport};
use crate::paint::{Glow, Lattice, Painter};
use crate::seed::Tint;

const SHADES: TextureFormat = TextureFormat::R8Uint;
const COLOURS: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "cells.wgsl", Shader::from_wgsl);
    app.add_plugins(Material2dPlugin::<CellMaterial>::default())
        .add_systems(Startup, spawn)
        .add_systems(PostUpdate, paint.in_set(Stage::Paint));
}

/// One view of the cells, and what its textures show.
#[derive(Component)]
struct Canvas {
    material: Handle<CellMaterial>,
    painter: Painter,
    shades: Option<ShadesKey>,
    tint: Option<TintKey>,
    /// The picture's colour under each texel, or nothing.
    tint_colours: Vec<[u8; 4]>,
    /// Where the viewport was on the screen.
    placement: Option<PixelRect>,
    /// Those that the texture of icons holds.
    icons: Option<Icons>,
}

/// All that the texture of shades depends on.
#[derive(Clone, Copy, PartialEq)]
struct ShadesKey {
    scene: RevisionId,
    change_count: u64,
    viewport: Viewport,
    appearance: Appearance,
    /// Standing still, they could be taken for cells.
    shows_trails: bool,
}

/// All that the texture of a picture's colours depends on.
#[derive(PartialEq)]
struct TintKey {
    tint: Tint,
    viewport: Viewport,
    lattice: Lattice,
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<CellMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    let [shades, tint, halo, icons] = [SHADES, COLOURS, COLOURS, COLOURS]
        .map(|format| images.add(texture(&Viewport::default(), &[], format)));
    let material =
        materials.add(CellMaterial { uniforms: default(), shades, tint, halo, icons, variant: default() });
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    commands.spawn((
        // Larger than any window. The shader goes by the pixel's own position.
        Mesh2d(meshes.add(Rectangle::new(32768.0, 32768.0))),
        MeshMaterial2d(material.clone()),
        Canvas {
            material,
            painter: default(),
            shades: None,
            tint: None,
            tint_colours: Vec::new(),
            placement: None,
            icons: None,
        },
    ));
}

fn paint(
    simulation: Res<Simulation>,
    camera: Res<ViewCamera>,
    appearance: Res<Appearance>,
    mut canvas: Single<&mut Canvas>,
    mut materials: ResMut<Assets<CellMaterial>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let status = simulation.status();
    let appearance = Appearance { theme: appearance.theme.for_rule(&status.rule), ..*appearance };
    let grid = status.topology.map_or(Rect::ALL, Topology::rect);
    let viewport = halo::with_margin(camera.viewport(grid), appearance.glow);
    let wanted = ShadesKey {
        scene: status.scene,
        change_count: simulation.change_count(),
        viewport,
        appearance,
        shows_trails: simulation.playback().is_playing(),
    };
    let placement = viewport.cells().map(|cells| camera.pixels_of(cells));
    if !camera.has_canvas() || canvas.shades == Some(wanted) && canvas.placement == placement {
        return Ok(());
    }
    let mut material = materials.get_mut(&canvas.material).ok_or("the canvas has lost its material")?;
    if canvas.shades != Some(wanted) {
        canvas.update_textures(wanted, &simulation, camera.lattice, &mut material, &mut images)?;
    }
    canvas.placement = placement;
    let painted = canvas.shades.map(|key| key.viewport).unwrap_or_default();
    material.uniforms.set_placement(&camera, &painted, grid);
    let icons = appearance.theme.icons(&status.rule).filter(|_| camera.lattice == Lattice::Square);
    if let Some(icons) =
        icons.filter(|&icons| canvas.icons.as_ref().is_none_or(|own| !Arc::ptr_eq(&own.icons, &icons.icons)))
    {
        images.insert(&material.icons, icon_texture(icons))?;
        canvas.icons = Some(icons.clone());
    }
    material.uniforms.set_look(&camera, &painted, &appearance, status.topology);
    material.uniforms.set_icons(icons);
    material.variant = ShaderVariant {
        glows: appearance.glow != Glow::OFF,
        cells: match camera.lattice {
            Lattice::Hexagonal => CellKind::Hexagons,
            Lattice::Triangular { .. } => CellKind::Triangles,
            Lattice::Square if icons.is_some() => CellKind::Icons,
            Lattice::Square => CellKind::Plain,
        },
    };
    Ok(())
}

impl Canvas {
    /// While the universe is out of reach this does nothing, and the last textures are moved with the camera.
    fn update_textures(
        &mut self,
        wanted: ShadesKey,
        simulation: &Simulation,
        lattice: Lattice,
        material: &mut CellMaterial,
        images: &mut Assets<Image>,
    ) -> Result {
        let ShadesKey { scene, viewport, appearance, shows_trails, .. } = wanted;
        if appearance.reduce_motion || self.shades.is_none_or(|painted| painted.scene != scene) {
            self.painter.reset();
        }
        let painter = &mut self.painter;
        let frame = simulation.runner().try_read(move |universe| {
            let mut frame = painter.paint(universe, viewport, &appearance.theme);
            if !shows_trails {
                frame.hide_trails(universe.rule());
            }
            if !appearance.shows_marks {
                frame.hide_marks(universe.rule());
            }
            frame
        });
        let Some(frame) = frame else { return Ok(()) };
        images.insert(&material.shades, texture(&frame.viewport, frame.shades, SHADES))?;
        material.uniforms.set_palette(&frame.palette);
        self.shades = Some(wanted);

        let tint = if appearance.picture_colours { simulation.document().tint() } else { None };
        let tint = tint.map(|tint| TintKey { tint: tint.clone(), viewport, lattice });
        if self.tint != tint {
            let colours = tint.as_ref().map(|key| lattice.draw_with(&viewport, |view| key.tint.sample(view)));
            self.tint_colours = colours.unwrap_or_default();
            images.insert(&material.tint, texture(&viewport, self.tint_colours.as_flattened(), COLOURS))?;
            self.tint = tint;
        }

        if appearance.glow != Glow::OFF {
            let halo = halo::of_frame(&frame, &self.tint_colours, appearance.glow);
            images.insert(&material.halo, texture(&viewport, halo.as_flattened(), COLOURS))?;
        }
        Ok(())
    }
}

/// The icons of all 256 states, in rows of 16.
fn icon_texture(icons: &Icons) -> Image {
    let side = icons.side;
    let atlas = Viewport { width: 16 * side, height: 16 * side, ..default() };
    let pixel = |at: usize| {
        let (x, y) = (at % atlas.width, at / atlas.width);
        match (y / side * 16 + x / side) as u8 {
            0 => [0; 4],
            state => icons.of(state)[y % side * side + x % side],
        }
    };
    texture(&atlas, Vec::from_iter((0..atlas.area()).map(pixel)).as_flattened(), COLOURS)
}

/// Without bytes, one texel of zeros.
fn texture(viewport: &Viewport, bytes: &[u8], format: TextureFormat) -> Image {
    let usage = RenderAssetUsages::RENDER_WORLD;
    if bytes.is_empty() {
        let zero: &[u8] = if format == SHADES { &[0] } else { &[0; 4] };
        return Image::new_fill(default(), TextureDimension::D2, zero, format, usage);
    }
    let size =
        Extent3d { width: viewport.width as u32, height: viewport.height as u32, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, bytes.to_vec(), format, usage)
}
