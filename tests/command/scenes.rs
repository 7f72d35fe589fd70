//! Factory scenes, stems and steps for games, `play`, and finding a sound.

use crate::support::*;

fn sum_of(folder: &Folder, names: &str) -> Vec<f32> {
    let add = |sum: Vec<f32>, more: Vec<f32>| sum.iter().zip(more).map(|(a, b)| a + b).collect();
    names.lines().map(|name| folder.samples(name)).reduce(add).unwrap()
}

fn lufs(folder: &Folder, file: &str) -> f64 {
    folder.analyze(file)["lufs"].as_f64().unwrap()
}

#[test]
fn stems_sum_to_the_mix_and_each_has_its_recipe() {
    let folder = Folder::new();
    let line = "sough render forest -d 3 --start 40 --lufs -30 --automate volume=-6@40,0@43 --seed 2 --format f32";
    folder.run(&format!("{line} -o mix.wav"));
    let names = folder.printed(&format!("{line} --stems -o wood.wav"));
    assert_eq!(names, "wood-leaves.wav\nwood-birds.wav\nwood-others.wav\nwood-brook.wav\n");
    let (sum, mix) = (sum_of(&folder, &names), folder.samples("mix.wav"));
    assert!(
        sum.len() == mix.len() && sum.iter().zip(mix).all(|(sum, mix)| (sum - mix).abs() < 1e-5)
    );
    folder.run("sough render --from wood-brook.wav -o again.wav");
    assert!(folder.read("again.wav") == folder.read("wood-brook.wav"));
}

#[test]
fn stems_that_would_clip_are_all_turned_down_alike() {
    let folder = Folder::new();
    let line = "sough render pink --with brown=3 --set volume=15 -d 1 --seed 2";
    let names = folder.printed(&format!("{line} --stems -o {{part}}.flac"));
    folder.run(&format!("{line} --format f32 -o mix.wav"));
    let (sum, mix) = (sum_of(&folder, &names), folder.samples("mix.wav"));
    let [ours, theirs] =
        [&sum, &mix].map(|all| all.iter().fold(0f32, |peak, it| peak.max(it.abs())));
    assert!((0.99..1.0).contains(&ours) && theirs > 2.0);
    assert!(sum.iter().zip(mix).all(|(sum, mix)| (sum - mix * ours / theirs).abs() < 1e-5));
    folder.refuses(
        "sough render through --input brown.flac --with brown --stems -o {part}.flac",
        "input",
    );
    folder.refuses("sough render forest --stems -o -", "several files");
}

#[cfg(feature = "ogg")]
#[test]
fn a_set_of_ogg_files_stays_under_its_ceiling_when_decoded() {
    let folder = Folder::new();
    let line = "sough render white --with pink --seed 1 -d 3 --steps 2.level=2";
    folder.run(&format!("{line} --lufs -8 --true-peak -2 -o a.ogg"));
    let loudest = folder.samples("a-2.ogg");
    for side in 0..2 {
        let channel = Vec::from_iter(loudest.iter().copied().skip(side).step_by(2));
        assert!(crate::support::true_peak_db(&channel) <= -2.0);
    }
}

#[test]
fn a_set_is_named_as_asked_with_no_warning() {
    let folder = Folder::new();
    let line = "sough render pink -d 0.2 --seed 1";
    assert_eq!(folder.said(&format!("{line} --steps layer1.slope=2 -o {{n}}.wav")), "");
    folder.run(&format!("{line} --stems -o bare"));
    assert_eq!(folder.list(), ["1.wav", "2.wav", "bare-pink"]);
}

#[test]
fn the_steps_of_the_weather_are_loops_that_rise_by_8_db_under_one_gain() {
    let folder = Folder::new();
    let names =
        folder.printed("sough render weather --steps storm=5 -d 12 --lufs -20 --seed 1 -o w.wav");
    let levels = Vec::from_iter(names.lines().map(|name| lufs(&folder, name)));
    assert_eq!(folder.list(), ["w-1.wav", "w-2.wav", "w-3.wav", "w-4.wav", "w-5.wav"]);
    assert!((levels[4] + 20.0).abs() < 0.05 && levels[4] - levels[0] > 8.0, "{levels:?}");
    let said =
        folder.said("sough render weather --set storm=0.5 --loop -d 12 --seed 1 -o half.wav");
    assert!(said.contains("holds the scene's slow modulators"));
    let (step, half) = (folder.samples("w-3.wav"), folder.samples("half.wav"));
    let gain = 10f64.powf((rms_db(&step) - rms_db(&half)) / 20.0) as f32;
    assert!(step.iter().zip(half).all(|(step, half)| (step - gain * half).abs() < 1e-5));
}

#[test]
fn thunder_enters_only_in_the_last_third_or_by_its_key() {
    let folder = Folder::new();
    let is_heard = |more: &str| {
        folder.audio(&format!("render weather -d 2 {more}"))[0].iter().any(|&it| it != 0.0)
    };
    assert!(
        !is_heard("--set thunder.solo=on --set storm=0.66")
            && is_heard("--set thunder.solo=on --set storm=0.7")
    );
    assert!(!is_heard("--set clap.solo=on") && is_heard("--set clap.solo=on --note 36"));
}

#[test]
fn the_words_that_people_use_find_their_sounds() {
    let folder = Folder::new();
    let found = |words: &str| {
        let rows = folder.json(&format!("sough presets --json --search {words}"));
        Vec::from_iter(
            rows.as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap().to_owned()),
        )
    };
    let leaders = [
        ("white noise", "white"),
        ("river", "brook"),
        ("airplane", "aircraft-cabin"),
        ("grey", "gray"),
        ("rainy", "rain"),
    ];
    leaders.into_iter().for_each(|(words, name)| assert_eq!(found(words)[0], name));
    for (words, name) in
        [("sea", "ocean"), ("beach", "ocean"), ("fireplace", "hearth"), ("harbour", "harbor")]
    {
        assert!(found(words)[..2].contains(&name.into()), "{words}");
    }
    assert!(!found("rain").contains(&"train".into()));
    folder.refuses("sough rain", "sough play rain");
}

/// ALSA's `file` device takes the samples as fast as they come.
#[cfg(target_os = "linux")]
mod play {
    use super::*;

    const PLAY: &str = "env ALSA_CONFIG_PATH=./alsa.conf sough play";

    fn with_device(file: &str) -> Folder {
        let folder = Folder::new();
        folder.write(
            "alsa.conf",
            format!("pcm.default {{ type file; file \"{file}\"; slave.pcm {{ type null }} }}"),
        );
        folder
    }

    fn left(bytes: &[u8]) -> Vec<f32> {
        bytes.as_chunks().0.iter().step_by(2).map(|it| f32::from_le_bytes(*it)).collect()
    }

    #[test]
    fn it_plays_what_render_writes_between_its_fades() {
        let (folder, sound) = (with_device("out.raw"), "forest --with pink=-9 --set wind=0.8");
        folder.run(&format!("{PLAY} {sound} --seed 7 -d 4"));
        let (played, rendered) =
            (left(&folder.read("out.raw")), &folder.audio(&format!("render {sound} -d 4"))[0]);
        assert!(played[48_000..144_000] == rendered[48_000..144_000]);
        assert!((192_000..194_000).contains(&played.len()));
        assert!(rms_db(&played[..2400]) < -65.0 && rms_db(&played[189_600..]) < -65.0);
    }

    #[test]
    fn a_keyed_sound_plays_a_phrase_and_ends() {
        let folder = with_device("out.raw");
        folder.run(&format!("{PLAY} tines"));
        let played = left(&folder.read("out.raw"));
        assert!(
            rms_db(&played[..96_000]) > -35.0 && rms_db(&played[played.len() - 1024..]) < -80.0
        );
    }

    #[test]
    fn ctrl_c_fades_it_out() {
        let folder = with_device("/dev/stdout");
        let mut child = folder
            .command(&format!("{PLAY} white"))
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut vec![0; 1 << 20]).unwrap();
        folder.run(&format!("sh -c 'kill -INT {}'", child.id()));
        let output = child.wait_with_output().unwrap();
        let played = left(&output.stdout);
        assert!(output.status.success() && rms_db(&played[..1000]) > -21.0);
        assert!(rms_db(&played[played.len() - 2000..]) < -60.0);
    }

    #[test]
    fn with_no_device_it_names_render() {
        let folder = Folder::new();
        folder.write("alsa.conf", "");
        folder.refuses(&format!("{PLAY} rain"), "`sough render`");
    }
}
