//! Bad arguments, and destinations that fail or are not plain files.

use crate::support::Folder;

#[test]
fn bad_arguments_are_refused_with_what_would_be_right() {
    let folder = Folder::new();
    folder.write("bad.toml", "format = 1\n[layer1]\nslop = 2\n");
    std::fs::File::create(folder.path("big.toml")).unwrap().set_len((128 << 20) + 1).unwrap();
    let cases = [
        ("pnik", "did you mean `pink`"),
        ("missing.toml", "cannot read missing.toml"),
        ("bad.toml", "bad.toml: line 3: unknown key `layer1.slop`; did you mean `layer1.slope`"),
        ("big.toml", "131072 KiB"),
        ("pink --set layer1.slope=9", "-6.02 to 6.02"),
        ("pink --set layer1.filter=bnad", "did you mean `band`"),
        ("pink --set volume", "KEY=VALUE"),
        ("pink --seed 1000000", "999999"),
        ("pink -d -5", "negative"),
        ("pink -d 0", "longer than 0"),
        ("pink -d 0.001ms", "one frame"),
        ("pink -d soon", "1:30:00"),
        ("pink -d inf", "-o -"),
        ("pink --rate 44.1", "8000 to 384000"),
        ("pink --channels 65", "a whole number from 1 to 64"),
        ("pink --threads 0", "1 to 1024"),
        ("pink --rms 20", "-120 to 0"),
        ("pink --rms -20 --peak -1", "cannot be used with"),
        ("pink -d 1 --fade 0.6", "half the length"),
        ("pink --loop --set mode=keys", "needs a drone"),
        ("pink --loop -d 30h", "at most"),
        ("pink --scale missing.scl", "missing.scl"),
    ];
    for (arguments, cause) in cases {
        folder.refuses(&format!("sough render {arguments} -o a.wav"), cause);
    }
    folder.refuses("sough render pink -o 'a $b.mp3'", "-o - | ffmpeg -i - 'a $b.mp3'");
    folder.refuses("sough render pink -o nowhere/a.wav", "cannot write nowhere/a.wav");
    folder.refuses("sough render pink -o .", "cannot write .");
    let late = "sough render pink -d 1 -o - | sough render through --input - --start 5 -o a.wav";
    folder.refuses(late, "nothing to render");
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::Stdio;

    use crate::support::{Folder, float_wav, text};

    #[test]
    fn an_interrupted_render_leaves_the_old_file_and_nothing_else() {
        let folder = Folder::new();
        folder.write("a.wav", "old");
        for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
            // The tests themselves may run under `nohup`, which only GNU's `env` can undo.
            let launcher = if cfg!(target_os = "linux") { "env --default-signal=HUP" } else { "" };
            // An input that promises more and never ends keeps it waiting.
            let mut render =
                folder.command(&format!("{launcher} sough render through --input - -o a.wav"));
            let mut child = render.stdin(Stdio::piped()).spawn().unwrap();
            let mut input = child.stdin.take().unwrap();
            let mut endless = float_wav(&[0.1; 1000]);
            endless[40..44].fill(0xff);
            std::io::Write::write_all(&mut input, &endless).unwrap();
            while folder.list().len() < 2 {
                assert!(child.try_wait().unwrap().is_none());
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            folder.run(&format!("sh -c 'kill -{name} {}'", child.id()));
            assert_eq!(child.wait().unwrap().signal(), Some(number));
            assert_eq!(folder.list(), ["a.wav"]);
            assert_eq!(folder.read("a.wav"), b"old");
        }
    }

    #[test]
    fn a_render_under_nohup_outlives_a_hangup() {
        let folder = Folder::new();
        let mut render = folder.command("nohup sough render pink -d 1m --seed 1 -o -");
        let mut child = render.stdout(Stdio::piped()).spawn().unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 4]).unwrap();
        folder.run(&format!("sh -c 'kill -HUP {}'", child.id()));
        assert!(child.wait_with_output().unwrap().status.success());
    }

    #[test]
    fn running_out_of_room_leaves_the_old_file_and_nothing_else() {
        let folder = Folder::new();
        for (line, name) in
            [("render pink", "a.wav"), ("signal periodic-pink", "a.wav"), ("trace pink", "a.csv")]
        {
            folder.write(name, "old");
            let limited = format!(r#"sh -c 'ulimit -f 8; exec "$0" "$@"' sough {line} -o {name}"#);
            folder.refuses(&limited, &format!("cannot write {name}"));
            assert_eq!(folder.read(name), b"old");
        }
        if cfg!(target_os = "linux") {
            folder.refuses("sough render pink -o /dev/full", "No space left");
            folder.refuses(
                "sough render pink -d 3650d --channels 64 -o a.wav",
                "it would take 2.91 PB",
            );
        }
    }

    #[test]
    fn a_read_only_folder_or_file_is_refused() {
        const NOBODY: u32 = 65_534;
        let folder = Folder::new();
        // The superuser may write anywhere, so it runs a copy of the command as someone else.
        folder.run("cp sough copy");
        fs::create_dir(folder.path("closed")).unwrap();
        folder.write("kept.wav", "old");
        for (name, mode) in [("", 0o777), ("closed", 0o555), ("kept.wav", 0o444)] {
            fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
        }
        for name in ["closed/a.wav", "kept.wav"] {
            let mut command = folder.command(&format!("sh -c './copy render pink -o {name}'"));
            if folder.path("copy").metadata().unwrap().uid() == 0 {
                command.uid(NOBODY);
            }
            let output = command.output().unwrap();
            assert_eq!(output.status.code(), Some(2), "{}", text(&output.stderr));
            assert!(
                text(&output.stderr).contains(&format!("cannot write {name}: Permission denied"))
            );
        }
        assert_eq!(folder.read("kept.wav"), b"old");
    }

    #[test]
    fn a_closed_pipe_ends_every_command_quietly() {
        let folder = Folder::new();
        folder.run("sough render pink -d 1 -o a.wav");
        let lines = [
            "render pink -d inf --seed 1 -o -",
            "signal periodic-white -d inf -o -",
            "trace pink --seed 1 -o -",
            "analyze a.wav",
            "presets",
            "params --json",
            "completions bash",
            "man",
        ];
        for line in lines {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let output = folder.command(&format!("sough {line}")).stdout(writer).output().unwrap();
            assert_eq!(
                (output.status.code(), text(&output.stderr)),
                (Some(0), String::new()),
                "{line}"
            );
        }
    }

    #[test]
    fn links_fifos_and_permissions_survive_being_written_to() {
        let folder = Folder::new();
        let render =
            |name: &str| folder.run(&format!("sough render pink -d 0.1 --seed 1 -o {name}"));
        let expected = render("-").stdout;
        symlink("real.wav", folder.path("link.wav")).unwrap();
        render("link.wav");
        fs::set_permissions(folder.path("real.wav"), Permissions::from_mode(0o640)).unwrap();
        render("link.wav");
        assert!(folder.path("link.wav").is_symlink() && folder.read("real.wav") == expected);
        assert_eq!(folder.path("real.wav").metadata().unwrap().mode() & 0o777, 0o640);

        folder.run("mkfifo fifo.wav");
        let reader = folder.command("cat fifo.wav").stdout(Stdio::piped()).spawn().unwrap();
        render("fifo.wav");
        assert!(reader.wait_with_output().unwrap().stdout == expected);
        assert!(folder.path("fifo.wav").metadata().unwrap().file_type().is_fifo());
    }

    /// A cap would count what the engines reserve and never touch, so this asks the kernel.
    #[test]
    #[cfg(target_os = "linux")]
    fn sixty_four_channels_fit_in_50_mb() {
        let folder = Folder::new();
        for sound in ["pink --rate 384000", "wind"] {
            let line = format!("sough render {sound} --channels 64 --seed 1 -d inf -o -");
            let mut child = folder.command(&line).stdout(Stdio::piped()).spawn().unwrap();
            std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut vec![0; 1 << 22])
                .unwrap();
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            drop(child.stdout.take());
            child.wait().unwrap();
            let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
            assert!(peak.parse::<u32>().unwrap() * 1024 < 50_000_000, "{sound}: {peak} KiB");
        }
    }

    /// The cap is on memory that the process can write to, and 230 MB pass through it.
    #[test]
    #[cfg(target_os = "linux")]
    fn long_work_and_endless_input_fit_in_50_mb() {
        let folder = Folder::new();
        let capped = r#"sh -c 'ulimit -d 50000; exec "$0" "$@"' sough"#;
        let line = format!(
            "{capped} render pink -d 10m --format f32 --seed 1 -o - | {capped} analyze - --json"
        );
        assert_eq!(folder.json(&line)["frames"], 600 * 48_000);
        for (source, limit) in [("", "KiB"), ("pink --scale", "KiB"), ("pink --midi", "16 MiB")] {
            folder.refuses(&format!("{capped} render {source} /dev/zero -o b.wav"), limit);
        }
    }
}
