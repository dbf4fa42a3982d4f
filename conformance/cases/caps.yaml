# C: caps on concurrency, items, agents and time. Reaching a cap in each place is in failures-of-*.yaml.
cases:
  - name: by default at most 16 agents run at once
    clauses: [C1]
    basis: doc
    body: |
      return (await parallel(Array.from({ length: 18 }, (_, i) => () => agent(`job ${i}`)))).length
    options: { concurrency: null }
    replies: [{ text: ok, delayMs: 1000 }]
    expect: { result: 18, peakConcurrency: { min: 1, max: 16 } }

  - name: the host's limit holds, and every call gets its turn
    clauses: [C1]
    basis: ref
    body: |
      return pipeline([1, 2, 3, 4, 5], n => agent(`job ${n}`))
    rhai: |
      pipeline([1, 2, 3, 4, 5], |n| agent(`job ${n}`))
    options: { concurrency: 3 }
    replies: [{ text: ok, delayMs: 1000 }]
    expect: { result: [ok, ok, ok, ok, ok], peakConcurrency: 3 }

  - name: the limit holds for calls outside any fan-out
    clauses: [C1]
    basis: ref
    body: |
      return Promise.all([agent('a'), agent('b'), agent('c')])
    options: { concurrency: 2 }
    replies: [{ text: ok, delayMs: 1000 }]
    expect: { peakConcurrency: 2 }

  - name: waiting calls start first in, first out
    clauses: [C1]
    basis: ref
    body: |
      await pipeline(['a', 'b', 'c'], item => agent(item).then(() => log(item)).then(() => item),
        item => agent(`then ${item}`).then(() => log(`then ${item}`)))
    options: { concurrency: 1 }
    replies: [{ text: ok }]
    expect: { logs: [a, b, c, then a, then b, then c] }

  - name: nested fan-outs do not hold a slot while they wait
    clauses: [C1]
    basis: doc
    body: |
      return pipeline(['a', 'b'], item => parallel([() => agent(`${item}1`), () => agent(`${item}2`)]))
    rhai: |
      pipeline(["a", "b"], |item| parallel([|| agent(`${item}1`), || agent(`${item}2`)]))
    options: { concurrency: 2 }
    replies: [{ text: ok }]
    expect: { result: [[ok, ok], [ok, ok]] }

  - name: a call that failed gives its slot back
    clauses: [C1]
    basis: doc
    body: |
      return parallel([() => agent('api'), () => agent('mute', { schema: { type: 'object' } }), () => agent('last')])
    options: { concurrency: 1 }
    replies: [{ prompt: api, fail: api }, { prompt: mute, fail: no-output }, { text: ok }]
    expect: { result: [null, null, ok] }

  - name: 4096 items are allowed
    clauses: [C2]
    basis: doc
    body: |
      const items = Array(4096).fill(1)
      return [(await pipeline(items, n => n)).length, (await parallel(items.map(n => () => n))).length]
    expect: { result: [4096, 4096] }

  - name: 4097 thunks reject, and none runs
    clauses: [C2]
    basis: doc
    body: |
      return parallel(Array(4097).fill(() => log('ran')))
    expect:
      status: failed
      error: { contains: array length 4097 exceeds the maximum of 4096 supported across the workflow VM boundary }
      logs: []

  - name: a longer array is fine inside the script and between stages
    clauses: [C2, V2]
    basis: ref
    body: |
      return pipeline([5000], length => Array(length).fill(0), zeros => zeros.length)
    expect: { result: [5000] }

  - name: a longer array inside the script's result fails the run
    clauses: [C2]
    basis: ref
    body: |
      return { rows: Array(4097).fill(0) }
    expect: { status: failed, error: { contains: array length 4097 exceeds the maximum of 4096 } }

  - name: a longer array inside a slot's result rejects the whole fan-out
    clauses: [C2]
    basis: ref
    body: |
      return parallel([() => 'fine', () => Array(4097).fill(0)]).catch(() => 'rejected')
    expect: { result: rejected }

  - name: call 1000 is allowed and call 1001 is not
    clauses: [C3]
    basis: doc
    body: |
      const refused = []
      const calls = Array.from({ length: 1001 }, (_, i) => agent('filler').catch(() => refused.push(i + 1)))
      await calls[1000]
      return refused
    options: { concurrency: 1 }
    replies: [{ text: ok }]
    expect: { result: [1001] }

  - name: the cap's error points to loops on the budget
    clauses: [C3]
    basis: doc
    body: |
      for (let i = 0; i < 1000; i++) agent('filler')
      const { name, message } = await agent('over').catch(error => error)
      return [name, message.startsWith('Workflow agent() call cap reached (1000).'), message.includes('budget.remaining()')]
    options: { concurrency: 1 }
    replies: [{ text: ok }]
    expect: { result: [WorkflowAgentCapError, true, true] }

  - name: at the cap a fan-out itself rejects, unless it is empty
    clauses: [C3]
    basis: ref
    body: |
      for (let i = 0; i < 1000; i++) agent('filler')
      const fanOuts = [parallel([() => 1]), pipeline([1], n => n), parallel([]), pipeline([], n => n)]
      return Promise.all(fanOuts.map(fanOut => fanOut.catch(error => error.name)))
    options: { concurrency: 1 }
    replies: [{ text: ok }]
    expect: { result: [WorkflowAgentCapError, WorkflowAgentCapError, [], []] }

  - name: an endless loop fails the run
    clauses: [C4]
    basis: ref
    body: |
      for (;;) {}
    options: { maxSteps: 100000 }
    expect: { status: failed }

  - name: an endless loop after an await fails the run
    clauses: [C4]
    basis: ref
    body: |
      await agent('a')
      for (;;) {}
    options: { maxSteps: 100000 }
    replies: [{ text: ok }]
    expect: { status: failed }

  - name: catch cannot stop the failure of an endless loop
    clauses: [C4]
    basis: ours
    body: |
      await agent('a')
      for (;;) try { for (;;) {} } catch { log('caught') }
    options: { maxSteps: 100000 }
    replies: [{ text: ok }]
    expect: { status: failed, logs: [] }

  - name: an endless loop in a slot fails the run, not the slot
    clauses: [C4]
    basis: ours
    body: |
      return parallel([() => { for (;;) {} }])
    options: { maxSteps: 100000 }
    expect: { status: failed }

  - name: waiting for nothing fails as a deadlock
    clauses: [C5]
    basis: ours
    body: |
      await new Promise(() => {})
    expect: { status: failed, durationMs: 0 }

  - name: a deadlock is declared only once the last agent has finished
    clauses: [C5]
    basis: ours
    body: |
      await parallel([() => new Promise(() => {}), async () => log(await agent('a'))])
    replies: [{ text: finished, delayMs: 300 }]
    expect: { status: failed, logs: [finished], durationMs: 300 }
