//! What hits do to an automaton's body.

use skerry::base::Side;

use crate::harness::{Scene, assert_near, enemy};

#[test]
fn a_hit_dents_a_watchman_and_knocks_off_a_boot_which_slows_it_and_can_be_picked_up() {
    let mut scene = Scene::new("", &enemy("e", "watchman", [0.0, -14.0]));
    let speed_m_s = |scene: &mut Scene| {
        let from = scene.at("e");
        scene.wait(0.4);
        from.distance(scene.at("e")) / 0.4
    };
    scene.wait(0.8);
    let whole_m_s = speed_m_s(&mut scene);
    scene.shoot("e");
    scene.wait(0.4);
    assert_near(speed_m_s(&mut scene) / whole_m_s, 0.75, 0.03);
    let battered = scene.object("e").battered.clone().unwrap();
    assert!(battered.shed == 1 && battered.dents.len() == 1 && battered.dents[0][0].z < -0.2);

    while scene.health("e") > 0 {
        scene.shoot("e");
    }
    let boot = scene.ids("watchman-boot").remove(0);
    scene.teleport(scene.thing(&boot).position.with_y(0.0));
    scene.wait(2.0);
    scene.point_at(
        Side::Left,
        scene.session.landmark(scene.object(&boot)).unwrap(),
    );
    scene.pull_trigger(Side::Left);
    assert_eq!(scene.holder(&boot).hand(), Some(Side::Left));
}
