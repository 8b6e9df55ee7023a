//! What the page hands to the app between two frames.

use std::cell::RefCell;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy::winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent};
use bevy_egui::egui::Event;
use bevy_egui::{EguiInput, EguiPreUpdateSet};
use wasm_bindgen::prelude::*;

use crate::app::command::Change;
use crate::app::files::Files;
use crate::app::look::Look;
use crate::app::notices::{Notices, Severity};
use crate::disk;

type HistoryRequest = Box<dyn FnOnce(&mut World)>;

thread_local! {
    static INBOX: RefCell<Vec<HistoryRequest>> = RefCell::default();
    static WAKER: RefCell<Option<EventLoopProxy<WinitUserEvent>>> = RefCell::default();
}

pub(super) fn plugin(app: &mut App) {
    let keep_waker = |proxy: Res<EventLoopProxyWrapper>| WAKER.set(Some((**proxy).clone()));
    let deliver = |world: &mut World| INBOX.take().into_iter().for_each(|errand| errand(world));
    app.add_systems(Startup, keep_waker).add_systems(
        PreUpdate,
        deliver.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
    );
}

fn post(errand: impl FnOnce(&mut World) + 'static) {
    INBOX.with_borrow_mut(|inbox| inbox.push(Box::new(errand)));
    // Before the app runs there is nobody to wake.
    WAKER
        .with_borrow(Clone::clone)
        .into_iter()
        .for_each(|waker| _ = waker.send_event(WinitUserEvent::WakeUp));
}

fn send(change: Change) {
    post(|world| _ = world.write_message(change));
}

/// An event for the interface.
pub(super) fn input(event: Event) {
    post(move |world| {
        world
            .query::<&mut EguiInput>()
            .iter_mut(world)
            .for_each(|mut input| input.events.push(event.clone()));
    });
}

/// A file that was chosen, dropped or pasted.
#[wasm_bindgen]
pub fn open_file(name: &str, bytes: Vec<u8>, as_picture: bool) {
    let path = PathBuf::from(name);
    disk::receive(path.clone(), bytes);
    send(if as_picture { Change::OpenPicture(path) } else { Change::Open(path) });
}

/// A link, or text that was dropped or pasted outside a field.
#[wasm_bindgen]
pub fn open_text(text: String) {
    send(Change::Paste(text));
}

/// A file is being dragged over the page, or is no longer.
#[wasm_bindgen]
pub fn hover(is_over: bool) {
    post(move |world| world.resource_mut::<Files>().hovering = is_over);
}

/// The browser has left full screen by itself.
#[wasm_bindgen]
pub fn leave_full_screen() {
    post(|world| world.resource_mut::<Look>().full_screen = false);
}

/// Something that the browser refused.
#[wasm_bindgen]
pub fn report(text: String) {
    post(|world| world.resource_mut::<Notices>().post(Severity::Error, text));
}
