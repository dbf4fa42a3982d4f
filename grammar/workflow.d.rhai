/// What a workflow in Rhai can use besides Rhai's standard library.
module static;

/// The JSON value that the caller passed, or `()`.
let args: ?;

/// The run's output tokens, children included.
const budget: budget;

/// The target, or `()` if there is none. Once it is spent, `agent` throws.
fn get total(budget: budget) -> ?;

/// The output tokens so far.
fn spent(budget: budget) -> int;

/// An integer, or an infinite float if there is no total.
fn remaining(budget: budget) -> ?;

/// Starts a subagent, and waits for its final text. Gives `()` if the agent is skipped or its API fails.
fn agent(prompt: String) -> ?;

/// The options are `label`, `phase`, `schema`, `model`, `effort`, `isolation`, `agentType` and `stallMs`.
/// With a `schema` it gives a map that meets it, or throws.
fn agent(prompt: String, options: Map) -> ?;

/// Calls the functions side by side, and waits for all. One that throws gives `()`.
fn parallel(thunks: Array) -> Array;

/// Sends each item through the stages at its own pace. There may be up to 15 stages.
/// A stage takes up to three parameters: `previous`, `item` and `index`. One that throws or gives `()` ends its item.
fn pipeline(items: Array, first: FnPtr) -> Array;

/// A pipeline of two stages.
fn pipeline(items: Array, first: FnPtr, second: FnPtr) -> Array;

/// A pipeline of three stages.
fn pipeline(items: Array, first: FnPtr, second: FnPtr, third: FnPtr) -> Array;

/// Runs a saved workflow, or `#{ scriptPath: … }`, as a child, and waits for its result.
fn workflow(child: ?) -> ?;

/// Runs a child with a copy of `args`.
fn workflow(child: ?, args: ?) -> ?;

/// Sets the group of the `agent` calls that follow.
fn phase(title: String) -> ();

/// Shows a line to the person watching.
fn log(message: ?) -> ();

/// The value as JSON on one line, with the keys of maps in order.
fn to_json(value: ?) -> String;

/// The value as JSON, indented by so many spaces a level.
fn to_json(value: ?, indent: int) -> String;

/// Reads JSON. `null` is `()`, and a whole number is an integer.
fn parse_json(text: String) -> ?;

/// The array without its `()` elements.
fn compact(items: Array) -> Array;

/// The array with each element that is an array replaced by its elements.
fn flatten(items: Array) -> Array;

/// The elements as text, with `separator` between them.
fn join(items: Array, separator: String) -> String;
