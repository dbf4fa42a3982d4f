//! rhaiflow against every case, and the suite against its own rules.

use std::collections::BTreeSet;
use std::fs;

use rhaiflow::cases::{Basis, Case, Need, Request, Runs, run, suite};
use rhaiflow::runtime::{Outcome, Status};

fn cases() -> impl Iterator<Item = Case> {
    suite().flat_map(|(_, file)| file.cases)
}

/// Runs a case, and adds a line to `problems` for each way in which it falls short.
fn check(case: &Case, request: &Request, problems: &mut Vec<String>) -> Runs {
    let runs = run(request, None).unwrap();
    let differences = case.check(&runs.observation());
    problems.extend(
        differences.iter().map(|it| format!("{}: {} is {}, not {}", case.name, it.field, it.actual, it.expected)),
    );
    runs
}

#[test]
fn every_case_passes_and_leaves_its_trace() {
    let (mut problems, mut traces) = (Vec::new(), Vec::new());
    for (name, file) in suite() {
        let trace = |case: &Case| {
            let runs = check(case, &case.request().unwrap(), &mut problems);
            // The engine's own limit on concurrency follows the machine's CPUs, and so would the trace.
            case.options.concurrency.map(|_| format!("# {}\n{}", case.name, runs.trace()))
        };
        traces.push((name, file.cases.iter().filter_map(trace).collect::<String>()));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    for (name, trace) in traces {
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, trace);
        });
    }
}

#[test]
fn every_rhai_twin_passes() {
    let mut problems = Vec::new();
    let twins: Vec<_> = cases().filter_map(|case| Some((case.rhai_request().unwrap()?, case))).collect();
    assert!(twins.len() >= 100);
    for (request, case) in &twins {
        check(case, request, &mut problems);
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// A run whose agents all finished gets no replies the second time. Any other gets the same ones again, since what
/// did not finish has to run. Both must end as they did at first.
#[test]
fn every_case_replays_from_its_own_journal() {
    let mut without_replies = 0;
    for case in cases().filter(|case| case.resume.is_none()) {
        let mut request = case.request().unwrap();
        let live = run(&request, None).unwrap().first.report;
        if live.status == Status::Refused {
            continue;
        }
        let mut again = request.first.clone();
        let all_finished = live.calls.iter().all(|call| call.outcome == Outcome::Ok);
        if all_finished {
            again.replies.clear();
            without_replies += 1;
        }
        request.resume = Some(again);

        let replay = run(&request, None).unwrap().resumed.unwrap().report;
        assert_eq!((replay.status, &replay.result), (live.status, &live.result), "{}", case.name);
        if all_finished {
            assert_eq!(replay.logs, live.logs, "{}", case.name);
            assert!(replay.calls.iter().all(|call| call.cached && call.attempts == 0), "{}", case.name);
        }
    }
    assert!(without_replies >= 100);
}

#[test]
fn every_case_file_is_built_in() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/conformance/cases")).unwrap();
    let on_disk: BTreeSet<String> = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(on_disk, suite().map(|(name, _)| format!("{name}.yaml")).collect());
}

#[test]
fn the_cases_and_the_specification_name_the_same_clauses() {
    let specification = include_str!("../../conformance/SPEC.md");
    let ids = specification.lines().filter_map(|line| line.strip_prefix("- **")?.split("**").next());
    // A8 and A9 are between an engine and its provider, and H is about hosts.
    let observable: BTreeSet<String> =
        ids.filter(|id| !id.starts_with('H') && !["A8", "A9"].contains(id)).map(str::to_owned).collect();
    assert_eq!(observable, cases().map(|case| case.clauses[0].clone()).collect());
    assert_eq!(observable, cases().flat_map(|case| case.clauses).collect());
}

#[test]
fn cases_are_distinct_and_say_what_they_rest_on() {
    let (mut names, mut requests) = (BTreeSet::new(), BTreeSet::new());
    for case in cases() {
        let request = Request { name: String::new(), ..case.request().unwrap() };
        assert!(names.insert(case.name.clone()), "two cases are called {:?}", case.name);
        assert!(requests.insert(serde_json::to_string(&request).unwrap()), "{}: a copy of another case", case.name);
        assert!(case.basis.is_some(), "{}: no basis", case.name);
        assert!(case.expect != Default::default() || case.resume.is_some(), "{}: no expectation", case.name);
    }
}

#[test]
fn cases_for_other_engines_ask_nothing_that_only_a_simulation_can_give() {
    for case in cases().filter(|case| case.basis != Some(Basis::Ours)) {
        let request = case.request().unwrap();
        let mut replies = request.first.replies.iter().chain(request.resume.iter().flat_map(|launch| &launch.replies));
        assert!(replies.all(|reply| reply.label.is_none()), "{}: a model never sees a label", case.name);
        assert!(case.expect.duration_ms.is_none() && !case.options.mock, "{}", case.name);
        assert_eq!(request.needs.contains(&Need::Resume), case.resume.is_some(), "{}", case.name);
    }
}
