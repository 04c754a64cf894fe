//! A glTF file's JSON and its binary data, with every index and range checked as it is used. The
//! `gltf` crate's own reader and validator panic on some broken files, so only its types are used.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Cursor;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gltf::json::accessor::ComponentType;
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Index, Root};
use image::{ImageReader, Limits, RgbaImage};

use crate::content::files::{Binary, SIDE_FILES};
use crate::content::{ContentError, Files, Origin, Source, has_extension};

const UNDERSTOOD: [&str; 4] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
const MOST_BUFFERS: usize = 64;
const LARGEST_TEXTURE_PX: u32 = 4096;
/// No number in a model is larger than this, either way.
const LARGEST_NUMBER: f32 = 100_000.0;

pub(super) struct GltfFile<'a> {
    pub root: Root,
    pub origin: Origin,
    buffers: Vec<Cow<'static, [u8]>>,
    files: &'a Files,
    /// The path and the bytes of each file that has been read for it.
    pub read: Vec<(String, Cow<'static, [u8]>)>,
}

impl<'a> GltfFile<'a> {
    pub fn open(path: &str, files: &'a Files) -> Result<Self, ContentError> {
        let (origin, bytes): Binary = files.model_bytes(path)?;
        let (text, mut chunk) = match bytes.starts_with(b"glTF") {
            true => {
                let whole = gltf::Glb::from_slice(&bytes).map_err(|cause| {
                    origin.error(format!("this is not a whole .glb file: {cause}"))
                })?;
                (whole.json, whole.bin.map(|it| Cow::Owned(it.into_owned())))
            }
            false => (Cow::Borrowed(&bytes[..]), None),
        };
        let source = Source::new(&origin, String::from_utf8_lossy(&text).into_owned());
        let root = Root::from_str(source.unmarked().trim_end_matches('\0')).map_err(|error| {
            let cause = error.to_string();
            source
                .at_line(error.line().max(1), error.column().max(1))
                .error(format!(
                    "this is not glTF 2.0: {}",
                    cause.split(" at line").next().unwrap_or_default()
                ))
        })?;
        let mut file = Self {
            root,
            origin,
            buffers: Vec::new(),
            files,
            read: vec![(path.into(), bytes)],
        };
        if !file.root.asset.version.starts_with("2.") {
            return Err(file.fault(format!(
                "this is glTF {}; export it as glTF 2.0",
                file.root.asset.version
            )));
        }
        if let Some(name) = file
            .root
            .extensions_required
            .iter()
            .find(|it| !UNDERSTOOD.contains(&it.as_str()))
        {
            return Err(file.fault(format!(
                "it requires the extension {name}; export it without that"
            )));
        }
        file.within_limit(file.root.buffers.len(), MOST_BUFFERS, "buffers")?;
        for (index, buffer) in file.root.buffers.clone().iter().enumerate() {
            let bytes = match &buffer.uri {
                Some(uri) => file.fetch(uri)?,
                None => chunk
                    .take()
                    .ok_or_else(|| file.fault(format!("buffers[{index}] has no data")))?,
            };
            file.buffers.push(bytes);
        }
        Ok(file)
    }

    pub fn fault(&self, cause: impl Display) -> ContentError {
        self.origin.error(cause)
    }

    pub fn within_limit(&self, count: usize, most: usize, noun: &str) -> Result<(), ContentError> {
        crate::content::problem::within_limits(&self.origin, &[(count, most, noun)])
    }

    /// `list` is the name that the file has for things of this kind.
    pub fn get<T>(&self, index: Index<T>, list: &str) -> Result<&T, ContentError>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| {
            self.fault(format!(
                "it refers to {list}[{}], which is not there",
                index.value()
            ))
        })
    }

    /// An accessor's elements, each cut or padded with zeros to `N` numbers. There may be `most` of them.
    pub fn numbers<const N: usize>(
        &self,
        index: Index<Accessor>,
        most: usize,
        noun: &str,
    ) -> Result<Vec<[f32; N]>, ContentError> {
        let accessor = self.get(index, "accessors")?;
        let fault = |cause| self.fault(format!("accessors[{}] {cause}", index.value()));
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        self.within_limit(count, most, noun)?;
        let (Checked::Valid(component), Checked::Valid(kind)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(fault("is of no known type"));
        };
        let view = accessor
            .buffer_view
            .filter(|_| accessor.sparse.is_none())
            .ok_or_else(|| fault("is sparse or has no data; export it with neither"))?;
        let (size, width) = (component.0.size(), kind.multiplicity());
        let stride = self
            .get(view, "bufferViews")?
            .byte_stride
            .map_or(size * width, |it| it.0);
        let (bytes, start) = (
            self.view(view)?,
            accessor.byte_offset.map_or(0, |it| it.0 as usize),
        );
        let element = |at: usize| {
            let element = bytes
                .get(start.checked_add(at.checked_mul(stride)?)?..)?
                .get(..size * width)?;
            let mut numbers = element
                .chunks(size)
                .map(|it| number(it, component.0, accessor.normalized));
            Some(std::array::from_fn(|_| numbers.next().unwrap_or(0.0)))
        };
        let all: Option<Vec<[f32; N]>> = (0..count).map(element).collect();
        let all = all.ok_or_else(|| fault("runs past the end of its buffer view"))?;
        let largest = if component.0 == ComponentType::F32 {
            LARGEST_NUMBER
        } else {
            f32::MAX
        };
        match all.as_flattened().iter().all(|it| it.abs() <= largest) {
            true => Ok(all),
            false => Err(fault(
                "has a number that is beyond 100,000, or is no number",
            )),
        }
    }

    pub fn image(&mut self, index: Index<json::Image>) -> Result<Arc<RgbaImage>, ContentError> {
        let image = self.get(index, "images")?.clone();
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.fetch(uri)?,
            (None, Some(view)) => self.view(view)?.to_vec().into(),
            (None, None) => Cow::default(),
        };
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height) =
            (Some(LARGEST_TEXTURE_PX), Some(LARGEST_TEXTURE_PX));
        let decoded = ImageReader::new(Cursor::new(&bytes))
            .with_guessed_format()
            .map_err(image::ImageError::from)
            .and_then(|mut reader| {
                reader.limits(limits);
                reader.decode()
            });
        decoded.map(|it| it.into_rgba8().into()).map_err(|cause| {
            self.fault(format!("images[{}] must be a PNG or a JPEG, at most {LARGEST_TEXTURE_PX} pixels each way: {cause}", index.value()))
        })
    }

    fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8], ContentError> {
        let view = self.get(index, "bufferViews")?;
        let (start, length) = (
            view.byte_offset.map_or(0, |it| it.0 as usize),
            view.byte_length.0 as usize,
        );
        let bytes = self
            .buffers
            .get(view.buffer.value())
            .and_then(|it| it.get(start..)?.get(..length));
        bytes.ok_or_else(|| {
            self.fault(format!(
                "bufferViews[{}] runs past the end of its buffer",
                index.value()
            ))
        })
    }

    /// Data that is in the URI itself, or in a file beside the model or under it.
    fn fetch(&mut self, uri: &str) -> Result<Cow<'static, [u8]>, ContentError> {
        if let Some(data) = uri.strip_prefix("data:") {
            let decoded = data
                .split_once(";base64,")
                .and_then(|(_, data)| BASE64_STANDARD.decode(data).ok());
            return decoded
                .map(Cow::Owned)
                .ok_or_else(|| self.fault("one of its data URIs is not whole base64"));
        }
        let name = percent_encoding::percent_decode_str(uri)
            .decode_utf8_lossy()
            .replace('\\', "/");
        let name = name.trim_start_matches("./");
        let is_plain = name
            .split('/')
            .all(|step| !["", ".", ".."].contains(&step) && !step.contains(':'));
        if !is_plain || !SIDE_FILES.iter().any(|it| has_extension(name, it)) {
            return Err(self.fault(format!("it names `{name}`, but may name only a .bin, .png or .jpg in its own folder or under it")));
        }
        let path = format!("prefabs/{name}");
        let (_, bytes) = self
            .files
            .model_bytes(&path)
            .map_err(|error| self.fault(format!("it needs {error}")))?;
        if self.read.iter().all(|(other, _)| *other != path) {
            self.read.push((path, bytes.clone()));
        }
        Ok(bytes)
    }
}

fn number(bytes: &[u8], component: ComponentType, is_normalised: bool) -> f32 {
    let (value, full) = match (component, bytes) {
        (ComponentType::I8, &[a]) => (f32::from(a as i8), 127.0),
        (ComponentType::U8, &[a]) => (f32::from(a), 255.0),
        (ComponentType::I16, &[a, b]) => (f32::from(i16::from_le_bytes([a, b])), 32767.0),
        (ComponentType::U16, &[a, b]) => (f32::from(u16::from_le_bytes([a, b])), 65535.0),
        (ComponentType::U32, &[a, b, c, d]) => return u32::from_le_bytes([a, b, c, d]) as f32,
        (_, &[a, b, c, d]) => return f32::from_le_bytes([a, b, c, d]),
        _ => return f32::NAN,
    };
    if is_normalised {
        (value / full).max(-1.0)
    } else {
        value
    }
}
