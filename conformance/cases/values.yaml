# V: values that cross to the host, and the end of a run.
cases:
  - name: the primitives reject and never throw
    clauses: [V1]
    basis: ref
    body: |
      const calls = [agent('a', { schema: { type: 'nonsense' } }), parallel(7), pipeline(7), workflow(7)]
      return (await Promise.allSettled(calls)).map(call => call.status)
    expect: { result: [rejected, rejected, rejected, rejected] }

  - name: a rejection's reason looks like an error and is none
    clauses: [V1]
    basis: ref
    body: |
      const reason = await parallel(7).catch(error => error)
      return [reason instanceof Error, reason.name, typeof reason.stack, `${reason}` === `TypeError: ${reason.message}`]
    expect: { result: [false, TypeError, string, true] }

  - name: a fan-out's results are deep copies
    clauses: [V2]
    basis: ref
    body: |
      const mine = { tags: ['a'] }
      const [[first], [second]] = [await parallel([() => mine]), await pipeline([mine], item => item)]
      return [first === mine, first.tags === mine.tags, second === mine, second]
    expect: { result: [false, false, false, { tags: [a] }] }

  - name: a copy turns built-in objects into empty ones
    clauses: [V2]
    basis: ref
    body: |
      const copies = await pipeline([new Map([[1, 2]]), new Set([1]), new Date(0), /a/, new Error('e')], item => item)
      return copies.map(copy => `${copy} ${Object.keys(copy).length}`)
    expect:
      result: ['[object Object] 0', '[object Object] 0', '[object Object] 0', '[object Object] 0', '[object Object] 0']

  - name: a copy loses its prototype and its functions
    clauses: [V2]
    basis: ref
    body: |
      class Finding { line = 3; show = () => 'own'; describe() { return 'inherited' } }
      const [copy] = await parallel([() => new Finding()])
      return [copy instanceof Finding, Object.keys(copy), typeof copy.describe]
    expect: { result: [false, [line], undefined] }

  - name: a copy keeps undefined, NaN, cycles and shared references
    clauses: [V2]
    basis: ref
    body: |
      const shared = { missing: undefined, ratio: NaN }
      shared.self = shared
      const [first, second] = await parallel([() => shared, () => shared])
      return ['missing' in first, Number.isNaN(first.ratio), first.self === first, first === second]
    expect: { result: [true, true, true, true] }

  - name: nothing is copied between stages
    clauses: [V2]
    basis: ref
    body: |
      const index = new Map([['k', 'v']])
      return pipeline([index], item => item, (previous, item) => [previous === index, item.get('k')])
    expect: { result: [[true, v]] }

  - name: a child's args and result are copied as own data
    clauses: [V2]
    basis: ref
    body: |
      const answer = await workflow('child', { seen: new Set([1]), run() {} })
      return [answer.keys, answer.seenSize, answer.index instanceof Map]
    children:
      child: |
        return { keys: Object.keys(args), seenSize: typeof args.seen.size, index: new Map() }
    expect: { result: [[seen], undefined, false] }

  - name: the result reaches the host as JSON
    clauses: [V3]
    basis: doc
    body: |
      return { text: 'a', numbers: [1, -2.5], nothing: null, nested: { flag: true } }
    rhai: |
      #{ text: "a", numbers: [1, -2.5], nothing: (), nested: #{ flag: true } }
    expect: { result: { text: a, numbers: [1, -2.5], nothing: null, nested: { flag: true } } }

  - name: what JSON cannot hold is dropped from the result
    clauses: [V2, V3]
    basis: ref
    body: |
      return { missing: undefined, ratio: NaN, list: [undefined], when: new Date(0), run() {} }
    expect: { result: { ratio: null, list: [null], when: {} } }

  - name: a script that returns nothing has no result
    clauses: [V3]
    basis: ref
    body: |
      log('done')
    expect: { noResult: true }

  - name: null is a result
    clauses: [V3]
    basis: ref
    body: |
      return null
    expect: { result: null }

  - name: a function as the result fails the run
    clauses: [V3]
    basis: doc
    body: |
      return () => 1
    expect: { status: failed }

  - name: a cycle in the result fails the run
    clauses: [V3]
    basis: ref
    body: |
      const node = {}
      node.next = node
      return node
    expect: { status: failed }

  - name: return abandons running agents, and queued ones never start
    clauses: [V3]
    basis: ref
    body: |
      const quick = agent('quick')
      for (const prompt of ['stuck 1', 'stuck 2', 'queued']) agent(prompt).then(() => log('finished'))
      await quick
      await new Promise(resolve => setTimeout(resolve, 1000))
      return 'early'
    options: { concurrency: 2 }
    replies: [{ contains: stuck, fail: hang }, { text: ok }]
    expect: { result: early, ran: [quick, stuck 1, stuck 2], logs: [] }

  - name: a pending timer does not keep the run going
    clauses: [V3]
    basis: ref
    body: |
      setTimeout(() => log('fired'), 600000)
      return 'early'
    expect: { result: early, logs: [] }

  - name: an uncaught error is shown with its name, message and line
    clauses: [V4]
    basis: doc
    body: |
      await agent('a')
      throw new RangeError('too far')
    replies: [{ text: ok }]
    expect: { status: failed, error: { name: RangeError, contains: too far, line: 3 } }

  - name: the line counts a meta of several lines
    clauses: [V4]
    basis: ours
    script: |
      export const meta = {
        name: 'case',
        description: 'A test case',
      }
      const review = await agent('a')
      return review.length
    replies: [{ fail: api }]
    expect: { status: failed, error: { name: TypeError, line: 6 } }

  - name: thrown text is reported as an Error
    clauses: [V4]
    basis: ref
    body: |
      throw 'plain text'
    rhai: |
      throw "plain text";
    expect: { status: failed, error: { name: Error, contains: plain text } }

  - name: a failed run keeps its log and starts no queued agent
    clauses: [V4]
    basis: ref
    body: |
      log('before')
      agent('running')
      agent('queued')
      await new Promise(resolve => setTimeout(resolve, 1000))
      throw new Error('stop')
    options: { concurrency: 1 }
    replies: [{ fail: hang }]
    expect: { status: failed, logs: [before], ran: [running] }

  - name: a stop abandons every agent, and none counts as failed
    clauses: [V5]
    basis: ours
    body: |
      return parallel([() => agent('running'), () => agent('last straw'), () => agent('queued')])
    options: { concurrency: 2 }
    replies: [{ prompt: running, fail: hang }, { fail: stop, delayMs: 100 }]
    expect:
      status: stopped
      calls: [{ outcome: abandoned }, { outcome: abandoned }, { outcome: abandoned, attempts: 0 }]
