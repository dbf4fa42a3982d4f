//! Scripts of a chosen size, in both languages.

const JAVASCRIPT_START: &str = "export const meta = { name: 'sized', description: 'A script of a chosen size' }
const notes = []
";
const RHAI_START: &str = r#"let meta = #{ name: "sized", description: "A script of a chosen size" };
let notes = [];
"#;

/// `@` stands for its number.
const JAVASCRIPT_STEP: &str = r"
const SURVEY_@ = {
  type: 'object',
  required: ['verdict', 'problems'],
  properties: {
    verdict: { type: 'string', enum: ['sound', 'doubtful', 'broken'] },
    problems: {
      type: 'array',
      maxItems: 4,
      items: { type: 'object', required: ['file', 'cost'], properties: { file: { type: 'string' }, cost: { type: 'integer' } } },
    },
  },
}
function describe@(problems) {
  const costly = problems.filter(problem => problem.cost >= 0).sort((a, b) => b.cost - a.cost)
  return costly.map(problem => `- ${problem.file.trim()} (${problem.cost})`).join('\n')
}
phase('Part @')
const survey@ = await agent(
  `Read part @ of the service, and list what would keep it from being released this week.
The part before it was judged like this: ${notes.at(-1) ?? 'there is none'}`,
  { label: 'survey @', schema: SURVEY_@ },
)
if (!survey@) log('Part @ was not surveyed.')
else notes.push(survey@.verdict === 'sound' ? 'Part @ is sound.' : describe@(survey@.problems))
";

const RHAI_STEP: &str = r#"
const SURVEY_@ = #{
  type: "object",
  required: ["verdict", "problems"],
  properties: #{
    verdict: #{ type: "string", "enum": ["sound", "doubtful", "broken"] },
    problems: #{
      type: "array",
      maxItems: 4,
      items: #{ type: "object", required: ["file", "cost"], properties: #{ file: #{ type: "string" }, cost: #{ type: "integer" } } },
    },
  },
};
fn describe@(problems) {
  let costly = problems.filter(|problem| problem.cost >= 0);
  costly.sort(|a, b| b.cost - a.cost);
  costly.map(|problem| `- ${problem.file} (${problem.cost})`).join("\n")
}
phase("Part @");
let survey@ = agent(
  `Read part @ of the service, and list what would keep it from being released this week.
The part before it was judged like this: ${notes.get(-1) ?? "there is none"}`,
  #{ label: "survey @", schema: SURVEY_@ },
);
if survey@ == () { log("Part @ was not surveyed."); }
else { notes.push(if survey@.verdict == "sound" { "Part @ is sound." } else { describe@(survey@.problems) }); }
"#;

const JAVASCRIPT_FAN_OUT: &str = "
const schema = { type: 'object', required: ['summary'], properties: { summary: { type: 'string' } } }
return pipeline(Array.from({ length: @ }, (_, page) => page), page => agent(`Summarise page ${page}.`, { schema }))
";

const RHAI_FAN_OUT: &str = r#"
let schema = #{ type: "object", required: ["summary"], properties: #{ summary: #{ type: "string" } } };
for page in 0..@ { notes.push(page); }
pipeline(notes, |page| agent(`Summarise page ${page}.`, #{ schema: schema }))
"#;

/// Each script's name and text. A `long` one has about 1 KB and one agent a step, and a `wide` one ten agents a step.
pub fn with_steps(steps: usize) -> [(&'static str, String); 4] {
    let numbered = |text: &str, number: usize| text.replace('@', &number.to_string());
    let repeated = |step| (0..steps).map(|number| numbered(step, number)).collect::<String>();
    [
        ("long.js", [JAVASCRIPT_START, &repeated(JAVASCRIPT_STEP), "return notes\n"].concat()),
        ("long.rhai", [RHAI_START, &repeated(RHAI_STEP), "notes\n"].concat()),
        ("wide.js", [JAVASCRIPT_START, &numbered(JAVASCRIPT_FAN_OUT, 10 * steps)].concat()),
        ("wide.rhai", [RHAI_START, &numbered(RHAI_FAN_OUT, 10 * steps)].concat()),
    ]
}
