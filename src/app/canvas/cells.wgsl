// Turns a plane of shades into cells on the screen. Positions are pixels of the window; colours are sRGB.
// `paint/raster.rs` and `paint/compositor` do the same for files.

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
    // 1 if the first texel's triangle points up.
    first_points_up: f32,
    // How far cells are hexagons or triangles rather than squares, and how much is left free along their outlines.
    outline_strength: f32,
    outline_gap: f32,
    // How far cells show their icons, and 1 if those take their states' colours.
    icon_strength: f32,
    icon_tint: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> uniforms: CellUniforms;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var shades: texture_2d<u32>;
// The picture under each texel, or one transparent pixel.
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var tint: texture_2d<f32>;
// How far glow moves each channel of each texel towards its limit. See `paint/glow.rs`.
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var halo: texture_2d<f32>;
// The icon of each state, in rows of 16.
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var icons: texture_2d<f32>;

const RADIUS: f32 = 0.43;
const MAJOR: f32 = 10.0;

fn shade_of(texel: vec2<i32>) -> u32 {
    let inside = clamp(texel, vec2(0), vec2<i32>(textureDimensions(shades)) - 1);
    return select(0u, textureLoad(shades, inside, 0).r, all(abs(inside - texel) <= vec2(1)));
}

fn colour_of(texel: vec2<i32>) -> vec3<f32> {
    let own = uniforms.palette[shade_of(texel)];
    let under = textureLoad(tint, clamp(texel, vec2(0), vec2<i32>(textureDimensions(tint)) - 1), 0);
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

// The column and the row of a cell, and how far a point is within its outline. See `Lattice::hit`.
fn hexagon_in_row(point: vec2<f32>, row: f32) -> vec3<f32> {
    let across = point.x - fract((row + uniforms.first_row) / 2.0);
    let away = abs(vec2(fract(across), point.y - row) - 0.5);
    return vec3(floor(across), row, min(0.5 - away.x, (2.0 - 3.0 * away.y - 2.0 * away.x) / sqrt(13.0)));
}

fn triangle_in_column(point: vec2<f32>, column: f32) -> vec3<f32> {
    let points_up = 2.0 * fract((column + floor(point.y) + uniforms.first_points_up) / 2.0);
    let from_base = mix(fract(point.y), 1.0 - fract(point.y), points_up);
    return vec3(column, floor(point.y), min(from_base, (1.0 - from_base - abs(point.x - column - 0.5)) / sqrt(2.0)));
}

fn deeper(a: vec3<f32>, b: vec3<f32>) -> vec3<f32> {
    return select(b, a, a.z >= b.z);
}

fn outlined(hit: vec3<f32>) -> vec3<f32> {
    let cover = saturate((hit.z - uniforms.outline_gap) * uniforms.texel + 0.5);
    // At the ends of a row or a column, a hexagon or a triangle reaches past the texture.
    let is_inside = all(hit.xy >= vec2(0.0)) && all(hit.xy < vec2<f32>(textureDimensions(shades)));
    return mix(uniforms.palette[0].rgb, colour_of(vec2<i32>(hit.xy)), cover * f32(is_inside));
}

// The mean of nine samples over the pixel.
fn icon(point: vec2<f32>) -> vec3<f32> {
    let texel = vec2<i32>(floor(point));
    let state = shade_of(texel);
    let own = colour_of(texel);
    let side = f32(textureDimensions(icons).x / 16u);
    let corner = vec2<f32>(vec2(state % 16u, state / 16u)) * side;
    var sum = vec3(0.0);
    for (var index = 0; index < 9; index++) {
        let within = fract(point) + vec2<f32>(vec2(index % 3 - 1, index / 3 - 1)) / 3.0 / uniforms.texel;
        let sampled = textureLoad(icons, vec2<i32>(corner + clamp(within * side, vec2(0.0), vec2(side - 1.0))), 0);
        sum += mix(uniforms.palette[0].rgb, mix(sampled.rgb, own, uniforms.icon_tint), sampled.a);
    }
    return sum / 9.0;
}

fn cells(pixel: vec2<f32>) -> vec3<f32> {
    let point = (pixel - uniforms.origin) / uniforms.texel;
    let at = point - vec2(uniforms.shear * 2.0 * fract((floor(point.y) + uniforms.first_row) / 2.0), 0.0);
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
    let on_line = step(fract(at) * uniforms.texel, vec2(uniforms.hairline));
    let strong = step((floor(at) + uniforms.major + 0.5) % MAJOR, vec2(1.0));
    let strength = on_line * (0.1 + 0.12 * strong);
    var line = max(strength.x, strength.y);
    // No `if` may hang on the uniforms alone: Mesa 22's software driver then builds the shader anew for each frame, and
    // never frees it. `benches/window.py` would show that.
#ifdef PLAIN
    let cover = clamp((RADIUS - length(fract(at) - 0.5)) * uniforms.texel + 0.5, uniforms.corner_fill, 1.0);
    let disc = mix(uniforms.palette[0].rgb, blend(four, step(vec2(0.5), between)), cover);
    var colour = mix(squares, disc, uniforms.roundness);
#else ifdef ICONS
    var colour = mix(squares, icon(point), uniforms.icon_strength);
#else
#ifdef HEXAGONS
    let hit = deeper(hexagon_in_row(point, floor(point.y - 0.5)), hexagon_in_row(point, floor(point.y + 0.5)));
#else
    let hit = deeper(triangle_in_column(point, floor(point.x - 0.5)), triangle_in_column(point, floor(point.x + 0.5)));
#endif
    var colour = mix(squares, outlined(hit), uniforms.outline_strength);
    line = 0.12 * saturate(0.5 * uniforms.hairline + 0.5 - hit.z * uniforms.texel);
#endif
#ifdef GLOW
    colour = mix(colour, uniforms.glow_limit.rgb, halo_at(pixel));
#endif
    return mix(colour, uniforms.line_colour.rgb, line * uniforms.lines);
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
