# P: parallel(thunks).
cases:
  - name: results are in input order, whatever the finishing order
    clauses: [P1]
    basis: doc
    body: |
      return parallel([() => agent('slow'), () => agent('fast')])
    rhai: |
      parallel([|| agent("slow"), || agent("fast")])
    replies: [{ prompt: slow, text: first, delayMs: 1000 }, { prompt: fast, text: second }]
    expect: { result: [first, second] }

  - name: thunks run at the same time
    clauses: [P1]
    basis: doc
    body: |
      return parallel(['a', 'b'].map(prompt => () => agent(prompt)))
    rhai: |
      parallel(["a", "b"].map(|prompt| || agent(prompt)))
    replies: [{ text: ok, delayMs: 1500 }]
    expect: { ran: [a, b], peakConcurrency: 2 }

  - name: parallel is a barrier
    clauses: [P1]
    basis: doc
    body: |
      await parallel(['slow', 'fast'].map(prompt => async () => log(await agent(prompt))))
      log('after')
    rhai: |
      parallel([|| log(agent("slow")), || log(agent("fast"))]);
      log("after");
    replies: [{ prompt: slow, text: slow, delayMs: 1000 }, { prompt: fast, text: fast }]
    expect: { logs: [fast, slow, after] }

  - name: thunks are called in index order once the caller has yielded
    clauses: [P1]
    basis: ref
    body: |
      const all = parallel([() => log('first'), () => log('second')])
      log('caller')
      await all
    expect: { logs: [caller, first, second] }

  - name: a thunk gets no arguments
    clauses: [P1]
    basis: doc
    body: |
      return parallel([(...given) => given.length, (...given) => given.length])
    expect: { result: [0, 0] }

  - name: no thunks give an empty array
    clauses: [P1]
    basis: ref
    body: |
      return parallel([])
    rhai: |
      parallel([])
    expect: { result: [] }

  - name: a thunk's undefined and falsy results are kept
    clauses: [P1]
    basis: ref
    body: |
      return (await parallel([() => {}, () => 0, () => '', () => false])).map(value => `${typeof value} ${value}`)
    expect: { result: [undefined undefined, number 0, 'string ', boolean false] }

  - name: a failure does not cut its slower siblings short
    clauses: [P2]
    basis: doc
    body: |
      return parallel([() => Promise.reject(new Error('early')), () => agent('slow')])
    replies: [{ text: late, delayMs: 500 }]
    expect: { result: [null, late] }

  - name: parallel resolves even when every thunk fails
    clauses: [P2]
    basis: doc
    body: |
      return parallel([() => { throw 'text' }, async () => null.field])
    expect: { result: [null, null] }

  - name: a notice names the slot that failed
    clauses: [P2]
    basis: ref
    body: |
      return parallel([() => 'a', () => 'b', () => { throw new Error('no luck') }])
    rhai: |
      parallel([|| "a", || "b", || { throw "no luck" }])
    expect: { notices: ['parallel[2] failed: no luck'], logs: [] }

  - name: parallel rejects what is no array
    clauses: [P3]
    basis: doc
    body: |
      return parallel(() => agent('a'), () => agent('b'))
    replies: [{ text: ok }]
    expect:
      status: failed
      error: { name: TypeError, contains: parallel() expects an array of functions }
      ran: []

  - name: parallel rejects promises and says how to wrap them
    clauses: [P3]
    basis: doc
    body: |
      return parallel([Promise.resolve('a')])
    expect:
      status: failed
      error:
        name: TypeError
        contains: 'parallel() expects an array of functions, not promises. Wrap each call: () => agent(...)'

  - name: no thunk runs if one element is no function
    clauses: [P3]
    basis: ref
    body: |
      return parallel([() => log('ran'), null]).catch(error => error.name)
    rhai: |
      try { parallel([|| log("ran"), ()]); } catch (error) { return error.name; }
    expect: { result: TypeError, logs: [] }

  - name: parallel rejects a Set of thunks
    clauses: [P3]
    basis: ref
    body: |
      return parallel(new Set([() => 1])).catch(error => error.name)
    expect: { result: TypeError }
