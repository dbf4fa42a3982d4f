// Several attempts at one task, and a panel that sees them side by side.
let meta = #{
    name: "judge-panel",
    description: "Write three drafts, and let a panel vote for the best",
    phases: [#{ title: "Draft" }, #{ title: "Vote" }],
};

let task = args?.task ?? "Write the first paragraph of the README.";

const READERS = ["a newcomer", "an expert", "someone in a hurry"];
const JUDGES = ["accuracy", "clarity", "brevity"];

phase("Draft");
let drafts = parallel(READERS.map(|reader| || agent(`${task} Write for ${reader}.`, #{ label: reader }))).compact();
if drafts.is_empty() { throw "No draft was written."; }

phase("Vote");
let ballot = drafts.map(|draft, index| `Draft ${index + 1}:` + "\n" + draft).join("\n\n");
// The bounds keep a judge from voting for a draft that is not there.
let schema = #{
    type: "object",
    properties: #{ best: #{ type: "integer", minimum: 1, maximum: drafts.len() } },
    required: ["best"],
};
let votes = parallel(JUDGES.map(|virtue| || {
    agent(`Which draft is best for ${virtue}?` + "\n\n" + ballot, #{ label: virtue, schema: schema })
}));

let tally = drafts.map(|draft, index| votes.filter(|vote| vote?.best == index + 1).len());
let most = tally.reduce(|most, count| max(most, count), 0);
if most == 0 { throw "No judge voted."; }

#{ winner: drafts[tally.index_of(most)], votes: most }
