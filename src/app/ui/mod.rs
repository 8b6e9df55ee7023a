//! The interface around the canvas. It shows the state and sends commands, and changes nothing else.

#[path = "tabs/analyse.rs"]
mod analyse;
#[path = "bars/status.rs"]
mod bars;
#[path = "tabs/crop.rs"]
mod crop;
mod dialogs;
#[path = "dialogs/export.rs"]
mod export;
#[path = "overlays/objects.rs"]
mod inspect;
#[path = "input/keys.rs"]
mod keys;
#[path = "tabs/look.rs"]
mod look;
#[path = "bars/menus.rs"]
mod menus;
#[path = "overlays/editing.rs"]
mod overlay;
#[path = "tabs/library.rs"]
mod patterns;
#[path = "tabs/picture.rs"]
mod picture;
#[path = "input/pointer.rs"]
mod pointer;
#[path = "tabs/rule.rs"]
mod rule;
#[path = "dialogs/search.rs"]
mod search;
#[path = "dialogs/share.rs"]
mod share;
mod style;
#[path = "bars/timeline.rs"]
mod timeline;
#[path = "overlays/toasts.rs"]
mod toasts;
#[path = "bars/tools.rs"]
mod tools;
#[path = "dialogs/tour.rs"]
mod tour;
#[path = "bars/transport.rs"]
mod transport;
mod widgets;
#[path = "tabs/world.rs"]
mod world;

use std::fmt::Display;

use bevy::asset::AssetEventSystems;
use bevy::ecs::system::SystemParam;
use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy_egui::egui::{self, Frame, Margin, Panel, ScrollArea, Ui, UiBuilder};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPostUpdateSet, EguiPreUpdateSet, EguiPrimaryContextPass};

use super::action::{Action, ValueAction};
use super::analyst::{Analyser, Inspector, PopulationPlot};
use super::appearance::Appearance;
use super::camera::{CameraGesture, ViewCamera};
use super::editor::{Editor, Stroke, Tool};
use super::export::Exporter;
use super::files::Files;
use super::gliders::Gliders;
use super::notices::{Notices, Severity};
use super::picture::PictureSeed;
use super::playback::Playback;
use super::preview::PicturePreview;
use super::scenes::{Loader, Recipe};
use super::share::ShareLink;
use super::simulation::{Simulation, new_undo_group};
use super::store::Store;

/// In a narrower window, in points, the panel is a sheet at the bottom.
const NARROW: f32 = 760.0;
/// In a lower one, as on a phone on its side, the tools scroll and a narrow one has no timeline.
const SHORT: f32 = 480.0;

/// The least room that the interface is laid out in.
const SMALLEST: egui::Vec2 = egui::vec2(320.0, 280.0);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        // Otherwise a letter's first frame may come before the texture that holds it.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(PreUpdate, keys::keep_chords.before(InputSystems))
        .add_systems(
            PreUpdate,
            keys::drop_idle_modifiers
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(EguiPrimaryContextPass, show);
}

/// What the interface reads, and where it sends what the user does.
#[derive(SystemParam)]
pub(super) struct Desk<'w, 's> {
    grid: Res<'w, Simulation>,
    playback: Res<'w, Playback>,
    recipe: Res<'w, Recipe>,
    loader: ResMut<'w, Loader>,
    picture: Res<'w, PictureSeed>,
    previewer: Res<'w, PicturePreview>,
    gliders: Res<'w, Gliders>,
    exporter: ResMut<'w, Exporter>,
    sharer: ResMut<'w, ShareLink>,
    look: Res<'w, Appearance>,
    editor: ResMut<'w, Editor>,
    store: ResMut<'w, Store>,
    analyst: Res<'w, Analyser>,
    sight: ResMut<'w, Inspector>,
    plot: ResMut<'w, PopulationPlot>,
    viewer: ResMut<'w, ViewCamera>,
    files: ResMut<'w, Files>,
    notices: ResMut<'w, Notices>,
    commands: MessageWriter<'w, Action>,
    changes: MessageWriter<'w, ValueAction>,
    moves: MessageWriter<'w, CameraGesture>,
    strokes: MessageWriter<'w, Stroke>,
    state: Local<'s, State>,
}

/// What only the interface remembers.
#[derive(Default)]
pub(super) struct State {
    /// Whether the style that is installed is the light one.
    styled: Option<bool>,
    narrow: bool,
    /// The window's, when the panel was last shown.
    height: f32,
    tab: Tab,
    sheet_open: bool,
    help_open: bool,
    asks_to_forget: bool,
    offers_tour: bool,
    tour: Option<tour::Tour>,
    search: Option<search::Search>,
    has_chosen_tool: bool,
    /// The row of the census that was last flown to, and which of its objects.
    flown: Option<(usize, usize)>,
    /// The generation that the timeline is being dragged to.
    scrubbed: Option<u128>,
    /// The generation that is being typed.
    go_to: Option<String>,
    /// The cell under the pointer.
    hovered: Option<[i64; 2]>,
    gesture: pointer::Gesture,
    previews: picture::Textures,
    screen: export::Screen,
    shelf: patterns::Shelf,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    World,
    Patterns,
    Picture,
    Look,
    Analyse,
}

impl Desk<'_, '_> {
    fn send(&mut self, command: Action) {
        match command {
            Action::Cancel => self.state.gesture = default(),
            Action::Help => self.state.help_open ^= true,
            Action::ForgetEarlier => self.state.asks_to_forget = true,
            Action::GoTo => self.state.go_to = Some(String::new()),
            Action::Search => self.state.search = Some(default()),
            Action::Tour => (self.state.tour, self.state.offers_tour) = (Some(default()), false),
            Action::Pencil | Action::Mirror => self.state.has_chosen_tool = true,
            _ => {}
        }
        self.commands.write(command);
    }

    /// Sends the change, if there is one.
    fn change(&mut self, change: impl Into<Option<ValueAction>>) {
        self.changes.write_batch(change.into());
    }

    /// What was typed, or else a notice of what is wrong with it.
    fn accept<T>(&mut self, what: &str, typed: Option<Result<T, impl Display>>) -> Option<T> {
        typed?.inspect_err(|error| self.notices.post(Severity::Error, format!("{what}: {error}"))).ok()
    }

    /// Likewise sends the change that was typed.
    fn submit(&mut self, what: &str, typed: Option<Result<ValueAction, impl Display>>) {
        let change = self.accept(what, typed);
        self.change(change);
    }

    /// Gives a widget its command's tooltip, and sends the command when it is clicked.
    fn wire(&mut self, response: egui::Response, command: Action) {
        if widgets::tip(response, command.info().tooltip, &[command]).clicked() {
            self.send(command);
        }
    }
}

fn show(mut contexts: EguiContexts, mut desk: Desk) -> Result {
    draw(contexts.ctx_mut()?, &mut desk);
    Ok(())
}

pub(super) fn draw(ctx: &egui::Context, desk: &mut Desk) {
    let styled = desk.state.styled.replace(desk.look.light_interface);
    if styled != desk.state.styled {
        style::install(ctx, desk.look.light_interface);
    }
    // A large interface in a small window would hide the way back to a smaller one.
    let room = (ctx.viewport_rect().size() * ctx.zoom_factor() / SMALLEST).min_elem();
    ctx.set_zoom_factor(desk.look.interface_scale.min((room * 10.0 - 0.01).floor() / 10.0).max(0.5));
    if styled.is_none() {
        desk.state.offers_tour = !std::mem::replace(&mut desk.store.settings.tour_offered, true);
        // Fonts take effect in the next pass.
        style::install_fonts(ctx);
        return;
    }
    follow_gesture(ctx, desk);
    keys::release_together(ctx);
    desk.editor.copied.take().into_iter().for_each(|text| ctx.copy_text(text));
    desk.state.has_chosen_tool |= desk.editor.tool != Tool::Pencil;
    let window = ctx.viewport_rect();
    if (window.size() / SMALLEST).min_elem() < 1.0 {
        return;
    }
    desk.state.narrow = window.width() < NARROW;
    style::set_touch_sized(ctx, desk.state.narrow);
    // Asked before the widgets run: the key or click that closes a field or a menu must do nothing more.
    let covered = egui::Popup::is_any_open(ctx)
        || desk.state.help_open
        || desk.state.asks_to_forget
        || desk.exporter.is_open
        || desk.sharer.is_open
        || desk.editor.paste_conflict.is_some()
        || desk.state.tour.is_some()
        || desk.state.search.is_some()
        || desk.state.go_to.is_some()
        || desk.files.prompt.is_some();
    let was_typing = ctx.text_edit_focused();

    let ui = &mut Ui::new(
        ctx.clone(),
        "window".into(),
        UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(window),
    );
    if !desk.look.full_screen {
        panels(ui, desk);
    }
    let canvas = ui.available_rect_before_wrap();
    pointer::canvas(ui, canvas, covered, desk);
    if !desk.look.full_screen {
        tools::options(ctx, canvas, desk);
        if desk.state.offers_tour {
            tour::offer(ctx, canvas, desk);
        }
    } else if crate::IN_BROWSER {
        // A phone has no key to bring the panels back.
        let corner = egui::Area::new("way back".into()).anchor(egui::Align2::RIGHT_TOP, [-8.0, 8.0]);
        corner.show(ctx, |ui| bars::icon_command(ui, desk, Action::FullScreen, false));
    }
    toasts::show(ctx, canvas, desk);
    dialogs::show(ctx, desk);
    if !covered && !was_typing && !ctx.text_edit_focused() {
        for command in keys::pressed(ctx) {
            // Two keys act on what is in hand, if anything is.
            desk.send(match command {
                Action::Step if desk.editor.tool == Tool::Stamp && desk.state.hovered.is_some() => {
                    Action::StepStamp
                }
                Action::Clear if desk.editor.selection.is_some() => Action::ClearSelection,
                other => other,
            });
        }
    }
}

/// All that one click, drag or key asks for is one step to undo.
fn follow_gesture(ctx: &egui::Context, desk: &mut Desk) {
    let (begins, goes_on) = ctx.input(|input| {
        let has_key =
            input.events.iter().any(|event| matches!(event, egui::Event::Key { pressed: true, .. }));
        (input.pointer.any_pressed() || has_key, input.pointer.any_down() || input.pointer.any_released())
    });
    desk.loader.gesture = if begins { new_undo_group() } else { desk.loader.gesture.filter(|_| goes_on) };
}

fn panels(ui: &mut Ui, desk: &mut Desk) {
    let height = ui.available_height();
    let bar = |panel: Panel, size: f32, x: i8| {
        panel
            .resizable(false)
            .exact_size(size)
            .frame(Frame::new().fill(style::colours().panel).inner_margin(Margin::symmetric(x, 0)))
    };
    bar(Panel::top("menus"), if desk.state.narrow { 48.0 } else { 44.0 }, 8)
        .show(ui, |ui| menus::show(ui, desk));
    bar(Panel::bottom("status"), 26.0, 16).show(ui, |ui| bars::status(ui, desk));
    if !desk.state.narrow {
        bar(Panel::right("panel"), 320.0, 0).show(ui, |ui| tabs(ui, desk));
    } else if desk.state.sheet_open {
        bar(Panel::bottom("sheet"), (height * 0.45).round(), 0).show(ui, |ui| tabs(ui, desk));
    }
    bar(Panel::bottom("transport"), 64.0, 8).show(ui, |ui| transport::show(ui, desk));
    if !desk.state.narrow {
        bar(Panel::left("tools"), 52.0, 8).show(ui, |ui| match height < SHORT {
            true => _ = ScrollArea::vertical().show(ui, |ui| tools::bar(ui, desk)),
            false => tools::bar(ui, desk),
        });
    } else if !desk.state.sheet_open {
        if height >= SHORT {
            bar(Panel::bottom("timeline"), 44.0, 8).show(ui, |ui| timeline::show(ui, desk, 43.0));
        }
        bar(Panel::bottom("tool row"), 52.0, 8).show(ui, |ui| tools::bar(ui, desk));
    }
}

fn tabs(ui: &mut Ui, desk: &mut Desk) {
    let tabs = [
        (Tab::World, "World", "Speed, soup, grid and pictures"),
        (Tab::Patterns, "Patterns", "The library: guns, spaceships, oscillators and more"),
        (Tab::Picture, "Picture", "Crop, methods, words and gliders"),
        (Tab::Look, "Look", "Themes, colours, grid lines and motion"),
        (Tab::Analyse, "Analyse", "When it settles, plots, and a census of what it leaves"),
    ];
    ui.spacing_mut().item_spacing.y = 0.0;
    widgets::tabs(ui, &mut desk.state.tab, &tabs);
    let content: fn(&mut Ui, &mut Desk) = match desk.state.tab {
        Tab::World => |ui, desk| {
            world::show(ui, desk);
            picture::show_short(ui, desk);
        },
        // Its search field stays in place.
        Tab::Patterns => return patterns::show(ui, desk),
        Tab::Picture => picture::show,
        Tab::Look => look::show,
        Tab::Analyse => analyse::show,
    };
    ScrollArea::vertical().id_salt(desk.state.tab as u8).auto_shrink(false).show(ui, |ui| {
        content(ui, desk);
        // A phone's keyboard has just taken some of the room, perhaps from the field that it is for.
        let height = ui.ctx().viewport_rect().height();
        let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
        if let Some(field) = focused.filter(|_| height < desk.state.height) {
            ui.scroll_to_rect(field.rect, Some(egui::Align::Center));
        }
        desk.state.height = height;
    });
}
