//! The interface's colours, fonts and measures.

use bevy_egui::egui::style::{ScrollStyle, WidgetVisuals};
use bevy_egui::egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow, Stroke,
    TextStyle, Theme, vec2,
};

pub const WELL: Color32 = Color32::from_rgb(0x0B, 0x0E, 0x14);
pub const PANEL: Color32 = Color32::from_rgb(0x14, 0x19, 0x22);
pub const POPUP: Color32 = Color32::from_rgb(0x1A, 0x20, 0x2C);
pub const RAISED: Color32 = Color32::from_rgb(0x22, 0x2A, 0x38);
pub const HOVERED: Color32 = Color32::from_rgb(0x2E, 0x38, 0x4A);
pub const TEXT: Color32 = Color32::from_rgb(0xE6, 0xEA, 0xF2);
pub const MUTED: Color32 = Color32::from_rgb(0x93, 0x9F, 0xB4);
pub const ACCENT: Color32 = Color32::from_rgb(0x5E, 0xEA, 0xD4);
pub const ACCENT_WASH: Color32 = Color32::from_rgb(0x17, 0x3F, 0x3F);
pub const WARNING: Color32 = Color32::from_rgb(0xFB, 0xBF, 0x5A);
pub const ERROR: Color32 = Color32::from_rgb(0xFB, 0x81, 0x85);

pub const ROUNDING: u8 = 6;

pub fn text(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("strong".into()))
}

pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::empty();
    let files: [(&str, &[u8]); 3] = [
        ("regular", include_bytes!("../../../assets/fonts/Inter-Regular.otf")),
        ("strong", include_bytes!("../../../assets/fonts/Inter-SemiBold.otf")),
        ("icons", egui_phosphor::Variant::Regular.font_bytes()),
    ];
    fonts.font_data.extend(files.map(|(name, bytes)| (name.to_owned(), FontData::from_static(bytes).into())));
    for (family, first) in [
        (FontFamily::Proportional, "regular"),
        (FontFamily::Monospace, "regular"),
        (strong(0.0).family, "strong"),
    ] {
        fonts.families.insert(family, vec![first.to_owned(), "icons".to_owned()]);
    }
    ctx.set_fonts(fonts);
    ctx.set_theme(Theme::Dark);
    ctx.options_mut(|options| options.zoom_with_keyboard = false);

    ctx.global_style_mut(|style| {
        let sizes = [
            (TextStyle::Body, 13.0),
            (TextStyle::Button, 13.0),
            (TextStyle::Monospace, 13.0),
            (TextStyle::Small, 11.0),
        ];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, text(size))));
        style.text_styles.insert(TextStyle::Heading, strong(16.0));
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.4;
        style.spacing.item_spacing = vec2(8.0, 4.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.menu_margin = Margin::same(8);
        style.spacing.tooltip_width = 320.0;
        style.spacing.default_area_size.y = 640.0;
        style.spacing.scroll = ScrollStyle { dormant_handle_opacity: 0.35, ..ScrollStyle::floating() };

        let visuals = &mut style.visuals;
        let widget = |fill, ink| WidgetVisuals {
            bg_fill: fill,
            weak_bg_fill: fill,
            bg_stroke: Stroke::NONE,
            corner_radius: ROUNDING.into(),
            fg_stroke: Stroke::new(1.0, ink),
            expansion: 0.0,
        };
        visuals.widgets.noninteractive =
            WidgetVisuals { bg_stroke: Stroke::new(1.0, RAISED), ..widget(PANEL, TEXT) };
        visuals.widgets.inactive = widget(RAISED, TEXT);
        [visuals.widgets.hovered, visuals.widgets.active, visuals.widgets.open] =
            [widget(HOVERED, Color32::WHITE); 3];
        (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT_WASH, Stroke::new(1.0, ACCENT));
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, POPUP, WELL);
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, HOVERED), Some(MUTED));
        [visuals.window_corner_radius, visuals.menu_corner_radius] = [CornerRadius::same(10); 2];
        visuals.popup_shadow =
            Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(120) };
        // A blinking cursor would keep the window awake.
        (visuals.text_cursor.blink, visuals.text_cursor.stroke) = (false, Stroke::new(1.5, ACCENT));
    });
}

/// Sets the height of controls: for fingers, or for a pointer.
pub fn set_touch_sized(ctx: &Context, touch: bool) {
    let side = if touch { 44.0 } else { 28.0 };
    ctx.global_style_mut(|style| style.spacing.interact_size = vec2(side, side));
}
