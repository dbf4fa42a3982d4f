//! The list in `docs/javascript.md` is what a script finds. `UPDATE_DOCS=1` rewrites it.

use rhaiflow::{RunOptions, Workflow};

use crate::{compile, run};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/javascript.md");
const HEADER: &str = "| Of | Supported | Left out |\n| --- | --- | --- |\n";

/// Gives the names of the members at a path, or fails if the path is left out.
const PROBE: &str = "
    const up = Object.getPrototypeOf
    const roots = { globals: up(globalThis), iterators: up(up([].values())) }
    const isBoilerplate = (holder, name) =>
        name === 'constructor' || (typeof holder === 'function' && ['length', 'name'].includes(name))
    try {
        const found = args.reduce((holder, name) => holder[name], roots)
        return Object(found) === found ? Object.getOwnPropertyNames(found).filter(name => !isBoilerplate(found, name)) : []
    } catch {
        return []
    }";

fn members(probe: &Workflow, path: &[&str]) -> Option<Vec<String>> {
    let report = run(probe, RunOptions::with_args(path).unwrap());
    let is_left_out = report.error.as_ref().is_some_and(|error| error.name == "UnsupportedFeatureError");
    (!is_left_out).then(|| report.output().unwrap())
}

/// One row for the holder at `path`, then those of its members.
fn rows(probe: &Workflow, path: &[&str], names: Vec<String>) -> String {
    let (mut supported, mut left_out, mut below) = (Vec::new(), Vec::new(), String::new());
    for name in &names {
        let path = [path, &[name]].concat();
        match members(probe, &path) {
            None => left_out.push(name),
            Some(inner) => {
                supported.extend(Some(name).filter(|name| *name != "prototype"));
                if path.len() == 2 || name == "prototype" {
                    below.push_str(&rows(probe, &path, inner));
                }
            }
        }
    }
    if supported.is_empty() && left_out.is_empty() {
        return below;
    }
    let cell = |mut names: Vec<&String>| {
        names.sort_by_key(|name| name.to_lowercase());
        let quoted = |name: &&String| if name.contains('`') { format!("`` {name} ``") } else { format!("`{name}`") };
        names.iter().map(quoted).collect::<Vec<_>>().join(" ")
    };
    let holder = if path.len() == 1 { path[0].into() } else { format!("`{}`", path[1..].join(".")) };
    format!("| {holder} | {} | {} |\n{below}", cell(supported), cell(left_out))
}

#[test]
fn the_list_of_built_ins_is_true() {
    let probe = compile(PROBE);
    let table = ["globals", "iterators"].map(|root| rows(&probe, &[root], members(&probe, &[root]).unwrap())).concat();
    let page = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let (prose, listed) = page.split_once(HEADER).expect("the page ends with the table");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, [prose, HEADER, &table].concat()).unwrap();
    } else {
        assert_eq!(listed, table, "UPDATE_DOCS=1 cargo test --test builtins rewrites the list");
    }
}
