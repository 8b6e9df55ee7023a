// Turns a plane of shades into cells on the screen. Positions are pixels of the window; colours are sRGB.
// `paint/raster.rs` does the same for files.

#import bevy_sprite::mesh2d_vertex_output::VertexOutput

struct CellUniforms {
    // Each shade's colour, and how much of a picture's colour it shows.
    palette: array<vec4<f32>, 256>,
    // The colours around the grid, of its outline, and of the lines between cells.
    surround: vec4<f32>,
    edge: vec4<f32>,
    line_colour: vec4<f32>,
    // The colour that glow leads towards.
    glow_limit: vec4<f32>,
    // The left, top, right and bottom of the canvas, and of the grid.
    canvas: vec4<f32>,
    grid: vec4<f32>,
    // The corner of the first texel, and how many cells that lies past a strong grid line.
    origin: vec2<f32>,
    major: vec2<f32>,
    // The side of a texel: never less than a pixel.
    texel: f32,
    // How round the cells are, from 0 to 1, how much their corners are filled, and how strong the grid lines are.
    roundness: f32,
    corner_fill: f32,
    lines: f32,
    // The width of a line.
    hairline: f32,
    // For a hexagonal rule 0.5: how far each row lies to the left of the one above. See `paint/lattice.rs`.
    shear: f32,
    // 1 if the first row of texels is an odd one.
    first_row: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> uniforms: CellUniforms;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var shades: texture_2d<u32>;
// The picture under each texel, or one transparent pixel.
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var tint: texture_2d<f32>;
// How far glow moves each channel of each texel towards its limit. See `paint/glow.rs`.
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var halo: texture_2d<f32>;

const RADIUS: f32 = 0.43;
const MAJOR: f32 = 10.0;

fn colour_of(texel: vec2<i32>) -> vec3<f32> {
    let inside = clamp(texel, vec2(0), vec2<i32>(textureDimensions(shades)) - 1);
    let shade = select(0u, textureLoad(shades, inside, 0).r, all(abs(inside - texel) <= vec2(1)));
    let own = uniforms.palette[shade];
    let under = textureLoad(tint, min(inside, vec2<i32>(textureDimensions(tint)) - 1), 0);
    return mix(own.rgb, mix(uniforms.palette[0].rgb, under.rgb, own.a), under.a);
}

// The four texels around a point.
struct Four {
    nw: vec3<f32>,
    ne: vec3<f32>,
    sw: vec3<f32>,
    se: vec3<f32>,
}

fn blend(four: Four, weight: vec2<f32>) -> vec3<f32> {
    return mix(mix(four.nw, four.ne, weight.x), mix(four.sw, four.se, weight.x), weight.y);
}

// The halo in one row of texels, at a distance in texels from the first column.
fn halo_in_row(row: f32, x: f32) -> vec3<f32> {
    let across = x - 0.5 - uniforms.shear * 2.0 * fract((row + uniforms.first_row) / 2.0);
    let first = vec2<i32>(vec2(floor(across), row));
    let last = vec2<i32>(textureDimensions(halo)) - 1;
    let left = textureLoad(halo, clamp(first, vec2(0), last), 0).rgb;
    let right = textureLoad(halo, clamp(first + vec2(1, 0), vec2(0), last), 0).rgb;
    return mix(left, right, fract(across));
}

fn halo_at(pixel: vec2<f32>) -> vec3<f32> {
    let at = (pixel - uniforms.origin) / uniforms.texel;
    let above = floor(at.y - 0.5);
    return mix(halo_in_row(above, at.x), halo_in_row(above + 1.0, at.x), fract(at.y - 0.5));
}

fn cells(pixel: vec2<f32>) -> vec3<f32> {
    var at = (pixel - uniforms.origin) / uniforms.texel;
    at.x -= uniforms.shear * 2.0 * fract((floor(at.y) + uniforms.first_row) / 2.0);
    let first = vec2<i32>(floor(at - 0.5));
    let between = fract(at - 0.5);
    let four = Four(
        colour_of(first),
        colour_of(first + vec2(1, 0)),
        colour_of(first + vec2(0, 1)),
        colour_of(first + vec2(1, 1)),
    );

    // Each texel counts by the share of the pixel that it covers.
    let squares = blend(four, saturate((between - 0.5) * uniforms.texel + 0.5));
    let cover = clamp((RADIUS - length(fract(at) - 0.5)) * uniforms.texel + 0.5, uniforms.corner_fill, 1.0);
    let disc = mix(uniforms.palette[0].rgb, blend(four, step(vec2(0.5), between)), cover);
    let on_line = step(fract(at) * uniforms.texel, vec2(uniforms.hairline));
    let strong = step((floor(at) + uniforms.major + 0.5) % MAJOR, vec2(1.0)) * (1.0 - 2.0 * uniforms.shear);
    let strength = on_line * (0.1 + 0.12 * strong);
    // No `if` may hang on the uniforms alone: Mesa 22's software driver then builds the shader anew for each frame, and
    // never frees it. `benches/window.py` would show that.
    var colour = mix(squares, disc, uniforms.roundness);
#ifdef GLOW
    colour = mix(colour, uniforms.glow_limit.rgb, halo_at(pixel));
#endif
    return mix(colour, uniforms.line_colour.rgb, max(strength.x, strength.y) * uniforms.lines);
}

@fragment
fn fragment(mesh: VertexOutput) -> @location(0) vec4<f32> {
    let pixel = mesh.position.xy;
    let upright = pixel + vec2(uniforms.shear * (pixel.y - uniforms.canvas.y), 0.0);
    let off_canvas = max(uniforms.canvas.xy - pixel, pixel - uniforms.canvas.zw);
    let beyond = max(off_canvas, max(uniforms.grid.xy - upright, upright - uniforms.grid.zw));
    let outside = max(beyond.x, beyond.y);
    var colour = select(uniforms.surround.rgb, uniforms.edge.rgb, outside < uniforms.hairline);
    if outside < 0.0 {
        colour = cells(pixel);
    }
    let linear = select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour <= vec3(0.04045));
    return vec4(linear, 1.0);
}
