//! Text in VST3's arrays of fixed length, which end with a zero.

use std::ffi::c_char;

/// As UTF-16, cut off between two characters if it is too long.
pub fn wide<const N: usize>(text: &str) -> [u16; N] {
    let (mut units, mut length) = ([0; N], 0);
    for character in text.chars() {
        if length + character.len_utf16() >= N {
            break;
        }
        length += character.encode_utf16(&mut units[length..]).len();
    }
    units
}

/// For the plugin's own ASCII.
pub fn narrow<const N: usize>(text: &str) -> [c_char; N] {
    wide(text).map(|unit| unit as c_char)
}

/// Reads at most the 128 units of a `String128`.
pub unsafe fn read(text: *const u16) -> Option<String> {
    if text.is_null() {
        return None;
    }
    let units = (0..128).map(|index| unsafe { *text.add(index) }).take_while(|&unit| unit != 0);
    char::decode_utf16(units).map(Result::ok).collect()
}
