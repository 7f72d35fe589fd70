//! The built plugin's editor, inside a host's window on Windows.

// SAFETY: every pointer is null, or leads to a value that outlives the call.
#![allow(unsafe_code)]

use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use clack_extensions::gui::{GuiApiType, GuiConfiguration, PluginGui, Window};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::Graphics::Gdi::{GetDC, ReleaseDC};
use windows_sys::Win32::Graphics::OpenGL::*;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::w;

use crate::support::*;

/// At the default size: the volume knob, its value, and a bare spot of the panel around it.
const VOLUME: [i32; 2] = [1156, 598];
const VALUE: [i32; 2] = [1156, 625];
const BARE: [i32; 2] = [1188, 575];
const PANEL_COLOR: [u8; 3] = [0x18, 0x1d, 0x25];

/// Runs the host's loop for at least half a second, and until `ready`.
#[track_caller]
fn pump(plugin: &mut Plugin, mut ready: impl FnMut(&mut Plugin) -> bool) {
    let (start, mut message) = (Instant::now(), MSG::default());
    while start.elapsed() < Duration::from_millis(500) || !ready(plugin) {
        assert!(start.elapsed() < Duration::from_secs(60), "it did not happen");
        unsafe {
            if PeekMessageW(&mut message, null_mut(), 0, 0, PM_REMOVE) == 0 {
                std::thread::sleep(Duration::from_millis(5));
                continue;
            }
            TranslateMessage(&message);
            DispatchMessageW(&message);
        }
        plugin.instance.call_on_main_thread_callback();
    }
}

/// Under Xvfb, Wine 8 puts no child window's OpenGL on the screen, whatever program draws it. So this
/// looks into the window's own buffer, whose rows run upward.
fn is_drawn(parent: HWND) -> bool {
    let mut color = 0u32;
    unsafe {
        let editor = GetWindow(parent, GW_CHILD);
        let device = GetDC(editor);
        let context = wglCreateContext(device);
        wglMakeCurrent(device, context);
        glReadPixels(
            BARE[0],
            640 - BARE[1],
            1,
            1,
            GL_RGB,
            GL_UNSIGNED_BYTE,
            (&raw mut color).cast(),
        );
        wglMakeCurrent(null_mut(), null_mut());
        wglDeleteContext(context);
        ReleaseDC(editor, device);
    }
    // It is dithered.
    color.to_le_bytes().iter().zip(PANEL_COLOR).all(|(&seen, wanted)| seen.abs_diff(wanted) <= 1)
}

fn mouse(plugin: &mut Plugin, [x, y]: [i32; 2], buttons: MOUSE_EVENT_FLAGS) {
    unsafe {
        SetCursorPos(x, y);
        mouse_event(MOUSEEVENTF_MOVE | buttons, 0, 0, 0, 0);
    }
    pump(plugin, |_| true);
}

#[test]
#[ignore = "needs a screen with OpenGL, and takes its mouse"]
fn it_draws_and_takes_a_drag_and_typed_text() {
    let mut plugin = Plugin::playing("mode = 'drone'");
    let style = WS_POPUP | WS_VISIBLE | WS_CLIPCHILDREN;
    let parent = unsafe {
        CreateWindowExW(
            0,
            w!("#32770"),
            w!("Host"),
            style,
            0,
            0,
            1200,
            640,
            null_mut(),
            null_mut(),
            null_mut(),
            null(),
        )
    };
    unsafe { SetForegroundWindow(parent) };
    let (gui, handle) = (plugin.extension::<PluginGui>(), plugin.instance.plugin_handle());
    gui.create(&handle, GuiConfiguration { api_type: GuiApiType::WIN32, is_floating: false })
        .unwrap();
    gui.set_scale(&handle, 1.0).unwrap();
    unsafe { gui.set_parent(&handle, Window::from_win32_hwnd(parent)) }.unwrap();
    gui.show(&handle).unwrap();
    pump(&mut plugin, |_| is_drawn(parent));

    let [x, y] = VOLUME;
    for (down, buttons) in
        [(-12, 0), (-12, MOUSEEVENTF_LEFTDOWN), (4, 0), (36, 0), (36, MOUSEEVENTF_LEFTUP)]
    {
        mouse(&mut plugin, [x, y + down], buttons);
    }
    pump(&mut plugin, |plugin| plugin.shown("Volume") == "-24 dB");

    for buttons in [0, MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP] {
        mouse(&mut plugin, VALUE, buttons);
    }
    for key in [VK_OEM_MINUS, VK_6, VK_SPACE, VK_D, VK_B, VK_RETURN] {
        for flags in [0, KEYEVENTF_KEYUP] {
            unsafe {
                keybd_event(key as u8, MapVirtualKeyW(key.into(), MAPVK_VK_TO_VSC) as u8, flags, 0)
            };
        }
    }
    pump(&mut plugin, |plugin| plugin.shown("Volume") == "-6 dB");
    gui.destroy(&plugin.instance.plugin_handle());
}
