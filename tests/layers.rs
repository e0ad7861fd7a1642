//! The source keeps to the layers that docs/architecture.md lists.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each layer may use these, which know nothing of games.
const FOUNDATIONS: [&str; 5] = ["error", "random", "phrases", "platform", "job"];

/// The other layers, each with those that it may use.
const LAYERS: [(&str, &[&str]); 17] = [
    ("game", &[]),
    ("net", &[]),
    ("games", &["game"]),
    ("model", &["game", "net"]),
    ("solve", &["game", "games"]),
    ("notation", &["game", "games"]),
    ("players", &["game", "games", "model", "notation"]),
    ("learn", &["game", "net", "model", "notation", "players"]),
    ("judge", &["game", "games", "model", "solve", "notation", "players"]),
    ("draw", &["games", "judge"]),
    ("store", &["game", "net", "games", "model", "notation", "learn", "judge", "draw"]),
    ("runs", &["game", "model", "notation", "players", "learn", "judge", "draw", "store"]),
    (
        "arena",
        &[
            "game", "net", "games", "model", "solve", "notation", "players", "learn", "judge",
            "draw", "store", "runs",
        ],
    ),
    ("api", &["notation", "arena"]),
    ("serve", &["api"]),
    ("cli", &["notation", "arena", "api", "serve"]),
    ("internal", &["notation", "arena", "api", "cli"]),
];

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_in(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The layer, the path and the code of every source file, without its comments and its tests.
fn sources() -> Vec<(String, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: PathBuf| {
        let top = Path::new(path.strip_prefix(&root).unwrap().iter().next().unwrap());
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code = Vec::from_iter(lines.filter(|line| !line.trim().starts_with("//"))).join("\n");
        (top.with_extension("").display().to_string(), path.clone(), code)
    };
    let is_product = |path: &PathBuf| !path.ends_with("tests.rs") && !path.ends_with("testing.rs");
    let is_rust = |path: &PathBuf| path.extension().is_some_and(|it| it == "rs");
    files_in(root.clone()).into_iter().filter(is_rust).filter(is_product).map(read).collect()
}

#[test]
fn a_layer_uses_only_what_it_may() {
    for (layer, path, code) in sources() {
        let allowed =
            LAYERS.iter().find(|(name, _)| *name == layer).map_or(&[][..], |found| found.1);
        for rest in code.split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            let may = used == layer || FOUNDATIONS.contains(&used) || allowed.contains(&used);
            assert!(may, "{} uses `{used}`", path.display());
        }
    }
}

#[test]
fn only_the_command_prints() {
    for (layer, path, code) in sources() {
        let prints =
            ["print!", "println!", "stdout()", "stderr()"].iter().any(|sign| code.contains(sign));
        assert!(!prints || layer == "cli", "{} prints", path.display());
    }
}

/// `src/games/mnk/mod.rs` is `games::mnk`.
fn module_of(path: &Path) -> Vec<String> {
    let inside = path.strip_prefix(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap();
    let parts =
        Vec::from_iter(inside.with_extension("").iter().map(|part| part.display().to_string()));
    parts.into_iter().filter(|part| part != "mod" && part != "lib").collect()
}

/// Each path that the code names, with a group such as `super::{a, b::C}` spelt out.
fn paths_in(code: &str) -> Vec<String> {
    let (mut paths, mut prefixes, mut path) = (Vec::new(), vec![String::new()], String::new());
    for sign in code.chars() {
        match sign {
            '{' if path.ends_with("::") => prefixes.push(prefixes.last().unwrap().clone() + &path),
            _ if sign.is_alphanumeric() || "_:".contains(sign) => {
                path.push(sign);
                continue;
            }
            _ if !path.is_empty() => paths.push(prefixes.last().unwrap().clone() + &path),
            _ => {}
        }
        path.clear();
        if sign == '}' && prefixes.len() > 1 {
            prefixes.pop();
        }
    }
    paths
}

#[test]
fn no_file_imports_itself_through_others() {
    let files =
        BTreeMap::from_iter(sources().into_iter().map(|(_, path, code)| (module_of(&path), code)));
    let resolve = |from: &Vec<String>, path: &String| {
        let mut module = from.clone();
        for part in path.split("::") {
            match part {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                _ if files.contains_key(&[&module[..], &[part.into()]].concat()) => {
                    module.push(part.into())
                }
                _ => break,
            }
        }
        Some(module).filter(|module| module != from && path.contains("::"))
    };
    let mut imports = BTreeMap::from_iter(files.iter().map(|(module, code)| {
        (
            module,
            BTreeSet::from_iter(paths_in(code).iter().filter_map(|path| resolve(module, path))),
        )
    }));
    assert!(imports.values().flatten().count() > 300, "the imports were not found");

    // A file that imports none of the others, or that none imports, is on no cycle.
    while let Some(&free) = imports.iter().find_map(|(module, used)| {
        let is_used = imports.values().any(|other| other.contains(*module));
        (!is_used || used.iter().all(|other| !imports.contains_key(other))).then_some(module)
    }) {
        imports.remove(free);
    }
    assert!(imports.is_empty(), "these files import each other: {:?}", imports.keys());
}
