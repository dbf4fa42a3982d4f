//! The manual entries of the rules that refuse a script. The front ends apply them.

use crate::diagnostic::{Severity, rule};
use crate::lint::Rule;

macro_rules! refusals {
    ($($(#[doc = $line:literal])+ $name:ident;)+) => {$(
        $(#[doc = $line])+
        pub const $name: Rule = Rule { id: rule::$name, severity: Severity::Error, doc_lines: &[$($line),+], check: None };
    )+};
}

refusals! {
    /// The file is not UTF-8, or has more than 524,288 bytes (S1).
    ///
    /// Pass large data in `args`, or let an agent read it from a file.
    SOURCE_TEXT;

    /// `export const meta` is not the first statement, or something else is exported (S2).
    ///
    /// Only a shebang and comments may come before it.
    ///
    /// Reported:
    ///
    /// ```js
    /// const name = 'review'
    /// export const meta = { name: 'review', description: 'Review the diff' }
    /// return name
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// export const meta = { name: 'review', description: 'Review the diff' }
    /// const name = 'review'
    /// return name
    /// ```
    META_FIRST;

    /// `meta` is not a pure literal (S3).
    ///
    /// It is read without running the script, so it holds no variable, call, operator, spread or `${}`.
    ///
    /// Reported:
    ///
    /// ```js
    /// export const meta = { name: 'review', description: 'Review ' + 'the diff' }
    /// return 'done'
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// export const meta = { name: 'review', description: 'Review the diff' }
    /// return 'done'
    /// ```
    META_LITERAL;

    /// `meta` lacks a `name` or a `description` (S4).
    ///
    /// Both are strings that are not empty.
    ///
    /// Reported:
    ///
    /// ```js
    /// export const meta = { name: 'review' }
    /// return 'done'
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// export const meta = { name: 'review', description: 'Review the diff' }
    /// return 'done'
    /// ```
    META_FIELDS;

    /// The script imports a module (S5).
    ///
    /// A workflow is one file, and leaves files and commands to its agents.
    ///
    /// Reported:
    ///
    /// ```js
    /// const fs = await import('node:fs')
    /// return fs.readdirSync('src')
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return agent('List the files in src')
    /// ```
    NO_IMPORT;

    /// The script is TypeScript (S6).
    ///
    /// Types can be written in JSDoc comments.
    ///
    /// Reported:
    ///
    /// ```js
    /// const rounds: number = 3
    /// return rounds
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// /** @type {number} */
    /// const rounds = 3
    /// return rounds
    /// ```
    NO_TYPESCRIPT;

    /// The script reads the clock or draws a random number (S7).
    ///
    /// A resumed run must make the same calls as the first, so such values come in through `args`.
    ///
    /// Reported:
    ///
    /// ```js
    /// return agent(`List the commits before ${new Date().toISOString()}`)
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return agent(`List the commits before ${args.now}`)
    /// ```
    NONDETERMINISM;

    /// The script has a syntax error (S8).
    ///
    /// It is the body of an async function in strict mode. It may nest 400 levels deep, and chain 10,000 links.
    ///
    /// Reported:
    ///
    /// ```js
    /// let round = 1
    /// let round = 2
    /// return round
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// let round = 1
    /// round = 2
    /// return round
    /// ```
    SYNTAX;
}
