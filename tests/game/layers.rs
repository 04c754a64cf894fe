//! The shape of `src`, as `docs/architecture.md` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

/// The folders of `src`, lowest first. Each may import only from those before it.
const LAYERS: [&str; 14] = [
    "base",
    "state",
    "content",
    "input",
    "history",
    "rules",
    "session",
    "frame",
    "view",
    "telemetry",
    "tools",
    "desktop",
    "xr",
    "app",
];

/// With one of these, the view could change the game. It has `Live`, `Tracking` and `Request` instead.
const KEPT_FROM_THE_VIEW: [&str; 5] = ["Feed", "Command", "Input", "Rules", "Session"];

/// A path into this crate, from a `use` or from anywhere else.
#[derive(Debug)]
struct Import {
    /// From the crate's root.
    path: Vec<String>,
    line: usize,
    is_in_tests: bool,
}

/// Each file in a folder of `src`, with its module's path and its tokens.
fn sources() -> impl Iterator<Item = (PathBuf, Vec<String>, TokenStream)> {
    let files = WalkDir::new("src")
        .min_depth(2)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    files
        .filter(|file| file.extension() == Some("rs".as_ref()))
        .map(|file| {
            let tokens = fs::read_to_string(&file).unwrap().parse().unwrap();
            (file.clone(), module_of(&file), tokens)
        })
}

fn module_of(file: &Path) -> Vec<String> {
    let path = file.with_extension("");
    let names = path
        .iter()
        .skip(1)
        .map(|name| name.to_str().unwrap().to_owned());
    names.filter(|name| name != "mod").collect()
}

fn imports(tokens: TokenStream, module: &[String]) -> Vec<Import> {
    let (tokens, mut found) = (Vec::from_iter(tokens), Vec::new());
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        rest = match rest {
            [
                TokenTree::Ident(keyword),
                TokenTree::Ident(name),
                TokenTree::Group(body),
                after @ ..,
            ] if keyword == "mod" => {
                found.extend(imports(
                    body.stream(),
                    &[module, &[name.to_string()]].concat(),
                ));
                after
            }
            // `pub(crate)` and `pub(in …)` import nothing.
            [TokenTree::Ident(keyword), TokenTree::Group(_), after @ ..] if keyword == "pub" => {
                after
            }
            [TokenTree::Ident(root), ..] if root == "crate" || root == "super" => {
                let (paths, after) = read_paths(rest, module.to_vec());
                found.extend(paths.into_iter().map(|path| Import {
                    path,
                    line: root.span().start().line,
                    is_in_tests: module.iter().any(|name| name == "tests"),
                }));
                after
            }
            [TokenTree::Group(group), after @ ..] => {
                found.extend(imports(group.stream(), module));
                after
            }
            _ => &rest[1..],
        };
    }
    found
}

/// Reads `a::{b, c::d}` as the paths that it stands for, going on from `path`. It also gives the tokens that follow.
fn read_paths(tokens: &[TokenTree], mut path: Vec<String>) -> (Vec<Vec<String>>, &[TokenTree]) {
    let is_punct = |token: &TokenTree, wanted| matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted);
    match tokens {
        [TokenTree::Group(group), after @ ..] if group.delimiter() == Delimiter::Brace => {
            let inner = Vec::from_iter(group.stream());
            let branches = inner
                .split(|token| is_punct(token, ','))
                .filter(|branch| !branch.is_empty());
            (
                branches
                    .flat_map(|branch| read_paths(branch, path.clone()).0)
                    .collect(),
                after,
            )
        }
        [TokenTree::Ident(name), after @ ..] => {
            match &*name.to_string() {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                name => path.push(name.into()),
            }
            match after {
                [first, second, next @ ..] if is_punct(first, ':') && is_punct(second, ':') => {
                    read_paths(next, path)
                }
                _ => (vec![path], after),
            }
        }
        _ => (vec![path], tokens),
    }
}

/// The imports of a module that are not from its own layer or one below.
fn pointing_up(tokens: TokenStream, module: &[String]) -> Vec<Import> {
    let own = LAYERS.iter().position(|layer| *layer == module[0]);
    let allowed = &LAYERS[..=own.unwrap_or_else(|| panic!("add `{}` to LAYERS", module[0]))];
    let mut found = imports(tokens, module);
    found.retain(|import| {
        import
            .path
            .first()
            .is_none_or(|layer| !allowed.contains(&&**layer))
    });
    found
}

fn describe(file: &Path, import: &Import) -> String {
    format!(
        "{}:{}: crate::{}",
        file.display(),
        import.line,
        import.path.join("::")
    )
}

#[test]
fn all_that_is_in_src_is_a_listed_layer() {
    let entries = fs::read_dir("src")
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let listed = LAYERS
        .into_iter()
        .chain(["lib.rs", "main.rs"])
        .map(String::from);
    assert_eq!(BTreeSet::from_iter(entries), BTreeSet::from_iter(listed));
}

#[test]
fn every_import_points_down() {
    let mut faults = Vec::new();
    for (file, module, tokens) in sources() {
        faults.extend(
            pointing_up(tokens, &module)
                .iter()
                .map(|import| describe(&file, import)),
        );
    }
    assert!(faults.is_empty(), "these point up:\n{}", faults.join("\n"));
}

#[test]
fn an_import_that_points_up_is_found_however_it_is_written() {
    let found = |code: &str| {
        let imports = pointing_up(
            code.parse().unwrap(),
            &module_of("src/rules/hands/mod.rs".as_ref()),
        );
        Vec::from_iter(imports.iter().map(|import| import.path.join("::")))
    };
    for code in [
        "use crate::view::Drawn;",
        "use crate::{base::Side, view::{Drawn}};",
        "use {crate::view::Drawn as Seen, std::fs};",
        "use super::super::view::Drawn;",
        "fn f() { println!(\"{:?}\", crate::view::Drawn); }",
        "mod tests { use super::super::super::view::Drawn; }",
    ] {
        assert_eq!(found(code), ["view::Drawn"], "{code}");
    }
    assert_eq!(found("use crate::*;"), [""]);
    assert!(
        found(
            "/// [`crate::view`]\n pub(crate) use super::tick; use crate::state::{self, parts::*};"
        )
        .is_empty()
    );
}

#[test]
fn the_view_names_nothing_with_which_it_could_change_the_game() {
    let mut faults = Vec::new();
    for (file, module, tokens) in sources().filter(|(_, module, _)| module[0] == "view") {
        let is_barred = |import: &&Import| {
            // A glob or a bare module would let it name them unseen.
            let is_whole_module = matches!(&import.path[..], [layer] if ["input", "rules", "session"].contains(&&**layer));
            let is_kept = import
                .path
                .iter()
                .any(|name| KEPT_FROM_THE_VIEW.contains(&&**name));
            !import.is_in_tests && (is_kept || is_whole_module)
        };
        faults.extend(
            imports(tokens, &module)
                .iter()
                .filter(is_barred)
                .map(|import| describe(&file, import)),
        );
    }
    assert!(
        faults.is_empty(),
        "the view only reads:\n{}",
        faults.join("\n")
    );
}

#[test]
fn no_two_types_have_one_name() {
    let mut files_by_name = BTreeMap::<_, Vec<_>>::new();
    for (file, _, tokens) in sources() {
        for pair in Vec::from_iter(tokens).windows(2) {
            if let [TokenTree::Ident(keyword), TokenTree::Ident(name)] = pair
                && ["struct", "enum", "trait", "type"]
                    .iter()
                    .any(|kind| keyword == kind)
            {
                files_by_name
                    .entry(name.to_string())
                    .or_default()
                    .push(file.clone());
            }
        }
    }
    assert!(files_by_name.contains_key("History"));
    files_by_name.retain(|_, files| files.len() > 1);
    assert!(files_by_name.is_empty(), "{files_by_name:#?}");
}
