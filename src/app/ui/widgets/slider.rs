//! egui's slider, in the interface's style.

use std::ops::RangeInclusive;

use bevy_egui::egui::style::HandleShape;
use bevy_egui::egui::{InnerResponse, Response, RichText, Slider, Stroke, Ui, remap_clamp};

use super::{ResponseExt, control_height, is_drag_for_control, row_of_height};
use crate::app::ui::style::{self, colours};
use crate::paint::Glow;

/// egui makes a slider so many times as high as its knob's radius.
const HEIGHTS_PER_RADIUS: f32 = 2.5;

/// Returns the strength that it was moved to.
pub fn glow_slider(ui: &mut Ui, glow: Glow) -> Option<Glow> {
    const PERCENT_STEP: u16 = 5;
    let text = if glow == Glow::OFF { "Off".to_owned() } else { format!("{} %", glow.percent()) };
    let steps = |glow: Glow| u32::from(glow.percent() / PERCENT_STEP);
    let slider = labelled_slider(ui, "Glow", text, steps(glow), 0..=steps(Glow::MAX));
    slider.response.tooltip("A halo around the cells");
    slider.inner.map(|steps| Glow::from_percent(steps as u16 * PERCENT_STEP))
}

/// A slider over whole numbers, under its label and its value as text. Returns the value that it was moved to.
pub fn labelled_slider(
    ui: &mut Ui,
    label: &str,
    value_text: String,
    value: u32,
    range: RangeInclusive<u32>,
) -> InnerResponse<Option<u32>> {
    row_of_height(ui, 16.0, label, |ui| ui.label(RichText::new(&value_text).font(style::strong(13.0))));
    let InnerResponse { inner, response } = slider(ui, label, ui.available_width(), value, range);
    InnerResponse::new(inner, response.with_value(&value_text))
}

/// A bare slider over whole numbers. Returns the value that it was moved to.
pub fn slider(
    ui: &mut Ui,
    name: &str,
    width: f32,
    value: u32,
    range: RangeInclusive<u32>,
) -> InnerResponse<Option<u32>> {
    let height = control_height(ui) - 10.0;
    let before = value.clamp(*range.start(), *range.end());
    let mut after = before;
    let scope = ui.scope(|ui| {
        let style = ui.style_mut();
        style.spacing.interact_size.y = height;
        style.spacing.slider_width = width;
        style.spacing.slider_rail_height = 4.0;
        style.visuals.selection.bg_fill = colours().accent;
        // egui fills an idle knob with the rail's colour, so ours is mostly outline.
        let widgets = &mut style.visuals.widgets;
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.bg_fill = colours().accent;
            state.corner_radius = 2.into();
            state.expansion = 2.5 - height / HEIGHTS_PER_RADIUS;
            state.fg_stroke = Stroke::new(4.5, colours().text);
        }
        widgets.inactive.bg_fill = colours().hovered;
        let may_move = is_drag_for_control(ui.ctx());
        let slider = Slider::from_get_set(f64::from(*range.start())..=f64::from(*range.end()), |moved_to| {
            if let Some(moved_to) = moved_to.filter(|_| may_move) {
                after = moved_to as u32;
            }
            after.into()
        });
        let slider = slider.integer().show_value(false).smart_aim(false).trailing_fill(true);
        ui.add(slider.handle_shape(HandleShape::Circle))
    });
    if let Some(share) = brief_click(&scope.inner) {
        after = range.start() + (share * (range.end() - range.start()) as f32).round() as u32;
    }

    InnerResponse::new((after != before).then_some(after), scope.inner.named(name))
}

/// Where along a slider, from 0 to 1, a click has begun and ended within this frame. egui's slider misses those.
fn brief_click(slider: &Response) -> Option<f32> {
    let is_brief =
        slider.ctx.input(|input| input.pointer.primary_pressed() && input.pointer.primary_clicked());
    let at = slider.ctx.pointer_interact_pos()?;
    let rail = slider.rect.x_range().shrink(slider.rect.height() / HEIGHTS_PER_RADIUS);
    (is_brief && slider.enabled() && slider.contains_pointer() && slider.rect.contains(at))
        .then(|| remap_clamp(at.x, rail, 0.0..=1.0))
}
