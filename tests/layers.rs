//! Imports only go down: no two files or folders of the source may need each other, however indirectly.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, Token, UseTree};

/// The names that lead to a module from its crate's root.
type Module = Vec<String>;

/// For each module, the others in its folder that it imports from. A folder's `mod.rs` is named `mod`.
type Imports = BTreeMap<Module, BTreeSet<String>>;

/// The paths that a file names, outside its tests.
#[derive(Default)]
struct Paths {
    named: Vec<Vec<String>>,
    children: Vec<String>,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.parse_args::<syn::Ident>().is_ok_and(|word| word == "test"))
}

impl Paths {
    fn add_use(&mut self, start: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_use(&with(&path.ident), &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_use(start, tree)),
            UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.named.push(with(ident))
            }
            UseTree::Glob(_) => self.named.push(start.to_vec()),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_field(&mut self, field: &syn::Field) {
        if !is_for_tests(&field.attrs) {
            visit::visit_field(self, field);
        }
    }

    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if is_for_tests(&module.attrs) => {}
            Item::Use(import) if is_for_tests(&import.attrs) => {}
            Item::Mod(module) => {
                assert!(module.content.is_none(), "give the module {} a file", module.ident);
                self.children.push(module.ident.to_string());
            }
            Item::Use(import) => self.add_use(&[], &import.tree),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.named.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments =
            call.parse_body_with(syn::punctuated::Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}

/// Adds the imports of `module`, whose text is in `file`, and of all the modules under it.
fn read(file: &Path, module: &Module, imports: &mut Imports) {
    let mut paths = Paths::default();
    paths.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
    for path in &paths.named {
        let supers = path.iter().take_while(|name| *name == "super").count();
        let target = match path[0].as_str() {
            "crate" => path[1..].to_vec(),
            "super" => [&module[..module.len() - supers], &path[supers..]].concat(),
            _ => continue,
        };
        let shared = module.iter().zip(&target).take_while(|(a, b)| a == b).count();
        if shared < module.len() {
            let from = target.get(shared).map_or("mod", String::as_str);
            imports.entry(module[..=shared].to_vec()).or_default().insert(from.to_owned());
        }
    }
    for child in &paths.children {
        let (inner, folder) =
            ([&module[..], std::slice::from_ref(child)].concat(), file.with_file_name(child));
        imports.entry(inner.clone()).or_default();
        read(
            &if folder.is_dir() { folder.join("mod.rs") } else { folder.with_extension("rs") },
            &inner,
            imports,
        );
    }
}

fn imports_of(root: &Path) -> Imports {
    let mut imports = Imports::new();
    read(root, &Vec::new(), &mut imports);
    imports
}

/// The modules that cannot be put in layers. An item of a folder's `mod.rs` is above all that is in the folder.
fn tangled(mut imports: Imports) -> Vec<String> {
    let mut layered = BTreeSet::new();
    loop {
        let is_lowest = |module: &Module, needs: &mut BTreeSet<String>| {
            needs.iter().all(|need| {
                layered.contains(&[&module[..module.len() - 1], std::slice::from_ref(need)].concat())
            })
        };
        let lowest = Vec::from_iter(imports.extract_if(.., is_lowest).map(|(module, _)| module));
        if lowest.is_empty() {
            return imports
                .iter()
                .map(|(module, needs)| format!("{} needs {needs:?}", module.join("::")))
                .collect();
        }
        layered.extend(lowest);
    }
}

fn source(file: &str) -> Imports {
    imports_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join(file))
}

#[test]
fn the_source_has_no_import_cycle() {
    assert_eq!(tangled(source("src/lib.rs")), [""; 0], "these are in a cycle, or above one");
}

#[test]
fn only_the_command_uses_the_counter_and_nothing_uses_the_command() {
    for (module, needs) in
        source("src/lib.rs").iter().filter(|(module, _)| module.len() == 1 && module[0] != "cli")
    {
        assert!(!needs.contains("cli") && !needs.contains("counter"), "{module:?}");
    }
}

#[test]
fn the_plan_reads_no_tuning_and_the_join_knows_no_plan() {
    let imports = source("src/lib.rs");
    let needs =
        |part: &str| Vec::from_iter(&imports[&["engines", "checkerboard", part].map(str::to_owned).to_vec()]);
    assert_eq!(needs("plan"), ["board"]);
    assert_eq!(needs("tile"), ["board"]);
    assert_eq!(needs("join"), ["board", "tile"]);
}

#[test]
fn a_cycle_is_found_through_folders_paths_and_parents() {
    for (deep, is_cycle) in [
        ("", false),
        ("use crate::{top::A};", true),
        ("fn f() { dbg!(super::super::top::g()); }", true),
        ("use super::B;", true),
    ] {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("low")).unwrap();
        for (file, text) in [
            ("lib.rs", "mod low; mod top;"),
            ("top.rs", "use crate::low::B;"),
            ("low/mod.rs", "mod deep;"),
            ("low/deep.rs", deep),
        ] {
            fs::write(root.path().join(file), text).unwrap();
        }
        assert_eq!(!tangled(imports_of(&root.path().join("lib.rs"))).is_empty(), is_cycle, "{deep}");
    }
}
