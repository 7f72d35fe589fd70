//! Tables of points, as people and programs write them.

use std::fmt::Write;

use sough_library::{Scale, read_curve};
use sough_synth::MAX_POINTS;

fn read(text: &str) -> Result<Vec<[f32; 2]>, String> {
    read_as(text, None)
}

fn read_as(text: &str, scale: Option<Scale>) -> Result<Vec<[f32; 2]>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    read_curve(file.path(), scale).map(|curve| curve.points).map_err(|error| error.to_string())
}

#[test]
fn every_common_form_gives_the_same_points() {
    let forms = [
        "31.5,-12\n100,0\n1000,-6.5",
        "\u{feff}Room 2\r\n\r\nHz,dB\r\n31.5, -12\r\n100, 0\r\n1000, -6.5\r\n,\r\n",
        "Frequenz;Pegel\r31,5;-12\r100;0\r1000;-6,5\r",
        "\"31,5\",\"-12\"\n\"100\",\"0\"\n\"1000\",\"-6,5\"",
        "31,5 -12\n100 0\n1000 -6,5",
        "  31.5 Hz   −12 dB\n  100 Hz    +0 dB # the reference\n  1 kHz   -6.5 dB",
        "1000,-6.5\n100,0\n31.5,-12\n0,-inf",
        ",Level (dB),Frequency (kHz)\n0,-12,0.0315\n1,0,0.1\n2,-6.5,1",
        "* Measurement data measured by REW V5.19\n* Note: ; \n*\n* Freq(Hz), SPL(dB), \
         Phase(degrees)\n31.500, -12.000, 64.2\n100.000, 0.000, 1.0\n1000.000, -6.500, -3.0\n",
        "* Freq(Hz) SPL(dB) Phase(degrees)\n31,500 -12,000 64,2\n100,000 0,000 1,0\n1000,000 -6,500 0",
        "Frequency (Hz)\tLevel (dB)\n31.500000\t-12.000000\n100.000000\t0.000000\n1000\t-6.5\n",
        "FilterCurve:f0=\"31.5\" f1=\"100\" f2=\"1000\" FilterLength=\"8191\" InterpolateLin=\"0\" \
         InterpolationMethod=\"B-spline\" v0=\"-12\" v1=\"0\" v2=\"-6.5\"",
        "Band,Center,SPL\n1,31.5,-12\n2,100,0\n3,1000,-6.5",
        "% mic data, 2018\n31.5,-12\n100,0\n1000,-6.5",
        "31.5\t-12\n100\t0\n1000\t-6.5\noverall dB\t85.1 dB\nsaved\t4/21/19, 3:33 PM\npeak\t28.7Hz",
        "sep=;\nPegel;Frequenz\n-12;31,5\n0;100\n-6,5;1.000,0",
        "Date,2024-01-05\nRate,48000,Size,4096\nHz,dB\n31.5,-12\n100,0\n1000,-6.5",
        "Name,Hz,dB\nlow,31.5,-12\nmid,100,0\nhigh,1000,-6.5",
        "31.5\t\t-12\n100\t\t0\n1000\t-6.5",
        "31.5 -12 64.2\n100 0 1.0\n1000 -6.5 -3.0",
    ];
    for form in forms {
        assert_eq!(read(form), Ok(vec![[31.5, -12.0], [100.0, 0.0], [1000.0, -6.5]]), "{form}");
    }
}

#[test]
fn a_wrong_or_ambiguous_row_is_named() {
    for (text, cause) in [
        ("", "no row of two numbers"),
        ("hz,db\n20,0\n100,loud", "line 3: `loud` is not a number"),
        ("hz,db\nn/a,0\n100,0", "line 2: `n/a` is not a number"),
        ("hz,db\n#REF!,0\n100,0", "line 2: `#ref!` is not a number"),
        ("20,nan\n100,0", "line 1: the level is NaN"),
        ("20,0\n100", "line 2: a row needs a frequency"),
        ("2O,0\n100,0", "line 1: `2o` is not a number"),
        ("-20,0", "line 1: -20 Hz is no frequency"),
        ("31.5\t0\n1,250\t3", "line 2: the comma in `1,250` is ambiguous"),
        ("500\t0\n\"1,000\"\t3", "line 2: the comma in `1,000` is ambiguous"),
        ("hz,db\n500,0\n1,000,3", "line 3: this row has 3 columns"),
        ("20,25, 70,5\n100,75, 75,5", "line 1: commas stand both"),
        ("20,25,70,5\n100,75,75,5", "not clear which columns"),
        ("Hz,dB\n20,25,70,5\n100,75,75,5", "line 2: this row has 4 columns"),
        ("Hz;dB\n500;50\n1.000;45\n2.000;40", "line 3: the point in `1.000` is ambiguous"),
        ("500,50\n1.000,45\n2.000,40", "line 2: the point in `1.000` is ambiguous"),
        ("1.000;45\n2.000;40", "would be 2 Hz"),
        ("63,125,250\n60,55,50", "not clear which columns"),
        ("31.5\t63\t125\n60\t55\t50", "not clear which columns"),
        ("1 63 60\n2 125 55\n3 250 50\n4 500 45", "not clear which columns"),
        ("Hz dB\n500 50\n1 000 45\n2 500 40", "line 3: a space may stand between thousands"),
        ("1 250 45\n2 000 40", "line 2: a space may stand"),
        ("Hz,Level (linear)\n63,80\n1000,50", "may be in dB"),
        ("20,141602\n100,0", "line 1: the level is 141602"),
        ("Hz,Magnitude\n100,1\n1000,0.5", "may be a factor or a level"),
        ("Hz,dB\n100,0\nHz,dB\n200,0", "line 3"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn pink_noise_in_audacitys_spectrum_is_a_level_curve_however_many_bins_it_has() {
    for size in [128, 131_072] {
        let mut text = "Frequency (Hz)\tLevel (dB)\n".to_owned();
        for bin in 1..size / 2 {
            let hz = f64::from(bin) * 44_100.0 / f64::from(size);
            writeln!(text, "{hz:.6}\t{:.6}", -10.0 * hz.log10()).unwrap();
        }
        let points = read(&text).unwrap();
        assert!((63..=MAX_POINTS).contains(&points.len()));
        assert!(points.iter().all(|point| (point[1] + 30.0).abs() < 1e-4), "{size}");
    }
}

#[test]
fn linear_magnitudes_become_levels() {
    let points = read("Frequency,Magnitude (linear)\n100,1\n1000,0.1").unwrap();
    assert_eq!(points, [[100.0, 0.0], [1000.0, -20.0]]);
    let white = read("Hz,V/√Hz\n100,1\n1000,1").unwrap();
    assert_eq!(white, [[100.0, -10.0], [1000.0, 0.0]]);
    for levels in ["Hz,SPL (linear)\n63,80\n1000,50", "63,80,0\n1000,50,0"] {
        assert_eq!(read(levels).unwrap(), [[63.0, 80.0], [1000.0, 50.0]]);
    }
}

#[test]
fn an_ffts_bins_are_known_in_any_language_unless_they_are_rews() {
    let table = |header: &str, separator: char| {
        let hz = |bin: u32| f64::from(bin) * 44_100.0 / 512.0;
        let rows = (1..256).map(|bin| format!("{:.2}{separator}0\n", hz(bin)));
        header.to_owned() + &rows.collect::<String>()
    };
    // White noise rises by 24 dB against pink from the first bin to the last.
    let rise = |text: &str, scale| {
        let points = read_as(text, scale).unwrap();
        (points[254][1] - points[0][1]).round()
    };
    let russian = table("Частота (Гц)\tУровень (дБ)\n", '\t');
    assert_eq!(rise(&russian, None), 24.0);
    assert_eq!(rise(&russian, Some(Scale::Bands)), 0.0);
    assert_eq!(rise(&table("", ','), None), 24.0);
    assert_eq!(rise(&table("* Measurement data measured by REW V5.19\n", ' '), None), 0.0);
    assert_eq!(rise(&table("Hz,dB per band\n", ','), None), 0.0);
}
