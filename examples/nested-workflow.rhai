// One workflow as a step of another. The child's path starts at the working directory, so run this from the repository's root.
let meta = #{
    name: "nested-workflow",
    description: "Collect the claims that a document makes, and verify each with a child workflow",
};

let file = args?.file ?? "README.md";

const CLAIMS = #{
    type: "object",
    properties: #{ claims: #{ type: "array", items: #{ type: "string" }, maxItems: 5 } },
    required: ["claims"],
};

let reading = agent(
    `List the claims in ${file} that the code could prove wrong.`,
    #{ label: "collect claims", schema: CLAIMS },
);
if reading == () { throw `${file} could not be read.`; }

// Children share this run's concurrency limit, budget and journal. One that fails leaves () in its slot.
let checks = pipeline(reading.claims, |claim| {
    workflow(#{ scriptPath: "examples/adversarial-verify.rhai" }, #{ claim: claim })
});

reading.claims.zip(checks, |claim, check| #{ claim: claim, verdict: check?.verdict ?? "undecided" })
