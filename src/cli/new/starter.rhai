let meta = #{ name: "starter", description: "Review some files, one agent each" };

let schema = #{
    type: "object",
    properties: #{ problems: #{ type: "array", items: #{ type: "string" } } },
    required: ["problems"],
};

let files = args?.files ?? ["README.md"];

// An item whose agent fails is (), and skips its later stages.
let reviews = pipeline(
    files,
    |file| agent(`List the problems in ${file}.`, #{ label: file, schema: schema }),
    |review, file| #{ file: file, problems: review.problems },
);

let reviewed = reviews.filter(|review| review != ());
#{ reviewed: reviewed, failed: files.len() - reviewed.len() }
