//! Enemies for a [`Scene`], and ways to watch them.

use bevy::prelude::*;
use skerry::base::math::{Tick, Ticks, yaw_of};
use skerry::state::Event;
use skerry::state::parts::{Awareness, EnemyPosture};

use super::Scene;

/// A level's entry for an enemy on the floor at `[x, z]`, which faces the player's start.
pub fn enemy(name: &str, archetype: &str, [x, z]: [f32; 2]) -> String {
    let yaw = yaw_of(Vec3::new(-x, 0.0, -z)).to_degrees();
    format!(
        "[[enemies]]\nname = '{name}'\narchetype = '{archetype}'\nat = [{x}, 0, {z}]\nyaw = {yaw}\n"
    )
}

/// A shape: a box that stands on the floor at `[x, z]`.
pub fn block(size: [f32; 3], [x, z]: [f32; 2]) -> String {
    format!("{{ box = {size:?}, at = [{x}, 0, {z}], paint = 'brick' }},")
}

impl Scene {
    pub fn awareness(&self, id: &str) -> Awareness {
        self.object(id).awareness.unwrap()
    }

    pub fn bearing(&self, id: &str) -> EnemyPosture {
        self.object(id).bearing.unwrap()
    }

    pub fn at(&self, id: &str) -> Vec3 {
        self.place(id).position
    }

    pub fn now(&self) -> Tick {
        self.session.history().tick()
    }

    /// Runs until something holds, and gives the seconds that it took.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&Self) -> bool) -> f32 {
        let began = self.now();
        while !holds(self) {
            assert!(
                self.now() < began + Ticks::from_seconds(60.0),
                "waited in vain until {what}"
            );
            self.tick();
        }
        self.now().seconds_since(began)
    }

    /// The length of each wind-up so far, and whether it came from off the axis.
    pub fn wind_ups(&self) -> Vec<(f32, bool)> {
        let wind_up = |(_, event): &(Tick, Event)| match *event {
            Event::Telegraph {
                wind_up_s,
                is_off_axis,
                ..
            } => Some((wind_up_s, is_off_axis)),
            _ => None,
        };
        self.events.iter().filter_map(wind_up).collect()
    }

    /// The ids of the objects that are now of this kind, such as `rivet`.
    pub fn ids(&self, kind: &str) -> Vec<String> {
        let ids = self
            .session
            .history()
            .objects()
            .keys()
            .map(ToString::to_string);
        ids.filter(|id| id.starts_with(&format!("{kind}#")))
            .collect()
    }
}
