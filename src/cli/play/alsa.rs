//! The default device on Linux. ALSA's library is loaded only now, so that the command builds and runs
//! without it. PulseAudio and PipeWire are reached through it.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};

use anyhow::{Result, bail};
use libloading::Library;

const RATE: u32 = 48_000;
const BLOCK_FRAMES: usize = 1024;
/// Nothing answers to keys here, so the buffer can be long enough for a busy computer.
const BUFFER_MICROSECONDS: c_uint = 250_000;
/// From `alsa/pcm.h`.
const STREAM_PLAYBACK: c_int = 0;
const ACCESS_RW_INTERLEAVED: c_int = 3;
const FORMAT_FLOAT: c_int = if cfg!(target_endian = "little") { 14 } else { 15 };

type Pcm = *mut c_void;

/// Calls a function of the library, whose C signature is spelled by the types of the arguments.
macro_rules! call {
    ($library:expr, $name:literal($($value:expr => $kind:ty),*) -> $result:ty) => {{
        // SAFETY: each signature is that of ALSA's headers, and each pointer is valid for the call.
        unsafe { $library.get::<unsafe extern "C" fn($($kind),*) -> $result>($name.as_bytes())?($($value),*) }
    }};
}

pub struct Device {
    library: Library,
    pcm: Pcm,
}

impl Device {
    pub fn open() -> Result<Self> {
        /// ALSA would print its own view of a missing device, in a dozen lines.
        extern "C" fn ignore() {}
        // SAFETY: the library does nothing as it is loaded.
        let Ok(library) = (unsafe { Library::new("libasound.so.2") }) else {
            bail!("ALSA's libasound is not installed")
        };
        let mut device = Self { library, pcm: std::ptr::null_mut() };
        call!(device.library, "snd_lib_error_set_local"(ignore => extern "C" fn()) -> *const c_void);
        let code = call!(device.library, "snd_pcm_open"(&mut device.pcm => *mut Pcm, c"default".as_ptr() => *const c_char,
            STREAM_PLAYBACK => c_int, 0 => c_int) -> c_int);
        device.check(code)?;
        let code = call!(device.library, "snd_pcm_set_params"(device.pcm => Pcm, FORMAT_FLOAT => c_int,
            ACCESS_RW_INTERLEAVED => c_int, 2 => c_uint, RATE => c_uint, 1 => c_int, BUFFER_MICROSECONDS => c_uint) -> c_int);
        device.check(code).map(|()| device)
    }

    pub fn rate(&self) -> u32 {
        RATE
    }

    /// Plays what `fill` writes, for as long as that says that there is more.
    pub fn play(self, mut fill: impl FnMut(&mut [f32], &mut [f32]) -> bool) -> Result<()> {
        let ([mut left, mut right], mut has_more) = ([[0.0; BLOCK_FRAMES]; 2], true);
        while has_more {
            has_more = fill(&mut left, &mut right);
            let frames: [_; BLOCK_FRAMES] = std::array::from_fn(|at| [left[at], right[at]]);
            let mut rest = &frames[..];
            while !rest.is_empty() {
                let count = call!(self.library, "snd_pcm_writei"(self.pcm => Pcm, rest.as_ptr() => *const [f32; 2],
                    rest.len() as c_ulong => c_ulong) -> c_long);
                match usize::try_from(count) {
                    Ok(count) => rest = &rest[count..],
                    Err(_) => self.check(call!(self.library, "snd_pcm_recover"(self.pcm => Pcm, count as c_int => c_int, 1 => c_int) -> c_int))
                        .map_err(|cause| cause.context("the sound device was lost"))?,
                }
            }
        }
        call!(self.library, "snd_pcm_drain"(self.pcm => Pcm) -> c_int);
        call!(self.library, "snd_pcm_close"(self.pcm => Pcm) -> c_int);
        Ok(())
    }

    fn check(&self, code: c_int) -> Result<()> {
        if code < 0 {
            let text = call!(self.library, "snd_strerror"(code => c_int) -> *const c_char);
            // SAFETY: it returns a static string.
            bail!("ALSA: {}", unsafe { CStr::from_ptr(text) }.to_string_lossy());
        }
        Ok(())
    }
}
