//! A file of trees, and the files that it includes.

use std::path::Path;

use super::document::{children, parse_xml};
use crate::content::{ContentError, Files, Reason, Source};

const MOST_FILES: usize = 32;

/// The file that was asked for comes first.
pub struct TreeSources(pub(super) Vec<Source>);

impl TreeSources {
    /// For a file in the content's `trees`, which may include only others from there.
    pub fn of_content(source: Source, files: &Files) -> Result<Self, ContentError> {
        let paths = files.list("trees", "xml");
        Self::gather(source, |_, path| {
            let name = Self::name_in(path);
            let path = paths.get(&name).ok_or_else(|| {
                Reason::unknown_name(&name, format!("there is no `{path}` in `trees`"))
            })?;
            Ok(files.read(path))
        })
    }

    /// For a file from anywhere. As in BehaviorTree.CPP, a path starts from the file that gives it.
    pub fn on_disk(path: &Path) -> Result<Self, ContentError> {
        Self::gather(Files::read_from_disk(path)?, |from, path| {
            let path = Path::new(from.whole().file_name()).with_file_name(path);
            let real = path.canonicalize().ok().filter(|it| it.is_file());
            let real = real.ok_or_else(|| format!("there is no file {}", path.display()))?;
            Ok(Files::read_from_disk(&real))
        })
    }

    /// The name by which the content knows the file that an `<include>` gives.
    pub fn name_in(path: &str) -> String {
        let path = path.trim_start_matches("./").to_lowercase();
        path.trim_end_matches(".xml").into()
    }

    /// `find` is given each `<include>`'s own file and its path.
    pub fn gather(
        source: Source,
        find: impl Fn(&Source, &str) -> Result<Result<Source, ContentError>, Reason>,
    ) -> Result<Self, ContentError> {
        let (mut sources, mut next) = (vec![source], 0);
        while let Some(from) = sources.get(next) {
            let (document, mut found) = (parse_xml(from)?, Vec::<Source>::new());
            for tag in children(document.root_element()).filter(|it| it.has_tag_name("include")) {
                let here = from.at(tag.range());
                let path = (tag.attribute("path"))
                    .ok_or_else(|| here.error("<include> needs a `path`"))?;
                let source = find(from, path.trim()).map_err(|cause| here.error(cause))??;
                if sources
                    .iter()
                    .chain(&found)
                    .all(|it| it.text() != source.text())
                {
                    found.push(source);
                }
                if sources.len() + found.len() > MOST_FILES {
                    return Err(
                        here.error(format!("this makes more than {MOST_FILES} files of trees"))
                    );
                }
            }
            sources.extend(found);
            next += 1;
        }
        Ok(Self(sources))
    }

    pub fn included(&self) -> &[Source] {
        &self.0[1..]
    }
}

/// One that includes nothing.
impl From<Source> for TreeSources {
    fn from(source: Source) -> Self {
        Self(vec![source])
    }
}
