//! The lesson's panel under the canvas, and the notice that offers the lesson once.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{
    Align, Align2, Area, Button, Frame, Label, Layout, Margin, Order, RichText, Ui, Vec2, vec2,
};
use egui_phosphor::regular as icon;

use crate::app::action::{Action, ValueAction};
use crate::app::lesson::{Lesson, STEPS, Step};
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::state::{Panels, Tab};
use crate::app::ui::style::{self, colours};
use crate::app::ui::widgets::{self, ResponseExt, muted};

/// From this width on, in points, each text takes one line.
const ONE_LINE_WIDTH: f32 = 720.0;

/// The offer stands still in a corner, and leaves the keyboard alone.
pub fn show_offer(InMut(ui): InMut<Ui>, mut panels: ResMut<Panels>, mut sender: Sender) {
    if !panels.offers_lesson {
        return;
    }
    let area =
        Area::new("lesson offer".into()).order(Order::Middle).fade_in(false).pivot(Align2::RIGHT_BOTTOM);
    area.fixed_pos(panels.canvas.right_bottom() - Vec2::splat(16.0)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(Margin::symmetric(12, 8)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label("New to Life?");
                let button = widgets::primary_button(ui, "Show me", 88.0);
                sender.send_on_click(button, Action::Lesson);
                if ui.button("No, thanks").tooltip("It stays in the Help menu, as Learn Life").clicked() {
                    panels.offers_lesson = false;
                }
            });
        });
    });
}

/// It is the same for every step, so that the cells and the buttons stay in place.
pub fn height_at_width(width: f32) -> f32 {
    if width < ONE_LINE_WIDTH { 152.0 } else { 108.0 }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut lesson: ResMut<Lesson>,
    mut panels: ResMut<Panels>,
    simulation: Res<Simulation>,
    mut sender: Sender,
) {
    let Some((index, step)) = lesson.index().zip(lesson.step()) else { return };
    ui.add_space(8.0);
    ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 44.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            show_buttons(ui, index, &lesson, &mut panels, &mut sender);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.label(muted(format!("{}/{}", index + 1, STEPS.len())));
                ui.add(Label::new(RichText::new(step.title).font(style::strong(15.0))).truncate());
            });
        },
    );
    ui.add(Label::new(step.text).wrap()).announced();
    ui.spacing_mut().interact_size.y = 24.0;
    if Lesson::holds_for(simulation.status()) {
        show_answer(ui, step, &mut lesson);
    } else {
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new("The lesson needs Life, on the infinite plane.").color(colours().warning));
            if ui.button("Start this step again").clicked() {
                sender.send_value(ValueAction::LessonStep(Some(index)));
            }
        });
    }
}

/// From the right.
fn show_buttons(ui: &mut Ui, index: usize, lesson: &Lesson, panels: &mut Panels, sender: &mut Sender) {
    if widgets::icon_button(ui, icon::X, "End the lesson", false).tooltip("End the lesson").clicked() {
        sender.send_value(ValueAction::LessonStep(None));
    }
    let is_last = index + 1 == STEPS.len();
    let is_done = lesson.is_solved() || STEPS[index].puzzle.is_none();
    let label = match (is_done, is_last) {
        (false, _) => "Skip",
        (true, false) => "Next",
        (true, true) => "Done",
    };
    let next = if is_done {
        widgets::primary_button(ui, label, 64.0)
    } else {
        ui.add_sized(vec2(64.0, widgets::control_height(ui)), Button::new(label))
    };
    if next.clicked() {
        sender.send_value(ValueAction::LessonStep((!is_last).then_some(index + 1)));
        if is_last {
            panels.open_tab(Tab::Patterns);
        }
    }
    ui.add_enabled_ui(index > 0, |ui| {
        if widgets::icon_button(ui, icon::CARET_LEFT, "Previous step", false)
            .tooltip("Previous step")
            .clicked()
        {
            sender.send_value(ValueAction::LessonStep(Some(index - 1)));
        }
    });
}

/// What a puzzle's cells do, or else the fate of the cell that is pointed at.
fn show_answer(ui: &mut Ui, step: &Step, lesson: &mut Lesson) {
    let strong = |text: &str, colour| RichText::new(text).font(style::strong(13.0)).color(colour);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 8.0;
        let answer = match (&lesson.judgement, &lesson.pointed) {
            (Some(judgement), _) if judgement.is_solved => strong(&judgement.text, colours().accent),
            (Some(judgement), _) => strong(&judgement.text, colours().warning),
            (None, Some(pointed)) if step.puzzle.is_none() => strong(&pointed.describe(), colours().warning),
            _ => RichText::default(),
        };
        if let Some(puzzle) = step.puzzle.filter(|_| !lesson.is_solved()) {
            if lesson.shows_hint {
                ui.label(muted(puzzle.hint())).announced();
            } else if ui.button("Hint").clicked() {
                lesson.shows_hint = true;
            }
        }
        ui.label(answer).announced();
    });
}
