# N: phase(title) and log(message).
cases:
  - name: a phase groups the calls made after it
    clauses: [N1]
    basis: doc
    body: |
      phase('Read')
      await agent('a')
      await agent('b')
      phase('Write')
      await agent('c')
    rhai: |
      phase("Read");
      agent("a");
      agent("b");
      phase("Write");
      agent("c");
    replies: [{ text: ok }]
    expect: { calls: [{ phase: Read }, { phase: Read }, { phase: Write }] }

  - name: the phase option holds for one call
    clauses: [N1]
    basis: doc
    body: |
      phase('Read')
      await agent('a', { phase: 'Aside' })
      await agent('b')
    rhai: |
      phase("Read");
      agent("a", #{ phase: "Aside" });
      agent("b");
    replies: [{ text: ok }]
    expect: { calls: [{ phase: Aside }, { phase: Read }] }

  - name: a queued call keeps the phase in which it was made
    clauses: [N1]
    basis: ref
    body: |
      phase('Early')
      const calls = [agent('a'), agent('b')]
      phase('Late')
      await Promise.all(calls)
    options: { concurrency: 1 }
    replies: [{ text: ok }]
    expect: { calls: [{ phase: Early }, { phase: Early }] }

  - name: a new phase does not wait for the agents of the last
    clauses: [N1]
    basis: doc
    body: |
      phase('One')
      const slow = agent('slow').then(log)
      phase('Two')
      log(await agent('fast'))
      await slow
    replies: [{ prompt: slow, text: slow, delayMs: 1000 }, { text: fast }]
    expect: { logs: [fast, slow] }

  - name: declared phases are listed first, then others by first use
    clauses: [N2]
    basis: doc
    script: |
      export const meta = { name: 'case', description: 'A test case', phases: [{ title: 'Plan' }, { title: 'Build' }] }
      phase('Extra')
      phase('Build')
      await agent('a', { phase: 'Aside' })
      phase('Extra')
    replies: [{ text: ok }]
    expect: { phases: [Plan, Build, Extra, Aside] }

  - name: phase titles are matched exactly
    clauses: [N2]
    basis: doc
    script: |
      export const meta = { name: 'case', description: 'A test case', phases: [{ title: 'Build' }] }
      phase('build')
    expect: { phases: [Build, build] }

  - name: log lines keep their order across agents
    clauses: [N3]
    basis: doc
    body: |
      log('before')
      log(await agent('a'))
      log('after')
    rhai: |
      log("before");
      log(agent("a"));
      log("after");
    replies: [{ text: between }]
    expect: { logs: [before, between, after] }

  - name: log takes one argument and converts it like a prompt
    clauses: [N3]
    basis: ref
    body: |
      log('first', 'second')
      log(1.5)
      log({ count: 1 })
      log(() => {})
      log()
    expect: { logs: [first, '1.5', '[object]', '[function]', undefined] }

  - name: console joins its arguments, with objects as JSON
    clauses: [N3]
    basis: ref
    body: |
      console.log('found', 2, { at: [1] }, null)
      console.info('info')
      console.debug('debug')
    expect: { logs: ['found 2 {"at":[1]} null', info, debug] }

  - name: warnings and errors are marked
    clauses: [N3]
    basis: ref
    body: |
      console.warn('low', 'fuel')
      console.error('no fuel')
    expect: { logs: ['[warn] low fuel', '[error] no fuel'] }
