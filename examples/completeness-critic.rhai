// An agent with fresh eyes asks what is missing, and its answer becomes the next round of work.
let meta = #{
    name: "completeness-critic",
    description: "Draft a guide, find its gaps and fill them",
    phases: [#{ title: "Draft" }, #{ title: "Criticise" }, #{ title: "Fill" }],
};

let subject = args?.subject ?? "releasing this project";

const GAPS = #{
    type: "object",
    properties: #{ gaps: #{ type: "array", items: #{ type: "string" }, maxItems: 4 } },
    required: ["gaps"],
};

phase("Draft");
let draft = agent(`Write a guide to ${subject}.`, #{ label: "draft" }) ?? "";
if draft == "" { throw "No draft was written."; }

// A schema that is never met throws. Catch that, or the draft is lost with the critic.
phase("Criticise");
let critique = ();
try {
    let question = "What would a reader of this guide still have to ask?\n\n" + draft;
    critique = agent(question, #{ label: "critic", schema: GAPS });
} catch {}
if critique == () { return #{ guide: draft, reviewed: false, open: [] }; }

phase("Fill");
let sections = pipeline(critique.gaps, |gap| agent(`Write a section for a guide to ${subject}. It covers: ${gap}`));

#{
    guide: ([draft] + sections.compact()).join("\n\n"),
    reviewed: true,
    open: critique.gaps.filter(|gap, index| sections[index] == ()),
}
