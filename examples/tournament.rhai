// 5 inventors, 3 judges for each design and 1 synthesis: 21 agents.
let meta = #{
    name: "tournament",
    description: "Have rival designs invented and judged, then merge the best of them",
    whenToUse: "When a problem has many plausible designs. Args: { problem }",
    phases: [
        #{ title: "Invent", detail: "Five designs, each from its own starting point" },
        #{ title: "Judge", detail: "Three judges a design" },
        #{ title: "Synthesise", detail: "The winner, improved with ideas from the rest" },
    ],
};

let problem = args?.problem ?? "a rate limiter that many servers share";

const PRIORITIES = ["simplicity", "speed", "surviving failures", "low running cost", "ease of change"];
const CRITERIA = ["correctness", "effort to build", "effort to operate"];
const SCORE = #{
    type: "object",
    properties: #{ score: #{ type: "integer", minimum: 1, maximum: 10 } },
    required: ["score"],
};

let entries = pipeline(
    PRIORITIES,
    |priority| agent(`Design ${problem}. Put ${priority} above all else.`, #{ label: priority, phase: "Invent" }),
    |design, priority| {
        let verdicts = pipeline(CRITERIA, |criterion| agent(
            `Score this design for ${criterion}, from 1 (worst) to 10 (best).` + "\n\n" + design,
            #{ label: `${priority}: ${criterion}`, phase: "Judge", schema: SCORE },
        ));
        // A judge that failed is left out of the mean. Counting it as zero would punish the design.
        let scores = verdicts.compact().map(|verdict| verdict.score);
        if scores.is_empty() { return; }
        // The sum starts as a float, or the division would drop the fraction.
        #{ priority: priority, design: design, score: scores.reduce(|sum, score| sum + score, 0.0) / scores.len() }
    },
);

let ranked = entries.compact();
ranked.sort(|a, b| sign(b.score - a.score));
log(`${ranked.len()} of ${PRIORITIES.len()} designs were judged`);
if ranked.is_empty() { throw "No design was both invented and judged."; }

phase("Synthesise");
let designs = ranked.map(|entry| entry.design).join("\n\n---\n\n");
let merged = agent(
    "These designs are ranked, best first. Improve the first with ideas from the rest.\n\n" + designs,
    #{ label: "synthesis" },
);
if merged == () { log("The synthesis failed, so the winner stands as it is"); }

#{
    design: merged ?? ranked[0].design,
    ranking: ranked.map(|entry| #{ priority: entry.priority, score: entry.score }),
}
