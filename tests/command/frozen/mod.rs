//! What a release promises to the files that it has made: `--from` makes them again.
//!
//! A failure here means that someone's file could no longer be extended. Add files; never change one.

use crate::support::{Folder, difference_db};

/// Each file's subcommand, name and bytes. All have floats or 24 bits.
const FILES: [(&str, &str, &[u8]); 4] = [
    ("render", "automated-mix.wav", include_bytes!("automated-mix.wav")),
    ("render", "surround-loop.flac", include_bytes!("surround-loop.flac")),
    ("render", "chord.flac", include_bytes!("chord.flac")),
    ("signal", "band-pink.flac", include_bytes!("band-pink.flac")),
];

/// Another processor's FFT may round otherwise, so the samples need only agree as two renders do.
#[test]
fn a_stored_file_is_made_again_from_its_recipe() {
    let folder = Folder::new();
    for (command, name, bytes) in FILES {
        folder.write(name, bytes);
        folder.run(&format!("sough {command} --from {name} -o again-{name}"));
        let difference =
            difference_db(&folder.samples(name), &folder.samples(&format!("again-{name}")));
        assert!(difference < -100.0, "{name}: {difference} dBFS");
    }
}
