//! Finds where each sound is, and how it reaches the head.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::SoundSource;
use super::auraliser::AuraliserHandle;
use super::propagation::Detours;
use super::room::RoomSurvey;
use super::spatial::{Arrival, Strength, arrival};
use crate::base::math::Place;
use crate::frame::Live;
use crate::state::parts::{Holder, Tern, Thing};
use crate::state::settings::{Settings, Switch};
use crate::view::Drawn;

/// Finds where sounds are.
#[derive(SystemParam)]
pub struct Sources<'w, 's> {
    objects: Query<
        'w,
        's,
        (
            &'static Transform,
            Option<&'static Place>,
            Option<&'static Tern>,
            Option<&'static Thing>,
        ),
    >,
    live: Live<'w>,
}

impl Sources<'_, '_> {
    /// It goes by the game's state where it can, because a new object has not been placed yet.
    pub fn position(&self, source: SoundSource) -> Option<Vec3> {
        match source {
            SoundSource::Close => None,
            SoundSource::At(at) => Some(at),
            SoundSource::On(object, above_m) => {
                let at = match self.objects.get(object).ok()? {
                    (_, Some(place), ..) => place.position,
                    (_, _, Some(tern), _) => tern.position(self.live.clock().now, 0.0),
                    (
                        ..,
                        Some(Thing {
                            holder: Holder::Loose { pose, .. },
                            ..
                        }),
                    ) => pose.position,
                    (transform, ..) => transform.translation,
                };
                Some(at + Vec3::Y * above_m)
            }
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Listener<'w, 's> {
    sources: Sources<'w, 's>,
    settings: Single<'w, 's, &'static Settings>,
    drawn: Res<'w, Drawn>,
    room: Res<'w, RoomSurvey>,
    detours: ResMut<'w, Detours>,
}

impl Listener<'_, '_> {
    pub fn begin_frame(&mut self, auraliser: &mut AuraliserHandle) {
        self.detours.begin_frame();
        auraliser.set_room(self.room.decay_s(), self.settings.mono == Switch::On);
    }

    /// `None` if its source has gone.
    pub fn hear(
        &mut self,
        source: SoundSource,
        strength: Strength,
        auraliser: &AuraliserHandle,
    ) -> Option<Arrival> {
        let head = self.drawn.head;
        let path = match source {
            SoundSource::Close => None,
            _ => Some(self.detours.path(
                head.position,
                self.sources.position(source)?,
                &*self.sources.live,
            )),
        };
        let wetness = self.room.wetness() * auraliser.unit_send();
        Some(arrival(head, path, wetness, strength, &self.settings))
    }
}
