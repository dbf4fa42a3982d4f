// Work down a list while the budget lasts, and say what was left out. Try it with --budget 20000.
let meta = #{
    name: "budget-loop",
    description: "Review modules in order of importance until the tokens run low",
};

// The list bounds the loop. Without a budget, remaining() is infinite and would never end it.
let modules = args?.modules ?? ["auth", "billing", "search", "export", "settings"];
const TOKENS_PER_REVIEW = 5000;

let reviews = [];
let failed = [];
let dropped = [];
for name in modules {
    if budget.remaining() < TOKENS_PER_REVIEW {
        dropped.push(name);
        continue;
    }
    let review = agent(`Review the ${name} module, and list its three worst problems.`, #{ label: name });
    if review == () {
        failed.push(name);
    } else {
        reviews.push(#{ name: name, review: review });
    }
}

if !dropped.is_empty() { log(`Dropped for lack of budget: ${dropped.join(", ")}`); }
#{ reviews: reviews, failed: failed, dropped: dropped }
