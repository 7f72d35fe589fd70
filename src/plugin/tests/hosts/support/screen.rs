//! Looks at the test's own X server, and moves its mouse.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, ImageFormat, WindowClass};
use x11rb::rust_connection::RustConnection;

use super::servers::wait_for;

// The colors of the editor's panels and arcs, as the server stores them.
const PANEL: [u8; 3] = [0x25, 0x1d, 0x18];
const ACCENT: [u8; 3] = [0xc4, 0xdc, 0x5c];

pub struct Screen {
    connection: RustConnection,
    display: String,
}

impl Screen {
    pub fn connect(display: &str) -> Self {
        Self { connection: x11rb::connect(Some(display)).unwrap().0, display: display.into() }
    }

    fn root(&self) -> u32 {
        self.connection.setup().roots[0].root
    }

    /// A black window at the screen's origin, as a host would offer to a plugin.
    pub fn new_window(&self) -> u32 {
        let (x, id) = (&self.connection, self.connection.generate_id().unwrap());
        let (class, black) =
            (WindowClass::INPUT_OUTPUT, CreateWindowAux::new().background_pixel(0));
        x.create_window(0, id, self.root(), 0, 0, 2560, 1600, 0, class, 0, &black).unwrap();
        x.map_window(id).unwrap().check().unwrap();
        id
    }

    /// How many pixels within 40 of a point have this color.
    fn count(&self, [x, y]: [i16; 2], color: [u8; 3]) -> usize {
        let format = ImageFormat::Z_PIXMAP;
        let image = self.connection.get_image(format, self.root(), x - 40, y - 40, 80, 80, !0);
        image.unwrap().reply().unwrap().data.chunks(4).filter(|pixel| pixel[..3] == color).count()
    }

    /// Whether one of the editor's panels is drawn there.
    pub fn shows_panel(&self, point: [i16; 2]) -> bool {
        self.count(point, PANEL) > 2000
    }

    /// Turns the knob at `point` down by 48 pixels, a fifth of its travel. Each move waits until
    /// the knob's arc has shrunk, and calls `idle` meanwhile.
    pub fn turn_knob_down(&self, point @ [x, y]: [i16; 2], mut idle: impl FnMut()) {
        let mut arc_until = |ready: &dyn Fn(usize) -> bool| {
            // A frame may be caught half drawn, so the arc has to hold still.
            let mut seen = [0; 4];
            wait_for("the knob", || {
                idle();
                seen.rotate_right(1);
                seen[0] = self.count(point, ACCENT);
                Some(seen[0]).filter(|&arc| seen == [arc; 4] && ready(arc))
            })
        };
        let mouse = |words: String| {
            let mut xdotool = std::process::Command::new("xdotool");
            assert!(
                xdotool
                    .env("DISPLAY", &self.display)
                    .args(words.split(' '))
                    .status()
                    .unwrap()
                    .success()
            );
        };
        let whole = arc_until(&|arc| arc > 0 && self.shows_panel(point));
        mouse(format!("mousemove {x} {} sleep 0.3 mousedown 1 mousemove {x} {}", y - 12, y + 4));
        let shorter = arc_until(&|arc| arc < whole);
        mouse(format!("mousemove {x} {}", y + 36));
        arc_until(&|arc| arc < shorter);
        mouse("mouseup 1".into());
    }
}
