//! The synthesizer.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use sough_support::{nearest, printable};
use sough_synth::{
    Error, Event, Factory, Knob, MAX_SEED, Mode, NoteRef, Player, Setup, Sound, draw_seed,
};

use crate::SoughStatus;
use crate::status::{Outcome, guard, place, require, slice, slice_mut, text};

/// Plays a preset or a scene in stereo.
pub struct SoughEngine {
    player: Player,
}

/// The name of a factory preset, or null for an `index` past the last. It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn sough_factory_name(index: usize) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> =
        LazyLock::new(|| Factory::all().iter().flat_map(|it| CString::new(it.name())).collect());
    NAMES.get(index).map_or(std::ptr::null(), |name| name.as_ptr())
}

/// Makes an engine from a factory preset or scene, such as "rain", and stores it in `*engine`.
///
/// The same `seed`, up to 999999, gives the same sound. 0 takes the preset's own, or else a new one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_from_factory(
    name: *const c_char,
    sample_rate: f32,
    seed: u32,
    engine: *mut *mut SoughEngine,
) -> SoughStatus {
    let find = || {
        let name = unsafe { text(name, "name") }?;
        Factory::find(name).map(Factory::sound).ok_or_else(|| {
            let hint = nearest(name, Factory::all().iter().map(|factory| factory.name()));
            let hint = hint.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            let name = printable(name);
            SoughStatus::NotFound
                .because(format_args!("no factory preset is called `{name}`{hint}"))
        })
    };
    unsafe { create(find, sample_rate, seed, engine) }
}

/// Like `sough_engine_from_factory`, from the text of a preset or a scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_from_text(
    preset: *const c_char,
    sample_rate: f32,
    seed: u32,
    engine: *mut *mut SoughEngine,
) -> SoughStatus {
    let read = || Sound::from_toml(unsafe { text(preset, "preset") }?).map_err(invalid_text);
    unsafe { create(read, sample_rate, seed, engine) }
}

fn invalid_text(error: Error) -> SoughStatus {
    SoughStatus::InvalidText.because(error)
}

unsafe fn create(
    sound: impl FnOnce() -> Outcome<Sound>,
    sample_rate: f32,
    seed: u32,
    result: *mut *mut SoughEngine,
) -> SoughStatus {
    guard(|| {
        let result = unsafe { place(result, "engine") }?;
        *result = std::ptr::null_mut();
        require(seed <= MAX_SEED, format_args!("`seed` can be at most {MAX_SEED}"))?;
        let mut sound = sound()?;
        if seed != 0 || sound.seed() == 0 {
            sound.set_seed(if seed == 0 { draw_seed() } else { seed });
        }
        let player = Player::new(Setup::new(sample_rate), &sound);
        let player = player.map_err(|error| SoughStatus::InvalidArgument.because(error))?;
        *result = Box::into_raw(Box::new(SoughEngine { player }));
        Ok(())
    })
}

/// Frees an engine. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_free(engine: *mut SoughEngine) {
    guard(|| {
        drop((!engine.is_null()).then(|| unsafe { Box::from_raw(engine) }));
        Ok(())
    });
}

unsafe fn with(
    engine: *mut SoughEngine,
    call: impl FnOnce(&mut SoughEngine) -> Outcome,
) -> SoughStatus {
    guard(|| call(unsafe { place(engine, "engine") }?))
}

impl SoughEngine {
    fn find(&self, key: &str) -> Outcome<Knob> {
        self.player.sound().find(key).map_err(|error| SoughStatus::NotFound.because(error))
    }
}

/// Finds a parameter by its key, such as "layer1.cutoff", or a macro by the sound's name for it, and
/// stores its number for `sough_engine_set` in `*parameter`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_find(
    engine: *mut SoughEngine,
    key: *const c_char,
    parameter: *mut u32,
) -> SoughStatus {
    unsafe {
        with(engine, |this| {
            *place(parameter, "parameter")? = this.find(text(key, "key")?)?.index() as u32;
            Ok(())
        })
    }
}

/// Glides a parameter to `value`, in its own unit, or to the nearest one that it takes. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_set(
    engine: *mut SoughEngine,
    parameter: u32,
    value: f32,
) -> SoughStatus {
    let set = |this: &mut SoughEngine| {
        require(
            (parameter as usize) < Knob::COUNT,
            "`parameter` is not one from sough_engine_find",
        )?;
        require(!value.is_nan(), "`value` is not a number")?;
        this.player.set(Knob::at(parameter as usize), value);
        Ok(())
    };
    unsafe { with(engine, set) }
}

/// Sets a parameter to typed text, such as "1.2k", "250 ms" or "band".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_set_text(
    engine: *mut SoughEngine,
    key: *const c_char,
    value: *const c_char,
) -> SoughStatus {
    unsafe {
        with(engine, |this| {
            let id = this.find(text(key, "key")?)?;
            this.player.set(id, id.param().parse(text(value, "value")?).map_err(invalid_text)?);
            Ok(())
        })
    }
}

/// Starts a note on a MIDI key, with a velocity from 0 to 1. A velocity of 0 ends it. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_note_on(
    engine: *mut SoughEngine,
    key: u8,
    velocity: f32,
) -> SoughStatus {
    let play = |this: &mut SoughEngine| {
        require(key < 128, "`key` can be at most 127")?;
        require((0.0..=1.0).contains(&velocity), "`velocity` must lie from 0 to 1")?;
        this.player.play(Event::NoteOn(NoteRef::key(key), velocity));
        Ok(())
    };
    unsafe { with(engine, play) }
}

/// Releases a note. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_note_off(engine: *mut SoughEngine, key: u8) -> SoughStatus {
    unsafe { sough_engine_note_on(engine, key, 0.0) }
}

/// Triggers the part of a scene that has this name, with a velocity from 0 to 1. A velocity of 0 releases
/// it. The part must be one that waits for keys. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_trigger(
    engine: *mut SoughEngine,
    part: *const c_char,
    velocity: f32,
) -> SoughStatus {
    let trigger = |this: &mut SoughEngine| {
        let (name, parts) = (unsafe { text(part, "part") }?, this.player.sound().parts());
        require((0.0..=1.0).contains(&velocity), "`velocity` must lie from 0 to 1")?;
        let part = parts
            .iter()
            .position(|it| it.name.eq_ignore_ascii_case(name) && it.patch.mode() == Mode::Keys);
        let part = part.ok_or_else(|| {
            SoughStatus::NotFound.because("no part with that name waits for keys")
        })?;
        this.player.trigger(part, velocity);
        Ok(())
    };
    unsafe { with(engine, trigger) }
}

/// Plays one MIDI 1.0 message of `length` bytes, which may be SysEx. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_midi(
    engine: *mut SoughEngine,
    message: *const u8,
    length: usize,
) -> SoughStatus {
    unsafe {
        with(engine, |this| slice(message, length, "message").map(|it| this.player.play_midi(it)))
    }
}

/// Ends every note and goes to `frame` of the sound, forward or back. It takes as long as the filters
/// and the reverb need to settle, or for a few presets as long as rendering up to there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_seek(engine: *mut SoughEngine, frame: u64) -> SoughStatus {
    let seek = |this: &mut SoughEngine| {
        this.player.reset();
        this.player.seek(frame, 0);
        Ok(())
    };
    unsafe { with(engine, seek) }
}

/// Writes the next `frames` samples into each of two separate arrays. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_render(
    engine: *mut SoughEngine,
    left: *mut f32,
    right: *mut f32,
    frames: usize,
) -> SoughStatus {
    unsafe { run(engine, [left, right], frames, Player::render) }
}

/// Like `sough_engine_render`, with the arrays holding the input of an effect. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_process(
    engine: *mut SoughEngine,
    left: *mut f32,
    right: *mut f32,
    frames: usize,
) -> SoughStatus {
    unsafe { run(engine, [left, right], frames, Player::process) }
}

unsafe fn run(
    engine: *mut SoughEngine,
    [left, right]: [*mut f32; 2],
    frames: usize,
    method: fn(&mut Player, &mut [f32], &mut [f32]),
) -> SoughStatus {
    unsafe {
        with(engine, |this| {
            let apart = left.addr().abs_diff(right.addr()) / size_of::<f32>();
            require(left.is_null() || apart >= frames, "`left` and `right` overlap")?;
            method(
                &mut this.player,
                slice_mut(left, frames, "left")?,
                slice_mut(right, frames, "right")?,
            );
            Ok(())
        })
    }
}

/// Writes the next `frames` pairs of a left and a right sample. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_render_interleaved(
    engine: *mut SoughEngine,
    samples: *mut f32,
    frames: usize,
) -> SoughStatus {
    const CHUNK: usize = 256;
    let render = |this: &mut SoughEngine| {
        let (mut left, mut right) = ([0.0; CHUNK], [0.0; CHUNK]);
        for pairs in
            unsafe { slice_mut(samples.cast::<[f32; 2]>(), frames, "samples") }?.chunks_mut(CHUNK)
        {
            this.player.render(&mut left[..pairs.len()], &mut right[..pairs.len()]);
            pairs
                .iter_mut()
                .enumerate()
                .for_each(|(frame, pair)| *pair = [left[frame], right[frame]]);
        }
        Ok(())
    };
    unsafe { with(engine, render) }
}
