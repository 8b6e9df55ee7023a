//! Carries a screen reader's requests to the interface. bevy_egui sends the controls the other way.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use bevy::a11y::{AccessibilityRequested, ActionRequest, ManageAccessibilityUpdates};
use bevy::prelude::*;
use bevy::window::WindowCreated;
use bevy::winit::accessibility::{WinitActionRequestHandler, WinitActionRequestHandlers};
use bevy::winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent};
use bevy_egui::egui::Event;
use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub(super) fn plugin(app: &mut App) {
    let before_pass = (describe_controls_on_request, forward_requests)
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, before_pass)
        .add_systems(Update, spawn_waker.run_if(on_message::<WindowCreated>));
}

/// Describing them takes time in every frame, so that waits for someone who asks.
fn describe_controls_on_request(
    requested: Res<AccessibilityRequested>,
    mut bevy_describes: ResMut<ManageAccessibilityUpdates>,
    mut context: Single<&mut EguiContext>,
) {
    bevy_describes.set(false);
    if requested.get() {
        context.get_mut().enable_accesskit();
    } else {
        context.get_mut().disable_accesskit();
    }
}

fn forward_requests(mut requests: MessageReader<ActionRequest>, mut input: Single<&mut EguiInput>) {
    input.events.extend(requests.read().map(|request| Event::AccessKitActionRequest(request.0.clone())));
}

/// Bevy only queues what a screen reader asks, and a sleeping window would not see it. So a thread looks.
fn spawn_waker(
    handlers: Res<WinitActionRequestHandlers>,
    requested: Res<AccessibilityRequested>,
    proxy: Res<EventLoopProxyWrapper>,
) {
    for queue in handlers.values().map(Arc::downgrade) {
        let requested = requested.clone();
        let proxy = (**proxy).clone();
        std::thread::spawn(move || wake_on_requests(&queue, &requested, &proxy));
    }
}

/// Returns once the window is gone.
fn wake_on_requests(
    queue: &Weak<Mutex<WinitActionRequestHandler>>,
    requested: &AccessibilityRequested,
    proxy: &EventLoopProxy<WinitUserEvent>,
) {
    let mut was_requested = false;
    while let Some(is_waiting) =
        queue.upgrade().map(|queue| queue.lock().is_ok_and(|queue| !queue.is_empty()))
    {
        let is_requested = requested.get();
        if is_waiting || is_requested != was_requested {
            let _ = proxy.send_event(WinitUserEvent::WakeUp);
        }
        was_requested = is_requested;
        std::thread::sleep(POLL_INTERVAL);
    }
}
