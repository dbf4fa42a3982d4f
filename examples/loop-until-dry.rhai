// When nobody knows how much there is to find, search until two rounds in a row add nothing.
let meta = #{
    name: "loop-until-dry",
    description: "Keep searching until nothing new turns up",
};

let quarry = args?.quarry ?? "functions that nothing calls";

const MAX_ROUNDS = 8;
const DRY_ROUNDS = 2;
const FOUND = #{
    type: "object",
    properties: #{ found: #{ type: "array", items: #{ type: "string" }, maxItems: 10 } },
    required: ["found"],
};

let known = [];
let dry = 0;
for round in 1..=MAX_ROUNDS {
    let search = ();
    try {
        search = agent(
            `Find ${quarry}. Leave out these, which are known: ${known.join(", ")}`,
            #{ label: `round ${round}`, schema: FOUND },
        );
    } catch {}
    // A round that failed says nothing about what is left, so it is not a dry one.
    if search == () {
        log(`Round ${round} failed`);
        continue;
    }
    let before = known.len();
    for item in search.found {
        if item !in known { known.push(item); }
    }
    dry = if known.len() == before { dry + 1 } else { 0 };
    if dry == DRY_ROUNDS { break; }
}

let exhausted = dry == DRY_ROUNDS;
if !exhausted { log(`Stopped after ${MAX_ROUNDS} rounds, and there may be more`); }
#{ found: known, exhausted: exhausted }
