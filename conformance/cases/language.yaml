# J: the language, and what the host adds to it and takes away.
cases:
  - name: the body may await and return at the top level
    clauses: [J1]
    basis: doc
    body: |
      const answer = await agent('a')
      if (answer) return `got ${answer}`
      log('not reached')
    replies: [{ text: A }]
    expect: { result: got A, logs: [] }

  - name: the body is in strict mode
    clauses: [J1]
    basis: ref
    body: |
      try { undeclared = 1 } catch (error) { return [error.name, (function () { return typeof this })()] }
    expect: { result: [ReferenceError, undefined] }

  - name: this is globalThis
    clauses: [J1]
    basis: ref
    body: |
      return this === globalThis
    expect: { result: true }

  - name: objects are shared by reference and keep their key order
    clauses: [J1]
    basis: doc
    body: |
      const seen = { z: 0 }
      await pipeline(['m', 'a'], key => { seen[key] = key.length / 2 })
      seen[2] = 0.1 + 0.2
      return JSON.stringify(seen)
    expect: { result: '{"2":0.30000000000000004,"z":0,"m":0.5,"a":0.5}' }

  - name: strings count UTF-16 units
    clauses: [J1]
    basis: doc
    body: |
      return ['🎉'.length, [...'🎉'].length, 'a🎉b'.indexOf('b'), '🎉'.charCodeAt(1)]
    expect: { result: [2, 1, 3, 57225] }

  - name: each turn of a loop has its own binding across an await
    clauses: [J1]
    basis: doc
    body: |
      const thunks = []
      for (let i = 0; i < 3; i++) thunks.push(async () => `${await agent(`job ${i}`)} ${i}`)
      return parallel(thunks)
    replies: [{ text: done }]
    expect: { result: [done 0, done 1, done 2] }

  - name: promise jobs run in the standard order
    clauses: [J1]
    basis: doc
    body: |
      const order = []
      const chain = Promise.resolve().then(() => order.push('then 1')).then(() => order.push('then 2'))
      const task = (async () => { order.push('start'); await null; order.push('resumed') })()
      order.push('sync')
      await Promise.all([chain, task])
      return order
    expect: { result: [start, sync, then 1, resumed, then 2] }

  - name: classes, async generators and for await work across agents
    clauses: [J1]
    basis: doc
    body: |
      class Interview {
        #questions
        constructor(...questions) { this.#questions = questions }
        async *answers() { for (const question of this.#questions) yield agent(question) }
      }
      const answers = []
      for await (const answer of new Interview('a', 'b').answers()) answers.push(answer)
      return answers
    replies: [{ prompt: a, text: A }, { prompt: b, text: B }]
    expect: { result: [A, B] }

  - name: the additions to ECMAScript 2023 are there
    clauses: [J1]
    basis: ref
    body: |
      const { promise, resolve } = Promise.withResolvers()
      resolve('resolved')
      return [
        Object.groupBy([1, 2, 3], n => (n % 2 ? 'odd' : 'even')),
        [...Map.groupBy(['ab', 'c'], word => word.length).keys()],
        [...new Set([1, 2]).intersection(new Set([2, 3]))],
        await Array.fromAsync([promise]),
      ]
    expect: { result: [{ odd: [1, 3], even: [2] }, [2, 1], [2], [resolved]] }

  - name: a feature that is left out fails by name, past any catch
    clauses: [J1]
    basis: ours
    body: |
      try { return new globalThis['Pro' + 'xy']({}, {}) } catch { return 'swallowed' }
    expect: { status: failed, error: { contains: Proxy } }

  - name: the documented globals exist
    clauses: [J2]
    basis: doc
    body: |
      return [typeof agent, typeof parallel, typeof pipeline, typeof phase, typeof log, typeof workflow, typeof budget]
    expect: { result: [function, function, function, function, function, function, object] }

  - name: a script may shadow a global
    clauses: [J2]
    basis: ref
    body: |
      const phase = 'mine', args = [1], budget = 5
      function log() { return 'quiet' }
      return [phase, args, budget, log('x')]
    expect: { result: [mine, [1], 5, quiet], logs: [] }

  - name: a script may assign to a global
    clauses: [J2]
    basis: ref
    body: |
      const plain = agent
      agent = prompt => plain(`Be brief. ${prompt}`)
      args = args ?? 'a'
      return agent(args)
    replies: [{ text: ok }]
    expect: { ran: [Be brief. a] }

  - name: the body cannot read meta
    clauses: [J2]
    basis: ref
    body: |
      return meta.name
    expect: { status: failed, error: { name: ReferenceError } }

  - name: there is no way to files, a shell or the network
    clauses: [J3]
    basis: doc
    body: |
      return [typeof process, typeof require, typeof fetch, typeof Deno, typeof Bun, typeof XMLHttpRequest]
    expect: { result: [undefined, undefined, undefined, undefined, undefined, undefined] }

  - name: the web platform's names are undefined
    clauses: [J3]
    basis: ref
    body: |
      const uses = [() => URL, () => TextEncoder, () => structuredClone, () => crypto, () => setInterval, () => queueMicrotask]
      return uses.map(use => { try { return typeof use() } catch (error) { return error.name } })
    expect:
      result: [ReferenceError, ReferenceError, ReferenceError, ReferenceError, ReferenceError, ReferenceError]

  - name: code cannot be made from strings
    clauses: [J3]
    basis: ref
    body: |
      const uses = [() => eval('1'), () => new Function('return 1'), () => (() => {}).constructor('return 1')]
      return uses.map(use => { try { return typeof use() } catch (error) { return error.name } })
    expect: { result: [EvalError, EvalError, EvalError] }

  - name: built-ins, their prototypes and budget are frozen
    clauses: [J4]
    basis: ref
    body: |
      const writes = [() => { Array.prototype.last = 1 }, () => { JSON.parse = null }, () => { budget.total = 1 }]
      return writes.map(write => { try { write(); return 'written' } catch (error) { return error.name } })
    expect: { result: [TypeError, TypeError, TypeError] }

  - name: an object may override what it inherits from a frozen prototype
    clauses: [J4]
    basis: ref
    body: |
      const finding = {}
      finding.toString = () => 'a finding'
      finding.valueOf = () => 2
      const error = new Error()
      error.name = 'Mine'
      error.message = 'changed'
      return [`${finding}`, finding * 2, `${error}`]
    expect: { result: [a finding, 4, 'Mine: changed'] }

  - name: the clock and chance throw when reached through an alias
    clauses: [J5]
    basis: doc
    body: |
      const D = Date, M = Math
      return [() => D.now(), () => new D(), () => D(), () => M.random()].map(use => {
        try { return typeof use() } catch { return 'threw' }
      })
    expect: { result: [threw, threw, threw, threw] }

  - name: dates with a given time work
    clauses: [J5]
    basis: ref
    body: |
      return [new Date(0).toISOString(), Date.UTC(2020, 0, 2), Date.parse('1970-01-01T00:00:01Z')]
    expect: { result: ['1970-01-01T00:00:00.000Z', 1577923200000, 1000] }

  - name: the time zone is UTC and the locale en-US
    clauses: [J5]
    basis: ours
    body: |
      return [new Date(0).getHours(), new Date(0).getTimezoneOffset(), (1234567.5).toLocaleString()]
    expect: { result: [0, 0, '1,234,567.5'] }

  - name: args is the value that the caller passed
    clauses: [J6]
    basis: doc
    body: |
      return [args.files.length, args.files[1], args.deep.flag]
    rhai: |
      [args.files.len(), args.files[1], args.deep.flag]
    args: { files: [a.rs, b.rs], deep: { flag: false } }
    expect: { result: [2, b.rs, false] }

  - name: args may be an array
    clauses: [J6]
    basis: doc
    body: |
      return args.map(n => n * 2)
    rhai: |
      args.map(|n| n * 2)
    args: [1, 2]
    expect: { result: [2, 4] }

  - name: args may be plain text
    clauses: [J6]
    basis: doc
    body: |
      return [typeof args, args]
    args: What changed in 2.0?
    expect: { result: [string, 'What changed in 2.0?'] }

  - name: args is undefined when none was passed
    clauses: [J6]
    basis: doc
    body: |
      return args === undefined
    expect: { result: true }

  - name: timers fire in order of their delay, with no arguments
    clauses: [J7]
    basis: ref
    body: |
      const fired = []
      const id = setTimeout((...given) => fired.push(`late ${given.length}`), 200, 'extra')
      setTimeout(() => fired.push('early'), 10)
      await new Promise(resolve => setTimeout(resolve, 400))
      return [typeof id, fired]
    expect: { result: [number, [early, late 0]] }

  - name: clearTimeout cancels a timer
    clauses: [J2, J7]
    basis: ref
    body: |
      clearTimeout(setTimeout(() => log('fired'), 10))
      await new Promise(resolve => setTimeout(resolve, 100))
    expect: { logs: [] }

  - name: a timer can win a race against an agent
    clauses: [J7, V3]
    basis: ref
    body: |
      return Promise.race([agent('slow'), new Promise(resolve => setTimeout(() => resolve('timed out'), 100))])
    replies: [{ text: late, delayMs: 5000 }]
    expect: { result: timed out }

  - name: an error in a timer does not fail the run
    clauses: [J7]
    basis: ref
    body: |
      setTimeout(() => { throw new Error('in a timer') }, 0)
      await new Promise(resolve => setTimeout(resolve, 100))
      return 'survived'
    expect: { result: survived }

  - name: an unhandled rejection does not fail the run
    clauses: [J7]
    basis: ref
    body: |
      Promise.reject(new Error('nobody listens'))
      return agent('a')
    replies: [{ text: survived }]
    expect: { result: survived }

  - name: errors that nobody sees become notices
    clauses: [J7]
    basis: ours
    body: |
      Promise.reject(new Error('nobody listens'))
      setTimeout(() => { throw new Error('in a timer') }, 0)
      await new Promise(resolve => setTimeout(resolve, 100))
    expect: { notices: [nobody listens, in a timer], logs: [] }
