// Sceptics try to refute a claim. It stands only if most of them tried and failed.
let meta = #{
    name: "adversarial-verify",
    description: "Put a claim to three sceptics",
};

let claim = args?.claim ?? "Every database query in this project uses bound parameters.";

const SCEPTICS = [1, 2, 3];
const MAJORITY = 2;
const VOTE = #{
    type: "object",
    properties: #{ refuted: #{ type: "boolean" }, evidence: #{ type: "string" } },
    required: ["refuted", "evidence"],
};

let votes = pipeline(SCEPTICS, |sceptic| agent(
    `Try to refute this claim, and give your evidence: ${claim}`,
    #{ label: `sceptic ${sceptic}`, schema: VOTE },
));

// A sceptic that failed is no vote either way, so there are three verdicts and not two.
let cast = votes.compact();
let objections = cast.filter(|vote| vote.refuted).map(|vote| vote.evidence);
let verdict = if objections.len() >= MAJORITY {
    "refuted"
} else if cast.len() - objections.len() >= MAJORITY {
    "stands"
} else {
    "undecided"
};

#{ claim: claim, verdict: verdict, objections: objections }
