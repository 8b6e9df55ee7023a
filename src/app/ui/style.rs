//! The interface's colours, fonts and measures.

use std::cell::Cell;

use bevy_egui::egui::epaint::FontColorTransferFunction;
use bevy_egui::egui::style::ScrollAnimation;
use bevy_egui::egui::style::{ScrollStyle, WidgetVisuals};
use bevy_egui::egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow, Stroke,
    TextStyle, Theme, vec2,
};

use crate::analysis::PatternKind;

thread_local! {
    /// Set at the start of each pass by the thread that draws it, so that it need not be handed to every widget.
    static IS_LIGHT: Cell<bool> = const { Cell::new(false) };
}

pub struct Colours {
    /// The background of fields and previews, and text on the accent.
    pub inset: Color32,
    pub panel: Color32,
    pub popup: Color32,
    pub raised: Color32,
    pub hovered: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub accent: Color32,
    /// The background of what is chosen.
    pub accent_fill: Color32,
    pub warning: Color32,
    pub error: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Colours = Colours {
    inset: rgb(0x0B0E14),
    panel: rgb(0x141922),
    popup: rgb(0x1A202C),
    raised: rgb(0x222A38),
    hovered: rgb(0x2E384A),
    text: rgb(0xE6EAF2),
    muted: rgb(0x98A4B9),
    accent: rgb(0x5EEAD4),
    accent_fill: rgb(0x173F3F),
    warning: rgb(0xFBBF5A),
    error: rgb(0xFB8185),
};

const LIGHT: Colours = Colours {
    inset: rgb(0xFFFFFF),
    panel: rgb(0xF1F4F8),
    popup: rgb(0xF4F6FA),
    raised: rgb(0xDFE4EC),
    hovered: rgb(0xC9D1DE),
    text: rgb(0x161B26),
    muted: rgb(0x4D586C),
    accent: rgb(0x097064),
    accent_fill: rgb(0xCDEFE9),
    warning: rgb(0xA85A00),
    error: rgb(0xBE242B),
};

pub fn colours() -> &'static Colours {
    if IS_LIGHT.get() { &LIGHT } else { &DARK }
}

/// Blue, orange and pink, after Okabe and Ito, which colour-blind viewers can tell apart.
pub fn kind_colour(kind: PatternKind, on_light: bool) -> Color32 {
    let [dark, light] = match kind {
        PatternKind::StillLife => [0x56B4E9, 0x0072B2],
        PatternKind::Oscillator => [0xF5B02E, 0xA85600],
        _ => [0xFF7AC6, 0xB5307F],
    };
    rgb(if on_light { light } else { dark })
}

pub const ROUNDING: u8 = 6;

pub fn text(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("strong".into()))
}

pub fn has_fonts(ctx: &Context) -> bool {
    ctx.fonts(|fonts| fonts.definitions().font_data.contains_key("icons"))
}

pub fn install_fonts(ctx: &Context) {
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
}

/// Chooses the light or the dark style for this pass.
pub fn set_light(ctx: &Context, light: bool) {
    IS_LIGHT.set(light);
    if ctx.global_style().visuals.panel_fill != colours().panel {
        install(ctx, light);
    }
}

fn install(ctx: &Context, light: bool) {
    ctx.set_theme(if light { Theme::Light } else { Theme::Dark });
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
        // Tab may be pressed again before a scroll to the focus would have ended.
        style.scroll_animation = ScrollAnimation::none();
        style.spacing.item_spacing = vec2(8.0, 4.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.menu_margin = Margin::same(8);
        style.spacing.window_margin = Margin::same(10);
        style.spacing.tooltip_width = 320.0;
        style.spacing.default_area_size.y = 640.0;
        style.spacing.scroll = ScrollStyle { dormant_handle_opacity: 0.35, ..ScrollStyle::floating() };
        if light {
            // Blended in linear light, the fade at a scrolled edge is a grey smudge.
            style.spacing.scroll.fade.strength = 0.0;
        }

        let Colours { inset, panel, popup, raised, hovered, text, muted, accent, accent_fill, .. } =
            *colours();
        let visuals = &mut style.visuals;
        let widget = |fill, text_colour| WidgetVisuals {
            bg_fill: fill,
            weak_bg_fill: fill,
            bg_stroke: Stroke::NONE,
            corner_radius: ROUNDING.into(),
            fg_stroke: Stroke::new(1.0, text_colour),
            expansion: 0.0,
        };
        visuals.widgets.noninteractive =
            WidgetVisuals { bg_stroke: Stroke::new(1.0, raised), ..widget(panel, text) };
        visuals.widgets.inactive = widget(raised, text);
        visuals.widgets.hovered = widget(hovered, text);
        visuals.widgets.active = widget(hovered, text);
        visuals.widgets.open = widget(hovered, text);
        visuals.selection.bg_fill = accent_fill;
        visuals.selection.stroke = Stroke::new(1.0, accent);
        visuals.panel_fill = panel;
        visuals.window_fill = popup;
        visuals.extreme_bg_color = inset;
        visuals.window_stroke = Stroke::new(1.0, hovered);
        visuals.weak_text_color = Some(muted);
        visuals.warn_fg_color = colours().warning;
        visuals.error_fg_color = colours().error;
        visuals.window_corner_radius = CornerRadius::same(10);
        visuals.menu_corner_radius = CornerRadius::same(10);
        visuals.popup_shadow = Shadow {
            offset: [0, 6],
            blur: 20,
            spread: 0,
            color: Color32::from_black_alpha(if light { 40 } else { 120 }),
        };
        visuals.window_shadow = visuals.popup_shadow;
        // Bevy blends in linear light, which thins dark letters.
        visuals.text_options.color_transfer_function = FontColorTransferFunction::TwoCoverageMinusCoverageSq;
        // A blinking cursor would keep the window awake.
        visuals.text_cursor.blink = false;
        visuals.text_cursor.stroke = Stroke::new(1.5, accent);
    });
}

/// Sets the height of controls: for fingers, or for a pointer.
pub fn set_touch_sized(ctx: &Context, touch: bool) {
    let side = if touch { 44.0 } else { 28.0 };
    ctx.global_style_mut(|style| style.spacing.interact_size = vec2(side, side));
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::Rgba;

    use super::*;

    /// As WCAG 2 defines it.
    fn contrast(a: Color32, b: Color32) -> f32 {
        let [a, b] = [a, b]
            .map(Rgba::from)
            .map(|linear| 0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05);
        a.max(b) / a.min(b)
    }

    #[test]
    fn text_has_the_contrast_of_wcag_aa() {
        // The lightest grey that passes on white, by WebAIM's figure.
        assert_eq!((contrast(rgb(0x767676), Color32::WHITE) * 100.0).floor(), 454.0);
        for (colours, is_light) in [(&DARK, false), (&LIGHT, true)] {
            let Colours {
                inset,
                panel,
                popup,
                raised,
                hovered,
                text,
                muted,
                accent,
                accent_fill,
                warning,
                error,
            } = *colours;
            let mut pairs = vec![(accent, raised), (accent, accent_fill)];
            for background in [inset, panel, popup, raised, hovered, accent_fill] {
                pairs.extend([(text, background), (muted, background)]);
            }
            let kinds = [PatternKind::StillLife, PatternKind::Oscillator, PatternKind::Spaceship];
            for colour in
                [accent, warning, error].into_iter().chain(kinds.map(|kind| kind_colour(kind, is_light)))
            {
                pairs.extend([(colour, inset), (colour, panel), (colour, popup)]);
            }
            for (colour, background) in pairs {
                assert!(contrast(colour, background) >= 4.5, "{colour:?} on {background:?}");
            }
        }
    }
}
