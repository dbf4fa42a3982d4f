// A fan-out over files: each is audited and its findings checked as soon as it is ready, with no barrier in between.
let meta = #{
    name: "audit",
    description: "Audit source files for one kind of bug, and keep the findings that survive a second look",
    whenToUse: "To sweep a folder for a class of bug. Args: { folder, concern }",
    phases: [
        #{ title: "List", detail: "Choose the files" },
        #{ title: "Audit", detail: "One agent a file" },
        #{ title: "Check", detail: "One agent a finding" },
    ],
};

let folder = args?.folder ?? "src";
let concern = args?.concern ?? "errors that are silently swallowed";

const FILES = #{
    type: "object",
    properties: #{ files: #{ type: "array", items: #{ type: "string" }, maxItems: 20 } },
    required: ["files"],
};
const FINDINGS = #{
    type: "object",
    properties: #{
        findings: #{
            type: "array",
            maxItems: 5,
            items: #{
                type: "object",
                properties: #{ line: #{ type: "integer", minimum: 1 }, problem: #{ type: "string" } },
                required: ["line", "problem"],
            },
        },
    },
    required: ["findings"],
};
const VERDICT = #{ type: "object", properties: #{ real: #{ type: "boolean" } }, required: ["real"] };

phase("List");
let listing = agent(
    `List the source files under ${folder} that are most likely to have ${concern}.`,
    #{ label: "list files", schema: FILES },
);
if listing == () { throw "The files could not be listed."; }

let audits = pipeline(
    listing.files,
    |file| agent(`Read ${file} and report ${concern}.`, #{ label: file, phase: "Audit", schema: FINDINGS }),
    // A () ends its item, so this stage sees only the audits that came back.
    |audit, file| {
        let verdicts = pipeline(audit.findings, |found| agent(
            `Is this a real bug in ${file}, line ${found.line}? Read the code before you answer. ${found.problem}`,
            #{ label: `${file}:${found.line}`, phase: "Check", schema: VERDICT },
        ));
        audit.findings.zip(verdicts, |found, verdict| found + #{ file: file, real: verdict?.real })
    },
);

// Pair results with their files by index first. Dropping the nulls would shift them.
let unread = listing.files.filter(|file, index| audits[index] == ());
if !unread.is_empty() { log(`Not audited: ${unread.join(", ")}`); }

let findings = audits.compact().flatten();
#{
    confirmed: findings.filter(|finding| finding.real == true),
    unchecked: findings.filter(|finding| finding.real == ()),
    unread: unread,
}
