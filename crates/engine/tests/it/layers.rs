//! A module imports only from the layers below it, and from its own without a cycle.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{ItemMod, ItemUse, UseTree, visit::Visit};
use walkdir::WalkDir;

const LAYERS: [&str; 5] = ["project", "sources", "evidence", "views", "actions"];

/// A module's path from the crate's root.
type Module = Vec<String>;

#[test]
fn the_engine_keeps_to_its_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = BTreeMap::new();
    for file in WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()) {
        if let Some(name) = file.strip_prefix(&root).unwrap().to_str().unwrap().strip_suffix(".rs")
        {
            files.insert(name.replace('\\', "/"), fs::read_to_string(&file).unwrap());
        }
    }
    files.remove("lib");
    assert_eq!(faults(&files), [""; 0]);
}

#[test]
fn an_upward_import_a_cycle_and_a_module_outside_the_layers_are_found() {
    let files = [
        ("sources/ci/mod", "use crate::{project::log, views::{board, watch::Row}};"),
        ("sources/jobs", "fn f() { crate::open(); }"),
        ("views/board/rows", "fn f() { super::super::watch::rows() }"),
        ("views/watch", "use super::board::Row;"),
        ("views/review", "use crate::{Project, sources::jobs, views::watch};"),
        ("extra", ""),
    ];
    let found = faults(&files.map(|(name, text)| (name.to_owned(), text.to_owned())).into());
    let expected = [
        "extra is in no layer",
        "sources/ci/mod imports from views",
        "sources/jobs imports from actions",
        "views::board is in a cycle",
        "views::watch is in a cycle",
    ];
    assert_eq!(found, expected);
}

fn faults(files: &BTreeMap<String, String>) -> Vec<String> {
    let layer = |path: &Module| LAYERS.iter().position(|layer| path[0] == *layer);
    let (mut faults, mut imports) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for (name, text) in files {
        let module: Module = name.trim_end_matches("/mod").split('/').map(str::to_owned).collect();
        let Some(own) = layer(&module) else {
            faults.insert(format!("{name} is in no layer"));
            continue;
        };
        let mut paths = Paths { module: module.clone(), found: Vec::new() };
        paths.visit_file(&syn::parse_file(text).unwrap());
        for path in paths.found {
            // But for `open`, what the crate's root offers is from the lowest layer.
            let to = if path[0] == "open" { LAYERS.len() - 1 } else { layer(&path).unwrap_or(0) };
            if to > own {
                faults.insert(format!("{name} imports from {}", LAYERS[to]));
            } else if let (Some(from), Some(to)) = (module.get(..2), path.get(..2))
                && from != to
            {
                imports.entry(from.join("::")).or_default().insert(to.join("::"));
            }
        }
    }
    let in_cycles = imports.keys().filter(|module| reachable(&imports, module).contains(module));
    faults.extend(in_cycles.map(|module| format!("{module} is in a cycle")));
    faults.into_iter().collect()
}

fn reachable<'a>(
    imports: &'a BTreeMap<String, BTreeSet<String>>,
    from: &str,
) -> BTreeSet<&'a String> {
    let (mut seen, mut next) = (BTreeSet::new(), Vec::from_iter(&imports[from]));
    while let Some(module) = next.pop() {
        if seen.insert(module) {
            next.extend(imports.get(module).into_iter().flatten());
        }
    }
    seen
}

/// Gathers the paths that start with `crate` or `super`, each from the crate's root.
struct Paths {
    module: Module,
    found: Vec<Module>,
}

impl Paths {
    fn add(&mut self, path: &[String]) {
        let up = path.iter().take_while(|segment| *segment == "super").count();
        let absolute = match path {
            [first, rest @ ..] if first == "crate" => rest.to_vec(),
            _ if up > 0 => [&self.module[..self.module.len() - up], &path[up..]].concat(),
            _ => return,
        };
        self.found.extend((!absolute.is_empty()).then_some(absolute));
    }

    fn add_tree(&mut self, tree: &UseTree, start: &[String]) {
        let with = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&path.tree, &with(&path.ident)),
            UseTree::Group(group) => group.items.iter().for_each(|it| self.add_tree(it, start)),
            UseTree::Name(name) => self.add(&with(&name.ident)),
            UseTree::Rename(rename) => self.add(&with(&rename.ident)),
            UseTree::Glob(_) => self.add(start),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&item.tree, &[]);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(&Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string())));
        syn::visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.module.push(item.ident.to_string());
        syn::visit::visit_item_mod(self, item);
        self.module.pop();
    }
}
