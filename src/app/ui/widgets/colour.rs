//! A colour picker that the keyboard and a screen reader can work too.

use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::ecolor::{Hsva, HsvaGamma};
use bevy_egui::egui::{Color32, Mesh, Sense, Stroke, StrokeKind, Ui, vec2};

use super::{ResponseExt, control_height, custom_control, labelled_slider, menu};
use crate::app::ui::style::{ROUNDING, colours};
use crate::paint::to_hex;

/// The parts that a gradient is drawn in.
const GRADIENT_STEPS: u32 = 24;

/// One of the three numbers of a colour.
struct Channel {
    label: &'static str,
    unit: &'static str,
    max: u32,
    value: fn(&mut HsvaGamma) -> &mut f32,
}

const CHANNELS: [Channel; 3] = [
    Channel { label: "Hue", unit: "°", max: 360, value: |colour| &mut colour.h },
    Channel { label: "Saturation", unit: " %", max: 100, value: |colour| &mut colour.s },
    Channel { label: "Brightness", unit: " %", max: 100, value: |colour| &mut colour.v },
];

fn to_bytes(colour: HsvaGamma) -> [u8; 3] {
    Hsva::from(colour).to_srgb()
}

/// A swatch that opens the picker. Returns the colour that was picked.
pub fn colour_button(ui: &mut Ui, name: &str, current: [u8; 3]) -> Option<[u8; 3]> {
    let [red, green, blue] = current;
    let (rect, response) = custom_control(ui, vec2(44.0, control_height(ui)), Sense::click(), name);
    let outline = Stroke::new(1.0, if response.hovered() { colours().muted } else { colours().hovered });
    ui.painter().rect(rect, ROUNDING, Color32::from_rgb(red, green, blue), outline, StrokeKind::Inside);
    let opener = response.with_role(Role::ColorWell).with_value(&to_hex(current)).tooltip("Pick a colour");
    let mut picked = None;
    menu(&opener, 240.0, |ui| {
        // A grey does not say which hue it came from.
        let last = ui.data(|data| data.get_temp::<HsvaGamma>(opener.id));
        let mut colour =
            last.filter(|&last| to_bytes(last) == current).unwrap_or(Hsva::from_srgb(current).into());
        for channel in CHANNELS {
            if let Some(moved) = channel.show(ui, colour) {
                colour = moved;
                picked = Some(to_bytes(colour));
                ui.data_mut(|data| data.insert_temp(opener.id, colour));
            }
        }
    });
    picked
}

impl Channel {
    fn set_in(&self, mut colour: HsvaGamma, fraction: f32) -> HsvaGamma {
        *(self.value)(&mut colour) = fraction;
        colour
    }

    /// A slider over the colours that it leads to.
    fn show(&self, ui: &mut Ui, mut colour: HsvaGamma) -> Option<HsvaGamma> {
        let value = (*(self.value)(&mut colour) * self.max as f32).round() as u32;
        let slider = labelled_slider(ui, self.label, format!("{value}{}", self.unit), value, 0..=self.max);
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 8.0), Sense::hover());
        let mut gradient = Mesh::default();
        for step in 0..=GRADIENT_STEPS {
            let fraction = step as f32 / GRADIENT_STEPS as f32;
            for y in [0.0, 1.0] {
                gradient
                    .colored_vertex(rect.lerp_inside([fraction, y]), self.set_in(colour, fraction).into());
            }
            if step > 0 {
                gradient.add_triangle(2 * step - 2, 2 * step - 1, 2 * step);
                gradient.add_triangle(2 * step - 1, 2 * step, 2 * step + 1);
            }
        }
        ui.painter().add(gradient);
        ui.add_space(8.0);
        slider.inner.map(|value| self.set_in(colour, value as f32 / self.max as f32))
    }
}
