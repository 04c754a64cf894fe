//! The rules in this process, played through [`Input`].

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use bevy::prelude::*;
use skerry::base::Side;
use skerry::base::math::{Place, Pose, Tick, Ticks};
use skerry::content::level::Level;
use skerry::content::{Content, ContentError, Files, Source};
use skerry::history::{Cursor, Record};
use skerry::input::{Command, Input};
use skerry::rules::stage::Stage;
use skerry::rules::{Opening, anatomy, muzzle};
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind};
use skerry::state::parts::{Holder, Holster, Phase};
use skerry::state::{Event, HandAction, Object};

/// From the head to the right palm.
const PALM: Vec3 = Vec3::new(0.15, -0.3, -0.2);

pub fn content() -> Arc<Content> {
    static CONTENT: LazyLock<Arc<Content>> =
        LazyLock::new(|| Arc::new(Content::load(Files::default()).unwrap()));
    CONTENT.clone()
}

/// One of the game's own levels, built once for every test.
pub fn shipped(name: &str) -> Arc<Stage> {
    static STAGES: LazyLock<BTreeMap<String, OnceLock<Arc<Stage>>>> = LazyLock::new(|| {
        let names = content().files.levels().into_keys();
        names.map(|name| (name, OnceLock::new())).collect()
    });
    STAGES[name]
        .get_or_init(|| Stage::load(name, &content()).unwrap().into())
        .clone()
}

/// A floor 40 m square, 3 m above the sea, with the player in the middle facing -Z.
pub fn stage(shapes: &str, rest: &str) -> Result<Stage, ContentError> {
    named_stage("test", &content(), shapes, rest)
}

pub fn named_stage(
    name: &str,
    content: &Content,
    shapes: &str,
    rest: &str,
) -> Result<Stage, ContentError> {
    let text = format!(
        "title = 'Test'\nsea_m = -3\nstart = {{ at = [0, 0, 0] }}\n\
         shapes = [{{ box = [40, 1, 40], at = [0, -1, 0], paint = 'flags' }}, {shapes}]\n{rest}"
    );
    let level = Level::parse(name.into(), &Source::new("test.toml", text), content)?;
    Stage::build(level, content)
}

pub struct Scene {
    pub session: Session,
    /// Sent on every tick, until it is changed.
    pub input: Input,
    /// Those that went with the latest tick.
    pub commands: Vec<Command>,
    pub events: Vec<(Tick, Event)>,
    cursor: Cursor,
}

impl Scene {
    /// On the floor of [`stage`], with these shapes and the rest of a level file.
    pub fn new(shapes: &str, rest: &str) -> Self {
        Self::on(Arc::new(stage(shapes, rest).unwrap()), 0)
    }

    pub fn on(stage: Arc<Stage>, seed: u64) -> Self {
        Self::open(content(), Opening::of(stage, seed))
    }

    pub fn open(content: Arc<Content>, opening: Opening) -> Self {
        Self::of(Session::start(content, opening, None).unwrap())
    }

    pub fn of(session: Session) -> Self {
        let mut scene = Self {
            session,
            input: Input::default(),
            commands: Vec::new(),
            events: Vec::new(),
            cursor: Cursor::default(),
        };
        scene.point(Vec3::NEG_Z);
        scene.tick();
        scene
    }

    pub fn with(mut self, setting: &str) -> Self {
        self.command(Command::Set(setting.parse().unwrap()));
        self
    }

    pub fn tick(&mut self) {
        self.session.tick(self.input.clone()).unwrap();
        self.commands = std::mem::take(&mut self.input.commands);
        for record in self.session.history().read(&mut self.cursor) {
            if let Record::Frame(frame) = &**record {
                self.events.extend(
                    frame
                        .context
                        .iter()
                        .map(|event| (frame.tick, event.clone())),
                );
            }
        }
    }

    /// For a session whose History has begun again.
    pub fn reread(&mut self) {
        self.cursor = Cursor::default();
        self.tick();
    }

    pub fn wait(&mut self, seconds: f32) {
        for _ in 0..Ticks::from_seconds(seconds).0 {
            self.tick();
        }
    }

    /// Has a bot play until the game is over, or for so long.
    pub fn let_play(&mut self, kind: BotKind, seconds: f32) {
        let (mut bot, until) = (Bot::new(kind, 0), self.now().after(seconds));
        while !self.phase().is_over() && self.now() < until {
            self.input = bot.input(&self.session);
            self.tick();
        }
    }

    /// Runs until a new event of that kind, and gives its tick.
    #[track_caller]
    pub fn wait_for(&mut self, kind: &str) -> Tick {
        let seen = self.ticks_of(kind).len();
        for _ in 0..Ticks::from_seconds(60.0).0 {
            self.tick();
            if let Some(&tick) = self.ticks_of(kind).get(seen) {
                return tick;
            }
        }
        panic!("no `{kind}` in a minute: {:#?}", self.events);
    }

    pub fn command(&mut self, command: Command) {
        self.input.commands.push(command);
        self.tick();
    }

    /// Holds a stick, and then lets it go.
    pub fn push(&mut self, side: Side, stick: Vec2, seconds: f32) {
        self.input.controls.sticks[side] = stick;
        self.wait(seconds);
        self.input.controls.sticks[side] = Vec2::ZERO;
        self.tick();
    }

    pub fn walk(&mut self, stick: Vec2, seconds: f32) {
        self.push(Side::Left, stick, seconds);
    }

    /// Walks straight to `[x, z]`, or until the game is over, with the head facing -Z.
    #[track_caller]
    pub fn walk_to(&mut self, goal: [f32; 2]) {
        for _ in 0..Ticks::from_seconds(20.0).0 {
            let way = Vec2::from(goal) - self.feet().xz();
            if way.length() < 0.05 || self.phase() != Phase::Play {
                return self.walk(Vec2::ZERO, 0.0);
            }
            self.input.controls.sticks[Side::Left] = way.normalize() * Vec2::new(1.0, -1.0);
            self.tick();
        }
        panic!("stuck at {} on the way to {goal:?}", self.feet());
    }

    /// Waits for the teleport to recharge, if need be, and takes it.
    pub fn teleport(&mut self, direction: Vec3) {
        while self.object("player").stance.unwrap().teleport_debt_m > 0.0
            && self.phase() == Phase::Play
        {
            self.tick();
        }
        self.point(direction);
        self.push(Side::Right, Vec2::Y, 0.1);
    }

    pub fn pull_trigger(&mut self, side: Side) {
        for pull in [1.0, 0.0] {
            self.input.controls.triggers[side] = pull;
            self.tick();
        }
    }

    /// Fires at an enemy's chest, and waits until the pistol is ready again.
    pub fn shoot(&mut self, enemy: &str) {
        self.load();
        self.shoot_at(self.place(enemy).position + Vec3::Y * 1.3);
    }

    fn load(&mut self) {
        if self.object("player").pistol.unwrap().loaded == 0 {
            self.reach(Side::Right, self.holster(Holster::Pouch));
            self.wait(0.4);
            self.point(Vec3::NEG_Z);
        }
    }

    pub fn shoot_at(&mut self, target: Vec3) {
        self.point(target - muzzle(self.hand()).position);
        self.pull_trigger(Side::Right);
        self.wait(0.6);
    }

    pub fn squeeze(&mut self, side: Side, is_down: bool) {
        self.input.controls.squeezes[side] = f32::from(is_down);
        self.tick();
    }

    /// Puts a hand in that pose in the world.
    pub fn hold_at(&mut self, side: Side, pose: Pose) {
        self.input.poses.hands[side] = Some((self.rig().pose().inverse() * pose).into());
        self.tick();
    }

    pub fn reach(&mut self, side: Side, point: Vec3) {
        self.hold_at(side, Pose::new(point, Quat::IDENTITY));
    }

    /// Points a hand at something, from before the chest.
    pub fn point_at(&mut self, side: Side, point: Vec3) {
        let palm = self.head().position + PALM * side.mirror();
        self.hold_at(side, Pose::facing(palm, point - palm));
    }

    /// Has a hand report that velocity for as long as a throw goes by.
    pub fn swing(&mut self, side: Side, velocity_m_s: Vec3) {
        self.input.poses.hands[side].as_mut().unwrap().velocity_m_s = velocity_m_s;
        self.wait(0.05);
    }

    pub fn grab(&mut self, side: Side, point: Vec3) {
        self.reach(side, point);
        self.squeeze(side, true);
    }

    pub fn holster(&self, holster: Holster) -> Vec3 {
        anatomy::holster(
            self.torso(),
            holster,
            self.session.history().settings().wearing(),
        )
        .position
    }

    pub fn torso(&self) -> Place {
        let torso = self.session.history().player().torso;
        self.rig().place(torso.place(self.input.poses.head))
    }

    pub fn holder(&self, id: &str) -> Holder {
        self.object(id).thing.as_ref().unwrap().holder
    }

    /// Where a thing is, wherever it is kept.
    pub fn thing(&self, id: &str) -> Pose {
        let tracked_body = self.session.tracked_body();
        self.session
            .judge()
            .pose_of(self.object(id).thing.as_ref().unwrap(), &tracked_body)
            .unwrap()
    }

    /// How far a fixture has moved.
    pub fn travel(&self, id: &str) -> f32 {
        self.object(id).travel.unwrap().share
    }

    /// How many times a hand has done this.
    pub fn handled(&self, deed: HandAction) -> usize {
        let is_deed =
            |event: &Event| matches!(event, Event::Handle { deed: done, .. } if *done == deed);
        self.events
            .iter()
            .filter(|(_, event)| is_deed(event))
            .count()
    }

    /// Holds both hands before the chest, pointing along `direction` in the world.
    pub fn point(&mut self, direction: Vec3) {
        let direction = self.rig().pose().rotation.inverse() * direction;
        for side in Side::BOTH {
            let palm = self.input.poses.head.position + PALM * side.mirror();
            self.input.poses.hands[side] = Some(Pose::facing(palm, direction).into());
        }
    }

    /// Walks across the real room, at 1 m/s, to put the head at `to` in the play space.
    pub fn move_head(&mut self, to: Vec3) {
        while self.input.poses.head.position != to {
            self.input.poses.head.position =
                self.input.poses.head.position.move_towards(to, 1.0 / 90.0);
            self.point(Vec3::NEG_Z);
            self.tick();
        }
    }

    #[track_caller]
    pub fn object(&self, id: &str) -> &Object {
        &self.session.history().objects()[id]
    }

    pub fn place(&self, id: &str) -> Place {
        self.object(id).place.unwrap()
    }

    pub fn feet(&self) -> Vec3 {
        self.place("player").position
    }

    pub fn rig(&self) -> Place {
        self.object("player").rig.unwrap().0
    }

    pub fn head(&self) -> Pose {
        self.rig().pose() * self.input.poses.head
    }

    pub fn hand(&self) -> Pose {
        self.rig().pose() * self.input.poses.hands[Side::Right].unwrap().pose
    }

    pub fn health(&self, id: &str) -> u16 {
        self.object(id).health.unwrap().points
    }

    pub fn flares(&self) -> u8 {
        self.object("player").pistol.unwrap().flares
    }

    pub fn phase(&self) -> Phase {
        self.session.game().phase
    }

    /// When each event of that kind happened, by its name in `skerry history`.
    pub fn ticks_of(&self, kind: &str) -> Vec<Tick> {
        let is_of_kind = |event: &Event| serde_json::to_value(event).unwrap()["kind"] == kind;
        self.events
            .iter()
            .filter(|(_, event)| is_of_kind(event))
            .map(|(tick, _)| *tick)
            .collect()
    }

    pub fn count(&self, kind: &str) -> usize {
        self.ticks_of(kind).len()
    }
}
