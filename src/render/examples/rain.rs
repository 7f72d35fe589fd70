//! Writes a minute of rain at −23 LUFS to `rain.wav`.
use sough_render::{Length, Options, Render};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rain = sough_synth::Factory::find("rain").ok_or("no such preset")?;
    let mut options = Options { lufs: Some(-23.0), ..Options::default() };
    options.file.duration = Some(Length::Seconds(60.0));
    Ok(Render::new(rain.sound(), options).write("rain.wav".as_ref(), &mut |_status| {})?)
}
