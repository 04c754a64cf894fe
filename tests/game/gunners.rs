//! The harbour gunners, in the rules.

use std::collections::BTreeMap;

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::base::Side;
use skerry::base::math::level;
use skerry::input::{Command, GunnerOrder};
use skerry::rules::Opening;
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind};
use skerry::state::parts::{Consent, Gunner, Nickname, Phase, Seat};
use skerry::state::{Event, Refusal};

use crate::harness::process::Sandbox;
use crate::harness::recorded::chapters;
use crate::harness::{Scene, assert_near, block, content, enemy, seeded, shipped, stage};

const POST: &str = "posts = [{ at = [0, 0, 15] }]\n";

impl Scene {
    fn manned(mut self, consent: Consent) -> Self {
        self.command(Command::Consent(consent));
        self.order(Seat::First, GunnerOrder::Join(Nickname::made_of("Ann")));
        self
    }

    fn order(&mut self, seat: Seat, order: GunnerOrder) {
        self.command(Command::Gunner(seat, order));
    }

    fn lob(&mut self, seat: Seat, plan: Vec2) {
        self.order(
            seat,
            GunnerOrder::Fire(self.session.judge().mark_under(plan)),
        );
    }

    fn gunner(&self) -> &Gunner {
        &self.session.history().harbour().gunners[&Seat::First]
    }

    fn last_refusal(&self) -> Option<Refusal> {
        match self.events.last()? {
            &(tick, Event::Refused { reason, .. }) if tick == self.now() => Some(reason),
            _ => None,
        }
    }

    /// Over half a second.
    fn speed_of(&mut self, id: &str) -> f32 {
        let from = self.at(id);
        self.wait(0.5);
        self.at(id).distance(from) / 0.5
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The mortar is on a tower. One terrace is 20 m under its muzzle, and another 14 m over it.
    #[test]
    fn a_shell_follows_its_preview_and_lands_on_its_mark(x in 8f32..19.0, z in -19f32..5.0, is_high: bool) {
        let shapes = block([2.0, 19.0, 2.0], [0.0, 15.0]) + &block([12.0, 34.0, 26.0], [-13.5, -7.0]);
        let mut scene = Scene::new(&shapes, "posts = [{ at = [0, 19, 15] }]").manned(Consent::Anyone);
        let judge = scene.session.judge();
        let mark = judge.mark_under(Vec2::new(if is_high { -x } else { x }, z));
        assert_near(mark.y, if is_high { 34.0 } else { 0.0 }, 0.03);
        let preview = judge.lob(mark).unwrap().path;
        assert_near(preview.iter().map(|it| it.y).fold(0.0, f32::max), 19.0 + 1.1 + 22.0, 0.01);

        scene.order(Seat::First, GunnerOrder::Fire(mark));
        let (shell, mut flight) = (scene.ids("shell").remove(0), Vec::new());
        while scene.count("foam") == 0 {
            flight.push(scene.at(&shell));
            scene.tick();
        }
        let Some(&(_, Event::Foam { at, .. })) = scene.events.last() else { panic!("{:?}", scene.events) };
        flight.push(at);
        prop_assert!(at.distance(mark) <= 0.05);
        prop_assert_eq!(flight.len(), preview.len());
        prop_assert!(flight.iter().zip(preview).all(|(a, b)| a.distance(b) <= 0.01));
    }

    /// Two games get the same input from the player, and one of them anything at all from gunners.
    #[test]
    fn no_gunner_does_damage_or_moves_the_view(
        orders in prop::collection::vec((0usize..4, 0u8..8, -3f32..3.0, -3f32..3.0, any::<f32>()), 40),
    ) {
        let level = format!("{POST}{}", enemy("far", "fender", [15.0, -18.0]).replace("yaw", "wakes = ['far']\nyaw"));
        let (mut quiet, mut shelled) = (Scene::new("", &level), Scene::new("", &level));
        shelled.input.commands.push(Command::Consent(Consent::Anyone));
        let join = || GunnerOrder::Join(Nickname::made_of("Ann"));
        shelled.input.commands.extend([GunnerOrder::Fire(Vec3::ZERO), join(), GunnerOrder::Fire(Vec3::ZERO)].map(|it| Command::Gunner(Seat::Bot, it)));
        for (seat, kind, x, z, wild) in orders {
            let order = match kind {
                0 | 1 => join(),
                2 => GunnerOrder::Leave,
                3 => GunnerOrder::Fire(Vec3::new(wild, f32::NAN, f32::INFINITY)),
                4 => GunnerOrder::Fire(Vec3::new(15.0, 0.0, -18.0)),
                _ => GunnerOrder::Fire(Vec3::new(x, wild.clamp(0.0, 1.7), z)),
            };
            shelled.input.commands.push(Command::Gunner(Seat::REMOTE[seat], order));
            [&mut quiet, &mut shelled].into_iter().for_each(|it| it.wait(0.2));
            prop_assert_eq!(shelled.rig(), quiet.rig());
        }
        prop_assert!(shelled.count("slowed") > 0);
        prop_assert_eq!((shelled.count("damage"), shelled.health("player"), shelled.health("far")), (0, 100, quiet.health("far")));
    }
}

#[test]
fn a_mark_that_cannot_be_reached_shows_as_such() {
    let roof = "{ box = [6, 0.2, 6], at = [10, 3, 0], paint = 'slate' },";
    let mut scene = Scene::new(roof, POST).manned(Consent::Anyone);
    for (mark, reason) in [
        (Vec3::new(0.0, 0.0, 13.0), Refusal::TooClose),
        (Vec3::new(0.0, 24.0, 0.0), Refusal::OutOfRange),
        (Vec3::new(0.0, -3.0, -80.0), Refusal::OutOfRange),
    ] {
        assert_eq!(scene.session.judge().lob(mark).err(), Some(reason));
        scene.order(Seat::First, GunnerOrder::Fire(mark));
        assert_eq!(scene.last_refusal(), Some(reason));
    }
    let sheltered = Vec3::new(10.0, 0.0, 0.0);
    let preview = scene.session.judge().lob(sheltered).unwrap();
    assert!(!preview.reaches_mark());
    assert_near(preview.end().y, 3.2, 0.03);
    scene.order(Seat::First, GunnerOrder::Fire(sheltered));
    scene.wait_for("foam");
    assert!(
        matches!(scene.events.last(), Some(&(_, Event::Foam { at, .. })) if at == preview.end())
    );
}

#[test]
fn foam_slows_a_walker_to_three_fifths_and_a_second_hit_renews_it_without_stacking() {
    let mut scene = Scene::new("", POST)
        .with("locomotion=smooth")
        .manned(Consent::Anyone);
    scene.order(Seat::Second, GunnerOrder::Join(Nickname::made_of("Ben")));
    scene.lob(Seat::First, Vec2::ZERO);
    scene.wait(1.0);
    scene.lob(Seat::Second, Vec2::new(0.0, -1.0));
    scene.wait_for("slowed");
    scene.input.controls.sticks[Side::Left] = Vec2::Y;
    assert_near(scene.speed_of("player"), 2.0 * 0.6, 0.01);
    scene.wait_for("slowed");
    assert_near(scene.speed_of("player"), 2.0 * 0.6, 0.01);
    scene.wait(2.9);
    assert_near(scene.speed_of("player"), 2.0 * 0.6, 0.01);
    scene.wait(0.1);
    assert_near(scene.speed_of("player"), 2.0, 0.01);
    assert_eq!(
        (scene.gunner().for_automata, scene.gunner().for_keeper),
        (1, 0)
    );
}

#[test]
fn foam_shortens_a_teleport_and_its_marker_alike() {
    let mut scene = Scene::new("", POST).manned(Consent::Anyone);
    scene.lob(Seat::First, Vec2::ZERO);
    scene.wait_for("slowed");
    let far = Vec3::new(0.0, 0.8, -1.0);
    scene.point(far);
    let marker = scene
        .session
        .judge()
        .teleport(scene.head().position, scene.hand())
        .landing
        .unwrap()
        .feet;
    scene.teleport(far);
    assert_near(scene.feet().distance(marker), 0.0, 0.01);
    assert_near(scene.feet().length(), 5.0 * 0.6, 0.01);
    scene.wait(4.0);
    scene.teleport(far);
    assert_near(scene.feet().length(), 5.0 * 1.6, 0.05);
}

#[test]
fn foam_slows_an_enemy_to_three_fifths_and_scores_for_the_keeper() {
    let wall = block([39.0, 3.0, 0.3], [0.0, -5.0]);
    let patrol = "[[enemies]]\nname = 'guard'\narchetype = 'watchman'\nat = [-17, 0, -15]\nyaw = -90\npatrol = [[17, 0, -15], [-17, 0, -15]]";
    let mut scene = Scene::new(&wall, &format!("{POST}{patrol}")).manned(Consent::EnemiesOnly);
    scene.wait(2.0);
    let usual_m_s = f64::from(scene.speed_of("guard"));
    assert!(usual_m_s > 0.5);
    scene.lob(
        Seat::First,
        scene.at("guard").xz() + Vec2::X * usual_m_s as f32 * 2.6,
    );
    scene.wait_for("slowed");
    scene.tick();
    assert_near(scene.speed_of("guard"), usual_m_s * 0.6, 0.01);
    scene.wait(3.5);
    assert_near(scene.speed_of("guard"), usual_m_s, 0.01);
    assert_eq!(
        (scene.gunner().for_automata, scene.gunner().for_keeper),
        (0, 1)
    );
}

#[test]
fn a_wall_or_a_few_steps_keep_the_foam_off() {
    let mut scene = Scene::new(&block([0.2, 2.0, 6.0], [0.8, 0.0]), POST).manned(Consent::Anyone);
    for plan in [Vec2::new(1.5, 0.0), Vec2::new(-2.6, 0.0)] {
        scene.lob(Seat::First, plan);
        scene.wait(4.0);
    }
    assert_eq!((scene.count("foam"), scene.count("slowed")), (2, 0));
}

#[test]
fn gunners_do_only_what_the_player_has_agreed_to() {
    let mut scene = Scene::new("", POST).manned(Consent::NoGunners);
    assert_eq!(scene.last_refusal(), Some(Refusal::Unwelcome));
    scene.lob(Seat::First, Vec2::ZERO);
    assert_eq!(scene.last_refusal(), Some(Refusal::Unwelcome));

    let mut scene = scene.manned(Consent::EnemiesOnly);
    scene.lob(Seat::First, Vec2::ZERO);
    scene.wait(4.0);
    assert_eq!((scene.count("foam"), scene.count("slowed")), (1, 0));

    scene.command(Command::Consent(Consent::Anyone));
    scene.lob(Seat::First, Vec2::ZERO);
    scene.wait_for("slowed");
    scene.command(Command::Consent(Consent::EnemiesOnly));
    assert_eq!(
        scene.object("player").slowed.unwrap().until,
        scene.session.clock().now
    );

    scene.wait(2.0);
    scene.command(Command::Consent(Consent::Anyone));
    scene.lob(Seat::First, Vec2::ZERO);
    scene.command(Command::Consent(Consent::NoGunners));
    scene.wait(4.0);
    assert_eq!(
        (
            scene.count("foam"),
            scene.count("slowed"),
            scene.count("left")
        ),
        (3, 1, 1)
    );
}

#[test]
fn leaving_and_coming_back_keeps_the_score_and_does_not_reload() {
    let mut scene = Scene::new("", POST).manned(Consent::Anyone);
    scene.lob(Seat::First, Vec2::ZERO);
    scene.wait_for("slowed");
    scene.order(Seat::First, GunnerOrder::Leave);
    scene.order(Seat::First, GunnerOrder::Join(Nickname::made_of("Ann")));
    scene.lob(Seat::First, Vec2::ZERO);
    assert_eq!(
        (scene.last_refusal(), scene.gunner().for_automata),
        (Some(Refusal::NotReady), 1)
    );

    scene.command(Command::Pause);
    scene.command(Command::Enter("test".into()));
    scene.lob(Seat::First, Vec2::ZERO);
    assert_eq!((scene.count("lob"), scene.gunner().for_automata), (2, 1));
}

#[test]
fn indoors_the_rooms_own_post_is_manned_and_its_shells_keep_under_the_ceiling() {
    let ceiling = "{ box = [10, 0.2, 10], at = [0, 3, 0], paint = 'plaster' },";
    let posts = "posts = [{ at = [0, 0, 15] }, { at = [4, 0, 4], room = { at = [0, 0, 0], size = [10, 3, 10] } }]";
    let mut scene = Scene::new(ceiling, posts)
        .with("locomotion=smooth")
        .manned(Consent::Anyone);
    scene.lob(Seat::First, Vec2::ZERO);
    scene.wait_for("slowed");
    scene.walk_to([-8.0, 0.0]);
    let judge = scene.session.judge();
    assert_eq!((judge.post().at.z, judge.cut_m()), (15.0, None));

    let error = stage("", &posts.replace("[4, 0, 4]", "[8, 0, 4]"))
        .err()
        .unwrap()
        .to_string();
    assert!(
        error.starts_with("test.toml:5:") && error.contains("stand in its `room`"),
        "{error}"
    );
}

/// Every metre along the `win` bot's way, the floor under the player is tried from the post.
#[test]
fn in_each_level_the_mortar_can_reach_most_of_the_players_way() {
    let route = content().tuning.game.chapters().collect();
    let story = Opening {
        stages: chapters(),
        route,
        ..Opening::of(chapters().remove(0), 0)
    };
    let mut tries: BTreeMap<String, [u16; 2]> = BTreeMap::new();
    for opening in [story, Opening::of(shipped("slipway"), 0)] {
        let (mut session, mut bot) = (
            Session::start(content(), opening, None).unwrap(),
            Bot::new(BotKind::Win, 0),
        );
        let mut last = Vec3::ZERO;
        while !session.game().phase.is_over() {
            session.tick(bot.input(&session)).unwrap();
            let (judge, feet) = (session.judge(), session.history().player().feet.position);
            if session.game().phase == Phase::Play && feet.distance(last) > 1.0 {
                let lob = judge.lob(judge.mark_under(feet.xz()));
                let is_reached =
                    lob.is_ok_and(|it| it.end().distance(feet) <= judge.post().ballistics.radius_m);
                tries.entry(session.stage().level.name.clone()).or_default()
                    [usize::from(is_reached)] += 1;
                last = feet;
            }
        }
    }
    assert_eq!(tries.len(), 5);
    assert!(
        tries
            .values()
            .all(|[missed, reached]| *reached >= missed * 3),
        "{tries:?}"
    );
    for name in ["boathouse", "range"] {
        let scene = Scene::on(shipped(name), 0);
        let judge = scene.session.judge();
        assert!(
            level(
                judge
                    .lob(judge.mark_under(scene.feet().xz()))
                    .unwrap()
                    .end()
                    - scene.feet()
            )
            .length()
                < 0.05
        );
    }
}

#[test]
fn a_run_with_the_gunner_bot_is_won_and_verifies_and_keeps_the_promises() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("simulate --level landing --gunner-bot --record run");
    assert_eq!(ran.lines()[0]["outcome"], "win");
    let slowed: Vec<_> = sandbox
        .history("run")
        .into_iter()
        .filter(|it| it["kind"] == "slowed")
        .collect();
    assert!(slowed.iter().any(|it| it["target"] == "player"));
    assert!(
        slowed
            .iter()
            .all(|it| it["speed_factor"] == 0.6 && it["actor"] == "gunner#6")
    );
    for check in ["replay run --verify", "audit run"] {
        assert_eq!(sandbox.run(check).status, Some(0), "{check}");
    }

    sandbox.run("simulate --from run --tick 400 --seconds 20 --record alone");
    let later = sandbox
        .history("alone")
        .into_iter()
        .filter(|it| it["tick"].as_u64() > Some(400));
    assert!(
        later.clone().any(|it| it["consent"] == "no_gunners")
            && later.clone().all(|it| it["kind"] != "slowed")
    );
    assert_eq!(sandbox.run("replay alone --verify").status, Some(0));
}
