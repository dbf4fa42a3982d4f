# R: the journal, and resuming a run. Resuming after each kind of failure is in failures-of-*.yaml.
cases:
  - name: the journal records the start and the result of each agent
    clauses: [R1]
    basis: doc
    body: |
      await agent('a')
      await agent('b', { schema: { type: 'object' } })
    replies: [{ prompt: a, text: A }, { value: { count: 1 } }]
    expect:
      journal: [{ type: started }, { type: result, result: A }, { type: started }, { type: result, result: { count: 1 } }]

  - name: the journal records a failure
    clauses: [R1]
    basis: ref
    body: |
      await agent('a')
    replies: [{ fail: api }]
    expect: { journal: [{ type: started }, { type: failed }] }

  - name: keys are a chain of hashes
    clauses: [R2]
    basis: ref
    body: |
      await agent('a')
      await agent('b')
    rhai: |
      agent("a");
      agent("b");
    replies: [{ text: ok }]
    expect:
      journal:
        - { type: started, key: 'v2:1feccc9d6a0ada93151e4025c0f94db148924d5ef5c77b2faad0aded92e973c1' }
        - { type: result, key: 'v2:1feccc9d6a0ada93151e4025c0f94db148924d5ef5c77b2faad0aded92e973c1' }
        - { type: started, key: 'v2:3476fac2b8fc58bbf77214328bf802bf663062dd67c59afc36f0467b7aee0721' }
        - { type: result, key: 'v2:3476fac2b8fc58bbf77214328bf802bf663062dd67c59afc36f0467b7aee0721' }

  - name: a key hashes the options with their keys sorted
    clauses: [R2]
    basis: ref
    body: |
      await agent('a', { schema: { type: 'object', required: ['z', 'a'] }, label: 'x', effort: 'low' })
    replies: [{ value: { z: 1, a: 2 } }]
    expect:
      journal:
        - { type: started, key: 'v2:97ee79a38f30cda15161ccae497aa22aee4b5482308bca896aaabd41bb3d8cd4' }
        - { type: result }

  - name: label, phase and stallMs are no part of a call's identity
    clauses: [R2]
    basis: ref
    body: |
      return agent('a', { label: 'old', phase: 'Old' })
    replies: [{ text: first }]
    resume:
      body: |
        return agent('a', { label: 'new', phase: 'New', stallMs: 9000 })
      replies: [{ text: second }]
      expect: { result: first, ran: [] }

  - name: the order of a schema's keys is no part of a call's identity
    clauses: [R2]
    basis: ref
    body: |
      return agent('a', { schema: { type: 'object', properties: { a: {}, b: {} } } })
    replies: [{ value: { a: 1 } }]
    resume:
      body: |
        return agent('a', { schema: { properties: { b: {}, a: {} }, type: 'object' } })
      expect: { result: { a: 1 }, ran: [] }

  - name: another schema makes another call
    clauses: [R2, R4]
    basis: doc
    body: |
      return agent('a', { schema: { type: 'object' } })
    replies: [{ value: { count: 1 } }]
    resume:
      body: |
        return agent('a', { schema: { type: 'object', required: ['count'] } })
      replies: [{ value: { count: 2 } }]
      expect: { result: { count: 2 } }

  - name: another model makes another call
    clauses: [R2, R4]
    basis: doc
    body: |
      return agent('a')
    replies: [{ text: first }]
    resume:
      body: |
        return agent('a', { model: 'claude-haiku-4-5' })
      replies: [{ text: second }]
      expect: { result: second }

  - name: another effort makes another call
    clauses: [R2, R4]
    basis: doc
    body: |
      return agent('a')
    replies: [{ text: first }]
    resume:
      body: |
        return agent('a', { effort: 'low' })
      replies: [{ text: second }]
      expect: { result: second }

  - name: isolation makes another call
    clauses: [R2, R4]
    basis: doc
    body: |
      return agent('a')
    options: { repository: true }
    replies: [{ text: first }]
    resume:
      body: |
        return agent('a', { isolation: 'worktree' })
      replies: [{ text: second }]
      expect: { result: second }

  - name: an agent type makes another call
    clauses: [R2, R4]
    basis: doc
    body: |
      return agent('a')
    options: { agentTypes: [reviewer] }
    replies: [{ text: first }]
    resume:
      body: |
        return agent('a', { agentType: 'reviewer' })
      replies: [{ text: second }]
      expect: { result: second }

  - name: an unchanged run starts no agent, and runs the script from the top
    clauses: [R3]
    basis: doc
    body: |
      log('top')
      return [await agent('a'), await agent('b', { schema: { type: 'object' } })]
    rhai: |
      log("top");
      [agent("a"), agent("b", #{ schema: #{ type: "object" } })]
    replies: [{ prompt: a, text: A }, { value: { count: 1 } }]
    resume:
      replies: []
      expect: { result: [A, { count: 1 }], logs: [top], calls: [{ cached: true }, { cached: true }], ran: [] }

  - name: a pipeline that finished out of order starts no agent
    clauses: [R3]
    basis: ref
    body: |
      return pipeline(['a', 'b'], item => agent(`one ${item}`), (_, item) => agent(`two ${item}`))
    rhai: |
      pipeline(["a", "b"], |item| agent(`one ${item}`), |first, item| agent(`two ${item}`))
    replies:
      - { prompt: one a, text: ok, delayMs: 1000 }
      - { prompt: two a, text: A }
      - { prompt: two b, text: B }
      - { text: ok }
    resume:
      expect: { result: [A, B], ran: [] }

  - name: the same agent wins a race again
    clauses: [R3]
    basis: ref
    body: |
      const runners = [agent('slow'), agent('fast')]
      const winner = await Promise.race(runners)
      await Promise.all(runners)
      return winner
    replies: [{ prompt: slow, text: slow, delayMs: 1000 }, { text: fast }]
    expect: { result: fast }
    resume:
      expect: { result: fast, ran: [] }

  - name: identical prompts each keep their own result
    clauses: [R3]
    basis: ref
    body: |
      return parallel([() => agent('roll'), () => agent('roll'), () => agent('roll')])
    rhai: |
      parallel([|| agent("roll"), || agent("roll"), || agent("roll")])
    options: { concurrency: 1 }
    replies: [{ text: one, times: 1 }, { text: two, times: 1 }, { text: three }]
    resume:
      expect: { result: [one, two, three], ran: [] }

  - name: an empty answer is replayed too
    clauses: [R3]
    basis: doc
    body: |
      return [await agent('a')]
    replies: [{ text: '' }]
    resume:
      replies: [{ text: fresh }]
      expect: { result: [''], ran: [] }

  - name: a child's agents are replayed
    clauses: [R3, W2]
    basis: doc
    body: |
      return [await workflow('child'), await agent('after')]
    children:
      child: |
        return agent('inside')
    replies: [{ text: first }]
    resume:
      replies: [{ text: second }]
      expect: { result: [first, first], ran: [] }

  - name: an edit after the last agent starts none
    clauses: [R3]
    basis: doc
    body: |
      return (await agent('a')).toUppercase()
    replies: [{ text: kept }]
    expect: { status: failed }
    resume:
      body: |
        return (await agent('a')).toUpperCase()
      expect: { result: KEPT, ran: [] }

  - name: replayed results reach the script before fresh ones
    clauses: [R3]
    basis: ours
    body: |
      await parallel(['flaky', 'slow'].map(prompt => async () => log(`${prompt} ${await agent(prompt)}`)))
    replies: [{ prompt: flaky, fail: api }, { text: old, delayMs: 1000 }]
    resume:
      replies: [{ text: new }]
      expect: { logs: [slow old, flaky new] }

  - name: an edited call runs again, and so does the unchanged one after it
    clauses: [R4]
    basis: doc
    body: |
      return [await agent('plan'), await agent('patch v1'), await agent('run the tests')]
    replies: [{ text: old }]
    resume:
      body: |
        return [await agent('plan'), await agent('patch v2'), await agent('run the tests')]
      replies: [{ text: new }]
      expect: { result: [old, new, new], ran: [patch v2, run the tests] }

  - name: a call added at the end is the only one that runs
    clauses: [R4]
    basis: doc
    body: |
      return agent('a')
    replies: [{ text: old }]
    resume:
      body: |
        return [await agent('a'), await agent('b')]
      replies: [{ text: new }]
      expect: { result: [old, new], ran: [b] }

  - name: removing a call counts as a change
    clauses: [R4]
    basis: ref
    body: |
      return [await agent('a'), await agent('b'), await agent('c')]
    replies: [{ text: old }]
    resume:
      body: |
        return [await agent('a'), await agent('c')]
      replies: [{ text: new }]
      expect: { result: [old, new], ran: [c] }

  - name: new args run the calls that they change
    clauses: [R4]
    basis: doc
    body: |
      return [await agent('prepare'), await agent(`study ${args.topic}`)]
    rhai: |
      [agent("prepare"), agent(`study ${args.topic}`)]
    args: { topic: tides }
    replies: [{ text: old }]
    resume:
      args: { topic: winds }
      replies: [{ text: new }]
      expect: { result: [old, new], ran: [study winds] }

  - name: the siblings of a failed call are kept
    clauses: [R5]
    basis: ref
    body: |
      return parallel([0, 1, 2].map(i => () => agent(`job ${i}`)))
    rhai: |
      parallel([0, 1, 2].map(|i| || agent(`job ${i}`)))
    replies: [{ prompt: job 0, fail: api }, { text: old }]
    resume:
      replies: [{ text: new }]
      expect: { result: [new, old, old], ran: [job 0] }

  - name: what waited for the whole fan-out runs again
    clauses: [R4, R5]
    basis: ref
    body: |
      await parallel([() => agent('flaky'), () => agent('steady')])
      return agent('sum up')
    replies: [{ prompt: flaky, fail: api }, { text: old }]
    resume:
      replies: [{ text: new }]
      expect: { result: new, ran: [flaky, sum up] }

  - name: calls that finished beside one that was stopped are kept
    clauses: [R5]
    basis: ref
    body: |
      return pipeline(['a', 'b'], item => agent(`one ${item}`), (_, item) => agent(`two ${item}`))
    rhai: |
      pipeline(["a", "b"], |item| agent(`one ${item}`), |first, item| agent(`two ${item}`))
    replies: [{ prompt: one a, fail: stop, delayMs: 2000 }, { text: old }]
    expect: { status: stopped }
    resume:
      replies: [{ text: new }]
      expect: { result: [new, old], ran: [one a, two a] }

  - name: another item's later stage is kept after a failure
    clauses: [R5]
    basis: ref
    body: |
      return pipeline(['a', 'b'], item => agent(`one ${item}`), (_, item) => agent(`two ${item}`))
    replies: [{ prompt: one a, fail: api }, { text: old, delayMs: 1000 }]
    resume:
      replies: [{ text: new }]
      expect: { result: [new, old], ran: [one a, two a] }

  - name: the siblings of an edited call are kept
    clauses: [R5]
    basis: ours
    body: |
      return parallel([() => agent('a v1'), () => agent('b')])
    replies: [{ text: old }]
    resume:
      body: |
        return parallel([() => agent('a v2'), () => agent('b')])
      replies: [{ text: new }]
      expect: { result: [new, old], ran: [a v2] }

  - name: two children that were stopped halfway keep both halves
    clauses: [R5, W2]
    basis: ref
    body: |
      return parallel(['a', 'b'].map(item => () => workflow('child', item)))
    children:
      child: |
        return [await agent(`one ${args}`), await agent(`two ${args}`)]
    replies: [{ prompt: two a, fail: hang }, { prompt: two b, fail: stop, delayMs: 1500 }, { text: old }]
    expect: { status: stopped }
    resume:
      replies: [{ text: new }]
      expect: { result: [[old, new], [old, new]], ran: [two a, two b] }

  - name: under the prefix rule a failed call takes its later siblings with it
    clauses: [R6]
    basis: doc
    superseded: true
    body: |
      return parallel([0, 1, 2].map(i => () => agent(`job ${i}`)))
    rhai: |
      parallel([0, 1, 2].map(|i| || agent(`job ${i}`)))
    replies: [{ prompt: job 1, fail: api }, { text: old }]
    resume:
      rule: prefix
      replies: [{ text: new }]
      expect: { result: [old, new, new], ran: [job 1, job 2] }

  - name: under the prefix rule an edited call takes its later siblings with it
    clauses: [R6]
    basis: doc
    body: |
      return parallel([() => agent('a'), () => agent('b v1'), () => agent('c')])
    replies: [{ text: old }]
    resume:
      rule: prefix
      body: |
        return parallel([() => agent('a'), () => agent('b v2'), () => agent('c')])
      replies: [{ text: new }]
      expect: { result: [old, new, new], ran: [b v2, c] }

  - name: an unknown run id is refused
    clauses: [R7]
    basis: ref
    body: |
      return agent('a')
    replies: [{ text: ok }]
    resume:
      runId: wf_00000000-000
      expect: { status: refused }
