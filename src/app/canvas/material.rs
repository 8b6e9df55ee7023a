//! What the shader is told: where the cells lie, and how they look.

use bevy::asset::uuid_handle;
use bevy::math::DVec2;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{Material2d, Material2dKey};

use crate::app::appearance::Appearance;
use crate::app::camera::{GRID_LINE_ZOOM, ViewCamera};
use crate::life::{Boundary, Icons, Rect, Topology, Viewport};
use crate::paint::{Glow, Lattice, Palette, Rgb, Theme, without_alpha};

pub const SHADER: Handle<Shader> = uuid_handle!("6f1c0a52-93b4-4f0e-8d27-5b1de4c7a903");
/// What lies around the grid, and its outline.
const DARK_SURROUND: Rgb = [0x0E, 0x12, 0x19];
const LIGHT_SURROUND: Rgb = [0xE4, 0xE8, 0xEF];
const DARK_EDGE: Rgb = [0x2C, 0x36, 0x48];
const LIGHT_EDGE: Rgb = [0xB4, 0xBE, 0xCE];
/// Every so many cells, a grid line is stronger.
const MAJOR_LINE_SPACING: i64 = 10;
/// Grid lines fade in as cells grow from the one size to the other, in points.
const FAINTEST_LINES: f64 = 8.0;
const FULL_LINES: f64 = GRID_LINE_ZOOM;
/// Well outside any window, in pixels.
const OFF_SCREEN: DVec2 = DVec2::splat(1e6);

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(ShaderVariant)]
pub struct CellMaterial {
    #[uniform(0)]
    pub uniforms: CellUniforms,
    #[texture(1, sample_type = "u_int")]
    pub shades: Handle<Image>,
    #[texture(2)]
    pub tint: Handle<Image>,
    #[texture(3)]
    pub halo: Handle<Image>,
    #[texture(4)]
    pub icons: Handle<Image>,
    pub variant: ShaderVariant,
}

/// Glow and each kind of cell have shaders of their own, so that they cost nothing while they are off.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ShaderVariant {
    pub glows: bool,
    pub cells: CellKind,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum CellKind {
    /// Squares or discs.
    #[default]
    Plain,
    Hexagons,
    Triangles,
    Icons,
}

impl From<&CellMaterial> for ShaderVariant {
    fn from(material: &CellMaterial) -> Self {
        material.variant
    }
}

/// `cells.wgsl` says what each field is.
#[derive(ShaderType, Clone)]
pub struct CellUniforms {
    palette: [Vec4; 256],
    surround: Vec4,
    edge: Vec4,
    line_colour: Vec4,
    glow_limit: Vec4,
    canvas: Vec4,
    grid: Vec4,
    origin: Vec2,
    major: Vec2,
    texel: f32,
    roundness: f32,
    corner_fill: f32,
    lines: f32,
    hairline: f32,
    shear: f32,
    first_row: f32,
    first_points_up: f32,
    outline_strength: f32,
    outline_gap: f32,
    icon_strength: f32,
    icon_tint: f32,
}

impl Material2d for CellMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let ShaderVariant { glows, cells } = key.bind_group_data;
        let kind = match cells {
            CellKind::Plain => "PLAIN",
            CellKind::Hexagons => "HEXAGONS",
            CellKind::Triangles => "TRIANGLES",
            CellKind::Icons => "ICONS",
        };
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(glows.then_some("GLOW").into_iter().chain([kind]).map(Into::into));
        }
        Ok(())
    }
}

impl Default for CellUniforms {
    /// Nothing but the surround.
    fn default() -> Self {
        Self {
            palette: [Vec4::ZERO; 256],
            surround: shader_colour(DARK_SURROUND),
            edge: default(),
            line_colour: default(),
            glow_limit: default(),
            canvas: Vec4::splat(-10.0),
            grid: default(),
            origin: default(),
            major: default(),
            texel: 1.0,
            roundness: 0.0,
            corner_fill: 0.0,
            lines: 0.0,
            hairline: 1.0,
            shear: 0.0,
            first_row: 0.0,
            first_points_up: 0.0,
            outline_strength: 0.0,
            outline_gap: 0.0,
            icon_strength: 0.0,
            icon_tint: 0.0,
        }
    }
}

impl CellUniforms {
    pub fn set_palette(&mut self, palette: &Palette) {
        self.palette =
            palette.map(|(colour, tint_weight)| shader_colour(colour).with_w(f32::from(tint_weight) / 255.0));
    }

    pub fn set_icons(&mut self, icons: Option<&Icons>) {
        self.icon_tint = f32::from(icons.is_some_and(|icons| icons.is_tinted));
    }

    /// Puts the grid, and the texture of a viewport, where the camera has them.
    pub fn set_placement(&mut self, camera: &ViewCamera, viewport: &Viewport, grid: Rect) {
        let grid = camera.pixels_of(grid);
        let origin = viewport.cells().map_or(grid.min, |cells| camera.pixels_of(cells).min);
        let shear = if camera.lattice == Lattice::Hexagonal { 0.5 } else { 0.0 };
        // Where the sides of a sheared grid cross the top of the canvas, with room for the ends of its rows.
        let offset = (camera.canvas.min.y - camera.pixels_of(Rect::cell(0, 0)).center().y) * shear;
        let margin = camera.zoom() * shear / 2.0;
        // All moves by the same part of a pixel, so that cells of a whole number of pixels are crisp.
        let snap = |corner: DVec2| {
            (corner + origin.round() - origin).round().clamp(-OFF_SCREEN, OFF_SCREEN).as_vec2()
        };
        let min = snap(grid.min - DVec2::X * (offset + margin));
        let max = snap(grid.max - DVec2::X * (offset - margin));
        self.grid = (min, max.max(min + 1.0)).into();
        self.shear = shear as f32;
        self.first_row = (viewport.top & 1) as f32;
        self.first_points_up = f32::from(!camera.lattice.points_down(viewport.left, viewport.top));
        self.origin = origin.round().as_vec2();
        // No cells under the panels, where they would cost time and could show through a seam.
        self.canvas = (camera.canvas.min.as_vec2(), camera.canvas.max.as_vec2()).into();
        self.texel = (camera.zoom() * f64::from(viewport.level).exp2()) as f32;
        self.major =
            [viewport.left, viewport.top].map(|first| first.rem_euclid(MAJOR_LINE_SPACING) as f32).into();
    }

    pub fn set_look(
        &mut self,
        camera: &ViewCamera,
        viewport: &Viewport,
        appearance: &Appearance,
        topology: Option<Topology>,
    ) {
        let theme = &appearance.theme;
        let cell_pixels = if viewport.level == 0 { camera.zoom() } else { 0.0 };
        self.roundness = theme.roundness(cell_pixels as f32);
        self.corner_fill = theme.corner_fill(cell_pixels as f32);
        self.outline_strength = Theme::outline_strength(cell_pixels as f32);
        self.outline_gap = theme.outline_gap();
        self.icon_strength = Theme::icon_strength(cell_pixels as f32);
        self.glow_limit = shader_colour(without_alpha(Glow::limit(theme)));

        let fade = (cell_pixels / camera.scale - FAINTEST_LINES) / (FULL_LINES - FAINTEST_LINES);
        let strength = if theme.is_flat() { 2.0 } else { 1.0 };
        self.lines = if appearance.grid_lines { fade.clamp(0.0, 1.0) as f32 * strength } else { 0.0 };
        self.hairline = camera.scale.round().max(1.0) as f32;
        self.line_colour = shader_colour(if theme.is_flat() { [0x80; 3] } else { [0x8B, 0x97, 0xC0] });

        let (surround, edge) = if appearance.light_interface {
            (LIGHT_SURROUND, LIGHT_EDGE)
        } else {
            (DARK_SURROUND, DARK_EDGE)
        };
        let has_live_edge = topology.is_some_and(|grid| grid.boundary() == Boundary::Alive);
        self.edge = shader_colour(if has_live_edge { theme.live_colour() } else { edge });
        self.surround = shader_colour(if appearance.full_screen { theme.dead } else { surround });
    }
}

/// The shader blends in sRGB, as the eye expects of edges, and converts at the end.
fn shader_colour(rgb: Rgb) -> Vec4 {
    Vec3::from(rgb.map(|channel| f32::from(channel) / 255.0)).extend(1.0)
}
