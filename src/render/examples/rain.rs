//! Writes a minute of rain at −23 LUFS to `rain.wav`.
use sough_render::{Length, Level, Render};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rain = sough_synth::Factory::find("rain").ok_or("no such preset")?;
    let mut job = Render::new(rain.preset());
    job.length = Some(Length::Seconds(60.0));
    job.level = Some(Level::Lufs(-23.0));
    Ok(job.write("rain.wav", &mut |_status| {})?)
}
