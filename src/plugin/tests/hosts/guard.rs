//! Every other test relies on the plugin aborting if it allocates while it processes.

use std::process::Command;

use nice_assert_no_alloc::assert_no_alloc;
// Links the plugin's allocator into this program.
use sough_plugin as _;

const CHILD: &str = "SOUGH_TEST_ALLOCATES";

#[test]
#[cfg(debug_assertions)]
fn the_guard_around_processing_aborts_on_an_allocation() {
    if std::env::var_os(CHILD).is_some() {
        assert_no_alloc(|| drop(std::hint::black_box(vec![0u8; 4321])));
        return;
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.arg("guard::").env(CHILD, "").env("RUST_BACKTRACE", "0").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("allocation of 4321 bytes"));
}
