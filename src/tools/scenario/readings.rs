//! What a scenario can name: each object, with its parts as the history browser has them, and the
//! body and the panels, with what a tester would measure of those.

use bevy::prelude::*;
use serde_json::{Value, json};

use super::expectation::{Comparison, is_named, look_up};
use crate::base::Side;
use crate::base::math::Pose;
use crate::content::{Reason, unknown};
use crate::rules::anatomy;
use crate::session::Session;
use crate::state::Object;
use crate::state::parts::{Glance, Holder, Holster};
use crate::view::placing;

const MEASURED: [&str; 7] = ["head", "left", "right", "belt", "room", "menu", "subtitle"];

pub(super) struct Gauges<'a> {
    pub session: &'a Session,
    /// Where the menu stands, if it is open.
    pub menu: Option<Transform>,
}

impl Gauges<'_> {
    /// The value at a path such as `head.y`.
    pub fn read(&self, path: &str) -> Result<Value, Reason> {
        let (name, rest) = path
            .split_once('.')
            .ok_or(format!("say what of `{path}` to compare, as in `head.y`"))?;
        look_up(&self.all_of(name)?, rest).cloned()
    }

    pub fn measure(&self, comparison: &Comparison) -> Result<Value, Reason> {
        let value = self.read(&comparison.path)?;
        let Some(less) = &comparison.less else {
            return Ok(value);
        };
        let numbers = value.as_f64().zip(self.read(less)?.as_f64());
        numbers
            .map(|(a, b)| json!(a - b))
            .ok_or_else(|| "only a number can be taken from a number".into())
    }

    /// Where a hand would go for it.
    pub fn spot(&self, name: &str) -> Result<Vec3, Reason> {
        let body = self.session.tracked_body();
        let found = match name {
            "head" => Some(body.head.position),
            "left" => body.hands[Side::Left].map(|it| it.position),
            "right" => body.hands[Side::Right].map(|it| it.position),
            _ if let Ok(holster) = serde_json::from_value::<Holster>(json!(name)) => {
                Some(anatomy::holster(body.torso, holster, body.wearing).position)
            }
            _ => self.session.landmark(self.object(name)?),
        };
        found.ok_or_else(|| format!("`{name}` is nowhere just now").into())
    }

    fn object(&self, name: &str) -> Result<&Object, Reason> {
        let objects = self.session.history().objects();
        let found = objects.get(name).or_else(|| {
            let mut all = objects.iter();
            all.find(|(id, _)| is_named(&id.to_string(), name))
                .map(|(_, it)| it)
        });
        let names = objects
            .keys()
            .map(|it| it.to_string())
            .chain(MEASURED.map(String::from));
        found
            .map(AsRef::as_ref)
            .ok_or_else(|| unknown("object", name, names))
    }

    pub fn all_of(&self, name: &str) -> Result<Value, Reason> {
        let (history, body) = (self.session.history(), self.session.tracked_body());
        let (head, player, settings) = (body.head, history.player(), history.settings());
        Ok(match name {
            "head" => {
                let fade = self.session.judge().wall_fade(head.position);
                let way_back = (fade == 1.0).then(|| placing::way_back(head, player.feet.position));
                posed(Some(head), json!({ "fade": fade, "way_back": way_back }))
            }
            "left" => self.hand(Side::Left),
            "right" => self.hand(Side::Right),
            "belt" => posed(Some(body.torso.pose()), json!({})),
            "room" => posed(Some(player.rig.pose()), json!({})),
            "menu" => {
                let way = self.menu.ok_or("the menu is not open")?.translation - head.position;
                json!({ "distance": way.length(), "off_gaze": head.forward().angle_between(way).to_degrees() })
            }
            "subtitle" => {
                let side = settings.wrist_hand();
                let hand = body.hands[side].filter(|_| player.glance != Glance::Away);
                let wrist = hand.map(|hand| placing::Attended::wrist(hand, side, &settings));
                let [gaze_rad, wrist_rad] =
                    placing::room_round_a_subtitle(head, wrist, settings.text_size);
                json!({ "off_gaze": gaze_rad.to_degrees(), "off_wrist": wrist.map(|_| wrist_rad.to_degrees()) })
            }
            _ => self.of_object(self.object(name)?),
        })
    }

    fn hand(&self, side: Side) -> Value {
        let history = self.session.history();
        let is_held = |it: &Object| {
            it.thing
                .as_ref()
                .is_some_and(|it| it.holder.hand() == Some(side))
        };
        let mut fields = json!(history.player().hands[side]);
        fields["holds"] = json!(
            history
                .objects()
                .iter()
                .find(|(_, it)| is_held(it))
                .map(|(id, _)| id)
        );
        let body = self.session.tracked_body();
        fields["glove"] = posed(body.gloves[side], json!({}));
        fields["gap"] = json!(
            body.hands[side]
                .zip(body.gloves[side])
                .map(|(a, b)| a.position.distance(b.position))
        );
        posed(body.hands[side], fields)
    }

    fn of_object(&self, object: &Object) -> Value {
        let mut fields = json!(object);
        if let Some(health) = object.health {
            fields["health"] = json!(health.points);
        }
        let Some(thing) = &object.thing else {
            return posed(object.place.map(|it| it.pose()), fields);
        };
        (fields["holder"], fields["speed"]) = match thing.holder {
            Holder::Loose { velocity_m_s, .. } => (json!("loose"), json!(velocity_m_s.length())),
            Holder::Hand { side, .. } => (json!(side), Value::Null),
            Holder::Holster(holster) => (json!(holster), Value::Null),
            Holder::Flying { .. } => (json!("flying"), Value::Null),
        };
        let pose = self
            .session
            .judge()
            .pose_of(thing, &self.session.tracked_body());
        let tip = Pose::new(
            self.session.content().things[&thing.kind].tip,
            Quat::IDENTITY,
        );
        fields["tip"] = posed(pose.map(|it| it * tip), json!({}));
        posed(pose, fields)
    }
}

/// Adds a position in metres and angles in degrees.
fn posed(pose: Option<Pose>, mut fields: Value) -> Value {
    if let Some(pose) = pose {
        let (_, pitch_rad, roll_rad) = pose.rotation.to_euler(EulerRot::YXZ);
        let angles = [pose.heading(), pitch_rad, roll_rad].map(f32::to_degrees);
        let values = pose.position.to_array().into_iter().chain(angles);
        for (name, value) in ["x", "y", "z", "yaw", "pitch", "roll"]
            .into_iter()
            .zip(values)
        {
            fields[name] = json!(value);
        }
    }
    fields
}
