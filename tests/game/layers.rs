//! Data flows one way, as `docs/architecture.md` draws it.

use std::fs;
use std::path::{Path, PathBuf};

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|it| it.unwrap().path());
    paths
        .flat_map(|it| if it.is_dir() { files(&it) } else { vec![it] })
        .filter(|it| it.extension() == Some("rs".as_ref()))
        .collect()
}

#[test]
fn no_folder_names_one_that_is_downstream_of_it() {
    let outer = "app cli net session telemetry tools trial view xr";
    let barred = [
        ("math content history audit", format!("rules {outer}")),
        ("rules", outer.into()),
        ("net", "rules session view".into()),
        ("session", "tools view xr".into()),
        ("view telemetry", "cli tools xr".into()),
    ];
    for (folders, downstream) in barred {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        for file in folders.split(' ').flat_map(|it| files(&source.join(it))) {
            let text = fs::read_to_string(&file).unwrap();
            let named = downstream
                .split(' ')
                .find(|it| text.contains(&format!("crate::{it}")));
            assert_eq!(named, None, "{}", file.display());
        }
    }
}
