//! The `dust` source.

use sough_analysis::power_law;

use crate::support::*;

#[test]
fn velvet_noise_has_one_impulse_in_each_cell_and_is_white() {
    let audio = render("source=dust density=2000 low_cut=0", RATE, 30.0);
    assert!(audio.chunks(24).all(|cell| cell.iter().filter(|&&sample| sample != 0.0).count() == 1));
    below!(
        spectrum(&audio, RATE).compare(20.0..=20_000.0, power_law(0.0)).unwrap().error_db,
        0.1,
        "flatness"
    );
}

#[test]
fn dense_dust_is_at_the_level() {
    for settings in [
        "",
        "density=20000 variety=10 clump=1",
        "density=5000 ring=0.0002 freq=4000",
        "density=3000 ring=0.01 freq=2000 spread=3 chirp=1",
        "density=3000 ring=0.01 grit=0.5 width=0.5",
        "density=20000 ring=4 freq=2000 spread=2",
    ] {
        near!(
            rms_db(&render(&format!("source=dust {settings}"), RATE, 20.0)),
            -20.0,
            0.5,
            "{settings}"
        );
    }
}

#[test]
fn dense_short_drops_keep_their_level_at_a_low_rate() {
    near!(
        rms_db(&render("source=dust density=20000 ring=0.0008", 8000.0, 20.0)),
        -20.0,
        0.5,
        "8 kHz"
    );
}

#[test]
fn sparse_dust_holds_its_peaks_at_minus_6_dbfs() {
    for settings in ["", "ring=0.001 freq=100", "ring=0.01 freq=1000", "ring=0.02 grit=1"] {
        let audio =
            render(&format!("source=dust density=3 scatter=0.5 low_cut=0 {settings}"), RATE, 30.0);
        near!(peak_db(&audio), -6.02 - 0.25, 0.26, "{settings}");
    }
}

#[test]
fn a_drop_rings_at_its_pitch_for_its_time() {
    let audio = render("source=dust density=0.1 scatter=0 ring=1 freq=1000 spread=0", RATE, 1.0);
    near!(cents(FineSpectrum::of(&audio[..16_384], RATE).pitch_hz(), 1000.0), 0.0, 1.0, "pitch");
    near!(rms_db(&audio[4800..9600]) - rms_db(&audio[28_800..33_600]), 30.0, 0.05, "half the ring");
    let rising =
        render("source=dust density=0.1 scatter=0 ring=1 freq=1000 spread=0 chirp=1", RATE, 1.0);
    near!(
        FineSpectrum::of(&rising[23_488..][..1024], RATE).pitch_hz(),
        1500.0,
        5.0,
        "halfway up an octave"
    );
}

#[test]
fn variety_spans_its_range() {
    let audio = render("source=dust density=100 scatter=0 variety=30 low_cut=0", RATE, 20.0);
    near!(spread(audio.chunks(480).map(peak_db)), 30.0, 0.3, "the span");
}

#[test]
fn the_audible_spectrum_is_the_same_at_every_rate() {
    for settings in
        ["density=4000", "density=50", "density=500 ring=0.004 freq=3000 spread=4 grit=0.2"]
    {
        // The rates' own 0.37 dB, and four sigma between two bands at 2 kHz.
        assert_bands_ignore_the_rate(
            &format!("source=dust {settings}"),
            2000.0..=20_000.0,
            0.37 + 0.22,
        );
    }
}
