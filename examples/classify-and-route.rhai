// A quick agent sorts each item, and plain code picks who handles it.
let meta = #{
    name: "classify-and-route",
    description: "Sort support tickets, and hand each to the right specialist",
    phases: [#{ title: "Classify" }, #{ title: "Handle" }],
};

let tickets = args?.tickets ?? ["The export button does nothing.", "Can I pay yearly?", "Please add a dark theme."];

const INSTRUCTIONS = #{
    bug: "Find the cause of this bug and propose a fix",
    question: "Answer this question from the documentation",
    request: "Estimate the work that this request would take",
};
const KIND = #{
    type: "object",
    properties: #{ kind: #{ type: "string", "enum": ["bug", "question", "request"] } },
    required: ["kind"],
};

let answers = pipeline(
    tickets,
    |ticket| agent(`Classify this ticket: ${ticket}`, #{ phase: "Classify", effort: "low", schema: KIND }),
    |sorted, ticket| agent(`${INSTRUCTIONS[sorted.kind]}: ${ticket}`, #{ phase: "Handle" }),
);

// A ticket whose answer is () still needs a person.
tickets.zip(answers, |ticket, answer| #{ ticket: ticket, answer: answer })
