//! The files of `grammar/` agree with the code.

use std::collections::BTreeSet;
use std::fs;

use rhaiflow::cases::{self, CaseFile, Observation, Request};
use rhaiflow::meta::Meta;
use rhaiflow::runtime::Event;
use rhaiflow::simulation::{Mock, Replies, Simulator};
use rhaiflow::{Report, RunOptions, Source, Workflow};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use crate::ebnf::Grammar;
use crate::examples::examples;
use crate::{ROOT, compile, result_of, run, simulate, source};

fn read(file: &str) -> String {
    fs::read_to_string(format!("{ROOT}/grammar/{file}")).unwrap()
}

fn compiles(extension: &str, text: &str) -> bool {
    Workflow::compile(Source::new(format!("test.{extension}"), text)).is_ok()
}

/// Between them, these use every rule of `rhai.ebnf`.
const RHAI_SAMPLES: [&str; 9] = [
    "private fn int . twice ( a , b , ) { this *= 2 ; return } f ! ( ) ; global :: K",
    "const K = - 0x1F + 1_0.5e-3 * 2 ** 3 % 4 << 1 ; let a ; a = ! true || 1 <= 2 && 3 != 4",
    "let a = [ 'x' , \"y\\\"\" , #\"z\"# , ] ; a ?[ 0 ] ?. b . c ( 1 ) ; a [ 2 ] += 1",
    "let m = #{ a : () , \"b\" : | x | x ?? return 1 , c : || { } } ; 1 in m",
    "if a { 1 } else if b { } else { throw 2 } /* a /* b */ */ // c",
    "switch a { 1 | 2 if b => c , 3 .. 5 => { } _ => () }",
    "for ( a , i ) in 0 ..= 9 { continue } while a { break } let b = loop { break 1 ; } ;",
    "do { } until a ; try { } catch ( e ) { } try { } catch { }",
    "`a $ ${ let b = `${ c }` ; b } d`",
];

const JAVASCRIPT_SAMPLE: &str = "#!node \n /* a */ export const meta = ( { name : 'n' , \"description\" : `$ d` , \
                                 1 : [ - 1.5e3 , 0xF , /[/]\\//g , true , ( null ) , { } , ] , } ) ; return 1";

#[test]
fn the_grammars_match_the_examples_and_the_suite() {
    let [javascript, rhai] = ["javascript.ebnf", "rhai.ebnf"].map(|file| Grammar::parse(&read(file)));
    for (grammar, extension) in [(&javascript, "js"), (&rhai, "rhai")] {
        for path in examples(extension) {
            assert!(grammar.matches(&fs::read_to_string(&path).unwrap()), "{}", path.display());
        }
    }
    let twins: BTreeSet<String> =
        cases::suite().flat_map(|(_, file)| file.cases).filter_map(|case| case.rhai).collect();
    assert!(twins.len() > 50);
    for twin in twins {
        assert!(rhai.matches(source(&twin).text()), "{twin}");
    }
}

/// Takes each word out of `sample` in turn. Gives how many of the results the grammar rules out.
fn check_deletions(grammar: &Grammar, extension: &str, head: &str, sample: &str) -> usize {
    let whole = format!("{head}{sample}");
    assert!(compiles(extension, &whole) && grammar.matches(&whole), "{sample}");
    let words: Vec<&str> = sample.split(' ').collect();
    let without = |gone| format!("{head}{}", [&words[..gone], &words[gone + 1..]].concat().join(" "));
    let ruled_out: Vec<String> = (0..words.len()).map(without).filter(|text| !grammar.matches(text)).collect();
    let compiling: Vec<_> = ruled_out.iter().filter(|text| compiles(extension, text)).collect();
    assert!(compiling.is_empty(), "{compiling:#?}");
    ruled_out.len()
}

#[test]
fn what_the_grammars_rule_out_is_refused() {
    let [javascript, rhai] = ["javascript.ebnf", "rhai.ebnf"].map(|file| Grammar::parse(&read(file)));
    assert!(check_deletions(&javascript, "js", "", JAVASCRIPT_SAMPLE) > 20);
    let head = r#"let meta = #{ name: "n", description: `d` }; "#;
    assert!(RHAI_SAMPLES.iter().map(|sample| check_deletions(&rhai, "rhai", head, sample)).sum::<usize>() > 100);

    for value in ["x", "f()", "1 + 1", "`${1}`", "[, 1]"] {
        let script = format!("export const meta = {{ name: 'n', description: 'd', more: {value} }}");
        assert!(!javascript.matches(&script) && !compiles("js", &script), "{script}");
        let script = format!(r#"let meta = #{{ name: "n", description: "d", more: {value} }};"#);
        assert!(!rhai.matches(&script) && !compiles("rhai", &script), "{script}");
    }
}

/// What follows `prefix` on each line that has it, up to the end of the name.
fn names_after(text: &str, prefix: &str) -> BTreeSet<String> {
    let rests = text.lines().filter_map(|line| line.strip_prefix(prefix));
    rests.map(|rest| rest.chars().take_while(char::is_ascii_alphabetic).collect()).collect()
}

fn run_javascript(body: &str) -> Report {
    let text = format!("export const meta = {{ name: 'n', description: 'd' }}\n{body}");
    simulate(&Workflow::compile(Source::new("test.js", text)).unwrap(), RunOptions::default())
}

#[test]
fn the_typescript_declarations_name_the_hosts_globals_and_options() {
    let text = read("workflow.d.ts");
    let declared = &names_after(&text, "declare function ") | &names_after(&text, "declare var ");
    assert_eq!(json!(declared), result_of(run_javascript("return Object.keys(globalThis).sort()")));

    let (_, options) = text.split_once("interface AgentOptions {").unwrap();
    let mut options = names_after(options.split_once("\n}").unwrap().0, "  ");
    options.remove("");
    assert_eq!(options.len(), 8);
    // An option that the runtime does not know gets a notice.
    result_of(run_javascript(&format!("return agent('a', {{ {}: null }})", Vec::from_iter(options).join(": null, "))));
}

#[test]
fn every_rhai_definition_can_be_called() {
    let text = read("workflow.d.rhai");
    let signatures: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("fn ")).collect();
    assert!(signatures.len() > 15);
    for signature in signatures {
        let (name, rest) = signature.split_once('(').unwrap();
        let (parameters, returned) = rest.split_once(") -> ").unwrap();
        let args = parameters.split(", ").map(|parameter| match parameter.split_once(": ").unwrap().1 {
            "Array" => "[]",
            "Map" => "#{}",
            "FnPtr" => "|x| x",
            "int" => "2",
            "budget" => "budget",
            _ => "\"1\"",
        });
        let call = name.strip_prefix("get ").map_or_else(
            || format!("{name}({})", args.collect::<Vec<_>>().join(", ")),
            |property| format!("budget.{property}"),
        );
        let report = run(&format!("type_of({call})"));
        match returned.trim_end_matches(';') {
            _ if name == "workflow" => assert!(report.error.unwrap().message.contains("no workflow with that name")),
            "?" => drop(result_of(report)),
            "int" => assert_eq!(result_of(report), "i64"),
            other => assert_eq!(result_of(report), other.to_lowercase(), "{signature}"),
        }
    }
}

fn of_input<T: JsonSchema>() -> Schema {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<T>()
}

fn of_output<T: JsonSchema>() -> Schema {
    SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<T>()
}

#[test]
fn the_schemas_are_those_of_the_types() {
    for (name, schema) in [
        ("meta", of_input::<Meta>()),
        ("replies", of_input::<Replies>()),
        ("cases", of_input::<CaseFile>()),
        ("report", of_output::<Report>()),
        ("event", of_output::<Event>()),
        ("adapter-request", of_output::<Request>()),
        ("adapter-observation", of_input::<Observation>()),
    ] {
        let (file, text) = (format!("schemas/{name}.json"), format!("{:#}\n", schema.as_value()));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(format!("{ROOT}/grammar/{file}"), &text).unwrap();
        }
        assert!(read(&file) == text, "{file} is out of date: run `UPDATE_SCHEMAS=1 cargo test --test dialect schemas`");
    }
}

#[test]
fn real_values_meet_the_schemas() {
    let check = |name: &str, values: &[Value]| {
        let schema = serde_json::from_str(&read(&format!("schemas/{name}.json"))).unwrap();
        let validator = jsonschema::validator_for(&schema).unwrap();
        assert!(!values.is_empty() && !validator.is_valid(&json!({ "unheard of": 1 })), "{name}");
        values.iter().for_each(|value| validator.validate(value).unwrap_or_else(|error| panic!("{name}: {error}")));
    };
    let workflow =
        compile(r#"phase("A"); log(agent("a", #{ schema: #{ type: "object" } })); parallel([|| nope()]); 1 / 0"#);
    let mut events = Vec::new();
    let backend = Simulator::new(Mock::new(0));
    let report = workflow.simulate_with(&backend, RunOptions::default(), |event| events.push(json!(event)));
    check("event", &events);
    check("report", &[json!(report), json!(run("agent(\"a\")"))]);
    check("meta", &[json!(workflow.meta())]);
    check("replies", &[json!({ "replies": [{ "contains": "a", "fail": "api", "times": 1 }, { "value": null }] })]);
    let files = fs::read_dir(format!("{ROOT}/conformance/cases")).unwrap();
    let files = files.map(|file| serde_saphyr::from_str(&fs::read_to_string(file.unwrap().path()).unwrap()).unwrap());
    check("cases", &files.collect::<Vec<Value>>());
}
