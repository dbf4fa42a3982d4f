# A: agent(prompt, opts). Its failures are in failures-of-*.yaml.
cases:
  - name: an agent gives its final text
    clauses: [A1]
    basis: doc
    body: |
      return agent('Name a colour.')
    rhai: |
      agent("Name a colour.")
    replies: [{ prompt: Name a colour., text: Teal }]
    expect: { result: Teal, calls: [{ prompt: Name a colour., attempts: 1 }] }

  - name: the text is not trimmed
    clauses: [A1]
    basis: ref
    body: |
      return agent('a')
    rhai: |
      agent("a")
    replies: [{ text: "  padded\n" }]
    expect: { result: "  padded\n" }

  - name: an empty answer is the empty string
    clauses: [A1]
    basis: doc
    body: |
      return [await agent('a')]
    rhai: |
      [agent("a")]
    replies: [{ text: '' }]
    expect: { result: [''] }

  - name: text that looks like JSON stays text
    clauses: [A1]
    basis: doc
    body: |
      return typeof (await agent('a'))
    replies: [{ text: '{"n": 1}' }]
    expect: { result: string }

  - name: an agent starts without being awaited
    clauses: [A1]
    basis: doc
    body: |
      const first = agent('a'), second = agent('b')
      return [await second, await first]
    replies: [{ prompt: a, text: A, delayMs: 1000 }, { prompt: b, text: B, delayMs: 1000 }]
    expect: { result: [B, A], peakConcurrency: 2 }

  - name: the same prompt twice starts two agents
    clauses: [A1]
    basis: doc
    body: |
      return [await agent('roll'), await agent('roll')]
    rhai: |
      [agent("roll"), agent("roll")]
    replies: [{ text: one, times: 1 }, { text: two }]
    expect: { result: [one, two], ran: [roll, roll] }

  - name: a label names the call and leaves the prompt alone
    clauses: [A2]
    basis: doc
    body: |
      return agent('Read the parser.', { label: 'parser' })
    rhai: |
      agent("Read the parser.", #{ label: "parser" })
    replies: [{ text: ok }]
    expect: { calls: [{ prompt: Read the parser., label: parser }] }

  - name: a model holds for one call only
    clauses: [A2]
    basis: doc
    body: |
      await agent('a', { model: 'claude-haiku-4-5' })
      await agent('b')
    rhai: |
      agent("a", #{ model: "claude-haiku-4-5" });
      agent("b");
    replies: [{ text: ok }]
    expect: { calls: [{ model: claude-haiku-4-5 }, { model: null }] }

  - name: effort reaches the model
    clauses: [A2]
    basis: doc
    body: |
      await agent('a', { effort: 'low' })
      await agent('b', { effort: 'max' })
    replies: [{ text: ok }]
    expect: { calls: [{ effort: low }, { effort: max }] }

  - name: unknown options and values are ignored
    clauses: [A2]
    basis: ref
    body: |
      return agent('a', { retries: 9, effort: 'heroic', isolation: 'bunker' })
    replies: [{ text: ok }]
    expect: { result: ok }

  - name: options that are no object are ignored
    clauses: [A2]
    basis: ref
    body: |
      return [await agent('a', 'label'), await agent('b', null), await agent('c', 7)]
    replies: [{ text: ok }]
    expect: { result: [ok, ok, ok] }

  - name: an unknown agent type rejects
    clauses: [A2, A6]
    basis: ref
    body: |
      return agent('a', { agentType: 'astrologer' }).catch(() => 'rejected')
    options: { agentTypes: [reviewer] }
    replies: [{ text: ok }]
    expect: { result: rejected, ran: [] }

  - name: remote isolation rejects
    clauses: [A2]
    basis: ref
    body: |
      return agent('a', { isolation: 'remote' }).catch(() => 'rejected')
    replies: [{ text: ok }]
    expect: { result: rejected, ran: [] }

  - name: a model that is no string rejects
    clauses: [A2]
    basis: ref
    body: |
      return agent('a', { model: 4 }).catch(() => 'rejected')
    replies: [{ text: ok }]
    expect: { result: rejected, ran: [] }

  - name: a failed agent with a schema gives null too
    clauses: [A3]
    basis: doc
    body: |
      return [await agent('a', { schema: { type: 'object' } })]
    rhai: |
      [agent("a", #{ schema: #{ type: "object" } })]
    replies: [{ fail: api }]
    expect: { result: [null] }

  - name: a primitive prompt becomes its string
    clauses: [A4]
    basis: ref
    body: |
      for (const prompt of [42, true, null, undefined]) await agent(prompt)
    replies: [{ text: ok }]
    expect: { ran: ['42', 'true', 'null', undefined] }

  - name: an object, an array or a function as prompt becomes a placeholder
    clauses: [A4]
    basis: ref
    body: |
      for (const prompt of [{ toString: () => 'mine' }, ['a'], () => 'a']) await agent(prompt)
    replies: [{ text: ok }]
    expect: { ran: ['[object]', '[object]', '[function]'] }

  - name: a lone surrogate leaves the script as U+FFFD
    clauses: [A4]
    basis: ours
    body: |
      return agent('cut 🎉'.slice(0, 5))
    replies: [{ text: ok }]
    expect: { ran: ["cut \uFFFD"] }

  - name: the default label is the start of the prompt
    clauses: [A4]
    basis: ref
    body: |
      await agent('Read\n\n   the\tparser.')
      await agent('0123456789'.repeat(7))
    replies: [{ text: ok }]
    expect:
      calls:
        - label: Read the parser.
        - label: '012345678901234567890123456789012345678901234567890123456789'

  - name: the default label is cut before its white space is collapsed
    clauses: [A4]
    basis: ref
    body: |
      return agent(`start${' '.repeat(50)}0123456789`)
    replies: [{ text: ok }]
    expect: { calls: [{ label: start 01234 }] }

  - name: a stalled agent starts again and can still succeed
    clauses: [A5]
    basis: ref
    body: |
      return agent('a', { stallMs: 1500 })
    rhai: |
      agent("a", #{ stallMs: 1500 })
    replies: [{ fail: hang, times: 2 }, { text: third time }]
    expect: { result: third time, calls: [{ attempts: 3 }] }

  - name: a stall limit holds for its own call only
    clauses: [A5]
    basis: ref
    body: |
      const impatient = agent('a', { stallMs: 1500 })
      return [await agent('b'), await impatient]
    replies: [{ prompt: a, text: A }, { prompt: b, text: B, delayMs: 2500 }]
    expect: { result: [B, A], calls: [{ attempts: 1 }, { attempts: 1 }] }

  - name: the default stall limit is three minutes
    clauses: [A5]
    basis: ours
    body: |
      return agent('a')
    replies: [{ fail: hang, times: 1 }, { text: ok }]
    expect: { result: ok, durationMs: 180000 }

  - name: a slow agent that makes progress is left alone
    clauses: [A5]
    basis: ours
    body: |
      return agent('a', { stallMs: 100 })
    replies: [{ text: ok, delayMs: 5000 }]
    expect: { result: ok, calls: [{ attempts: 1 }], durationMs: 5000 }

  - name: a custom agent type combines with a schema
    clauses: [A6]
    basis: doc
    body: |
      return agent('a', { agentType: 'reviewer', schema: { type: 'object', required: ['ok'] } })
    rhai: |
      agent("a", #{ agentType: "reviewer", schema: #{ type: "object", required: ["ok"] } })
    options: { agentTypes: [reviewer] }
    replies: [{ value: { ok: true } }]
    expect: { result: { ok: true } }

  - name: an isolated agent runs inside a repository
    clauses: [A7]
    basis: doc
    body: |
      return agent('a', { isolation: 'worktree' })
    options: { repository: true }
    replies: [{ text: ok }]
    expect: { result: ok }

  - name: an isolated agent rejects outside a repository
    clauses: [A7]
    basis: ref
    body: |
      return agent('a', { isolation: 'worktree' }).catch(error => error.name)
    options: { repository: false }
    replies: [{ text: ok }]
    expect: { result: WorktreeIsolationError, ran: [] }
