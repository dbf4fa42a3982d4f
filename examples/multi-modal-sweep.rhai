// No one way of searching finds everything. Try several, each blind to the others, and merge the hits.
let meta = #{
    name: "multi-modal-sweep",
    description: "Search for a topic in four different ways",
};

let topic = args?.topic ?? "how sessions expire";

const METHODS = ["file names", "the text of the code", "the commit history", "the tests"];
const HITS = #{
    type: "object",
    properties: #{ files: #{ type: "array", items: #{ type: "string" }, maxItems: 10 } },
    required: ["files"],
};

let sweeps = pipeline(METHODS, |method| {
    agent(`Find the files that bear on ${topic}. Search only by ${method}.`, #{ label: method, schema: HITS })
});

let failed = METHODS.filter(|method, index| sweeps[index] == ());
if !failed.is_empty() { log(`Not searched by ${failed.join(", ")}`); }

let files = [];
for file in sweeps.compact().map(|sweep| sweep.files).flatten() {
    if file !in files { files.push(file); }
}
files.map(|file| #{ file: file, foundBy: METHODS.filter(|method, index| file in (sweeps[index]?.files ?? [])) })
