//! `isolation: 'worktree'`.

use std::path::Path;

use serde_json::{Value, json};

use crate::project::{Project, Run, has};

const ISOLATED: &str = "return agent('a', { isolation: 'worktree' })";

/// A repository on a branch that is not its first, with an agent that runs `work` and answers with what that prints.
fn repository(work: &str) -> Project {
    let script = format!(r#"echo "{{\"type\":\"result\",\"text\":\"$({work})\"}}""#);
    let project = Project::with_script("command", &script, "supports = ['isolation']");
    project.write(project.home().join(".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
    project.git(&["init", "--quiet"]);
    project.write(".gitignore", "*.log\n");
    for branch in ["first", "second"] {
        project.git(&["checkout", "--quiet", "-b", branch]);
        project.write("src/name", branch);
        project.git(&["add", "."]);
        project.git(&["commit", "--quiet", "--message", branch]);
    }
    project
}

#[track_caller]
fn assert_no_trace(project: &Project) {
    assert_eq!(project.git(&["worktree", "list"]).lines().count(), 1);
    assert_eq!(project.git(&["branch", "--list", "rhaiflow/*"]), "");
    assert_eq!(project.git(&["status", "--porcelain", "--ignored"]), "");
}

fn kept(run: &Run) -> (&Path, &str) {
    let worktree = &run.call()["worktrees"][0];
    (Path::new(worktree["path"].as_str().expect("a worktree is kept")), worktree["branch"].as_str().unwrap())
}

#[test]
fn sixteen_agents_that_change_nothing_leave_nothing() {
    let project = repository("pwd -P");
    let script = "const folders = await parallel(Array(16).fill(() => agent('a', { isolation: 'worktree' })))
        return new Set(folders.filter(Boolean)).size";
    assert_eq!(project.run(script).result(), 16);
    assert_no_trace(&project);
}

#[test]
fn an_agent_starts_from_the_callers_commit_and_folder() {
    let mut project = repository("cat name");
    project.write("src/name", "not committed");
    project.folder.push("src");
    assert_eq!(project.run(ISOLATED).result(), "second");
}

#[test]
fn any_change_keeps_the_worktree() {
    let commit = "git commit --quiet --allow-empty --message work";
    let changes = [
        "touch new",
        "touch ignored.log",
        "echo more >> src/name",
        commit,
        &format!("{commit}; git checkout --quiet HEAD~"),
    ];
    for work in changes {
        let project = repository(work);
        let run = project.run(ISOLATED);
        let (path, branch) = kept(&run);
        assert!(path.join("src/name").exists());
        has(project.git(&["branch"]), branch);
        has(&run.report["notices"], branch);
        assert_eq!(project.git(&["status", "--porcelain", "--ignored"]), "");
    }
}

#[test]
fn the_variables_of_a_git_hook_do_not_lead_back_to_the_main_checkout() {
    let mut project = repository("touch new; git add new");
    project.env = vec![("GIT_INDEX_FILE", project.folder.join(".git/index").display().to_string())];
    assert!(kept(&project.run(ISOLATED)).0.join("new").exists());
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_stop_cleans_up() {
    let project = repository("echo yes > ~/started; sleep 600");
    let script = "await parallel(Array(8).fill(() => agent('a', { isolation: 'worktree' })))";
    assert_eq!(project.run_and_stop(script, || !project.note("started").is_empty()).code, Some(4));
    assert_no_trace(&project);
}

#[test]
fn without_a_repository_or_a_commit_the_call_rejects() {
    let project = Project::with_script("command", "", "supports = ['isolation']");
    let script = format!("{ISOLATED}.catch(error => String(error))");
    has(project.run(&script).result(), "WorktreeIsolationError: ");
    project.git(&["init", "--quiet"]);
    has(
        project.run(&script).result(),
        "WorktreeIsolationError: agent(): cannot make a worktree: the repository has no commit",
    );
}

#[test]
fn cleaning_spares_work_that_exists_nowhere_else() {
    let project = repository("touch new");
    let states = |flags: &[&str]| -> Value {
        let rows = project.rhaiflow(&[&["runs", "worktrees", "--json"], flags].concat()).report;
        rows.as_array().unwrap().iter().map(|row| row["state"].clone()).collect()
    };
    let run = project.run(ISOLATED);
    let (path, branch) = kept(&run);
    assert_eq!(states(&[]), json!(["kept"]));
    assert_eq!(states(&["--clean"]), json!(["uncommitted"]));
    project.git(&["-C", path.to_str().unwrap(), "add", "."]);
    project.git(&["-C", path.to_str().unwrap(), "commit", "--message", "work"]);
    assert_eq!(states(&["--clean"]), json!(["unmerged"]));
    project.git(&["merge", branch]);
    assert_eq!(states(&["last", "--clean"]), json!(["removed"]));

    project.git(&["reset", "--hard", "HEAD~"]);
    project.run(ISOLATED);
    assert_eq!(states(&["--clean", "--force"]), json!(["removed"]));
    assert_eq!(states(&[]), json!([]));
    assert_no_trace(&project);
}
