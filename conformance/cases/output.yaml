# O: structured output.
cases:
  - name: a schema reaches the agent and its value comes back
    clauses: [O1]
    basis: doc
    body: |
      const schema = { type: 'object', properties: { files: { type: 'array', items: { type: 'string' } } } }
      return (await agent('a', { schema })).files[1]
    rhai: |
      let schema = #{ type: "object", properties: #{ files: #{ type: "array", items: #{ type: "string" } } } };
      agent("a", #{ schema: schema }).files[1]
    replies: [{ value: { files: [a.rs, b.rs] } }]
    expect:
      result: b.rs
      calls: [{ schema: { type: object, properties: { files: { type: array, items: { type: string } } } } }]

  - name: keys keep the order in which the agent wrote them
    clauses: [O1]
    basis: ref
    body: |
      const schema = { type: 'object', properties: { a: { type: 'number' }, z: { type: 'number' } } }
      return Object.keys(await agent('a', { schema }))
    replies: [{ value: { z: 1, extra: 2, a: 3 } }]
    expect: { result: [z, extra, a] }

  - name: the value is an ordinary object that the script may change
    clauses: [O1]
    basis: ref
    body: |
      const value = await agent('a', { schema: { type: 'object' } })
      value.tags.push('mine')
      return [value instanceof Object, value.tags instanceof Array, value.tags]
    replies: [{ value: { tags: [theirs] } }]
    expect: { result: [true, true, [theirs, mine]] }

  - name: an invalid value is sent back and the corrected one is used
    clauses: [O2]
    basis: doc
    body: |
      return agent('a', { schema: { type: 'object', required: ['count'] } })
    rhai: |
      agent("a", #{ schema: #{ type: "object", required: ["count"] } })
    replies: [{ value: {}, times: 1 }, { value: { count: 2 } }]
    expect: { result: { count: 2 }, calls: [{ attempts: 2 }] }

  - name: the fifth attempt still counts
    clauses: [O2]
    basis: doc
    body: |
      return agent('a', { schema: { type: 'object', required: ['count'] } })
    replies: [{ value: {}, times: 4 }, { value: { count: 5 } }]
    expect: { result: { count: 5 }, calls: [{ attempts: 5 }] }

  - name: there is no sixth attempt
    clauses: [O2]
    basis: doc
    body: |
      return agent('a', { schema: { type: 'object', required: ['count'] } }).catch(() => 'rejected')
    replies: [{ value: {}, times: 5 }, { value: { count: 6 } }]
    expect: { result: rejected, calls: [{ attempts: 5 }] }

  - name: the agent is told every violation by its JSON pointer
    clauses: [O2]
    basis: doc
    body: |
      const properties = { count: { type: 'number' }, tags: { type: 'array', items: { type: 'string' } } }
      return agent('a', { schema: { type: 'object', properties } })
    replies: [{ value: { count: many, tags: [fine, {}] }, times: 1 }, { value: {} }]
    expect: { calls: [{ feedback: [/count, /tags/1] }] }

  - name: top-level strings are parsed into their declared types
    clauses: [O2]
    basis: ref
    body: |
      const types = ['number', 'integer', 'boolean', 'array', 'object', 'string']
      const properties = Object.fromEntries(types.map(type => [type, { type }]))
      return agent('a', { schema: { type: 'object', properties } })
    replies:
      - value: { number: '1.5', integer: '2', boolean: 'true', array: '[1]', object: '{"k":1}', string: '3' }
    expect:
      result: { number: 1.5, integer: 2, boolean: true, array: [1], object: { k: 1 }, string: '3' }
      calls: [{ attempts: 1 }]

  - name: nested strings are not parsed
    clauses: [O2]
    basis: ref
    body: |
      const inner = { type: 'object', properties: { count: { type: 'number' } } }
      return agent('a', { schema: { type: 'object', properties: { inner } } })
    replies: [{ value: { inner: { count: '1' } }, times: 1 }, { value: { inner: { count: 2 } } }]
    expect: { result: { inner: { count: 2 } } }

  - name: enums, bounds, patterns and closed objects are enforced
    clauses: [O2, O4]
    basis: doc
    body: |
      const properties = { level: { enum: ['low'] }, score: { type: 'number', maximum: 10 }, id: { type: 'string', pattern: '^R' } }
      return agent('a', { schema: { type: 'object', properties, additionalProperties: false } })
    replies:
      - { value: { level: high }, times: 1 }
      - { value: { score: 11 }, times: 1 }
      - { value: { id: Q1 }, times: 1 }
      - { value: { other: 1 }, times: 1 }
      - { value: { level: low, score: 10, id: R1 } }
    expect: { result: { level: low, score: 10, id: R1 } }

  - name: an agent that forgot to submit is reminded
    clauses: [O3]
    basis: doc
    body: |
      return agent('a', { schema: { type: 'object' } })
    replies: [{ text: All done., times: 1 }, { value: { late: true } }]
    expect: { result: { late: true } }

  - name: an agent is reminded only once
    clauses: [O3]
    basis: ref
    body: |
      return agent('a', { schema: { type: 'object' } }).catch(() => 'rejected')
    replies: [{ text: All done., times: 2 }, { value: { late: true } }]
    expect: { result: rejected }

  - name: JSON in plain text is no submission
    clauses: [O3]
    basis: doc
    body: |
      return agent('a', { schema: { type: 'object' } }).catch(() => 'rejected')
    replies: [{ text: '{"count": 1}' }]
    expect: { result: rejected }

  - name: references into $defs are followed
    clauses: [O4]
    basis: ref
    body: |
      const schema = { type: 'object', properties: { at: { $ref: '#/$defs/place' } }, $defs: { place: { type: 'object', required: ['line'] } } }
      return agent('a', { schema })
    replies: [{ value: { at: {} }, times: 1 }, { value: { at: { line: 3 } } }]
    expect: { result: { at: { line: 3 } } }

  - name: nullable allows null
    clauses: [O4]
    basis: ref
    body: |
      return agent('a', { schema: { type: 'object', properties: { note: { type: 'string', nullable: true } } } })
    replies: [{ value: { note: null } }]
    expect: { result: { note: null } }

  - name: format is not enforced and default is not applied
    clauses: [O4]
    basis: ref
    body: |
      const properties = { mail: { type: 'string', format: 'email' }, level: { type: 'string', default: 'low' } }
      return agent('a', { schema: { type: 'object', properties } })
    replies: [{ value: { mail: not an address } }]
    expect: { result: { mail: not an address } }

  - name: a null schema is no schema
    clauses: [O4]
    basis: ref
    body: |
      return agent('a', { schema: null })
    replies: [{ text: plain }]
    expect: { result: plain }

  - name: an invalid schema rejects before an agent starts
    clauses: [O4]
    basis: ref
    body: |
      const schema = { type: 'object', properties: { count: { type: 'int' } } }
      return agent('a', { schema }).catch(() => 'rejected')
    replies: [{ value: {} }]
    expect: { result: rejected, ran: [] }

  - name: an unknown keyword rejects before an agent starts
    clauses: [O4]
    basis: ref
    body: |
      const schema = { type: 'object', properties: { count: { type: 'number', optional: true } } }
      return agent('a', { schema }).catch(() => 'rejected')
    replies: [{ value: {} }]
    expect: { result: rejected, ran: [] }

  - name: a root that is no object rejects before an agent starts
    clauses: [O4]
    basis: ref
    body: |
      const schema = { type: 'array', items: { type: 'string' } }
      return agent('a', { schema }).catch(() => 'rejected')
    replies: [{ value: {} }]
    expect: { result: rejected, ran: [] }

  - name: a root without a type rejects before an agent starts
    clauses: [O4]
    basis: ref
    body: |
      const schema = { properties: { count: { type: 'number' } } }
      return agent('a', { schema }).catch(() => 'rejected')
    replies: [{ value: {} }]
    expect: { result: rejected, ran: [] }

  - name: a required key that is ruled out rejects before an agent starts
    clauses: [O4]
    basis: ref
    body: |
      const schema = { type: 'object', properties: {}, required: ['count'], additionalProperties: false }
      return agent('a', { schema }).catch(() => 'rejected')
    replies: [{ value: {} }]
    expect: { result: rejected, ran: [] }

  - name: a minimum above the maximum rejects before an agent starts
    clauses: [O4]
    basis: ref
    body: |
      const schema = { type: 'object', properties: { count: { type: 'number', minimum: 2, maximum: 1 } }, required: ['count'] }
      return agent('a', { schema }).catch(() => 'rejected')
    replies: [{ value: {} }]
    expect: { result: rejected, ran: [] }

  - name: an enum with no value of its type rejects before an agent starts
    clauses: [O4]
    basis: ref
    body: |
      const schema = { type: 'object', properties: { level: { type: 'string', enum: [1, 2] } }, required: ['level'] }
      return agent('a', { schema }).catch(() => 'rejected')
    replies: [{ value: {} }]
    expect: { result: rejected, ran: [] }

  - name: a reference to a file rejects before an agent starts
    clauses: [O4]
    basis: ours
    body: |
      const schema = { type: 'object', properties: { at: { $ref: 'place.json' } } }
      return agent('a', { schema }).catch(() => 'rejected')
    replies: [{ value: {} }]
    expect: { result: rejected, ran: [] }

  - name: a contradiction in an optional property rejects too
    clauses: [O4]
    basis: ref
    body: |
      const schema = { type: 'object', properties: { count: { type: 'number', minimum: 2, maximum: 1 } } }
      return agent('a', { schema }).catch(() => 'rejected')
    replies: [{ value: {} }]
    expect: { result: rejected, ran: [] }

  - name: a schema that some value can still meet is no contradiction
    clauses: [O4]
    basis: ref
    body: |
      const empty = { type: 'number', minimum: 2, maximum: 1 }
      const properties = { either: { anyOf: [empty, { type: 'string' }] }, level: { type: 'string', enum: ['low', 1] } }
      return agent('a', { schema: { type: 'object', properties } })
    replies: [{ value: { either: text, level: low } }]
    expect: { result: { either: text, level: low } }

  - name: lengths that contradict each other reject at any depth
    clauses: [O4]
    basis: ref
    body: |
      const text = { type: 'string', minLength: 2, maxLength: 1 }
      const lists = [{ type: 'array', items: text }, { type: 'array', minItems: 2, maxItems: 1 }]
      return pipeline(lists, list => agent('a', { schema: { type: 'object', properties: { list } } }))
    replies: [{ value: {} }]
    expect: { result: [null, null], ran: [] }
