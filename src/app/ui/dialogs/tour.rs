//! A short tour of the rules, on small live examples, and the notice that offers it once.

use std::time::Duration;

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{
    Align2, Area, Frame, Key, Margin, Order, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2,
};

use super::{Dialog, OpenDialogs, is_enter_unclaimed, modal};
use crate::app::action::Action;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::state::Panels;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{self, ResponseExt, muted};
use crate::job::Progress;
use crate::life::{self, Boundary, CellSet, Limits, Pattern, Size, Universe, Viewport};

const SIDE: u32 = 7;

struct Page {
    title: &'static str,
    text: &'static str,
    /// Around the cell in the middle, on a torus.
    cells: &'static [(i64, i64)],
    /// The page is about the middle cell's next generation. The others just run.
    is_rule: bool,
}

const fn rule(title: &'static str, text: &'static str, cells: &'static [(i64, i64)]) -> Page {
    Page { title, text, cells, is_rule: true }
}

const fn pattern(title: &'static str, text: &'static str, cells: &'static [(i64, i64)]) -> Page {
    Page { title, text, cells, is_rule: false }
}

const PAGES: [Page; 7] = [
    rule(
        "Too few neighbours",
        "Each cell has eight neighbours, and all cells change at once. A live cell with fewer than two live neighbours dies.",
        &[(0, 0), (1, -1)],
    ),
    rule(
        "Just enough",
        "A live cell with two or three live neighbours lives on.",
        &[(-1, 1), (0, 0), (1, -1)],
    ),
    rule(
        "Too many",
        "A live cell with more than three live neighbours dies.",
        &[(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)],
    ),
    rule(
        "Birth",
        "A dead cell with exactly three live neighbours comes to life. Those are all the rules.",
        &[(-1, -1), (1, -1), (0, 1)],
    ),
    pattern(
        "A still life",
        "Some shapes never change. In this beehive every cell has two neighbours, and no gap has three.",
        &[(0, -1), (1, -1), (-1, 0), (2, 0), (0, 1), (1, 1)],
    ),
    pattern(
        "An oscillator",
        "Others repeat. The blinker is back after two generations.",
        &[(-1, 0), (0, 0), (1, 0)],
    ),
    pattern(
        "A glider",
        "And some travel. Draw this one yourself, or see what people have built in the Patterns tab.",
        &[(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)],
    ),
];

/// The page that is open, and since when.
#[derive(Clone, Copy, Default)]
pub struct Tour {
    page: usize,
    start_time: Option<f64>,
}

impl Page {
    /// The states of the example's cells, row by row.
    fn states_after(&self, generations: u128, limits: Limits) -> Vec<u8> {
        let grid = Boundary::Torus.grid_for(Size::clamped(SIDE, SIDE));
        let pattern = Pattern {
            topology: Some(grid),
            ..Pattern::from_cells(CellSet::from_iter(self.cells.iter().copied()))
        };
        let mut states = Vec::new();
        if let Ok((mut universe, _)) = Universe::new(&pattern, limits, &Progress::default())
            && universe.advance(generations, None).is_ok()
        {
            universe.draw(&Viewport::covering(grid.rect(), 0), &mut states);
        }
        states
    }
}

/// The offer stands still in a corner, and leaves the keyboard alone.
pub fn show_offer(InMut(ui): InMut<Ui>, mut panels: ResMut<Panels>, mut sender: Sender) {
    if !panels.offers_tour {
        return;
    }
    let area = Area::new("tour offer".into()).order(Order::Middle).fade_in(false).pivot(Align2::RIGHT_BOTTOM);
    area.fixed_pos(panels.canvas.right_bottom() - Vec2::splat(16.0)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(Margin::symmetric(12, 8)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label("New to Life?");
                let button = widgets::primary_button(ui, Action::Tour.info().label, 112.0);
                sender.send_on_click(button, Action::Tour);
                if ui.button("No, thanks").tooltip("It stays in the Help menu").clicked() {
                    panels.offers_tour = false;
                }
            });
        });
    });
}

pub fn show(InMut(ui): InMut<Ui>, mut open: ResMut<OpenDialogs>, simulation: Res<Simulation>) {
    let Some(tour) = &mut open.tour else { return };
    let dialog = modal(ui.ctx(), "tour", 340.0, |ui| {
        tour.show_page(ui, simulation.limits());
        tour.show_buttons(ui);
    });
    if dialog == Dialog::Closed {
        open.tour = None;
    }
}

impl Tour {
    fn show_page(&mut self, ui: &mut Ui, limits: Limits) {
        let page = &PAGES[self.page];
        let now = ui.input(|input| input.time);
        let elapsed = now - *self.start_time.get_or_insert(now);
        // A glider is round the torus after four generations a cell.
        let generation = if page.is_rule {
            (elapsed / 1.8) as u128 % 2
        } else {
            (elapsed * 3.0) as u128 % u128::from(4 * SIDE)
        };
        ui.ctx().request_repaint_after(Duration::from_millis(60));
        widgets::row_of_height(ui, 20.0, RichText::new(page.title).heading(), |ui| {
            ui.label(muted(format!("{} of {}", self.page + 1, PAGES.len())))
        });
        ui.vertical_centered(|ui| {
            show_example(ui, page, &page.states_after(generation, limits));
            let caption = match generation {
                0 if page.is_rule => "Now".to_owned(),
                _ if page.is_rule => "One generation later".to_owned(),
                _ => format!("Generation {generation}"),
            };
            ui.label(muted(caption).size(12.0));
        });
        ui.allocate_ui(vec2(ui.available_width(), 52.0), |ui| {
            ui.set_min_height(52.0);
            ui.label(page.text);
        });
    }

    fn show_buttons(&mut self, ui: &mut Ui) {
        let is_first = self.page == 0;
        let is_last = self.page + 1 == PAGES.len();
        let mut forward =
            is_enter_unclaimed(ui) || !is_last && ui.input(|input| input.key_pressed(Key::ArrowRight));
        let mut back = !is_first && ui.input(|input| input.key_pressed(Key::ArrowLeft));
        widgets::right_aligned_row(ui, |ui| {
            forward |= widgets::primary_button(ui, if is_last { "Done" } else { "Next" }, 88.0).clicked();
            back |= ui.button(if is_first { "Close" } else { "Back" }).clicked();
        });
        if forward && is_last || back && is_first {
            ui.close();
        } else if forward != back {
            let page = if forward { self.page + 1 } else { self.page - 1 };
            *self = Self { page, start_time: None };
        }
    }
}

fn show_example(ui: &mut Ui, page: &Page, states: &[u8]) {
    const CELL_SIZE: f32 = 28.0;
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(CELL_SIZE * SIDE as f32), Sense::hover());
    let painter = ui.painter();
    let centred_square = |cells: f32| Rect::from_center_size(rect.center(), Vec2::splat(cells * CELL_SIZE));
    painter.rect_filled(rect.expand(4.0), 8, colours().inset);
    if page.is_rule {
        painter.rect_filled(centred_square(3.0), 8, colours().raised);
        painter.rect_stroke(centred_square(1.0), 6, Stroke::new(2.0, colours().warning), StrokeKind::Middle);
    }
    for ((x, y), &state) in life::Rect::centred(SIDE.into(), SIDE.into()).cells().zip(states) {
        let centre = rect.center() + vec2(x as f32, y as f32) * CELL_SIZE;
        if state == 1 {
            painter.circle_filled(centre, 0.38 * CELL_SIZE, colours().accent);
        } else {
            painter.circle_filled(centre, 2.0, colours().hovered);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_does_what_its_page_says() {
        let after = |page: usize, generations| PAGES[page].states_after(generations, Limits::default());
        let middle = |page| [0, 1].map(|generation| after(page, generation)[(SIDE * SIDE / 2) as usize]);
        assert_eq!([0, 1, 2, 3].map(middle), [[1, 0], [1, 1], [1, 0], [0, 1]]);
        let period = |page| (1..40).find(|&generations| after(page, generations) == after(page, 0));
        assert_eq!([4, 5, 6].map(period), [Some(1), Some(2), Some(28)]);
    }
}
