//! The language that the player has chosen.

use std::sync::Arc;

use bevy::prelude::*;

use crate::content::Library;
use crate::content::language::Language;
use crate::frame::FramePhase;
use crate::state::settings::{ContentName, Settings};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ActiveLanguage>().add_systems(
        Update,
        choose
            .in_set(ChooseLanguage)
            .after(FramePhase::Follow)
            .before(FramePhase::Draw),
    );
}

#[derive(Resource, Clone, Deref)]
pub struct ActiveLanguage(pub Arc<Language>);

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ChooseLanguage;

impl FromWorld for ActiveLanguage {
    fn from_world(world: &mut World) -> Self {
        Self(
            world
                .resource::<Library>()
                .languages
                .chosen(ContentName::SYSTEM)
                .clone(),
        )
    }
}

fn choose(settings: Single<&Settings>, library: Res<Library>, mut active: ResMut<ActiveLanguage>) {
    let chosen = library.languages.chosen(settings.language);
    if !Arc::ptr_eq(chosen, &active.0) {
        active.0 = chosen.clone();
    }
}
