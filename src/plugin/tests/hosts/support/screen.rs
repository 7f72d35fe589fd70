//! Looks at the test's own X server, and works its mouse and keyboard.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt, CreateWindowAux, EventMask, ImageFormat, InputFocus, PropMode,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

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
        let class = WindowClass::INPUT_OUTPUT;
        let black = CreateWindowAux::new().background_pixel(0).event_mask(EventMask::KEY_PRESS);
        x.create_window(0, id, self.root(), 0, 0, 2560, 1600, 0, class, 0, &black).unwrap();
        self.set_visible(id, true);
        x.set_input_focus(InputFocus::PARENT, id, x11rb::CURRENT_TIME).unwrap().check().unwrap();
        id
    }

    pub fn set_visible(&self, window: u32, is_visible: bool) {
        let x = &self.connection;
        if is_visible { x.map_window(window) } else { x.unmap_window(window) }
            .unwrap()
            .check()
            .unwrap();
    }

    pub fn size(&self, window: u32) -> [i16; 2] {
        let geometry = self.connection.get_geometry(window).unwrap().reply().unwrap();
        [geometry.width as i16, geometry.height as i16]
    }

    /// Where a window's lower right corner lies on the screen.
    pub fn corner(&self, window: u32) -> [i16; 2] {
        let [width, height] = self.size(window);
        let corner = self.connection.translate_coordinates(window, self.root(), width, height);
        corner.unwrap().reply().map(|it| [it.dst_x, it.dst_y]).unwrap()
    }

    pub fn focus(&self) -> u32 {
        self.connection.get_input_focus().unwrap().reply().unwrap().focus
    }

    /// The keycode and the modifiers of each press that a window of this connection's has had since
    /// the last call.
    pub fn take_keys(&self) -> Vec<(u8, u16)> {
        let events = std::iter::from_fn(|| self.connection.poll_for_event().unwrap());
        let press = |event| match event {
            Event::KeyPress(key) => Some((key.detail, key.state.into())),
            _ => None,
        };
        events.filter_map(press).collect()
    }

    /// Sets the desktop's scale, as `xrdb` would.
    pub fn set_dpi(&self, dpi: u32) {
        let (name, kind, text) =
            (AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING, format!("Xft.dpi: {dpi}\n"));
        let x = &self.connection;
        x.change_property8(PropMode::REPLACE, self.root(), name, kind, text.as_bytes())
            .unwrap()
            .check()
            .unwrap();
    }

    /// Runs a program on this screen, with `words` split at spaces.
    pub fn run(&self, program: &str, words: &str) {
        let mut command = std::process::Command::new(program);
        let status = command.env("DISPLAY", &self.display).args(words.split(' ')).status();
        assert!(status.unwrap().success(), "{program} {words}");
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
        let mouse = |words: String| self.run("xdotool", &words);
        let whole = arc_until(&|arc| arc > 0 && self.shows_panel(point));
        mouse(format!("mousemove {x} {} sleep 0.3 mousedown 1 mousemove {x} {}", y - 12, y + 4));
        let shorter = arc_until(&|arc| arc < whole);
        mouse(format!("mousemove {x} {}", y + 36));
        arc_until(&|arc| arc < shorter);
        mouse("mouseup 1".into());
    }
}
