// Make many candidates, drop the duplicates in code, and pay to test only what is left.
let meta = #{
    name: "generate-and-filter",
    description: "Brainstorm names in several styles, and keep those that pass a test",
    phases: [#{ title: "Generate" }, #{ title: "Filter" }],
};

let product = args?.product ?? "a command-line tool that tidies photo folders";

const STYLES = ["plain", "playful", "borrowed from nature"];
const NAMES = #{
    type: "object",
    properties: #{ names: #{ type: "array", items: #{ type: "string" }, maxItems: 5 } },
    required: ["names"],
};
const VERDICT = #{ type: "object", properties: #{ passes: #{ type: "boolean" } }, required: ["passes"] };

// The barrier is needed here: duplicates show only once every batch is in.
phase("Generate");
let batches = parallel(STYLES.map(|style| || {
    agent(`Suggest names for ${product}. Style: ${style}.`, #{ label: style, schema: NAMES })
}));
let names = [];
for name in batches.compact().map(|batch| batch.names).flatten() {
    if name !in names { names.push(name); }
}

phase("Filter");
let verdicts = pipeline(names, |name| {
    agent(`Is "${name}" easy to spell, and unlike the name of any well-known tool?`, #{ schema: VERDICT })
});

#{
    kept: names.filter(|name, index| verdicts[index]?.passes == true),
    untested: names.filter(|name, index| verdicts[index] == ()),
}
