//! A bake on disk: a header, the layout as CBOR packed by zlib, and the picture as a PNG.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use image::ImageFormat;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use super::{Layout, Lighting, WIDTH};
use crate::base::math::digest;
use crate::base::user_file::MayReplace;
use crate::content::level::Level;
use crate::content::{Content, ContentError, Files, Origin, Problem, within};

const MAGIC: &[u8; 8] = b"SKERRYLT";
pub const KIND: MayReplace = MayReplace::Kind(MAGIC);
/// Raise it when the format or the method changes, which makes every bake stale.
const VERSION: u32 = 2;
const LARGEST_LAYOUT_BYTES: u64 = 128 << 20;
const MOST_ROWS: u32 = 8192;

/// Where a level's bake goes: beside its file, or else in this folder of content.
pub fn path(level: &Level, folder: &Path) -> Result<PathBuf, ContentError> {
    beside(level).map_or_else(|| within(folder, folder.join(in_content(level))), Ok)
}

fn beside(level: &Level) -> Option<PathBuf> {
    Some(level.file.as_ref()?.with_extension("light"))
}

fn in_content(level: &Level) -> String {
    format!("light/{}.light", level.name)
}

/// It ends with a digest of everything that the light depends on.
fn header(level: &Level, content: &Content) -> Vec<u8> {
    let digest = digest(&(level.scenery.digest, level.sea_m, level.sky(content)));
    [&MAGIC[..], &VERSION.to_le_bytes(), &digest.to_le_bytes()].concat()
}

pub fn to_bytes(lighting: &Lighting, level: &Level, content: &Content) -> io::Result<Vec<u8>> {
    let mut packer = ZlibEncoder::new(header(level, content), Compression::best());
    ciborium::into_writer(&lighting.layout, &mut packer).map_err(io::Error::other)?;
    let mut bytes = packer.finish()?;
    let png = PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, FilterType::Adaptive);
    (lighting.picture.write_with_encoder(png)).map_err(io::Error::other)?;
    Ok(bytes)
}

/// Why a level has no bake to use.
#[derive(Debug, thiserror::Error)]
pub enum Unlit {
    #[error("{0}: this level has not been baked")]
    Unbaked(Origin),
    #[error("{0}: this bake is stale: its level has changed since")]
    Stale(Origin),
    #[error(transparent)]
    Unreadable(#[from] ContentError),
}

impl Unlit {
    /// A bake has no lines, so this is put down to its level.
    pub fn problem(&self, level: &Level) -> Problem {
        let cause = match self {
            Self::Unbaked(_) => "this level has not been baked, and is lit with a draft".into(),
            Self::Stale(bake) => format!("its bake, {bake}, is stale"),
            Self::Unreadable(error) => error.to_string(),
        };
        level
            .origin
            .top()
            .problem(format!("{cause}; run `skerry bake`"))
    }
}

/// The uppermost bake that was made from the level as it now is.
pub fn load(level: &Level, content: &Content) -> Result<Lighting, Unlit> {
    let copies = match beside(level) {
        Some(path) => Vec::from_iter(path.exists().then(|| Files::bytes_from_disk(&path))),
        None => content.files.bytes(&in_content(level)).collect(),
    };
    let header = header(level, content);
    let mut fault = Unlit::Unbaked(level.origin.clone());
    for copy in copies {
        let (origin, bytes) = copy?;
        match bytes.strip_prefix(&header[..]).map(parse) {
            Some(Some(lighting)) => return Ok(lighting),
            Some(None) => return Err(origin.error("this bake is damaged").into()),
            None => fault = Unlit::Stale(origin),
        }
    }
    Err(fault)
}

fn parse(bytes: &[u8]) -> Option<Lighting> {
    let (mut unpacker, mut plain) = (ZlibDecoder::new(bytes), Vec::new());
    let mut limited = unpacker.by_ref().take(LARGEST_LAYOUT_BYTES);
    limited.read_to_end(&mut plain).ok()?;
    let layout: Layout = ciborium::from_reader(&plain[..]).ok()?;
    let picture = image::load(Cursor::new(unpacker.into_inner()), ImageFormat::Png).ok()?;
    let is_whole = picture.width() == 2 * WIDTH
        && layout.reflections.is_whole()
        && picture.height() <= MOST_ROWS
        && (layout.charts.iter().flatten()).all(|chart| chart.size.min_element() > 0);
    let picture = picture.into_rgba8();
    is_whole.then_some(Lighting { layout, picture })
}
