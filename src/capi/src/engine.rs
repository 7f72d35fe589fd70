//! The synthesizer.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use sough_synth::{
    Engine, Error, Event, Factory, MAX_SEED, NoteRef, Param, ParamId, Preset, Setup, nearest,
    printable, simplified,
};

use crate::SoughStatus;
use crate::status::{Outcome, guard, place, require, slice, slice_mut, text};

/// Plays one preset in stereo.
pub struct SoughEngine {
    engine: Engine,
    /// As it was loaded, for the names of its macros.
    preset: Preset,
}

/// The name of a factory preset, or null for an `index` past the last. It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn sough_factory_name(index: usize) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> =
        LazyLock::new(|| Factory::all().iter().flat_map(|it| CString::new(it.name())).collect());
    NAMES.get(index).map_or(std::ptr::null(), |name| name.as_ptr())
}

/// Makes an engine from a factory preset, such as "rain", and stores it in `*engine`.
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
        Factory::find(name).map(Factory::preset).ok_or_else(|| {
            let hint = nearest(name, Factory::all().iter().map(|factory| factory.name()));
            let hint = hint.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            let name = printable(name);
            SoughStatus::NotFound
                .because(format_args!("no factory preset is called `{name}`{hint}"))
        })
    };
    unsafe { create(find, sample_rate, seed, engine) }
}

/// Like `sough_engine_from_factory`, from the text of a preset file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_from_text(
    preset: *const c_char,
    sample_rate: f32,
    seed: u32,
    engine: *mut *mut SoughEngine,
) -> SoughStatus {
    let read = || Preset::from_toml(unsafe { text(preset, "preset") }?).map_err(invalid_text);
    unsafe { create(read, sample_rate, seed, engine) }
}

fn invalid_text(error: Error) -> SoughStatus {
    SoughStatus::InvalidText.because(error)
}

unsafe fn create(
    preset: impl FnOnce() -> Outcome<Preset>,
    sample_rate: f32,
    seed: u32,
    result: *mut *mut SoughEngine,
) -> SoughStatus {
    guard(|| {
        let result = unsafe { place(result, "engine") }?;
        *result = std::ptr::null_mut();
        require(seed <= MAX_SEED, format_args!("`seed` can be at most {MAX_SEED}"))?;
        let mut preset = preset()?;
        let given = [seed, preset.patch.seed()].into_iter().find(|&seed| seed != 0);
        preset.patch.set_seed(given.unwrap_or_else(|| fastrand::u32(1..=MAX_SEED)));
        let engine = Engine::new(Setup::new(sample_rate), &preset.patch);
        let engine = engine.map_err(|error| SoughStatus::InvalidArgument.because(error))?;
        *result = Box::into_raw(Box::new(SoughEngine { engine, preset }));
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
    fn find(&self, key: &str) -> Outcome<ParamId> {
        let is_named = |name: &String| !name.is_empty() && simplified(name) == simplified(key);
        let named = self.preset.macros.iter().position(is_named);
        let by_name =
            |error| named.map_or(Err(error), |it| ParamId::find(&format!("macro{}", it + 1)));
        ParamId::find(key).or_else(by_name).map_err(|error| SoughStatus::NotFound.because(error))
    }
}

/// Finds a parameter by its key, such as "layer1.cutoff", or a macro by the preset's name for it, and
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
            (parameter as usize) < Param::all().len(),
            "`parameter` is not one from sough_engine_find",
        )?;
        require(!value.is_nan(), "`value` is not a number")?;
        this.engine.set(Param::all()[parameter as usize].id(), value);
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
            this.engine.set(id, id.param().parse(text(value, "value")?).map_err(invalid_text)?);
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
        this.engine.play(Event::NoteOn(NoteRef::key(key), velocity));
        Ok(())
    };
    unsafe { with(engine, play) }
}

/// Releases a note. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_note_off(engine: *mut SoughEngine, key: u8) -> SoughStatus {
    unsafe { sough_engine_note_on(engine, key, 0.0) }
}

/// Plays one MIDI 1.0 message of `length` bytes, which may be SysEx. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_midi(
    engine: *mut SoughEngine,
    message: *const u8,
    length: usize,
) -> SoughStatus {
    unsafe {
        with(engine, |this| slice(message, length, "message").map(|it| this.engine.play_midi(it)))
    }
}

/// Ends every note and goes to `frame` of the sound, forward or back. It takes as long as the filters
/// and the reverb need to settle, or for a few presets as long as rendering up to there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_seek(engine: *mut SoughEngine, frame: u64) -> SoughStatus {
    let seek = |this: &mut SoughEngine| {
        this.engine.reset();
        this.engine.seek(frame);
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
    unsafe { run(engine, [left, right], frames, Engine::render) }
}

/// Like `sough_engine_render`, with the arrays holding the input of an effect. Real-time safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sough_engine_process(
    engine: *mut SoughEngine,
    left: *mut f32,
    right: *mut f32,
    frames: usize,
) -> SoughStatus {
    unsafe { run(engine, [left, right], frames, Engine::process) }
}

unsafe fn run(
    engine: *mut SoughEngine,
    [left, right]: [*mut f32; 2],
    frames: usize,
    method: fn(&mut Engine, &mut [f32], &mut [f32]),
) -> SoughStatus {
    unsafe {
        with(engine, |this| {
            let apart = left.addr().abs_diff(right.addr()) / size_of::<f32>();
            require(left.is_null() || apart >= frames, "`left` and `right` overlap")?;
            method(
                &mut this.engine,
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
            this.engine.render(&mut left[..pairs.len()], &mut right[..pairs.len()]);
            pairs
                .iter_mut()
                .enumerate()
                .for_each(|(frame, pair)| *pair = [left[frame], right[frame]]);
        }
        Ok(())
    };
    unsafe { with(engine, render) }
}
