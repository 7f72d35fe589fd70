//! The library as another program calls it.

use sough_render::audio::{Format, Layout, Reader, Recipe, Spec, WavWriter};
use sough_render::{Error, Length, Level, Render, Stage, Status};
use sough_synth::Factory;

fn pink() -> Render {
    Render::new(Factory::find("pink").unwrap().preset())
}

#[test]
fn a_render_reports_each_pass_and_reads_back_with_its_recipe() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.wav");
    let mut job = pink();
    (job.length, job.level) = (Some(Length::Frames(20_000)), Some(Level::Rms(-30.0)));
    let mut finished = Vec::new();
    let mut on_status = |status| match status {
        Status::Progress(done) if Some(done.frames) == done.total => finished.push(done.stage),
        Status::Progress(_) => {}
        other => panic!("{other:?}"),
    };
    job.write(&path, &mut on_status).unwrap();
    assert_eq!(finished, [Stage::Measuring, Stage::Rendering]);

    let mut reader = Reader::open(&path).unwrap();
    let seed = reader.info.recipe.as_ref().unwrap().seed;
    assert!(seed > 0 && seed == job.mix.seed());
    let mut energy = 0.0;
    while let Some(block) = reader.next().unwrap() {
        energy += block.iter().flatten().map(|&sample| f64::from(sample).powi(2)).sum::<f64>();
    }
    assert!((10.0 * (energy / 40_000.0).log10() + 30.0).abs() < 0.001);
}

#[test]
fn a_setting_out_of_range_is_an_error_that_names_its_field_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    type Mistake = fn(&mut Render);
    let mistakes: [(Mistake, &str); 6] = [
        (|job| job.rate = Some(0), "rate"),
        (|job| job.layout = Some(Layout::usual(0)), "layout"),
        (|job| job.length = Some(Length::Seconds(f64::NAN)), "length"),
        (|job| job.fade = 6.0, "fade"),
        (|job| (job.looped, job.start) = (true, 1.0), "looped"),
        (|job| job.snr_db = Some(0.0), "snr_db"),
    ];
    for (mistake, expected) in mistakes {
        let mut job = pink();
        mistake(&mut job);
        let error = job.write(folder.path().join("a.wav"), &mut |_| {}).unwrap_err();
        assert!(matches!(error, Error::Invalid { field, .. } if field == expected), "{error:?}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_wav_is_made_in_memory() {
    let spec = Spec::new(8000, Layout::usual(1), Format::S16).unwrap().with_frames(Some(2));
    let recipe = Recipe::of_preset("render".into(), pink().mix.first());
    let mut wav = WavWriter::new(Vec::new(), spec, &recipe, None);
    wav.write(&[[0.5, -1.0]], 0).unwrap();
    let bytes = wav.finish().unwrap();
    assert!(bytes.starts_with(b"RIFF") && bytes.ends_with(b"data\x04\0\0\0\0\x40\0\x80"));
}
