//! Runs Debian's Ardour 7 in a home of its own.

use std::fs;
use std::time::Duration;

use serde_json::json;
use sough_synth::{Factory, Sound};

use crate::support::servers::{Process, Studio};
use crate::support::*;

const LIBRARIES: &str = "/usr/lib/ardour7";
const PROJECT: &str = "song/song.ardour";
/// The ID of the export preset and of its format.
const FLOATS: &str = "50c6f10a-7000-4000-8000-000000000032";
/// Ardour's unit of time.
const SUPERCLOCKS_PER_SECOND: u64 = 282_240_000;
pub const SEED: &str = "7";

pub struct Ardour(pub Studio);

impl Ardour {
    /// With the plugins installed.
    pub fn new(studio: Studio) -> Self {
        let this = Self(studio);
        let inside = format!(".vst3/Sough.vst3/Contents/{}-linux", std::env::consts::ARCH);
        fs::create_dir_all(this.0.path(&inside)).unwrap();
        std::os::unix::fs::symlink(library("vst3"), this.0.path(&inside).join("Sough.so")).unwrap();
        let mut scan = this.0.command(&format!("{LIBRARIES}/ardour-vst3-scanner"), "-f");
        scan.arg(this.0.path(".vst3/Sough.vst3")).env("LD_LIBRARY_PATH", LIBRARIES);
        assert!(
            this.0.logged(&mut scan, "scan.log").wait().success(),
            "{}",
            this.0.read("scan.log")
        );

        for (name, text) in [
            ("export/floats.format", include_str!("floats.format")),
            ("export/floats.preset", include_str!("floats.preset")),
            ("config", include_str!("config")),
            ("instant.xml", "<instant><no-memory-warning/></instant>"),
            // It has been run before, so it asks no questions.
            (".a7", ""),
        ] {
            this.write(&format!(".config/ardour7/{name}"), text.replace("FLOATS", FLOATS));
        }
        this
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.0.path(name).parent().unwrap()).unwrap();
        fs::write(self.0.path(name), content).unwrap();
    }

    /// Stores a factory sound as a `.vstpreset` file of one of the plugins.
    pub fn store_preset(&self, plugin: &str, name: &str) {
        self.store_sound(plugin, name, Factory::find(name).unwrap().sound());
    }

    pub fn store_sound(&self, plugin: &str, name: &str, mut preset: Sound) {
        preset.set_seed(SEED.parse().unwrap());
        let state = json!({ "params": {}, "fields": { "preset": preset.to_toml() } }).to_string();
        let class = if plugin == "Sough" { b"SoughNoiseSynth1" } else { b"SoughNoiseEffect" };
        let class = format!("{:032X}", u128::from_be_bytes(*class));
        let (one, start, length) = (1u32.to_le_bytes(), 48u64, state.len() as u64);
        let header = [b"VST3", &one, class.as_bytes(), &(start + length).to_le_bytes()].concat();
        let index =
            [b"List", &one, &b"Comp"[..], &start.to_le_bytes(), &length.to_le_bytes()].concat();
        let file = [header, state.into_bytes(), index].concat();
        self.write(&format!(".vst3/presets/Sough/{plugin}/{name}.vstpreset"), file);
    }

    /// Runs Lua with the functions of `session.lua`, and returns what it printed.
    ///
    /// Without a window, Ardour now and then crashes or hangs with no plugin at all. So it gets a few
    /// tries, unless the plugin has complained.
    pub fn script(&self, lua: &str) -> String {
        let shared = include_str!("session.lua");
        self.write(
            "script.lua",
            format!("EXPORT_PRESET = '{FLOATS}'\n{shared}\n{lua}\nprint('the end')"),
        );
        let is_new = !self.0.path("song").exists();
        for _ in 0..5 {
            let mut ardour = self.0.start("ardour7-lua", "script.lua", "script.log");
            servers::poll(Duration::from_secs(90), || {
                let has_ended = ardour.0.try_wait().unwrap().is_some();
                (has_ended || self.0.read("script.log").contains("the end")).then_some(())
            });
            let _ = ardour.0.kill();
            let log = self.0.read("script.log");
            assert!(!log.contains("panicked") && !log.contains("allocation of"), "{log}");
            if log.contains("the end") {
                return log;
            }
            if is_new {
                let _ = fs::remove_dir_all(self.0.path("song"));
            }
        }
        panic!("{}", self.0.read("script.log"));
    }

    pub fn project(&self) -> String {
        self.0.read(PROJECT)
    }

    /// Makes `xml` the first child of the project's first element whose tag contains `parent`.
    pub fn add_to_project(&self, parent: &str, xml: &str) {
        let project = self.project();
        let start = project.find(parent).expect(parent);
        let (head, tail) = project.split_at(start + project[start..].find('>').unwrap());
        let name = head.rsplit('<').next().unwrap().split([' ', '/']).next().unwrap();
        self.write(
            PROJECT,
            match head.strip_suffix('/') {
                Some(head) => format!("{head}>{xml}</{name}{tail}"),
                None => format!("{head}>{xml}{}", &tail[1..]),
            },
        );
    }

    /// Puts a MIDI file, or a WAV file's first channel, at the start of a track. Lua cannot do that.
    pub fn add_region(&self, track: &str, file: &str, id: u32) {
        let (kind, span) = match file.ends_with(".mid") {
            true => ("midi", r#"start="b0" length="b15360@b0""#.to_owned()),
            false => {
                ("audio", format!(r#"start="a0" length="a{}@a0""#, 2 * SUPERCLOCKS_PER_SECOND))
            }
        };
        let name = format!("{id}{file}");
        let content = fs::read(self.0.path(file)).unwrap();
        self.write(&format!("song/interchange/song/{kind}files/{name}"), content);
        let source = format!(
            r#"<Source id="{id}" name="{name}" type="{kind}" flags="Writable" origin=""/>"#
        );
        self.add_to_project("<Sources", &source);
        let region = format!(
            r#"<Region id="1{id}" name="{id}" type="{kind}" {span} source-0="{id}" master-source-0="{id}"
                opaque="1" fade-in-active="0" fade-out-active="0"/>"#
        );
        self.add_to_project(&format!(r#"name="{track}" type="{kind}""#), &region);
    }

    pub fn open_window(&self) -> Process {
        self.0.start("ardour", &format!("--no-announcements --no-splash {PROJECT}"), "window.log")
    }
}
