# S: what is checked before anything runs.
cases:
  - name: a script of exactly 524,288 bytes runs
    clauses: [S1]
    basis: ref
    body: |
      return 'ran'
    padTo: 524288
    expect: { result: ran }

  - name: a script one byte over the limit is refused
    clauses: [S1]
    basis: ref
    body: |
      return 'ran'
    padTo: 524289
    expect: { status: refused }

  - name: a byte order mark may come first
    clauses: [S1]
    basis: ref
    script: "\uFEFFexport const meta = { name: 'case', description: 'A test case' }\nreturn 'ran'"
    expect: { result: ran }

  - name: a shebang may come first
    clauses: [S1]
    basis: ref
    script: |
      #!/usr/bin/env node
      export const meta = { name: 'case', description: 'A test case' }
      return 'ran'
    expect: { result: ran }

  - name: comments may come before meta
    clauses: [S1]
    basis: ref
    script: |
      // A line comment
      /* and a block comment */
      export const meta = { name: 'case', description: 'A test case' }
      return 'ran'
    expect: { result: ran }

  - name: CRLF gives the same prompt as LF
    clauses: [S1]
    basis: ours
    script: "export const meta = { name: 'case', description: 'A test case' }\r\nreturn agent(`one\r\ntwo`)\r\n"
    replies: [{ text: ok }]
    expect: { ran: ["one\ntwo"] }

  - name: text outside ASCII reaches the agent and comes back
    clauses: [S1, A1]
    basis: doc
    body: |
      return agent('naïve → 世界 🎉')
    replies: [{ text: ça va ✓ }]
    expect: { result: ça va ✓, ran: [naïve → 世界 🎉] }

  - name: a script without meta is refused
    clauses: [S2]
    basis: doc
    script: |
      return 'ran'
    expect: { status: refused }

  - name: a statement before meta is refused
    clauses: [S2]
    basis: doc
    script: |
      const limit = 3
      export const meta = { name: 'case', description: 'A test case' }
      return 'ran'
    expect: { status: refused }

  - name: meta must be exported
    clauses: [S2]
    basis: doc
    script: |
      const meta = { name: 'case', description: 'A test case' }
      return 'ran'
    expect: { status: refused }

  - name: a second declarator beside meta is refused
    clauses: [S2]
    basis: doc
    script: |
      export const meta = { name: 'case', description: 'A test case' }, limit = 3
      return 'ran'
    expect: { status: refused }

  - name: a directive before meta is refused
    clauses: [S2]
    basis: ref
    script: |
      'use strict'
      export const meta = { name: 'case', description: 'A test case' }
      return 'ran'
    expect: { status: refused }

  - name: meta declared with let is refused
    clauses: [S2]
    basis: ref
    script: |
      export let meta = { name: 'case', description: 'A test case' }
      return 'ran'
    expect: { status: refused }

  - name: a second export is refused
    clauses: [S2]
    basis: ref
    body: |
      export const limit = 3
    expect: { status: refused }

  - name: a default export is refused
    clauses: [S2]
    basis: ref
    body: |
      export default async function () {}
    expect: { status: refused }

  - name: meta may hold every kind of literal
    clauses: [S3]
    basis: ref
    script: |
      export const meta = {
        'name': `case`,
        description: ('A test case'),
        unknown: [1, -2.5, true, null, /a+/g, { nested: [] }],
      }
      return 'ran'
    expect: { result: ran }

  - name: a variable in meta is refused
    clauses: [S3]
    basis: doc
    script: |
      export const meta = { name: 'case', description: 'A test case', whenToUse: args }
      return 'ran'
    expect: { status: refused }

  - name: a call in meta is refused
    clauses: [S3]
    basis: doc
    script: |
      export const meta = { name: 'case', description: 'A test case', whenToUse: String('always') }
      return 'ran'
    expect: { status: refused }

  - name: a spread in meta is refused
    clauses: [S3]
    basis: doc
    script: |
      export const meta = { name: 'case', description: 'A test case', ...{ whenToUse: 'always' } }
      return 'ran'
    expect: { status: refused }

  - name: a substitution in meta is refused
    clauses: [S3]
    basis: doc
    script: |
      export const meta = { name: 'case', description: 'A test case', whenToUse: `${1} time` }
      return 'ran'
    expect: { status: refused }

  - name: undefined in meta is refused
    clauses: [S3]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', whenToUse: undefined }
      return 'ran'
    expect: { status: refused }

  - name: a shorthand property in meta is refused
    clauses: [S3]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', args }
      return 'ran'
    expect: { status: refused }

  - name: a unary plus in meta is refused
    clauses: [S3]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', rank: +1 }
      return 'ran'
    expect: { status: refused }

  - name: a concatenation in meta is refused
    clauses: [S3]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', whenToUse: 'al' + 'ways' }
      return 'ran'
    expect: { status: refused }

  - name: a function in meta is refused
    clauses: [S3]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', run: () => 1 }
      return 'ran'
    expect: { status: refused }

  - name: a getter in meta is refused
    clauses: [S3]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', get rank() { return 1 } }
      return 'ran'
    expect: { status: refused }

  - name: a computed key in meta is refused
    clauses: [S3]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', ['rank']: 1 }
      return 'ran'
    expect: { status: refused }

  - name: a hole in meta is refused
    clauses: [S3]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', ranks: [1, , 3] }
      return 'ran'
    expect: { status: refused }

  - name: the key __proto__ in meta is refused
    clauses: [S3]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', __proto__: null }
      return 'ran'
    expect: { status: refused }

  - name: a nested key constructor in meta is refused
    clauses: [S3]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', extra: [{ constructor: 1 }] }
      return 'ran'
    expect: { status: refused }

  - name: meta needs a name
    clauses: [S4]
    basis: doc
    script: |
      export const meta = { description: 'A test case' }
      return 'ran'
    expect: { status: refused }

  - name: meta needs a description
    clauses: [S4]
    basis: doc
    script: |
      export const meta = { name: 'case' }
      return 'ran'
    expect: { status: refused }

  - name: an empty name is refused
    clauses: [S4]
    basis: doc
    script: |
      export const meta = { name: '', description: 'A test case' }
      return 'ran'
    expect: { status: refused }

  - name: a description that is no string is refused
    clauses: [S4]
    basis: doc
    script: |
      export const meta = { name: 'case', description: 7 }
      return 'ran'
    expect: { status: refused }

  - name: whenToUse and phases are accepted
    clauses: [S4]
    basis: doc
    script: |
      export const meta = { name: 'case', description: 'A test case', whenToUse: 'Always', phases: [{ title: 'Read', detail: 'Every file' }] }
      return 'ran'
    expect: { result: ran }

  - name: a phase without a title is dropped
    clauses: [S4]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', phases: [{ detail: 'x' }, { title: 3 }, { title: 'Kept' }] }
      return 'ran'
    expect: { result: ran, phases: [Kept] }

  - name: the model of a phase is only displayed
    clauses: [S4]
    basis: ref
    script: |
      export const meta = { name: 'case', description: 'A test case', phases: [{ title: 'Read', model: 'haiku' }] }
      phase('Read')
      return agent('a')
    replies: [{ text: ok }]
    expect: { calls: [{ phase: Read, model: null }] }

  - name: an import declaration is refused
    clauses: [S5]
    basis: doc
    body: |
      import fs from 'node:fs'
    expect: { status: refused }

  - name: a dynamic import is refused in dead code
    clauses: [S5]
    basis: doc
    body: |
      if (false) await import('node:fs')
    expect: { status: refused }

  - name: import.meta is refused
    clauses: [S5]
    basis: ref
    body: |
      const where = () => import.meta.url
    expect: { status: refused }

  - name: a type annotation is refused
    clauses: [S6]
    basis: doc
    body: |
      const limit: number = 3
    expect: { status: refused }

  - name: an interface is refused
    clauses: [S6]
    basis: doc
    body: |
      interface Finding { title: string }
    expect: { status: refused }

  - name: TypeScript is named as the cause
    clauses: [S6]
    basis: ours
    body: |
      const first = <T,>(items: T[]): T => items[0]
    expect: { status: refused, error: { contains: TypeScript } }

  - name: Date.now is refused before any agent starts
    clauses: [S7]
    basis: doc
    body: |
      await agent('a')
      return Date.now()
    replies: [{ text: ok }]
    expect: { status: refused }

  - name: Math.random is refused in dead code
    clauses: [S7]
    basis: doc
    body: |
      const neverCalled = () => Math.random()
    expect: { status: refused }

  - name: new Date without arguments is refused
    clauses: [S7]
    basis: doc
    body: |
      if (false) new Date()
    expect: { status: refused }

  - name: Date.now is refused even when it is not called
    clauses: [S7]
    basis: ref
    body: |
      const now = Date.now
    expect: { status: refused }

  - name: the clock may be named in strings and comments
    clauses: [S7]
    basis: doc
    body: |
      // Date.now() and Math.random()
      return agent('Where is Date.now() or new Date() used?')
    replies: [{ text: nowhere }]
    expect: { result: nowhere }

  - name: a local named Math is not the built-in
    clauses: [S7]
    basis: ours
    body: |
      const Math = { random: () => 4 }
      return Math.random()
    expect: { result: 4 }

  - name: a syntax error after an agent call starts no agent
    clauses: [S8]
    basis: ref
    body: |
      await agent('a')
      const = 3
    replies: [{ text: ok }]
    expect: { status: refused }

  - name: a duplicate let is refused
    clauses: [S8]
    basis: ref
    body: |
      let found
      let found
    expect: { status: refused }

  - name: a break to an unknown label is refused
    clauses: [S8]
    basis: ref
    body: |
      for (const x of []) break outer
    expect: { status: refused }

  - name: a bad regex literal is refused
    clauses: [S8]
    basis: ref
    body: |
      const never = () => /(/
    expect: { status: refused }

  - name: a with statement is refused
    clauses: [S8]
    basis: ref
    body: |
      with ({}) {}
    expect: { status: refused }

  - name: a legacy octal literal is refused
    clauses: [S8]
    basis: ref
    body: |
      return 0755
    expect: { status: refused }

  - name: await in a plain function is refused
    clauses: [S8]
    basis: ref
    body: |
      return ['a'].map(prompt => await agent(prompt))
    expect: { status: refused }
