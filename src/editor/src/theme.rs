//! Colors and type.

use std::sync::{Arc, LazyLock};

use egui::epaint::text::{FallbackRequest, FontProvider};
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke,
    SurrenderFocusOn, TextStyle, Theme, vec2,
};
use egui_system_font_provider::SystemFontProvider;
use sough_synth::Signal;

use super::routing::{ENVELOPES, MACRO_SIGNALS};

pub const BACKGROUND: Color32 = Color32::from_rgb(0x0c, 0x0f, 0x14);
pub const PANEL: Color32 = Color32::from_rgb(0x18, 0x1d, 0x25);
/// Behind displays and text fields.
pub const INSET: Color32 = Color32::from_rgb(0x0f, 0x14, 0x1b);
pub const RAISED: Color32 = Color32::from_rgb(0x24, 0x2b, 0x36);
pub const HOVERED: Color32 = Color32::from_rgb(0x31, 0x3a, 0x48);
pub const LINE: Color32 = Color32::from_rgb(0x27, 0x2f, 0x3a);
pub const TEXT: Color32 = Color32::from_rgb(0xe8, 0xec, 0xf2);
pub const DIM: Color32 = Color32::from_rgb(0x96, 0xa1, 0xb2);
pub const FAINT: Color32 = Color32::from_rgb(0x6b, 0x77, 0x89);
pub const ACCENT: Color32 = Color32::from_rgb(0x5c, 0xdc, 0xc4);
pub const EXPECTED: Color32 = Color32::from_rgb(0xf4, 0xe3, 0xb8);
pub const ALERT: Color32 = Color32::from_rgb(0xff, 0x7a, 0x6b);

pub const ROUND: u8 = 5;
pub const PANEL_ROUND: u8 = 8;

const BOLD: &str = "bold";

pub fn signal_color(signal: Signal) -> Color32 {
    match signal {
        Signal::Mod1 => Color32::from_rgb(0xff, 0xb4, 0x54),
        Signal::Mod2 => Color32::from_rgb(0xff, 0x85, 0xb8),
        Signal::Mod3 => Color32::from_rgb(0xb8, 0x9f, 0xff),
        Signal::Mod4 => Color32::from_rgb(0xb9, 0xe3, 0x6e),
        _ if ENVELOPES.contains(&signal) => Color32::from_rgb(0x6f, 0xb9, 0xff),
        _ if MACRO_SIGNALS.contains(&signal) => EXPECTED,
        _ => Color32::from_rgb(0xb4, 0xc3, 0xd8),
    }
}

/// From dark blue through teal to cream, for `share` from 0 to 1. Lightness rises all the way.
pub fn colormap(share: f32) -> Color32 {
    let stops = [INSET, Color32::from_rgb(0x14, 0x2c, 0x4c), Color32::from_rgb(0x17, 0x66, 0x7c)];
    let stops = [stops[0], stops[1], stops[2], Color32::from_rgb(0x48, 0xc0, 0xac), EXPECTED];
    let place = share.clamp(0.0, 1.0) * 4.0;
    let below = (place as usize).min(3);
    stops[below].lerp_to_gamma(stops[below + 1], place - below as f32)
}

pub fn font(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    let medium: &[u8] = include_bytes!("../assets/Inter-Medium.otf");
    for (name, family, data) in [
        ("medium", FontFamily::Proportional, medium),
        ("medium", FontFamily::Monospace, medium),
        (BOLD, FontFamily::Name(BOLD.into()), include_bytes!("../assets/Inter-SemiBold.otf")),
    ] {
        fonts.font_data.insert(name.into(), FontData::from_static(data).into());
        fonts.families.insert(family, vec![name.into()]);
    }
    context.set_fonts(fonts);
    // Listing the system's fonts is slow, so it waits for a character that Inter lacks.
    let system = LazyLock::new(SystemFontProvider::new);
    let fallback = move |request: &FallbackRequest| system.font_for(request);
    context.set_font_providers(vec![Arc::new(fallback)]);
    context.set_theme(Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // So that any use of the mouse, a drag too, gives the keys back to the host.
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
    });
    context.all_styles_mut(style);
}

/// For menus, tooltips and dialogs, which egui draws itself.
fn style(style: &mut egui::Style) {
    style.text_styles.extend([
        (TextStyle::Body, font(12.5)),
        (TextStyle::Button, font(12.5)),
        (TextStyle::Small, font(11.0)),
        (TextStyle::Heading, bold(16.0)),
    ]);
    style.spacing.button_padding = vec2(10.0, 5.0);
    style.spacing.item_spacing = vec2(8.0, 6.0);
    style.spacing.tooltip_width = 300.0;
    style.spacing.scroll = egui::style::ScrollStyle::thin();
    style.interaction.selectable_labels = false;

    let visuals = &mut style.visuals;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.extreme_bg_color = INSET;
    visuals.weak_text_color = Some(DIM);
    visuals.selection.bg_fill = ACCENT.gamma_multiply(0.25);
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    for (widget, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, HOVERED),
        (&mut widgets.open, HOVERED),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        widget.fg_stroke.color = TEXT;
        widget.corner_radius = CornerRadius::same(ROUND);
    }
}
