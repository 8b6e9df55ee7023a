//! Where each part of the interface goes, and in which order the parts run.

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, Frame, LayerId, Margin, Panel, Popup, ScrollArea, Ui, UiBuilder};

use super::state::Panels;
use super::{bars, dialogs, input, overlays, run, style, tabs, widgets};
use crate::app::appearance::Appearance;
use crate::app::lesson::Lesson;
use crate::app::preferences::UserPreferences;

/// In a narrower window, in points, the tabs are in a sheet at the bottom.
const NARROW_WIDTH: f32 = 760.0;
/// In a lower window, as on a phone on its side, the tools scroll and a narrow layout has no timeline.
const SHORT_HEIGHT: f32 = 480.0;
/// The least room that the interface is laid out in.
const MIN_SIZE: egui::Vec2 = egui::vec2(320.0, 280.0);

/// Draws one pass of the whole interface.
pub fn draw(world: &mut World, ctx: &Context) {
    let window = ctx.viewport_rect();
    let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(window);
    let is_narrow = window.width() < NARROW_WIDTH;
    apply_style(ctx, world.resource::<Appearance>(), is_narrow);
    if !style::has_fonts(ctx) {
        // They take effect in the next pass.
        style::install_fonts(ctx);
        world.run_system_cached(offer_lesson_once).expect("the app has preferences");
        return;
    }
    let ui = &mut Ui::new(ctx.clone(), "window".into(), builder);
    run(world, ui, input::group_undo_steps);

    widgets::follow_finger(ctx);
    run(world, ui, input::focus::scroll_into_view);
    if (window.size() / MIN_SIZE).min_elem() < 1.0 {
        return;
    }

    let has_dialog = dialogs::is_any_open(world);
    let mut panels = world.resource_mut::<Panels>();
    panels.is_narrow = is_narrow;
    panels.has_dialog = has_dialog;
    panels.is_covered = has_dialog || Popup::is_any_open(ctx);
    let is_full_screen = world.resource::<Appearance>().full_screen;
    if !is_full_screen {
        show_panels(world, ui);
    }
    world.resource_mut::<Panels>().canvas = ui.available_rect_before_wrap();
    run(world, ui, input::cursor::take_focus);
    run(world, ui, input::pointer::handle_canvas_input);
    run(world, ui, input::cursor::handle_keys);
    run(world, ui, input::cursor::follow_on_space);
    run(world, ui, input::cursor::describe_canvas);
    overlays::show(world, ui);
    if !is_full_screen {
        run(world, ui, bars::tools::show_options);
        run(world, ui, bars::lesson::show_offer);
    } else if crate::IN_BROWSER {
        run(world, ui, overlays::show_leave_full_screen);
    }
    run(world, ui, overlays::toasts::show);
    dialogs::show(world, ui);
    run(world, ui, input::focus::paint_ring);
    run(world, ui, input::keys::send_shortcuts);
}

fn apply_style(ctx: &Context, appearance: &Appearance, is_narrow: bool) {
    style::set_light(ctx, appearance.light_interface);
    style::set_touch_sized(ctx, is_narrow);
    // A large interface in a small window would hide the way back to a smaller one.
    let room = (ctx.viewport_rect().size() * ctx.zoom_factor() / MIN_SIZE).min_elem();
    let largest_scale = (room * 10.0 - 0.01).floor() / 10.0;
    ctx.set_zoom_factor(appearance.interface_scale.min(largest_scale).max(0.5));
}

fn offer_lesson_once(mut panels: ResMut<Panels>, mut preferences: ResMut<UserPreferences>) {
    panels.offers_lesson = !preferences.tour_offered;
    preferences.tour_offered = true;
}

fn show_panels(world: &mut World, ui: &mut Ui) {
    let &Panels { is_narrow, is_sheet_open, .. } = world.resource();
    let height = ui.available_height();
    let has_lesson = world.resource::<Lesson>().step().is_some() && !(is_narrow && is_sheet_open);
    let bar = |panel: Panel, size: f32, margin: i8| {
        let frame = Frame::new().fill(style::colours().panel).inner_margin(Margin::symmetric(margin, 0));
        panel.resizable(false).exact_size(size).frame(frame)
    };
    if is_narrow {
        bar(Panel::top("menus"), 48.0, 4).show(ui, |ui| run(world, ui, bars::menus::show_narrow));
    } else {
        bar(Panel::top("menus"), 44.0, 8).show(ui, |ui| run(world, ui, bars::menus::show));
    }
    bar(Panel::bottom("status"), 26.0, 16).show(ui, |ui| run(world, ui, bars::status::show));
    if !is_narrow {
        bar(Panel::right("panel"), 320.0, 0).show(ui, |ui| tabs::show(world, ui));
    } else if is_sheet_open {
        bar(Panel::bottom("sheet"), (height * 0.45).round(), 0).show(ui, |ui| tabs::show(world, ui));
    }
    bar(Panel::bottom("transport"), 64.0, 8).show(ui, |ui| {
        ui.horizontal_centered(|ui| {
            run(world, ui, bars::transport::show);
            if !is_narrow {
                run(world, ui, bars::timeline::show);
            }
        });
    });
    if !is_narrow {
        bar(Panel::left("tools"), 52.0, 8).show(ui, |ui| {
            if height < SHORT_HEIGHT {
                ScrollArea::vertical().show(ui, |ui| run(world, ui, bars::tools::show));
            } else {
                run(world, ui, bars::tools::show);
            }
        });
    } else if !is_sheet_open {
        if height >= SHORT_HEIGHT && !has_lesson {
            bar(Panel::bottom("timeline"), 44.0, 8).show(ui, |ui| run(world, ui, bars::timeline::show));
        }
        if !has_lesson {
            bar(Panel::bottom("tool row"), 52.0, 8).show(ui, |ui| run(world, ui, bars::tools::show));
        }
    }
    if has_lesson {
        let size = bars::lesson::height_at_width(ui.available_width());
        bar(Panel::bottom("lesson"), size, 16).show(ui, |ui| run(world, ui, bars::lesson::show));
    }
}
