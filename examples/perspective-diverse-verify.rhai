// Checkers with the same brief share their blind spots. Give each a different thing to look for.
let meta = #{
    name: "perspective-diverse-verify",
    description: "Check a change from several points of view",
};

let change = args?.change ?? "the uncommitted changes";

const LENSES = ["wrong results", "security holes", "slowness on large inputs", "broken callers"];
const REVIEW = #{
    type: "object",
    properties: #{ problems: #{ type: "array", items: #{ type: "string" }, maxItems: 5 } },
    required: ["problems"],
};

let reviews = pipeline(LENSES, |lens| {
    agent(`Review ${change}. Look only for ${lens}.`, #{ label: lens, schema: REVIEW })
});

let problems = reviews.compact().map(|review| review.problems).flatten();
let unchecked = LENSES.filter(|lens, index| reviews[index] == ());

// Silence from a checker that failed is no approval.
#{ approved: problems.is_empty() && unchecked.is_empty(), problems: problems, unchecked: unchecked }
