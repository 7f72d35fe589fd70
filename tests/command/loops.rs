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
