//! Running by name, `list`, `save` and `new`.

use serde_json::json;

use crate::project::{META, Project};

/// A repository inside the home folder, which is where commands run.
fn repository() -> Project {
    let home = Project::new("return 'draft'");
    for folder in ["repo/.git", "repo/.claude/workflows", ".claude/workflows"] {
        std::fs::create_dir_all(home.path(folder)).unwrap();
    }
    home
}

fn in_repository(home: &Project, line: &str) -> crate::project::Ran {
    crate::project::finish(home.command(line).current_dir(home.path("repo")))
}

#[test]
fn list_says_what_is_shadowed_and_what_is_skipped() {
    let home = repository();
    home.write("repo/.claude/workflows/a.js", format!("{META}return 'project'"));
    home.write("repo/.claude/workflows/broken.js", "return 1");
    home.write(".claude/workflows/b.js", format!("{META}return 'user'"));

    assert_eq!(in_repository(&home, "run trial --mock").stdout, "project\n");
    let listed = in_repository(&home, "list --json").json();
    let column = |field: &str| listed.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect::<Vec<_>>();
    assert_eq!(column("origin"), ["project", "project", "user", "built-in"]);
    assert_eq!(column("name"), [json!("trial"), json!(null), json!("trial"), json!("deep-research")]);
    assert_eq!(listed[2]["shadowedBy"], listed[0]["path"]);
    assert!(listed[1]["skipped"].as_str().unwrap().contains("meta"));

    in_repository(&home, "run broken --mock").expect(2, "meta");
    in_repository(&home, "run absent --mock").expect(2, "Available: deep-research, trial");
}

#[test]
fn save_replaces_nothing_unless_told_to() {
    let home = repository();
    in_repository(&home, "save ../w.js").expect(0, "Saved `trial`");
    in_repository(&home, "save ../w.js").expect(0, "Saved `trial`");
    home.write("w.js", format!("{META}return 'edited'"));
    in_repository(&home, "save ../w.js").expect(2, "--force");
    assert_eq!(in_repository(&home, "run trial --mock").stdout, "draft\n");
    in_repository(&home, "save ../w.js --force").expect(0, "Saved");
    assert_eq!(in_repository(&home, "run trial --mock").stdout, "edited\n");
}

#[test]
fn a_name_is_never_a_path() {
    let home = repository();
    home.write("w.js", "export const meta = { name: '../../escape', description: 'd' }");
    in_repository(&home, "save ../w.js").expect(2, "cannot name a file");
    in_repository(&home, "new ../escape").expect(2, "cannot name a file");
    assert_eq!(std::fs::read_dir(home.path("repo/.claude/workflows")).unwrap().count(), 0);
}

#[test]
fn a_starter_passes_check_and_its_own_test() {
    for line in ["new first", "new first --rhai"] {
        let home = repository();
        in_repository(&home, line).expect(0, "Wrote");
        in_repository(&home, "check --deny-warnings").expect(0, "");
        let tested = in_repository(&home, "test first --runs 50").expect(0, "");
        assert!(
            format!("{}{}", tested.stdout, tested.stderr).contains("1 passed"),
            "{}{}",
            tested.stdout,
            tested.stderr
        );
        in_repository(&home, line).expect(2, "exists");
    }
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let home = Project::new("");
    let (help, completions) = (home.rhaiflow("--help").stdout, home.rhaiflow("completions bash").stdout);
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        rows.filter_map(|row| row.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.len() > 10);
    for command in commands {
        assert!(home.rhaiflow(&format!("{command} --help")).stdout.contains(&format!("rhaiflow {command}")));
        assert!(home.rhaiflow(&format!("{command} --help")).stdout.contains("Example"), "{command}");
        assert!(completions.contains(command));
    }
}
