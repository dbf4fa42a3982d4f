//! Each kind of file that a user writes, as editors save it, in a folder with a space and an accent in its name.

use crate::project::{Project, Ran};

const SCRIPT: &str = "return agent(`Describe\n${args?.place}`, { agentType: 'guide', label: 'café' })";
const CASES: &str = "\
cases:
  - name: a café
    workflow: w.js
    replies:
      - text: |
          très
          bien
    expect: { result: \"très\\nbien\\n\" }
    snapshot: w.snap
  - { name: déjà vu, body: return 1, expect: { result: 2 } }
";
const SNAPSHOT: &str = r#"0 call "Describe\nundefined" agentType="guide"
0 start "café"
0 ok "café"
0 completed "très\nbien\n"
"#;
const CONFIG: &str = r#"# Echoes the instructions of the agent's type. Voilà.
backend = "command"
[backends.command]
command = ["/bin/sh", "-c", '''
read -r request
request=${request#*\"instructions\":\"}
printf '{"type":"result","text":"%s"}\n' "${request%%You are one step*}"''']
"#;
const FILES: [(&str, &str); 7] = [
    ("args.json", "{\n\"place\": \"a café\"\n}\n"),
    ("replies.json", "{ \"replies\": [\n{ \"prompt\": \"Describe\\na café\", \"text\": \"très bien\" }\n] }\n"),
    ("w.test.yaml", CASES),
    ("w.snap", SNAPSHOT),
    ("known.txt", "# Not yet.\ndéjà vu\n"),
    ("rhaiflow.toml", CONFIG),
    (".claude/agents/any.md", "---\nname: guide\n---\nBe brief,\nand précis.\n"),
];

const SIMULATE: &str = "run w.js --args-file args.json --replies replies.json";
const CONFORM: &str = "conform w.test.yaml --known-failures known.txt";
const TEST: &str = "test w.test.yaml";

fn project(save: impl Fn(&str, &str) -> Vec<u8>) -> Project {
    let project = Project::new(SCRIPT);
    std::fs::create_dir_all(project.path(".claude/agents")).unwrap();
    FILES.iter().for_each(|(name, text)| project.write(name, save(name, text)));
    project
}

fn run_for_real(project: &Project) -> Ran {
    project.rhaiflow("trust");
    project.rhaiflow("run w.js")
}

#[test]
fn a_bom_and_any_line_ends_change_nothing() {
    for (bom, end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let project = project(|_, text| format!("{bom}{}", text.replace('\n', end)).into_bytes());
        assert_eq!(project.rhaiflow(SIMULATE).expect(0, "").stdout, "très bien\n");
        assert_eq!(run_for_real(&project).expect(0, "").stdout.trim_end(), "Be brief,\nand précis.");
        project.rhaiflow(CONFORM).expect(0, "");
        let tested = project.rhaiflow(&format!("{TEST} --json")).json();
        assert!(tested["tests"][0]["passed"] == true && tested["tests"][1]["passed"] == false, "{tested}");
    }
}

#[test]
fn another_encoding_is_named_with_its_file() {
    for (file, text) in FILES {
        let latin_1 = |text: &str| text.chars().map(|letter| u8::try_from(letter).unwrap()).collect();
        let project = project(|name, text| if name == file { latin_1(text) } else { text.into() });
        let ran = match file {
            "args.json" | "replies.json" => project.rhaiflow(SIMULATE),
            "w.test.yaml" | "w.snap" => project.rhaiflow(TEST),
            "known.txt" => project.rhaiflow(CONFORM),
            _ => run_for_real(&project),
        };
        let line = text.lines().position(|line| !line.is_ascii()).unwrap() + 1;
        let said = ran.stdout + ran.stderr.as_str();
        assert!(ran.code != 0 && said.contains(&format!("{file}: it is not UTF-8: line {line} ")), "{said}");
    }
}

#[test]
fn an_empty_case_file_says_what_it_lacks() {
    project(|_, _| b"\r\n".into()).rhaiflow(CONFORM).expect(2, "w.test.yaml: it is empty, and needs a list of `cases`");
}
