//! The menu bar.

use std::path::PathBuf;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::{Align, Align2, Button, Label, Layout, Response, RichText, Sense, Ui, vec2};
use egui_phosphor::regular as icon;

use crate::app::action::Action::{self, *};
use crate::app::action::{self, ValueAction};
use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::editor::{Editor, Tool};
use crate::app::inspector::Inspector;
use crate::app::preferences::UserPreferences;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, ResponseExt, choice, muted};
use crate::paint::CellShape;

struct Menu {
    title: &'static str,
    /// Lines part the groups.
    groups: &'static [&'static [Action]],
}

const MENUS: [Menu; 5] = [
    Menu {
        title: "File",
        groups: &[
            &[Open, OpenTyped, EarlierScenes],
            &[Save, SaveTyped, Export, Share],
            &[SystemFileDialogs],
            &[Quit],
        ],
    },
    Menu {
        title: "Edit",
        groups: &[
            &[Undo, Redo],
            &[Cut, Copy, Paste, SelectAll, Clear],
            &[RotateRight, RotateLeft, FlipHorizontal, FlipVertical],
            &[InvertSelection, FillSelection, CropToSelection, SaveSelection, ExportSelection],
            &[Mirror, KeyboardCursor, ClearMarks],
            &[AddLabel, Describe],
        ],
    },
    Menu {
        title: "Run",
        groups: &[
            &[PlayPause, Step, PlayBackwards, StepBack, Restart, GoTo],
            &[Faster, Slower],
            &[NewSoup, SendGliders],
            &[SurpriseRule, MutateRule],
            &[Compare, Experiment, SoupSearch],
        ],
    },
    Menu {
        title: "View",
        groups: &[
            &[ZoomIn, ZoomOut, Fit, KeepFitting],
            &[RoundCells, PictureColours, ColourByKind, GridLines, ShowMarks, ShowLabels, ReduceMotion],
            &[LightInterface, LargerInterface, SmallerInterface, FullScreen],
        ],
    },
    Menu { title: "Help", groups: &[&[Search, Help, Lesson]] },
];
const MENU_WIDTH: f32 = 264.0;

/// Which actions are switched on, and which are possible.
#[derive(SystemParam)]
pub struct ActionStates<'w> {
    simulation: Res<'w, Simulation>,
    appearance: Res<'w, Appearance>,
    editor: Res<'w, Editor>,
    inspector: Res<'w, Inspector>,
    camera: Res<'w, ViewCamera>,
    preferences: Res<'w, UserPreferences>,
}

impl ActionStates<'_> {
    fn is_on(&self, action: Action) -> bool {
        match action {
            RoundCells => self.appearance.theme.shape == CellShape::Round,
            PictureColours => self.appearance.picture_colours,
            GridLines => self.appearance.grid_lines,
            ShowMarks => self.appearance.shows_marks && self.is_enabled(action),
            ShowLabels => self.appearance.shows_labels && self.is_enabled(action),
            ColourByKind => self.inspector.overlay,
            ReduceMotion => self.appearance.reduce_motion,
            LightInterface => self.appearance.light_interface,
            Mirror => self.editor.mirror != action::Mirror::None,
            KeepFitting => self.camera.keeps_fitting,
            SystemFileDialogs => self.preferences.system_file_dialogs,
            _ => false,
        }
    }

    fn is_enabled(&self, action: Action) -> bool {
        match action {
            Undo => self.simulation.status().can_undo,
            Redo => self.simulation.status().can_redo,
            ShowMarks | ClearMarks => self.simulation.status().rule.markers().is_some(),
            ShowLabels => self.simulation.script().is_some_and(|script| !script.annotations.is_empty()),
            _ if action.is_transform() && self.editor.tool == Tool::Stamp => true,
            _ => !action.needs_selection() || self.simulation.document().selection.is_some(),
        }
    }
}

pub fn show(InMut(ui): InMut<Ui>, states: ActionStates, mut sender: Sender) {
    ui.horizontal_centered(|ui| {
        ui.add_space(8.0);
        ui.label(RichText::new("Vivarium").font(style::strong(14.0)));
        ui.spacing_mut().item_spacing.x = 0.0;
        for menu in &MENUS {
            widgets::menu(&menu.opener(ui), MENU_WIDTH, |ui| menu.items(ui, &states, &mut sender));
        }
        ui.add_space(4.0);
        icon_buttons(ui, &[Undo, Redo], &states, &mut sender);
        ui.add_space(12.0);
        sender.send_on_click(search_button(ui, (ui.available_width() - 560.0).clamp(112.0, 320.0)), Search);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            file_buttons(ui, &mut sender);
            scene_name(ui, &states.simulation.document().name);
        });
    });
}

/// One button holds all the menus, which leaves room for what people most want on a phone.
pub fn show_narrow(
    InMut(ui): InMut<Ui>,
    states: ActionStates,
    mut sender: Sender,
    mut open_menu: Local<usize>,
) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let opener = widgets::icon_button(ui, icon::LIST, "Menu", false).tooltip("All commands");
        widgets::menu(&opener, MENU_WIDTH, |ui| {
            let tabs = Vec::from_iter(
                MENUS.iter().enumerate().map(|(index, menu)| choice(index, menu.title, menu.title)),
            );
            widgets::tab_bar(ui, &mut *open_menu, &tabs);
            MENUS[*open_menu].items(ui, &states, &mut sender);
        });
        let has_room_for_icons = ui.available_width() >= 296.0;
        for (action, label) in [(ChoosePicture, "Picture"), (Export, "Export")] {
            let info = action.info();
            let icon = if action == ChoosePicture { icon::IMAGE } else { info.icon };
            let mut button = Button::new(label);
            if has_room_for_icons {
                button = Button::new((muted(icon).size(17.0), label)).gap(4.0);
            }
            ui.spacing_mut().button_padding.x = 8.0;
            sender.send_on_click(ui.add(button.frame_when_inactive(false)).named(info.label), action);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            icon_buttons(ui, &[Search, Undo, Clear], &states, &mut sender);
        });
    });
}

fn icon_buttons(ui: &mut Ui, actions: &[Action], states: &ActionStates, sender: &mut Sender) {
    for &action in actions {
        ui.add_enabled_ui(states.is_enabled(action), |ui| sender.icon_button(ui, action, false));
    }
}

impl Menu {
    fn opener(&self, ui: &mut Ui) -> Response {
        ui.add(Button::new(muted(self.title)).frame_when_inactive(false))
    }

    fn items(&self, ui: &mut Ui, states: &ActionStates, sender: &mut Sender) {
        let groups = self.groups.iter().filter(|group| group.iter().any(is_listed));
        for (index, group) in groups.enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &action in group.iter().filter(|action| is_listed(action)) {
                ui.add_enabled_ui(states.is_enabled(action), |ui| {
                    sender.menu_item(ui, action, states.is_on(action));
                });
            }
        }
        if self.groups.iter().any(|group| group.contains(&Open)) {
            recent_files(ui, &states.preferences.recent, sender);
        }
    }
}

/// It looks like a field, and opens the search dialog.
fn search_button(ui: &mut Ui, width: f32) -> Response {
    let (rect, response) =
        widgets::custom_control(ui, vec2(width, 28.0), Sense::click(), Search.info().label);
    let colour = if response.hovered() { colours().text } else { colours().muted };
    let inner = rect.shrink2(vec2(10.0, 0.0));
    let hint = if width > 280.0 { "Search commands, patterns and rules" } else { "Search" };
    let text = format!("{}  {hint}", icon::MAGNIFYING_GLASS);
    ui.painter().rect_filled(rect, ROUNDING, colours().inset);
    ui.painter().text(inner.left_center(), Align2::LEFT_CENTER, text, style::text(12.5), colour);
    ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, "/", style::text(12.5), colour);
    response
}

/// As many as there is room for.
fn file_buttons(ui: &mut Ui, sender: &mut Sender) {
    for action in [Share, Export, Save, Open] {
        if ui.available_width() > 110.0 {
            ui.add_space(8.0);
            // In a layout of its own, or the icon would follow the label.
            let layout = Layout::left_to_right(Align::Center).with_main_justify(true);
            let button = ui.allocate_ui_with_layout(vec2(94.0, 28.0), layout, |ui| {
                ui.add(widgets::action_button(action))
            });
            sender.send_on_click(button.inner.named(action.info().label), action);
        }
    }
}

fn scene_name(ui: &mut Ui, name: &str) {
    if ui.available_width() > 80.0 {
        ui.add_space(16.0);
        let room = vec2(ui.available_width() - 12.0, 28.0);
        ui.allocate_ui_with_layout(room, *ui.layout(), |ui| ui.add(Label::new(muted(name)).truncate()));
    }
}

fn recent_files(ui: &mut Ui, paths: &[PathBuf], sender: &mut Sender) {
    if paths.is_empty() {
        return;
    }
    ui.separator();
    ui.label(muted("Recent files").size(11.0));
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let entry = widgets::menu_entry(ui, &shortened(&name, 34), "", false);
        if entry.tooltip(&path.to_string_lossy()).clicked() {
            sender.send_value(ValueAction::Open(path.clone()));
        }
    }
}

/// Only Linux may lack a file dialog of its own, so only there is one a choice.
fn is_listed(action: &Action) -> bool {
    action.is_available() && (*action != SystemFileDialogs || cfg!(target_os = "linux"))
}

fn shortened(name: &str, max_chars: usize) -> String {
    match name.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}
