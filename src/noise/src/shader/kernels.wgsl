// The kernels, in the part of WGSL that `translate.rs` can turn into GLSL and HLSL.
//
// Each follows its namesake in `kernel/`, where the method is explained. Words in capitals are filled
// in for each shader, with a number or with another function's name. Only the functions that a shader
// calls are written out, so each must stand above its callers, with a blank line around it.
//
// Godot shifts no signed number by an unsigned one, and Bevy imports no name that ends in a digit.
//
// A point is a cell `c` and a fraction `t`, and axes beyond DIMS are 0. `keys` seeds the lattice, and
// `periods` is where a tile wraps it.

// The cell and the fraction of `dot(q + bend, hi / 256 + lo) + shift`. The large part is summed in
// integers, so that it loses no precision.
fn _place(q: vec3f, bend: vec3f, hi: vec3i, lo: vec3f, shift: f32) -> vec2f {
    let whole: vec3f = floor(q);
    let parts: vec3i = vec3i(whole) * hi;
    let total: i32 = parts.x + parts.y + parts.z;
    let rest: f32 = dot(whole, lo) + dot((q - whole) + bend, vec3f(hi) / 256.0 + lo);
    let at: f32 = f32(total & 255) / 256.0 + shift + rest;
    return vec2f(f32((total - (total & 255)) / 256) + floor(at), at - floor(at));
}

fn _word(c: vec3i, keys: vec4u, periods: vec3i) -> u32 {
    let w: vec3u = vec3u(c) * vec3u(2654435769u, 1779033703u, 3144134277u) + keys.xyz;
    var word: u32 = keys.w ^ w.x ^ (w.x >> 15u);
    if (DIMS > 1) { word = word ^ w.y ^ (w.y >> 15u); }
    if (DIMS > 2) { word = word ^ w.z ^ (w.z >> 15u); }
    return word;
}

fn _wrapped_word(c: vec3i, keys: vec4u, periods: vec3i) -> u32 {
    let ahead: vec3i = c + periods * (vec3i(1073741824, 1073741824, 1073741824) / periods);
    return _word(vec3i(vec3u(ahead) % vec3u(periods)), keys, periods);
}

// A tile wraps triangles and tetrahedra along other axes than their own.
fn _turned_word(c: vec3i, keys: vec4u, periods: vec3i) -> u32 {
    let total: i32 = c.x + c.y + c.z;
    var rows: vec3i = vec3i(total, total, total) - c * 2;
    if (DIMS == 2) { rows.x = total; }
    return _wrapped_word(rows, keys, periods);
}

fn _corner(n: i32) -> vec3i {
    return vec3i(n & 1, (n / 2) & 1, n / 4);
}

// The bits as a number from -1 to 1.
fn _signed(bits: u32) -> f32 {
    return f32(i32(bits)) / 2147483648.0;
}

fn _line_bits(c: vec3i, along: i32, keys: vec4u, periods: vec3i) -> u32 {
    let once: u32 = WORD(c + vec3i(along, 0, 0), keys, periods) * 2438952949u;
    return (once ^ (once >> 16u)) * 3389763705u;
}

fn _hold(t: vec3f) -> vec3f {
    return t * 0.0;
}

fn _linear(t: vec3f) -> vec3f {
    return t;
}

fn _cubic(t: vec3f) -> vec3f {
    return t * t * (3.0 - 2.0 * t);
}

fn _quintic(t: vec3f) -> vec3f {
    return t * t * t * ((t * 6.0 - 15.0) * t + 10.0);
}

// A corner's share of the blend.
fn _share(corner: vec3i, t: vec3f) -> f32 {
    let s: vec3f = 1.0 - abs(vec3f(corner) - CURVE(t));
    return s.x * s.y * s.z;
}

fn _fixed_slope(bits: u32) -> f32 {
    return (0.5 + 0.5 * f32((bits >> 23u) & 1u)) * (1.0 - 2.0 * f32(bits >> 31u));
}

fn _fixed_dot(word: u32, d: vec3f) -> f32 {
    let bits: u32 = word * 2438952949u;
    if (DIMS == 2) {
        return _fixed_slope(bits) * d.x + _fixed_slope((bits + word * 2634022912u) ^ 8388608u) * d.y;
    }
    var pair: vec2f = d.xz;
    if (i32(bits << 2u) < -715827882) { pair.x = d.y; }
    if (i32(bits << 2u) > 715827882) { pair.y = d.y; }
    return dot(pair, 1.0 - 2.0 * vec2f(f32(bits >> 31u), f32((bits >> 30u) & 1u)));
}

fn _any_dot(word: u32, d: vec3f) -> f32 {
    let turn: f32 = _signed(word * 2438952949u);
    let sine: f32 = turn * ((turn * turn * 0.07079633 - 0.64159265) * turn * turn + 1.57079633);
    let level: f32 = (1.0 - 2.0 * sine * sine) * d.x + 2.0 * sine * sqrt(abs(1.0 - sine * sine)) * d.y;
    if (DIMS == 2) { return level; }
    let z: f32 = _signed(word * 3389763705u);
    return level * sqrt(abs(1.0 - z * z)) + z * d.z;
}

fn _value(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    var sum: f32 = 0.0;
    for (var n: i32 = 0; n < CORNERS; n++) {
        sum += _share(_corner(n), t) * _signed(WORD(c + _corner(n), keys, periods) * 2438952949u);
    }
    return sum;
}

fn _value_line(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    let own: f32 = _signed(_line_bits(c, 0, keys, periods));
    return mix(own, _signed(_line_bits(c, 1, keys, periods)), CURVE(t).x);
}

fn _ramps(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    var sum: f32 = 0.0;
    for (var n: i32 = 0; n < CORNERS; n++) {
        let d: vec3f = t - vec3f(_corner(n)) - ANCHOR;
        sum += _share(_corner(n), t) * DOT(WORD(c + _corner(n), keys, periods), d);
    }
    return clamp(sum, -PEAK, PEAK);
}

fn _ramps_line(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    let own: f32 = SLOPE(_line_bits(c, 0, keys, periods)) * (t.x - ANCHOR);
    return mix(own, SLOPE(_line_bits(c, 1, keys, periods)) * (t.x - 1.0), CURVE(t).x);
}

fn _window(d: vec3f, radius_squared: f32) -> f32 {
    let room: f32 = max(radius_squared - dot(d, d), 0.0);
    return (room * room) * (room * room);
}

// The wavelet of the lattice point that lies `corner` from the cell.
fn _wavelet(c: vec3i, t: vec3f, corner: vec3i, radius_squared: f32, keys: vec4u, periods: vec3i) -> f32 {
    let skewed: vec3f = t - vec3f(corner);
    var d: vec3f = skewed - (skewed.x + skewed.y + skewed.z) * UNSKEW;
    if (DIMS == 2) { d.z = 0.0; }
    return _window(d, radius_squared) * _fixed_dot(SKEWED_WORD(c + corner, keys, periods), d);
}

fn _line_wavelet(c: vec3i, t: vec3f, along: i32, radius_squared: f32, keys: vec4u, periods: vec3i) -> f32 {
    let d: f32 = t.x - f32(along);
    return _window(vec3f(d, 0.0, 0.0), radius_squared) * _signed(_line_bits(c, along, keys, periods)) * d;
}

fn _simplex(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    // How many of the other axes each one leads. The lower axis wins a tie.
    let xy: i32 = i32(t.x >= t.y);
    let xz: i32 = i32(t.x >= t.z);
    let yz: i32 = i32(t.y >= t.z);
    let leads: vec3i = vec3i(xy + xz, 1 - xy + yz, 2 - xz - yz);
    var sum: f32 = 0.0;
    for (var n: i32 = 0; n <= DIMS; n++) {
        sum += _wavelet(c, t, (leads + vec3i(n, n, n)) / 3, 0.5, keys, periods);
    }
    return sum;
}

fn _simplex_line(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    return _line_wavelet(c, t, 0, 1.0, keys, periods) + _line_wavelet(c, t, 1, 1.0, keys, periods);
}

fn _triangles(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    var sum: f32 = 0.0;
    for (var n: i32 = 0; n < 4; n++) {
        // A corner, and the point across one of the cell's sides.
        let corner: vec3i = _corner(n);
        let across: vec3i = vec3i(corner.x + 2 * corner.y - 1, 2 * corner.y - corner.x, 0);
        sum += _wavelet(c, t, corner, 0.66666667, keys, periods);
        sum += _wavelet(c, t, across, 0.66666667, keys, periods);
    }
    return sum;
}

fn _centered_cubes(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    let early: vec3i = vec3i(i32(t.x < 0.5), i32(t.y < 0.5), i32(t.z < 0.5));
    var sum: f32 = 0.0;
    for (var n: i32 = 0; n < 8; n++) {
        let d: vec3f = t - vec3f(_corner(n));
        let e: vec3f = d + vec3f(early) - 0.5;
        sum += _window(d, 0.75) * _fixed_dot(WORD(c + _corner(n), keys, periods), d);
        sum += _window(e, 0.75) * _fixed_dot(WORD(c + _corner(n) - early, keys, periods) * 1540483477u, e);
    }
    return sum;
}

fn _opensimplex_line(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    var sum: f32 = 0.0;
    for (var n: i32 = -1; n < 3; n++) {
        sum += _line_wavelet(c, t, n, 2.25, keys, periods);
    }
    return sum;
}

// The distances to the two nearest points within `reach` cells.
fn _closest(c: vec3i, t: vec3f, reach: i32, keys: vec4u, periods: vec3i) -> vec2f {
    let side: i32 = 2 * reach + 1;
    let sides: vec3i = vec3i(side, 1 + (side - 1) * i32(DIMS > 1), 1 + (side - 1) * i32(DIMS > 2));
    var found: vec2f = vec2f(100.0, 100.0);
    for (var n: i32 = 0; n < sides.x * sides.y * sides.z; n++) {
        let along: vec3i = vec3i(n % side, (n / side) % side, n / (side * side)) - sides / 2;
        let word: u32 = WORD(c + along, keys, periods);
        var spot: vec3f = vec3f(_signed(word * 2438952949u), _signed(word * 3389763705u), _signed(word * 3525255885u));
        if (DIMS == 1) { spot = vec3f(_signed(_line_bits(c, along.x, keys, periods)), -1.0, -1.0); }
        if (DIMS == 2) { spot.z = -1.0; }
        let gap: vec3f = vec3f(along) + 0.5 + 0.5 * spot - t;
        found = vec2f(min(found.x, dot(gap, gap)), min(found.y, max(found.x, dot(gap, gap))));
    }
    return sqrt(found);
}

fn _worley(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    var found: vec2f = _closest(c, t, 1, keys, periods);
    let weights: vec2f = WEIGHTS;
    let slack: vec3f = abs(t - 0.5);
    if (weights.y != 0.0 && found.y > 1.499 - max(slack.x, max(slack.y, slack.z * f32(DIMS > 2)))) {
        found = _closest(c, t, 2, keys, periods);
    }
    return min(dot(found, weights), 2.0 * PEAK) - PEAK;
}

fn _scramble(bits: u32) -> u32 {
    let once: u32 = (bits ^ (bits >> 16u)) * 2146121005u;
    let twice: u32 = (once ^ (once >> 15u)) * 2221713035u;
    return twice ^ (twice >> 16u);
}

fn _white(c: vec3i, t: vec3f, keys: vec4u, periods: vec3i) -> f32 {
    var bits: u32 = WORD(c, keys, periods);
    if (DIMS == 1) { bits = _line_bits(c, 0, keys, periods); }
    bits = _scramble(bits + _scramble(bitcast<u32>(t.x)));
    if (DIMS > 1) { bits = _scramble(bits + _scramble(bitcast<u32>(t.y))); }
    if (DIMS > 2) { bits = _scramble(bits + _scramble(bitcast<u32>(t.z))); }
    return _signed(bits);
}

fn _octave(x: vec2f, y: vec2f, z: vec2f, keys: vec4u, periods: vec3i) -> f32 {
    return KERNEL(vec3i(vec3f(x.x, y.x, z.x)), vec3f(x.y, y.y, z.y), keys, periods);
}

fn _warp(x: vec2f, y: vec2f, z: vec2f, keys: vec4u, periods: vec3i) -> f32 {
    return WARP_KERNEL(vec3i(vec3f(x.x, y.x, z.x)), vec3f(x.y, y.y, z.y), keys, periods);
}

// The pattern `hash` needs more than a float's 24 bits, so it counts in steps of 1 / 4320 squared.
// This multiplies by 3571 and keeps the fraction.
fn _hash_step(n: u32) -> u32 {
    return ((((n * 27u) % 18662400u) * 128u) % 18662400u + (n * 115u) % 18662400u) % 18662400u;
}

fn _square(n: i32) -> u32 {
    let low: u32 = u32(abs(n)) % 4320u;
    let high: u32 = (u32(abs(n)) / 4320u) % 4320u;
    return ((2u * high * low) % 4320u) * 4320u + low * low;
}

fn _hash(c: vec3i) -> f32 {
    let r: u32 = _hash_step((_square(c.x + 1080) + _square(c.y)) % 18662400u);
    let high: u32 = r / 4320u;
    let low: f32 = f32(r % 4320u) / 4320.0;
    let large: f32 = f32(_hash_step((2u * high * high) % 18662400u));
    return 2.0 * fract((large + 7142.0 * low * (2.0 * f32(high) + low)) / 18662400.0) - 1.0;
}

fn _checker(c: vec3i) -> f32 {
    let still: f32 = 1.0 - 2.0 * f32((c.x ^ c.y) & 1);
    if (DIMS < 3) { return still; }
    return (still + f32(c.z & 1) - 0.5) / 1.5;
}

// The inner sum is in steps of 2 to the power of -32.
fn _ign(c: vec3i) -> f32 {
    let inner: u32 = u32(c.x) * 288237660u + u32(c.y) * 25070368u;
    return 2.0 * fract(52.9829189 * (f32(inner >> 8u) / 16777216.0)) - 1.0;
}
