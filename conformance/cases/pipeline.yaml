# L: pipeline(items, ...stages).
cases:
  - name: each item passes through every stage
    clauses: [L1]
    basis: doc
    body: |
      return pipeline(['a', 'b'], item => agent(`draft ${item}`), draft => agent(`check ${draft}`))
    rhai: |
      pipeline(["a", "b"], |item| agent(`draft ${item}`), |draft| agent(`check ${draft}`))
    replies:
      - { prompt: draft a, text: A }
      - { prompt: draft b, text: B }
      - { prompt: check A, text: A checked }
      - { prompt: check B, text: B checked }
    expect: { result: [A checked, B checked] }

  - name: a fast item overtakes a slow one, and results stay in input order
    clauses: [L1]
    basis: doc
    body: |
      return pipeline(['slow', 'fast'], item => agent(item), (_, item) => agent(`then ${item}`), (_, item) => {
        log(item)
        return item
      })
    rhai: |
      pipeline(["slow", "fast"], |item| agent(item), |first, item| agent(`then ${item}`), |second, item| {
          log(item);
          item
      })
    replies: [{ prompt: slow, text: ok, delayMs: 1500 }, { text: ok }]
    expect: { result: [slow, fast], ran: [slow, fast, then fast, then slow], logs: [fast, slow] }

  # With a barrier between the stages this would take 900 + 700.
  - name: a pipeline takes as long as its slowest item
    clauses: [L1]
    basis: ours
    body: |
      return pipeline(['a', 'b', 'c'], item => agent(`one ${item}`), (_, item) => agent(`two ${item}`))
    rhai: |
      pipeline(["a", "b", "c"], |item| agent(`one ${item}`), |first, item| agent(`two ${item}`))
    replies:
      - { prompt: one a, text: ok, delayMs: 900 }
      - { prompt: two a, text: ok, delayMs: 100 }
      - { prompt: one b, text: ok, delayMs: 100 }
      - { prompt: two b, text: ok, delayMs: 700 }
      - { text: ok, delayMs: 300 }
    expect: { durationMs: 1000 }

  - name: a later stage gets the previous value, the item and the index
    clauses: [L2]
    basis: doc
    body: |
      return pipeline(['a', 'b'], item => item.toUpperCase(), (...given) => given)
    rhai: |
      pipeline(["a", "b"], |item| item.to_upper(), |previous, item, index| [previous, item, index])
    expect: { result: [[A, a, 0], [B, b, 1]] }

  - name: the first stage gets the item twice
    clauses: [L2]
    basis: doc
    body: |
      return pipeline(['a', 'b'], (...given) => given)
    rhai: |
      pipeline(["a", "b"], |previous, item, index| [previous, item, index])
    expect: { result: [[a, a, 0], [b, b, 1]] }

  - name: an item that is a promise is awaited for the first argument only
    clauses: [L2]
    basis: ref
    body: |
      return pipeline([Promise.resolve('a')], (value, item) => [value, typeof item.then])
    expect: { result: [[a, function]] }

  - name: a stage that rejects ends only its own item
    clauses: [L3]
    basis: doc
    body: |
      return pipeline([1, 2, 3], async n => { if (n === 2) throw new Error('two'); return n }, n => { log(`${n}`); return n * 10 })
    expect: { result: [10, null, 30], logs: ['1', '3'] }

  - name: a notice names the item that failed
    clauses: [L3]
    basis: ref
    body: |
      return pipeline(['a', 'b'], item => { if (item === 'b') throw new Error('no luck') })
    expect: { notices: ['pipeline[1] failed: no luck'], logs: [] }

  - name: an item that is a rejected promise becomes null
    clauses: [L2, L3]
    basis: ref
    body: |
      return pipeline([Promise.reject(new Error('no')), 'b'], item => `${item}!`)
    expect: { result: [null, b!] }

  - name: a stage that returns null ends its item
    clauses: [L4]
    basis: ref
    body: |
      return pipeline([1, 2], n => (n === 1 ? null : n), n => `saw ${n}`)
    rhai: |
      pipeline([1, 2], |n| if n == 1 { () } else { n }, |n| `saw ${n}`)
    expect: { result: [null, saw 2] }

  - name: a null item never reaches the first stage
    clauses: [L4]
    basis: ref
    body: |
      return pipeline([null, 'b'], item => `saw ${item}`)
    rhai: |
      pipeline([(), "b"], |item| `saw ${item}`)
    expect: { result: [null, saw b] }

  - name: undefined and falsy values flow on
    clauses: [L4]
    basis: ref
    body: |
      return pipeline([undefined, 0, false, ''], item => item, value => `saw ${value}`)
    expect: { result: [saw undefined, saw 0, saw false, 'saw '] }

  - name: pipeline rejects items that are no array
    clauses: [L5]
    basis: ref
    body: |
      return pipeline('abc', item => item)
    rhai: |
      pipeline("abc", |item| item)
    expect:
      status: failed
      error: { name: TypeError, contains: pipeline() expects an array as the first argument }

  - name: pipeline rejects a stage that is no function before any stage runs
    clauses: [L5]
    basis: ref
    body: |
      return pipeline(['a'], item => log(item), 'summarise')
    rhai: |
      pipeline(["a"], |item| log(item), "summarise")
    expect:
      status: failed
      error:
        name: TypeError
        contains: 'pipeline() stages must be functions: pipeline(items, item => ..., result => ...)'
      logs: []

  - name: stages in an array are no stages
    clauses: [L5]
    basis: ref
    body: |
      return pipeline(['a'], [item => item]).catch(error => error.name)
    expect: { result: TypeError }

  - name: with no stages a pipeline gives its items
    clauses: [L5]
    basis: ref
    body: |
      return pipeline(['a', 2])
    rhai: |
      pipeline(["a", 2])
    expect: { result: [a, 2] }

  - name: with no items the stages are not looked at
    clauses: [L5]
    basis: ref
    body: |
      return pipeline([], 'no function')
    expect: { result: [] }
