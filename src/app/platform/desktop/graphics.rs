//! Chooses the graphics backend: Vulkan, Metal or DirectX 12 where there is a driver, and otherwise OpenGL.

use std::sync::Arc;

use bevy::prelude::default;
use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::tasks::block_on;
use wgpu::{Adapter, Backends, Device, DeviceDescriptor, DeviceType, Instance, InstanceDescriptor, Queue};
use winit::event_loop::OwnedDisplayHandle;

use super::requirements::MissingRequirement;

/// How Bevy is to set up its renderer. It would panic where this returns an error.
pub fn render_creation(display: OwnedDisplayHandle) -> Result<RenderCreation, MissingRequirement> {
    let settings = WgpuSettings::default();
    let allowed = settings.backends.unwrap_or_default();
    let primary_backends = allowed & Backends::PRIMARY;
    let primary = find_adapter(&Instance::new(InstanceDescriptor {
        backends: primary_backends,
        ..InstanceDescriptor::new_without_display_handle()
    }))
    .filter(|adapter| request_device(adapter).is_some());
    if primary.as_ref().is_none_or(is_software) {
        // Bevy's own instance would not know the display, and OpenGL could then draw into no window.
        let instance = Instance::new(InstanceDescriptor {
            backends: allowed & Backends::GL,
            flags: settings.instance_flags,
            ..InstanceDescriptor::new_with_display_handle(Box::new(display))
        });
        let open_gl = find_adapter(&instance).filter(|adapter| primary.is_none() || !is_software(adapter));
        if let Some(creation) = open_gl.and_then(|adapter| open_device(instance, adapter)) {
            return Ok(creation);
        }
    }
    primary.ok_or(MissingRequirement::Adapter)?;
    Ok(WgpuSettings { backends: Some(primary_backends), ..settings }.into())
}

fn find_adapter(instance: &Instance) -> Option<Adapter> {
    block_on(instance.request_adapter(&default())).ok()
}

fn is_software(adapter: &Adapter) -> bool {
    adapter.get_info().device_type == DeviceType::Cpu
}

/// With no optional features, as in a page. A driver may list an adapter that it cannot open.
fn request_device(adapter: &Adapter) -> Option<(Device, Queue)> {
    let descriptor = DeviceDescriptor { required_limits: adapter.limits(), ..default() };
    block_on(adapter.request_device(&descriptor)).ok()
}

fn open_device(instance: Instance, adapter: Adapter) -> Option<RenderCreation> {
    let (device, queue) = request_device(&adapter)?;
    Some(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}
