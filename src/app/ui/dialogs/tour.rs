//! A short tour of the rules, on small live examples, and the notice that offers it once.

use std::time::Duration;

use bevy_egui::egui::{
    Align, Align2, Area, Context, Frame, Key, Layout, Margin, Order, Rect, Sense, Stroke, StrokeKind, Ui,
    Vec2, vec2,
};

use super::Desk;
use super::style::colours;
use super::widgets::{self, muted};
use crate::app::action::Action;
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
    began: Option<f64>,
}

impl Page {
    /// The states of the example's cells, row by row.
    fn after(&self, generations: u128, limits: Limits) -> Vec<u8> {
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

/// It stands still in a corner, and leaves the keyboard alone.
pub fn offer(ctx: &Context, canvas: Rect, desk: &mut Desk) {
    let area = Area::new("tour offer".into()).order(Order::Middle).fade_in(false).pivot(Align2::RIGHT_BOTTOM);
    area.fixed_pos(canvas.right_bottom() - Vec2::splat(16.0)).show(ctx, |ui| {
        Frame::popup(ui.style()).inner_margin(Margin::symmetric(12, 8)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label("New to Life?");
                desk.wire(widgets::primary(ui, Action::Tour.info().label, 112.0), Action::Tour);
                desk.state.offers_tour &=
                    !widgets::tip(ui.button("No, thanks"), "It stays in the Help menu", &[]).clicked();
            });
        });
    });
}

pub fn dialog(ui: &mut Ui, desk: &mut Desk) {
    let Some(tour) = &mut desk.state.tour else { return };
    let (page, now) = (&PAGES[tour.page], ui.input(|input| input.time));
    let elapsed = now - *tour.began.get_or_insert(now);
    // A glider is round the torus after four generations a cell.
    let generation = if page.is_rule {
        (elapsed / 1.8) as u128 % 2
    } else {
        (elapsed * 3.0) as u128 % u128::from(4 * SIDE)
    };
    ui.ctx().request_repaint_after(Duration::from_millis(60));
    widgets::row(ui, 20.0, bevy_egui::egui::RichText::new(page.title).heading(), |ui| {
        ui.label(muted(format!("{} of {}", tour.page + 1, PAGES.len())))
    });
    ui.vertical_centered(|ui| {
        example(ui, page, &page.after(generation, desk.grid.limits));
        let caption = if page.is_rule {
            ["Now", "One generation later"][generation as usize].to_owned()
        } else {
            format!("Generation {generation}")
        };
        ui.label(muted(caption).size(12.0));
    });
    ui.allocate_ui(vec2(ui.available_width(), 52.0), |ui| {
        ui.set_min_height(52.0);
        ui.label(page.text);
    });

    let is_last = tour.page + 1 == PAGES.len();
    let pressed = |key| ui.input(|input| input.key_pressed(key));
    let (mut on, mut back) = (
        pressed(Key::ArrowRight) && !is_last
            || pressed(Key::Enter) && ui.memory(|memory| memory.focused().is_none()),
        pressed(Key::ArrowLeft),
    );
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), widgets::height(ui)),
        Layout::right_to_left(Align::Center),
        |ui| {
            on |= widgets::primary(ui, if is_last { "Done" } else { "Next" }, 88.0).clicked();
            let button = ui.button(if tour.page == 0 { "Close" } else { "Back" }).clicked();
            back |= button;
            if on && is_last || button && tour.page == 0 {
                ui.close();
            }
        },
    );
    if on != back {
        *tour = Tour {
            page: if on { (tour.page + 1).min(PAGES.len() - 1) } else { tour.page.saturating_sub(1) },
            began: None,
        };
    }
}

fn example(ui: &mut Ui, page: &Page, states: &[u8]) {
    const CELL: f32 = 28.0;
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(CELL * SIDE as f32), Sense::hover());
    let (painter, around) =
        (ui.painter(), |cells: f32| Rect::from_center_size(rect.center(), Vec2::splat(cells * CELL)));
    painter.rect_filled(rect.expand(4.0), 8, colours().well);
    if page.is_rule {
        painter.rect_filled(around(3.0), 8, colours().raised);
        painter.rect_stroke(around(1.0), 6, Stroke::new(2.0, colours().warning), StrokeKind::Middle);
    }
    for ((x, y), &state) in life::Rect::centred(SIDE.into(), SIDE.into()).cells().zip(states) {
        let (radius, fill) =
            if state == 1 { (0.38 * CELL, colours().accent) } else { (2.0, colours().hovered) };
        painter.circle_filled(rect.center() + vec2(x as f32, y as f32) * CELL, radius, fill);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_does_what_its_page_says() {
        let after = |page: usize, generations| PAGES[page].after(generations, Limits::default());
        let middle = |page| [0, 1].map(|generation| after(page, generation)[(SIDE * SIDE / 2) as usize]);
        assert_eq!([0, 1, 2, 3].map(middle), [[1, 0], [1, 1], [1, 0], [0, 1]]);
        let period = |page| (1..40).find(|&generations| after(page, generations) == after(page, 0));
        assert_eq!([4, 5, 6].map(period), [Some(1), Some(2), Some(28)]);
    }
}
