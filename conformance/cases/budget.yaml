# B: the token budget. Running out of it in each place is in failures-of-*.yaml.
cases:
  - name: without a target the total is null and the rest is endless
    clauses: [B1]
    basis: doc
    body: |
      return [budget.total, budget.remaining() === Infinity]
    expect: { result: [null, true] }

  - name: output tokens are counted without a target too
    clauses: [B1]
    basis: doc
    body: |
      const before = budget.spent()
      await agent('a')
      await agent('b')
      return budget.spent() - before
    replies: [{ prompt: a, text: ok, tokens: 30 }, { prompt: b, text: ok, tokens: 12 }]
    expect: { result: 42 }

  - name: rejected submissions cost tokens too
    clauses: [B1, O2]
    basis: ref
    body: |
      const before = budget.spent()
      await agent('a', { schema: { type: 'object', required: ['count'] } })
      return budget.spent() - before
    replies: [{ value: {}, tokens: 10, times: 2 }, { value: { count: 1 }, tokens: 5 }]
    expect: { result: 25 }

  - name: the rest shrinks and never goes below zero
    clauses: [B1]
    basis: doc
    body: |
      const rests = [budget.remaining()]
      for (const prompt of ['a', 'b']) {
        await agent(prompt)
        rests.push(budget.remaining())
      }
      return [budget.total, budget.spent(), rests]
    options: { budget: 100 }
    replies: [{ text: ok, tokens: 60 }]
    expect: { result: [100, 120, [100, 40, 0]] }

  - name: one token left is enough to start, and none is not
    clauses: [B2]
    basis: doc
    body: |
      return [await agent('a'), await agent('b'), await agent('c').catch(error => error.name)]
    options: { budget: 100 }
    replies: [{ prompt: a, text: ok, tokens: 99 }, { text: ok, tokens: 1 }]
    expect: { result: [ok, ok, WorkflowBudgetExceededError], ran: [a, b] }

  - name: agents in flight finish and keep their results
    clauses: [B2]
    basis: doc
    body: |
      return parallel([() => agent('costly'), () => agent('slow')])
    rhai: |
      parallel([|| agent("costly"), || agent("slow")])
    options: { budget: 100 }
    replies: [{ prompt: costly, text: first, tokens: 500, delayMs: 500 }, { text: second, delayMs: 1500 }]
    expect: { result: [first, second] }

  - name: a queued call is checked again when it gets its slot
    clauses: [B2, B3]
    basis: ours
    body: |
      return parallel(['a', 'b', 'c', 'd', 'e'].map(prompt => () => agent(prompt)))
    rhai: |
      parallel(["a", "b", "c", "d", "e"].map(|prompt| || agent(prompt)))
    options: { budget: 100, concurrency: 2 }
    replies: [{ prompt: a, text: ok, tokens: 60, delayMs: 10 }, { text: ok, tokens: 60, delayMs: 20 }]
    expect: { result: [ok, ok, ok, null, null], ran: [a, b, c] }

  - name: a slot that is dropped for budget is told apart from one that failed
    clauses: [B3]
    basis: doc
    body: |
      return pipeline(['broken', 'costly'], item => agent(item), (_, item) => item === 'costly' ? agent('next') : null)
    options: { budget: 100 }
    replies: [{ prompt: broken, fail: api }, { text: ok, tokens: 100, delayMs: 500 }]
    expect:
      result: [null, null]
      calls: [{ outcome: failed }, { outcome: ok }, { prompt: next, outcome: budget }]

  - name: tokens count when the result reaches the script
    clauses: [B4]
    basis: ours
    body: |
      const slow = agent('slow', { schema: { type: 'object', required: ['count'] } })
      await agent('fast')
      const between = budget.spent()
      await slow
      return [between, budget.spent()]
    replies:
      - { prompt: slow, value: {}, tokens: 40, delayMs: 10, times: 1 }
      - { prompt: slow, value: { count: 1 }, tokens: 40, delayMs: 100 }
      - { prompt: fast, text: ok, tokens: 5, delayMs: 50 }
    expect: { result: [5, 85] }

  - name: a replayed result costs what it did at first
    clauses: [B4]
    basis: ours
    body: |
      let rounds = 0
      while (budget.remaining() > 0) await agent(`round ${++rounds}`)
      return rounds
    options: { budget: 100 }
    replies: [{ prompt: round 3, fail: stop }, { text: ok, tokens: 40 }]
    expect: { status: stopped }
    resume:
      replies: [{ text: ok, tokens: 40 }]
      expect: { result: 3, ran: [round 3] }
