//! The rules of `ARCHITECTURE.md` on what may use what.

use std::collections::{BTreeMap, BTreeSet};

use syn::{UseTree, visit::Visit};

/// Such as `crate::import::formats::vllm`.
type Module = Vec<String>;

/// The paths that a file names, made absolute.
#[derive(Default)]
struct Names {
    /// With any inline module that the visit is in.
    within: Module,
    paths: Vec<Vec<String>>,
    /// Where each name that the file imports, and so may pass on, comes from.
    imported: BTreeMap<String, Vec<String>>,
    /// The methods that it calls.
    methods: BTreeSet<String>,
}

impl Names {
    fn absolute(&self, path: &[String]) -> Vec<String> {
        let mut whole = self.within.clone();
        for step in path {
            match step.as_str() {
                "crate" => whole.truncate(1),
                "super" => drop(whole.pop()),
                "self" => {}
                _ => whole.push(step.clone()),
            }
        }
        whole
    }

    fn add_tree(&mut self, tree: &UseTree, above: &[String]) {
        let with = |name: &syn::Ident| [above, &[name.to_string()]].concat();
        let path = match tree {
            UseTree::Path(path) => return self.add_tree(&path.tree, &with(&path.ident)),
            UseTree::Group(group) => return group.items.iter().for_each(|item| self.add_tree(item, above)),
            UseTree::Name(name) => self.absolute(&with(&name.ident)),
            UseTree::Rename(rename) => self.absolute(&with(&rename.ident)),
            UseTree::Glob(_) => self.absolute(above),
        };
        self.imported.insert(path.last().unwrap().clone(), path.clone());
        self.paths.push(path);
    }
}

impl Visit<'_> for Names {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(&item.tree, &[]);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.within.push(item.ident.to_string());
        syn::visit::visit_item_mod(self, item);
        self.within.pop();
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.methods.insert(call.method.to_string());
        syn::visit::visit_expr_method_call(self, call);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let steps: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        if steps.len() > 1 {
            self.paths.push(self.absolute(&steps));
        }
        syn::visit::visit_path(self, path);
    }
}

fn read_modules() -> BTreeMap<Module, Names> {
    let mut modules = BTreeMap::new();
    for (path, bytes) in crate::support::files("src") {
        if path.ends_with(".rs") && !path.starts_with("src/bin/") {
            let steps = path
                .trim_end_matches(".rs")
                .trim_end_matches("/mod")
                .trim_end_matches("/lib")
                .split('/');
            let module: Module = ["crate"].into_iter().chain(steps.skip(1)).map(Into::into).collect();
            let mut names = Names {
                within: module.clone(),
                ..Names::default()
            };
            names.visit_file(&syn::parse_file(str::from_utf8(&bytes).unwrap()).unwrap());
            modules.insert(module, names);
        }
    }
    modules
}

/// The file that declares what a path names, behind any that only pass it on.
fn home<'a>(modules: &'a BTreeMap<Module, Names>, path: &[String]) -> Option<&'a Module> {
    let (module, names) = (1..=path.len())
        .rev()
        .find_map(|length| modules.get_key_value(&path[..length]))?;
    match path.get(module.len()).and_then(|name| names.imported.get(name)) {
        Some(origin) if origin.len() > module.len() && modules.contains_key(&origin[..=module.len()]) => {
            home(modules, origin)
        }
        _ => Some(module),
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let modules = read_modules();
    let mut needs: BTreeMap<&Module, BTreeSet<&Module>> = BTreeMap::new();
    for (module, names) in &modules {
        let homes = names.paths.iter().filter_map(|path| home(&modules, path));
        needs.insert(module, homes.filter(|home| *home != module).collect());
    }
    assert!(needs.values().map(BTreeSet::len).sum::<usize>() > 1500);
    // Files that need none of the rest are taken away, until only circles and their users are left.
    while let Some(free) = needs
        .iter()
        .find(|(_, needed)| needed.iter().all(|module| !needs.contains_key(module)))
    {
        needs.remove(*free.0);
    }
    let left: Vec<String> = needs.keys().map(|module| module.join("::")).collect();
    assert!(left.is_empty(), "a circle is among {left:#?}");
}

#[test]
fn a_module_uses_only_those_above_it() {
    const LAYERS: [&str; 14] = [
        "model",
        "stats",
        "source",
        "import",
        "experiment",
        "analysis",
        "report",
        "query",
        "present",
        "draw",
        "export",
        "engine",
        "web",
        "cli",
    ];
    let height = |path: &[String]| {
        LAYERS
            .iter()
            .position(|layer| path.get(1).is_some_and(|own| own == layer))
    };
    for (module, names) in read_modules().iter().filter(|(module, _)| module.len() > 1) {
        let own = height(module).unwrap();
        let too_low = names
            .paths
            .iter()
            .find(|path| height(path).is_some_and(|used| used > own));
        assert_eq!(too_low, None, "{module:?}");
    }
}

#[test]
fn present_computes_no_statistic() {
    let modules = read_modules();
    let of_present = modules
        .iter()
        .filter(|(module, _)| module.get(1).is_some_and(|layer| layer == "present"));
    let mut checked = 0;
    for (module, names) in of_present {
        for path in &names.paths {
            let name = path.last().unwrap();
            let is_a_calculator = path
                .get(1)
                .is_some_and(|layer| ["stats", "analysis"].contains(&layer.as_str()));
            let is_a_function = name.starts_with(char::is_lowercase) && !modules.contains_key(path);
            assert!(
                !(is_a_calculator && is_a_function) && name != "median",
                "{module:?} uses {path:?}"
            );
        }
        for method in ["sum", "product", "fold", "median", "typical"] {
            let is_a_fold_of_the_page = method == "fold" && module.contains(&"views".into());
            assert!(
                is_a_fold_of_the_page || !names.methods.contains(method),
                "{module:?} calls {method}"
            );
        }
        checked += 1;
    }
    assert!(checked > 30);
}

/// A closure can be neither compared nor printed, so no block can hold one.
#[test]
fn blocks_are_plain_values() {
    let report = crate::support::report(&crate::support::files("samples/sweep"));
    let render = || perfdrop::present::render(&report, perfdrop::present::Screen::PAGE);
    assert_eq!(render(), render());
    assert!(format!("{:?}", render()).contains("Sort { table: \"ranking\""));
}
