//! What the page hands to the app between two frames.

use std::cell::RefCell;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy::winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent};
use bevy_egui::egui::Event;
use bevy_egui::{EguiInput, EguiPreUpdateSet};
use wasm_bindgen::prelude::*;

use crate::app::action::ValueAction;
use crate::app::appearance::Appearance;
use crate::app::clipboard::TextCopied;
use crate::app::files::Files;
use crate::app::notices::{Notices, Severity};
use crate::disk;

type WorldChange = Box<dyn FnOnce(&mut World)>;

thread_local! {
    static INBOX: RefCell<Vec<WorldChange>> = RefCell::default();
    static WAKER: RefCell<Option<EventLoopProxy<WinitUserEvent>>> = RefCell::default();
}

pub(super) fn plugin(app: &mut App) {
    let deliver = deliver.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
    app.add_systems(Startup, keep_waker).add_systems(PreUpdate, deliver);
}

fn keep_waker(proxy: Res<EventLoopProxyWrapper>) {
    WAKER.set(Some((**proxy).clone()));
}

pub(super) fn deliver(world: &mut World) {
    for change in INBOX.take() {
        change(world);
    }
}

pub(super) fn post(change: impl FnOnce(&mut World) + 'static) {
    INBOX.with_borrow_mut(|inbox| inbox.push(Box::new(change)));
    // Before the app runs there is nobody to wake.
    if let Some(waker) = WAKER.with_borrow(Clone::clone) {
        let _ = waker.send_event(WinitUserEvent::WakeUp);
    }
}

fn send(action: ValueAction) {
    post(|world| {
        world.write_message(action);
    });
}

/// An event for the interface.
pub(super) fn input(event: Event) {
    post(move |world| {
        for mut input in world.query::<&mut EguiInput>().iter_mut(world) {
            input.events.push(event.clone());
        }
    });
}

/// A file that was chosen, dropped or pasted.
#[wasm_bindgen]
pub fn open_file(name: &str, bytes: Vec<u8>, as_picture: bool) {
    let path = PathBuf::from(name);
    disk::receive(path.clone(), bytes);
    send(if as_picture { ValueAction::OpenPicture(path) } else { ValueAction::Open(path) });
}

/// A link, or text that was dropped or pasted outside a field.
#[wasm_bindgen]
pub fn open_text(text: String) {
    send(ValueAction::Paste(text));
}

/// The clipboard has taken a text.
#[wasm_bindgen]
pub fn copied(text: String) {
    post(|world| world.trigger(TextCopied(text)));
}

/// A file is being dragged over the page, or is no longer.
#[wasm_bindgen]
pub fn hover(is_over: bool) {
    post(move |world| world.resource_mut::<Files>().hovering = is_over);
}

/// A pinch on a trackpad, where the browser makes no wheel of that.
#[wasm_bindgen]
pub fn pinch(factor: f32) {
    input(Event::Zoom(factor));
}

/// The browser has left full screen by itself.
#[wasm_bindgen]
pub fn leave_full_screen() {
    post(|world| world.resource_mut::<Appearance>().full_screen = false);
}

/// Something that the browser refused.
#[wasm_bindgen]
pub fn report(text: String) {
    post(|world| world.resource_mut::<Notices>().post(Severity::Error, text));
}
