//! `sough shader` as a command. `tests/shaders.py` runs what it writes.

use crate::support::Folder;

#[test]
fn the_name_or_the_flag_picks_the_language() {
    let folder = Folder::new();
    for (flags, file, opening) in [
        ("", "a.GLSL", "float sough_noise(vec2 p) {"),
        ("--dims 3", "a.wgsl", "fn sough_noise(p: vec3f) -> f32 {"),
        ("--dims 1 --language hlsl --name hills", "a.txt", "float hills(float p) {"),
    ] {
        folder.run(format!("sough shader --kind worley -o {file} {flags}").trim());
        let code = folder.printed(&format!("cat {file}"));
        assert!(code.contains(opening) && code.contains("within 1000 cells"), "{code}");
        assert!(["#", "uniform", "texture", "double"].iter().all(|word| !code.contains(word)));
    }
}

#[test]
fn a_godot_shader_has_its_type_and_an_include_has_none() {
    let folder = Folder::new();
    for (name, has_type) in [("a.gdshader", true), ("a.gdshaderinc", false)] {
        folder.run(&format!("sough shader --kind value -o {name}"));
        assert_eq!(folder.read(name).starts_with(b"shader_type canvas_item;"), has_type);
    }
}
