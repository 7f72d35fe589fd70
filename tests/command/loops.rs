//! `render --loop`.

use crate::support::{Folder, chunk, floats, little, mean_product, sine_hz, text};

#[test]
fn a_loop_has_the_asked_length_a_smpl_chunk_and_no_step_at_its_seam() {
    let folder = Folder::new();
    // Brown noise moves little between samples, so a seam would stand out by about 20 times.
    for seed in 1..=4 {
        let file = folder
            .run(&format!("sough render brown --loop -d 1.234 --seed {seed} --format f32 -o -"))
            .stdout;
        let sampler = chunk(&file, b"smpl").unwrap();
        assert_eq!([28, 40, 44, 48].map(|at| little(&sampler[at..at + 4])), [1, 0, 0, 59_231]);
        for samples in floats(&file) {
            assert_eq!(samples.len(), 59_232);
            let steps: Vec<f32> = samples.windows(2).map(|pair| pair[1] - pair[0]).collect();
            let seam = f64::from(samples[0] - samples[59_231]);
            assert!(seam.abs() < 4.0 * mean_product(&steps, &steps).sqrt());
        }
    }
}

#[test]
fn a_tone_is_rounded_to_whole_cycles_and_that_is_reported() {
    let tone = "--set layer1.source=orbit --set layer1.body=1 --set layer1.freq=100.3";
    let output =
        Folder::new().run(&format!("sough render pink {tone} --loop -d 1 --format f32 -o -"));
    let said = text(&output.stderr);
    assert!(said.contains("layer1.freq moved from 100.3 to 100 Hz"), "{said}");
    // A tenth of a cent.
    assert!((sine_hz(&floats(&output.stdout)[0].repeat(2)) - 100.0).abs() < 0.006);
}

#[test]
fn a_rate_that_moves_far_is_a_warning_with_a_length_that_fits() {
    let said = |options: &str| {
        let swell = "--set route1.from=mod1 --set route1.to=volume --set route1.depth=0.01";
        let line = format!("sough render pink {swell} {options} --loop --seed 1 -o -");
        Folder::new().said(&line)
    };
    // A sine needs one cycle, and noise two cells.
    for (shape, fitting) in [("sine", "-d 2"), ("noise", "-d 4")] {
        let options = format!("--set mod1.shape={shape} --set mod1.rate=0.5");
        let warning = said(&format!("{options} -d 1"));
        assert!(
            warning.starts_with("warning") && warning.contains(&format!("`{fitting}`")),
            "{warning}"
        );
        assert_eq!(said(&format!("{options} {fitting}")), "");
    }
    assert!(said("--set mod1.rate=2.2 -d 1").starts_with("to close the loop"));
}

#[test]
fn several_rates_that_move_far_get_one_length_that_fits_them_all() {
    let said = |length: &str| {
        let line = format!(
            "sough render thunder --with surf --rate 8000 --loop -d {length} --seed 1 -o -"
        );
        Folder::new().said(&line)
    };
    let warning = said("10");
    let [_, advice] = warning.split("`-d ").collect::<Vec<_>>()[..] else { panic!("{warning}") };
    assert!(warning.contains("mod1.rate") && warning.contains("mod3.rate"), "{warning}");
    assert!(!said(advice.split('`').next().unwrap()).contains("warning"), "{warning}");
}

#[test]
fn a_length_in_frames_is_exact_at_any_rate() {
    for command in ["render pink --loop", "signal periodic-white --period 1024"] {
        let channels = Folder::new().audio(&format!("{command} --rate 44100 -d 12347smp"));
        assert_eq!(channels[0].len(), 12_347);
    }
}
