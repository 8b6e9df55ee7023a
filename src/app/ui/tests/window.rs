//! The interface in `egui_kittest`, over an app without a screen.

use std::ops::{Deref, DerefMut};

use bevy::math::DVec2;
use bevy_egui::egui::accesskit::{Action, Role, Toggled};
use bevy_egui::egui::{
    Context, Event, Key, Modifiers, PointerButton, Pos2, Rect, Response, Shape, TouchDeviceId, TouchId,
    TouchPhase, Vec2, vec2,
};
use egui_kittest::Node;
use egui_kittest::kittest::{NodeT, Queryable, by};

use crate::app::camera::ViewCamera;
use crate::app::tests::harness::Harness;
use crate::app::ui::style::colours;
use crate::app::ui::{add_state, draw};

/// It derefs to the app. Each method that gives input returns once the app has done all that it asks for.
pub struct Window(egui_kittest::Harness<'static, Harness>);

impl Deref for Window {
    type Target = Harness;

    fn deref(&self) -> &Harness {
        self.0.state()
    }
}

impl DerefMut for Window {
    fn deref_mut(&mut self) -> &mut Harness {
        self.0.state_mut()
    }
}

impl Window {
    /// A paused soup of 60 x 40 cells, in a window so high that no tab scrolls.
    pub fn new() -> Self {
        Self::with_size(1280.0, 1000.0)
    }

    pub fn with_size(width: f32, height: f32) -> Self {
        let mut app = Harness::new();
        add_state(&mut app.app);
        let builder =
            egui_kittest::Harness::builder().with_size(vec2(width, height)).with_step_dt(1.0 / 60.0);
        let mut window = Self(builder.build_ui_state(|ui, app| draw(app.app.world_mut(), ui.ctx()), app));
        window.refresh();
        window
    }

    /// Draws a pass for each event that is waiting, and does not let the app go on.
    pub fn draw(&mut self) {
        self.0.step();
    }

    /// Lets the app and the interface catch up with each other. A new menu or dialog takes a pass to be measured.
    pub fn refresh(&mut self) -> &mut Self {
        for _ in 0..4 {
            self.draw();
            self.settle();
        }
        self
    }

    /// The topmost widget of a name whose role passes a test.
    fn find(&self, name: &str, has_role: fn(Role) -> bool) -> Option<Node<'_>> {
        let name = name.to_owned();
        let filter =
            by().predicate(move |node| has_role(node.role()) && node.label().as_ref() == Some(&name));
        self.0.query_all(filter).last()
    }

    fn find_button(&self, name: &str) -> Option<Node<'_>> {
        self.find(name, |role| !matches!(role, Role::Label | Role::TextInput | Role::Slider))
    }

    #[track_caller]
    pub fn button(&self, name: &str) -> Node<'_> {
        self.find_button(name).unwrap_or_else(|| panic!("no button is called {name:?}"))
    }

    #[track_caller]
    pub fn field(&self, name: &str) -> Node<'_> {
        self.find(name, |role| role == Role::TextInput)
            .unwrap_or_else(|| panic!("no field is called {name:?}"))
    }

    #[track_caller]
    pub fn slider(&self, name: &str) -> Node<'_> {
        self.find(name, |role| role == Role::Slider).unwrap_or_else(|| panic!("no slider is called {name:?}"))
    }

    pub fn has_button(&self, name: &str) -> bool {
        self.find_button(name).is_some()
    }

    /// Whether a label holds the text.
    pub fn shows(&self, text: &str) -> bool {
        let mut labels = self.0.query_all_by_role(Role::Label);
        labels.any(|label| label.value().is_some_and(|shown| shown.contains(text)))
    }

    /// What a screen reader is told that a plot or the timeline shows.
    #[track_caller]
    pub fn value_of(&self, name: &str) -> String {
        self.find(name, |_| true)
            .and_then(|node| node.value())
            .unwrap_or_else(|| panic!("{name:?} has no value"))
    }

    /// Clicks twice in the same place, as someone does who changes their mind.
    pub fn click_twice(&mut self, name: &str) -> &mut Self {
        let at = self.button(name).rect().center();
        self.drag(&[at]).drag(&[at])
    }

    /// All that a screen reader could press or go to.
    pub fn controls(&self) -> Vec<Node<'_>> {
        let filter = by().predicate(|node| {
            let is_usable =
                [Action::Focus, Action::Click].iter().any(|&action| node.data().supports_action(action));
            is_usable && !node.is_disabled() && !matches!(node.role(), Role::ScrollBar | Role::Label)
        });
        self.0.query_all(filter).collect()
    }

    /// The name of what has the keyboard's focus.
    pub fn focused_name(&self) -> Option<String> {
        self.0.query(by().predicate(|node| node.is_focused()))?.accesskit_node().label()
    }

    pub fn focused(&self) -> Option<Response> {
        self.0.ctx.read_response(self.0.ctx.memory(|memory| memory.focused())?)
    }

    /// Whether an outline of the accent's colour was drawn closely around a rectangle.
    pub fn has_ring_around(&self, rect: Rect) -> bool {
        self.0.output().shapes.iter().any(|clipped| match &clipped.shape {
            Shape::Rect(ring) => {
                let fits =
                    ring.rect.expand(3.0).contains_rect(rect) && rect.expand(3.0).contains_rect(ring.rect);
                fits && ring.stroke.color == colours().accent && ring.stroke.width >= 1.0
            }
            _ => false,
        })
    }

    /// Presses Tab until a control has the focus.
    #[track_caller]
    pub fn tab_to(&mut self, name: &str) -> &mut Self {
        for _ in 0..120 {
            if self.focused_name().as_deref() == Some(name) {
                return self;
            }
            self.press(Key::Tab);
        }
        panic!("Tab never comes to {name:?}");
    }

    pub fn resize(&mut self, width: f32, height: f32) -> &mut Self {
        self.0.set_size(vec2(width, height));
        self.refresh().refresh().refresh()
    }

    /// What bevy_egui sends for a finger.
    pub fn touch(&mut self, phase: TouchPhase, pos: Pos2) -> &mut Self {
        self.queue(Event::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: None });
        match phase {
            TouchPhase::Start => self.queue(Event::PointerMoved(pos)).queue(button_event(pos, true)),
            TouchPhase::Move => self.queue(Event::PointerMoved(pos)),
            TouchPhase::End => self.queue(button_event(pos, false)).queue(Event::PointerGone),
            TouchPhase::Cancel => self.queue(Event::PointerGone),
        };
        self.draw();
        self.update();
        self
    }

    /// Moves a finger in a straight line, and lifts it once it has come to rest.
    pub fn swipe(&mut self, from: Pos2, by: Vec2) -> &mut Self {
        self.touch(TouchPhase::Start, from);
        for step in 1..=20 {
            self.touch(TouchPhase::Move, from + by * (step as f32 / 12.0).min(1.0));
        }
        self.touch(TouchPhase::End, from + by).refresh()
    }

    pub fn tap(&mut self, at: Pos2) -> &mut Self {
        self.touch(TouchPhase::Start, at).touch(TouchPhase::End, at).refresh()
    }

    pub fn hold_modifiers(&mut self, modifiers: Modifiers) -> &mut Self {
        self.queue(Event::ModifiersChanged(modifiers)).refresh()
    }

    pub fn point_at(&mut self, cell: (i64, i64)) -> &mut Self {
        let at = self.centre_of(cell);
        self.queue(Event::PointerMoved(at)).refresh()
    }

    pub fn context(&self) -> &Context {
        &self.0.ctx
    }

    #[track_caller]
    pub fn is_on(&self, name: &str) -> bool {
        let button = self.button(name);
        let node = button.accesskit_node();
        node.toggled() == Some(Toggled::True) || node.is_selected() == Some(true)
    }

    #[track_caller]
    pub fn is_enabled(&self, name: &str) -> bool {
        !self.button(name).accesskit_node().is_disabled()
    }

    #[track_caller]
    pub fn field_text(&self, name: &str) -> String {
        self.field(name).value().unwrap_or_default()
    }

    /// What a dropdown shows.
    #[track_caller]
    pub fn chosen(&self, name: &str) -> String {
        self.button(name).value().unwrap_or_default()
    }

    #[track_caller]
    pub fn slider_value(&self, name: &str) -> f64 {
        self.slider(name).accesskit_node().numeric_value().unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) -> &mut Self {
        self.button(name).click();
        self.refresh()
    }

    /// Clicks on a slider, at a fraction of its length.
    #[track_caller]
    pub fn slide(&mut self, name: &str, fraction: f32) -> &mut Self {
        let at = self.slider(name).rect().lerp_inside([fraction, 0.5]);
        self.drag(&[at])
    }

    /// The same, with the button down and up again between two frames.
    #[track_caller]
    pub fn slide_briefly(&mut self, name: &str, fraction: f32) -> &mut Self {
        let at = self.slider(name).rect().lerp_inside([fraction, 0.5]);
        self.0.input_mut().events.extend([
            Event::PointerMoved(at),
            button_event(at, true),
            button_event(at, false),
        ]);
        self.refresh()
    }

    #[track_caller]
    pub fn focus_slider(&mut self, name: &str) -> &mut Self {
        self.slider(name).focus();
        self.refresh()
    }

    #[track_caller]
    pub fn click_field(&mut self, name: &str) -> &mut Self {
        self.field(name).click();
        self.refresh()
    }

    /// Replaces a field's text, and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, name: &str, text: &str) -> &mut Self {
        self.click_field(name).press_with(Modifiers::COMMAND, Key::A).type_text(text).press(Key::Enter)
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.0.event(Event::Text(text.to_owned()));
        self.refresh()
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.press_with(Modifiers::NONE, key)
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.queue_key(modifiers, key).refresh()
    }

    pub fn queue_key(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        for pressed in [true, false] {
            self.queue(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
        self
    }

    /// Adds an event to the next pass.
    pub fn queue(&mut self, event: Event) -> &mut Self {
        self.0.input_mut().events.push(event);
        self
    }

    /// Presses at the first point, and moves through the others without letting go.
    pub fn hold(&mut self, points: &[Pos2]) -> &mut Self {
        let moves = points[1..].iter().map(|&point| Event::PointerMoved(point));
        for event in [Event::PointerMoved(points[0]), button_event(points[0], true)].into_iter().chain(moves)
        {
            self.queue(event).draw();
            self.update();
        }
        self
    }

    pub fn release(&mut self, at: Pos2) -> &mut Self {
        self.queue(button_event(at, false)).refresh()
    }

    pub fn drag(&mut self, points: &[Pos2]) -> &mut Self {
        self.hold(points).release(points[points.len() - 1])
    }

    pub fn centre_of(&self, (x, y): (i64, i64)) -> Pos2 {
        let DVec2 { x, y } = self.get::<ViewCamera>().pixels_of_cell(x, y).center();
        Pos2::new(x as f32, y as f32)
    }

    pub fn drag_over_cells(&mut self, cells: &[(i64, i64)]) -> &mut Self {
        let points = Vec::from_iter(cells.iter().map(|&cell| self.centre_of(cell)));
        self.drag(&points)
    }
}

fn button_event(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}
