//! The colliders of a recorded state. They let a [`Judge`] answer the view when no rules are running.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::physics::{BodyHandle, Physics};
use super::stage::Stage;
use super::{Judge, fixtures, tide};
use crate::base::math::Pose;
use crate::content::Content;
use crate::history::History;
use crate::state::parts::Slowed;
use crate::state::{ObjectId, Objects};

pub struct ReplayColliders {
    pub stage: Arc<Stage>,
    physics: Physics,
    fixtures: BTreeMap<ObjectId, (BodyHandle, Option<Pose>)>,
}

impl ReplayColliders {
    pub fn new(stage: Arc<Stage>, content: &Content) -> Self {
        let mut physics = Physics::new(&stage.level, &content.tuning.body);
        let markers = stage.level.fixtures.iter();
        let bodies = markers.map(|it| {
            (
                it.id.clone(),
                (
                    fixtures::add_body(&it.part, it.place, content, &mut physics),
                    None,
                ),
            )
        });
        Self {
            fixtures: bodies.collect(),
            physics,
            stage,
        }
    }

    /// Puts each door and lift, and the sea, where these objects have it.
    pub fn follow(&mut self, objects: &Objects, content: &Content) {
        self.physics.sea_m = tide::sea_in(objects, &self.stage.level);
        let mut has_moved = false;
        for (id, (body, last)) in &mut self.fixtures {
            let now = objects
                .get(id)
                .and_then(|it| fixtures::pose_of(it, content));
            if let Some(pose) = now.filter(|_| std::mem::replace(last, now) != now) {
                self.physics.put(*body, pose);
                has_moved = true;
            }
        }
        if has_moved {
            self.physics.step();
        }
    }

    pub fn judge<'a>(&'a self, history: &History, content: &'a Content) -> Judge<'a> {
        let player = history.player();
        Judge {
            physics: &self.physics,
            stage: &self.stage,
            content,
            feet: player.feet.position,
            stance: player.stance,
            now: history.clock().now,
            pace: Slowed::pace(player.slowed, history.clock().now),
        }
    }
}
