//! The user's own choices as a Bevy resource.

use bevy::prelude::*;

use crate::session::Preferences;

#[derive(Resource, Deref, DerefMut)]
pub struct UserPreferences(pub Preferences);
