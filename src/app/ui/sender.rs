//! Where the interface sends what the user does.

use std::fmt::Display;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{MessageWriter, ResMut};
use bevy_egui::egui::{Button, Response, Ui};

use super::widgets::{self, ResponseExt};
use crate::app::action::{Action, ValueAction};
use crate::app::notices::{Notices, Severity};
use crate::seed::LibraryPattern;

#[derive(SystemParam)]
pub struct Sender<'w> {
    actions: MessageWriter<'w, Action>,
    values: MessageWriter<'w, ValueAction>,
    notices: ResMut<'w, Notices>,
}

impl Sender<'_> {
    pub fn send(&mut self, action: Action) {
        self.actions.write(action);
    }

    /// Sends the action, if there is one.
    pub fn send_value(&mut self, action: impl Into<Option<ValueAction>>) {
        self.values.write_batch(action.into());
    }

    pub fn report_error(&mut self, error: impl Display) {
        self.notices.post(Severity::Error, error);
    }

    /// Gives a widget its action's tooltip, and sends the action when it is clicked.
    pub fn send_on_click(&mut self, response: Response, action: Action) {
        if response.tooltip_with_keys(action.info().tooltip, &[action]).clicked() {
            self.send(action);
        }
    }

    pub fn switch(&mut self, ui: &mut Ui, action: Action, is_on: bool) {
        self.send_on_click(widgets::switch(ui, action.info().label, is_on), action);
    }

    pub fn icon_button(&mut self, ui: &mut Ui, action: Action, is_on: bool) {
        let info = action.info();
        self.send_on_click(widgets::icon_button(ui, info.icon, info.label, is_on), action);
    }

    /// An icon button that a screen reader calls off while it is not on.
    pub fn toggle_button(&mut self, ui: &mut Ui, action: Action, is_on: bool) {
        let info = action.info();
        let button = widgets::icon_button(ui, info.icon, info.label, is_on);
        widgets::report_toggled(&button, is_on);
        self.send_on_click(button, action);
    }

    /// A button with the action's icon and label, of a given width.
    pub fn button(&mut self, ui: &mut Ui, action: Action, width: f32) {
        let response = ui.add_sized([width, widgets::control_height(ui)], widgets::action_button(action));
        self.send_on_click(response.named(action.info().label), action);
    }

    /// A small button without a background, to suit a heading.
    pub fn heading_button(&mut self, ui: &mut Ui, action: Action, text: &str) {
        let response = ui.add(Button::new(widgets::muted(text).size(12.0)).frame_when_inactive(false));
        self.send_on_click(response.named(action.info().label), action);
    }

    pub fn menu_item(&mut self, ui: &mut Ui, action: Action, is_on: bool) {
        let shortcut = widgets::muted(widgets::shortcut_text(ui.ctx(), action).unwrap_or_default());
        let response = ui.add(widgets::action_button(action).gap(10.0).right_text(shortcut).selected(is_on));
        if response.clicked() {
            ui.close();
        }
        self.send_on_click(response.named(action.info().label), action);
    }
}

/// What choosing a pattern of the library does. A soup is a whole scene, so it is never a stamp.
pub fn pattern_action(pattern: &'static LibraryPattern, is_stamping: bool) -> ValueAction {
    if is_stamping && pattern.soup_rule().is_none() {
        ValueAction::Stamp(pattern)
    } else {
        ValueAction::LibraryPattern(pattern)
    }
}
