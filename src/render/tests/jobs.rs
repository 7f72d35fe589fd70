//! The library as another program calls it.

use sough_audio::Reader;
use sough_render::{Length, Options, Render, Stage, Status};
use sough_support::word_options;
use sough_synth::Factory;

fn pink() -> Render {
    Render::new(Factory::find("pink").unwrap().sound(), Options::default())
}

#[test]
fn a_render_reports_each_pass_and_reads_back_with_its_recipe() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.wav");
    let mut job = pink();
    (job.options.file.duration, job.options.rms) = (Some(Length::Frames(20_000)), Some(-30.0));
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
    assert!(seed > 0 && seed == job.sound.seed());
    let mut energy = 0.0;
    while let Some(block) = reader.next().unwrap() {
        energy += block.iter().flatten().map(|&sample| f64::from(sample).powi(2)).sum::<f64>();
    }
    assert!((10.0 * (energy / 40_000.0).log10() + 30.0).abs() < 0.001);
}

#[test]
fn options_that_do_not_fit_leave_no_file_and_an_error_that_any_front_end_can_word() {
    let folder = tempfile::tempdir().unwrap();
    let seconds = |seconds| Some(Length::Seconds(seconds));
    for (options, named) in [
        (Options { fade: seconds(6.0), ..Options::default() }, "fade="),
        (Options { looped: true, start: seconds(1.0), ..Options::default() }, "start="),
        (Options { snr: Some(0.0), ..Options::default() }, "snr="),
    ] {
        let error = Render { options, ..pink() }.write(&folder.path().join("a.wav"), &mut |_| {});
        let message =
            word_options(&error.unwrap_err().to_string(), |name| Some(format!("{name}=")));
        assert!(message.contains(named) && !message.contains("--"), "{message}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
