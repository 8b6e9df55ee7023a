//! Describes the controls to the page, which copies them into elements that a screen reader can find.
//! AccessKit has no adapter for browsers.

use std::collections::HashMap;
use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::Event;
use bevy_egui::egui::accesskit::{self, ActionRequest, Node, NodeId, Role, Toggled, TreeId, TreeUpdate};
use bevy_egui::{EguiContext, EguiOutput, EguiPostUpdateSet};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::inbox::input;
use crate::app::simulation::Simulation;

/// While a run changes the figures in every frame, the page hears of them only so often.
const RUNNING_INTERVAL: Duration = Duration::from_millis(500);

#[wasm_bindgen(raw_module = "./controls.js")]
extern "C" {
    #[wasm_bindgen(js_name = showControls)]
    fn show_controls(json: &str);
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, describe.after(EguiPostUpdateSet::ProcessOutput));
}

/// A control or a text, in the words of ARIA.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Control<'a> {
    /// As text, since JavaScript's numbers have too few bits.
    id: String,
    role: &'static str,
    name: Option<&'a str>,
    value: Option<&'a str>,
    description: Option<&'a str>,
    is_on: Option<bool>,
    is_expanded: Option<bool>,
    is_disabled: bool,
    is_live: bool,
    has_focus: bool,
    /// The least, the present and the greatest value.
    range: Option<[f64; 3]>,
    /// Left, top, width and height, in the page's pixels.
    place: [f64; 4],
    children: Vec<Control<'a>>,
}

/// `None` for what only lays others out.
fn aria_role(role: Role) -> Option<&'static str> {
    Some(match role {
        Role::Application => "application",
        Role::Button | Role::ColorWell => "button",
        Role::CheckBox => "checkbox",
        Role::ComboBox => "combobox",
        Role::Dialog => "dialog",
        Role::Image => "img",
        Role::Label | Role::Status => "text",
        Role::ProgressIndicator => "progressbar",
        Role::RadioButton => "radio",
        Role::Slider => "slider",
        Role::Switch => "switch",
        Role::Tab => "tab",
        Role::TextInput => "textbox",
        _ => return None,
    })
}

struct Tree<'a> {
    nodes: HashMap<NodeId, &'a Node>,
    focus: NodeId,
    /// The page's pixels in a point.
    scale: f64,
}

impl<'a> Tree<'a> {
    /// The control that a node is, or else the controls in it.
    fn controls(&self, id: NodeId) -> Vec<Control<'a>> {
        let Some(&node) = self.nodes.get(&id) else { return Vec::new() };
        let children = node.children().iter().flat_map(|&child| self.controls(child)).collect();
        let Some(role) = aria_role(node.role()) else { return children };
        let bounds = node.bounds().unwrap_or_default();
        let range = || Some([node.min_numeric_value()?, node.numeric_value()?, node.max_numeric_value()?]);
        vec![Control {
            id: id.0.to_string(),
            role,
            name: node.label(),
            value: node.value(),
            description: node.description(),
            is_on: node.toggled().map(|toggled| toggled == Toggled::True).or(node.is_selected()),
            is_expanded: node.is_expanded(),
            is_disabled: node.is_disabled(),
            is_live: node.live().is_some(),
            has_focus: id == self.focus,
            range: range(),
            place: [bounds.x0, bounds.y0, bounds.width(), bounds.height()]
                .map(|points| (points * self.scale).round()),
            children,
        }]
    }
}

fn to_json(update: &TreeUpdate, scale: f64) -> Option<String> {
    let nodes = update.nodes.iter().map(|(id, node)| (*id, node)).collect();
    let tree = Tree { nodes, focus: update.focus, scale };
    serde_json::to_string(&tree.controls(update.tree.as_ref()?.root)).ok()
}

#[derive(Default)]
struct Described {
    json: String,
    time: Duration,
    focus: Option<NodeId>,
}

fn describe(
    context: Single<(&mut EguiContext, &EguiOutput)>,
    simulation: Res<Simulation>,
    time: Res<Time<Real>>,
    mut last: Local<Described>,
) {
    let (mut context, output) = context.into_inner();
    let ctx = context.get_mut();
    ctx.enable_accesskit();
    let Some(update) = &output.platform_output.accesskit_update else { return };
    let is_due = !simulation.playback().is_playing()
        || last.focus != Some(update.focus)
        || time.elapsed() >= last.time + RUNNING_INTERVAL;
    if !is_due {
        return;
    }
    let Some(json) = to_json(update, ctx.zoom_factor().into()) else { return };
    if json != last.json {
        show_controls(&json);
    }
    *last = Described { json, time: time.elapsed(), focus: Some(update.focus) };
}

/// A screen reader has pressed a control, or with `focuses` has gone to one.
#[wasm_bindgen]
pub fn use_control(id: &str, focuses: bool) {
    let Ok(id) = id.parse() else { return };
    let action = if focuses { accesskit::Action::Focus } else { accesskit::Action::Click };
    let request = ActionRequest { action, target_tree: TreeId::ROOT, target_node: NodeId(id), data: None };
    input(Event::AccessKitActionRequest(request));
}
