//! The content of the releases whose recordings do not carry their own. `scripts/pack_release.py`
//! makes these files.

use flate2::read::GzDecoder;

use super::pack::Pack;

/// All of 0.2.0's data files, and then those that were different in 0.1.0.
const PACKS: [&[u8]; 2] = [
    include_bytes!("0.2.0.json.gz"),
    include_bytes!("0.1.0.json.gz"),
];

pub fn second() -> Pack {
    unpack(PACKS[0])
}

pub fn first() -> Pack {
    let (mut pack, earlier) = (second(), unpack(PACKS[1]));
    pack.files
        .retain(|(path, _)| earlier.files.iter().all(|(other, _)| other != path));
    pack.files.extend(earlier.files);
    pack
}

fn unpack(bytes: &[u8]) -> Pack {
    let text = std::io::read_to_string(GzDecoder::new(bytes)).expect("a test unpacks each");
    serde_json::from_str(&text).expect("a test reads each")
}
