//! A small level, written as TrenchBroom writes one.

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Standard,
    Valve,
    Quake2,
    Quake2Valve,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Standard, Self::Valve, Self::Quake2, Self::Quake2Valve];

    /// A box between two corners.
    pub fn brush(self, least: [i32; 3], most: [i32; 3], texture: &str) -> String {
        let mapping = match self {
            Self::Standard => "0 0 0 1 1",
            Self::Valve => "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1",
            Self::Quake2 => "0 0 0 1 1 0 0 0",
            Self::Quake2Valve => "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1 0 0 0",
        };
        let faces = [
            (least, 1, 2),
            (least, 2, 0),
            (least, 0, 1),
            (most, 1, 0),
            (most, 0, 2),
            (most, 2, 1),
        ];
        let faces = faces.map(|(corner, first, second)| {
            let [a, b, c] = [3, first, second].map(|along| {
                let [x, y, z] = [0, 1, 2].map(|axis| corner[axis] + i32::from(axis == along));
                format!("( {x} {y} {z} )")
            });
            format!("{a} {b} {c} {texture} {mapping}\n")
        });
        format!("// brush\n{{\n{}}}\n", faces.concat())
    }

    /// A yard 10 m by 20 m, with a wall to go round, a Watchman on patrol and a place to reach.
    pub fn yard(self) -> String {
        let scenery = self.brush([-160, -64, -32], [160, 576, 0], "skerry/flags")
            + &self.brush([-160, 160, 0], [64, 176, 96], "skerry/brick");
        let goal = self.brush([-160, 400, 0], [160, 576, 64], "__TB_empty");
        [
            format!("// Game: Skerry\n// Format: {self:?}\n"),
            entity("worldspawn", "message=The Café Yard", &scenery),
            entity("skerry_start", "origin=0 0 0,angle=90", ""),
            entity("light", "origin=0 64 96,_color=255 0 0,reach_m=12", ""),
            entity(
                "enemy_watchman",
                "origin=-96 320 0,targetname=guard,target=west",
                "",
            ),
            entity(
                "waypoint",
                "origin=-96 352 0,targetname=west,target=east",
                "",
            ),
            entity(
                "waypoint",
                "origin=96 352 0,targetname=east,target=west",
                "",
            ),
            entity("cover", "origin=0 208 0", ""),
            entity("prefab_lamp_post", "origin=128 512 0", ""),
            entity("trigger_zone", "targetname=goal", &goal),
            entity("objective", "order=2,text=Cross the yard,reach=goal", ""),
            entity("objective", "order=1,text=Stop the guard,defeat=guard", ""),
        ]
        .concat()
    }
}

/// `keys` is like `origin=0 0 0,angle=90`.
pub fn entity(class: &str, keys: &str, brushes: &str) -> String {
    let keys = keys
        .split(',')
        .map(|pair| format!("\"{}\"\n", pair.replace('=', "\" \"")));
    format!(
        "// entity\n{{\n\"classname\" \"{class}\"\n{}{brushes}}}\n",
        keys.collect::<String>()
    )
}
