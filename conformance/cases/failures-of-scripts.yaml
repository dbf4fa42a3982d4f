# Throws, caps, stops and failed children, each in each place. `doomed` is the call that fails, and `sound` its sibling.
cases:
  # The script's own code throws on an answer.

  - name: a throw fails the run at a direct await
    clauses: [V4]
    basis: doc
    body: |
      const value = await agent('doomed').then(JSON.parse)
      log('went on')
      return [value]
    replies: [{ prompt: doomed, text: unreadable }, { text: ok }]
    expect: { status: failed, error: { name: SyntaxError }, logs: [] }

  - name: a throw can be caught
    clauses: [V4]
    basis: doc
    body: |
      try { return [await agent('doomed').then(JSON.parse)] } catch { return 'caught' }
    rhai: |
      try { return [parse_int(agent("doomed"))]; } catch { return "caught"; }
    replies: [{ prompt: doomed, text: unreadable }, { text: ok }]
    expect: { result: caught }

  - name: a throw leaves null in its parallel slot
    clauses: [V4, P2]
    basis: doc
    body: |
      return parallel([() => agent('sound'), () => agent('doomed').then(JSON.parse)])
    rhai: |
      parallel([|| agent("sound"), || parse_int(agent("doomed"))])
    replies: [{ prompt: doomed, text: unreadable }, { text: ok }]
    expect: { result: [ok, null] }

  - name: a throw in the first stage ends its item
    clauses: [V4, L3]
    basis: doc
    body: |
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? agent('doomed').then(JSON.parse) : agent(item)),
        value => `saw ${value}`,
      )
    rhai: |
      pipeline(["sound", "doomed"], |item| if item == "doomed" { parse_int(agent("doomed")) } else { agent(item) }, |value| `saw ${value}`)
    replies: [{ prompt: doomed, text: unreadable }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: a throw in a later stage ends its item
    clauses: [V4, L3]
    basis: doc
    body: |
      return pipeline(
        ['sound', 'doomed'],
        item => agent(`draft ${item}`),
        (draft, item) => (item === 'doomed' ? agent('doomed').then(JSON.parse) : draft),
        value => `saw ${value}`,
      )
    rhai: |
      pipeline(
          ["sound", "doomed"],
          |item| agent(`draft ${item}`),
          |draft, item| if item == "doomed" { parse_int(agent("doomed")) } else { draft },
          |value| `saw ${value}`,
      )
    replies: [{ prompt: doomed, text: unreadable }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: a throw in nested fan-outs costs only the innermost slot
    clauses: [V4, P2]
    basis: doc
    body: |
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => agent('doomed').then(JSON.parse)]), slots => ({ slots }))
    rhai: |
      pipeline(["outer"], |item| parallel([|| agent("sound"), || parse_int(agent("doomed"))]), |slots| #{ slots: slots })
    replies: [{ prompt: doomed, text: unreadable }, { text: ok }]
    expect: { result: [{ slots: [ok, null] }] }

  - name: a throw in a child rejects the parent's call
    clauses: [V4, W4]
    basis: doc
    body: |
      try { return await workflow('child') } catch { return 'rejected' }
    rhai: |
      try { return workflow("child"); } catch { return "rejected"; }
    children:
      child: |
        return [await agent('doomed').then(JSON.parse)]
    replies: [{ prompt: doomed, text: unreadable }, { text: ok }]
    expect: { result: rejected, ran: [doomed] }

  - name: a throw is mended on resume without asking again
    clauses: [V4, R3]
    basis: doc
    body: |
      return [await agent('before'), await agent('doomed').then(JSON.parse), await agent('after')]
    replies: [{ prompt: doomed, text: unreadable }, { text: old }]
    expect: { status: failed }
    resume:
      body: |
        return [await agent('before'), await agent('doomed').then(text => text.toUpperCase()), await agent('after')]
      replies: [{ text: new }]
      expect: { result: [old, UNREADABLE, new], ran: [after] }

  # The budget is spent: the call rejects.

  - name: a spent budget fails the run at a direct await
    clauses: [B2]
    basis: doc
    body: |
      const overspend = async () => { await agent('costly'); return agent('doomed') }
      const value = await overspend()
      log('went on')
      return [value]
    rhai: |
      fn overspend() { agent("costly"); agent("doomed") }
      let value = overspend();
      log("went on");
      [value]
    options: { budget: 100 }
    replies: [{ prompt: costly, text: ok, tokens: 100, delayMs: 500 }, { text: ok }]
    expect: { status: failed, error: { name: WorkflowBudgetExceededError }, logs: [] }

  - name: a spent budget can be caught
    clauses: [B2]
    basis: doc
    body: |
      const overspend = async () => { await agent('costly'); return agent('doomed') }
      try { return [await overspend()] } catch { return 'caught' }
    rhai: |
      fn overspend() { agent("costly"); agent("doomed") }
      try { return [overspend()]; } catch { return "caught"; }
    options: { budget: 100 }
    replies: [{ prompt: costly, text: ok, tokens: 100, delayMs: 500 }, { text: ok }]
    expect: { result: caught }

  - name: a spent budget leaves null in its parallel slot
    clauses: [B2, P2, B3]
    basis: doc
    body: |
      const overspend = async () => { await agent('costly'); return agent('doomed') }
      return parallel([() => agent('sound'), () => overspend()])
    rhai: |
      fn overspend() { agent("costly"); agent("doomed") }
      parallel([|| agent("sound"), || overspend()])
    options: { budget: 100 }
    replies: [{ prompt: costly, text: ok, tokens: 100, delayMs: 500 }, { text: ok }]
    expect: { result: [ok, null] }

  - name: a spent budget in the first stage ends its item
    clauses: [B2, L3, B3]
    basis: doc
    body: |
      const overspend = async () => { await agent('costly'); return agent('doomed') }
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? overspend() : agent(item)),
        value => `saw ${value}`,
      )
    rhai: |
      fn overspend() { agent("costly"); agent("doomed") }
      pipeline(["sound", "doomed"], |item| if item == "doomed" { overspend() } else { agent(item) }, |value| `saw ${value}`)
    options: { budget: 100 }
    replies: [{ prompt: costly, text: ok, tokens: 100, delayMs: 500 }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: a spent budget in a later stage ends its item
    clauses: [B2, L3, B3]
    basis: doc
    body: |
      const overspend = async () => { await agent('costly'); return agent('doomed') }
      return pipeline(
        ['sound', 'doomed'],
        item => agent(`draft ${item}`),
        (draft, item) => (item === 'doomed' ? overspend() : draft),
        value => `saw ${value}`,
      )
    rhai: |
      fn overspend() { agent("costly"); agent("doomed") }
      pipeline(
          ["sound", "doomed"],
          |item| agent(`draft ${item}`),
          |draft, item| if item == "doomed" { overspend() } else { draft },
          |value| `saw ${value}`,
      )
    options: { budget: 100 }
    replies: [{ prompt: costly, text: ok, tokens: 100, delayMs: 500 }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: a spent budget in nested fan-outs costs only the innermost slot
    clauses: [B2, P2, B3]
    basis: doc
    body: |
      const overspend = async () => { await agent('costly'); return agent('doomed') }
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => overspend()]), slots => ({ slots }))
    rhai: |
      fn overspend() { agent("costly"); agent("doomed") }
      pipeline(["outer"], |item| parallel([|| agent("sound"), || overspend()]), |slots| #{ slots: slots })
    options: { budget: 100 }
    replies: [{ prompt: costly, text: ok, tokens: 100, delayMs: 500 }, { text: ok }]
    expect: { result: [{ slots: [ok, null] }] }

  - name: a spent budget holds in a child too
    clauses: [B2, W2]
    basis: doc
    body: |
      await agent('costly')
      return workflow('child')
    rhai: |
      agent("costly");
      workflow("child")
    children:
      child: |
        return agent('doomed').catch(error => error.name)
    options: { budget: 100 }
    replies: [{ prompt: costly, text: ok, tokens: 100, delayMs: 500 }, { text: ok }]
    expect: { result: WorkflowBudgetExceededError, ran: [costly] }

  - name: a spent budget is got past on resume with a larger one
    clauses: [B2, R4]
    basis: doc
    body: |
      const overspend = async () => { await agent('costly'); return agent('doomed') }
      return [await agent('before'), await overspend(), await agent('after')]
    rhai: |
      fn overspend() { agent("costly"); agent("doomed") }
      [agent("before"), overspend(), agent("after")]
    options: { budget: 100 }
    replies: [{ prompt: costly, text: ok, tokens: 100, delayMs: 500 }, { text: old }]
    expect: { status: failed }
    resume:
      budget: 1000
      replies: [{ text: new }]
      expect: { result: [old, new, new], ran: [doomed, after] }

  # The run has made 1000 calls: the next rejects.

  - name: the agent cap fails the run at a direct await
    clauses: [C3]
    basis: doc
    body: |
      const flood = () => { for (let i = 0; i < 1000; i++) agent('filler').catch(() => {}); return agent('doomed') }
      const value = await flood()
      log('went on')
      return [value]
    options: { concurrency: 2 }
    replies: [{ text: ok }]
    expect: { status: failed, error: { name: WorkflowAgentCapError }, logs: [] }

  - name: the agent cap can be caught
    clauses: [C3]
    basis: doc
    body: |
      const flood = () => { for (let i = 0; i < 1000; i++) agent('filler').catch(() => {}); return agent('doomed') }
      try { return [await flood()] } catch { return 'caught' }
    options: { concurrency: 2 }
    replies: [{ text: ok }]
    expect: { result: caught }

  - name: the agent cap leaves null in its parallel slot
    clauses: [C3, P2]
    basis: doc
    body: |
      const flood = () => { for (let i = 0; i < 1000; i++) agent('filler').catch(() => {}); return agent('doomed') }
      return parallel([() => agent('sound'), () => flood()])
    options: { concurrency: 2 }
    replies: [{ text: ok }]
    expect: { result: [ok, null] }

  - name: the agent cap in the first stage ends its item
    clauses: [C3, L3]
    basis: doc
    body: |
      const flood = () => { for (let i = 0; i < 1000; i++) agent('filler').catch(() => {}); return agent('doomed') }
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? flood() : agent(item)),
        value => `saw ${value}`,
      )
    options: { concurrency: 2 }
    replies: [{ text: ok }]
    expect: { result: [saw ok, null] }

  - name: the agent cap in a later stage ends its item
    clauses: [C3, L3]
    basis: doc
    body: |
      const flood = () => { for (let i = 0; i < 1000; i++) agent('filler').catch(() => {}); return agent('doomed') }
      return pipeline(
        ['sound', 'doomed'],
        item => agent(`draft ${item}`),
        (draft, item) => (item === 'doomed' ? flood() : draft),
        value => `saw ${value}`,
      )
    options: { concurrency: 2 }
    replies: [{ text: ok }]
    expect: { result: [saw ok, null] }

  - name: the agent cap in nested fan-outs costs only the innermost slot
    clauses: [C3, P2]
    basis: doc
    body: |
      const flood = () => { for (let i = 0; i < 1000; i++) agent('filler').catch(() => {}); return agent('doomed') }
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => flood()]), slots => ({ slots }))
    options: { concurrency: 2 }
    replies: [{ text: ok }]
    expect: { result: [{ slots: [ok, null] }] }

  - name: the agent cap counts the calls of parent and child together
    clauses: [C3, W2]
    basis: doc
    body: |
      for (let i = 0; i < 600; i++) agent('filler')
      return workflow('child')
    children:
      child: |
        for (let i = 0; i < 400; i++) agent('filler')
        return agent('doomed').catch(error => error.name)
    options: { concurrency: 2 }
    replies: [{ text: ok }]
    expect: { result: WorkflowAgentCapError }

  - name: the agent cap counts replayed calls
    clauses: [C3, R3]
    basis: ref
    body: |
      return agent('before')
    options: { concurrency: 2 }
    replies: [{ text: old }]
    expect: { result: old }
    resume:
      body: |
        const before = await agent('before')
        for (let i = 0; i < 999; i++) agent('filler')
        return [before, await agent('doomed').catch(error => error.name)]
      replies: [{ text: new }]
      expect: { result: [old, WorkflowAgentCapError] }

  # A fan-out is given 4097 items: it rejects.

  - name: the item cap fails the run at a direct await
    clauses: [C2]
    basis: doc
    body: |
      const tooMany = Array(4097).fill(0)
      const value = await pipeline(tooMany, n => n)
      log('went on')
      return [value]
    rhai: |
      let too_many = [];
      too_many.pad(4097, 0);
      let value = pipeline(too_many, |n| n);
      log("went on");
      [value]
    replies: [{ text: ok }]
    expect: { status: failed, error: { contains: array length 4097 exceeds the maximum of 4096 }, logs: [] }

  - name: the item cap can be caught
    clauses: [C2]
    basis: doc
    body: |
      const tooMany = Array(4097).fill(0)
      try { return [await pipeline(tooMany, n => n)] } catch { return 'caught' }
    rhai: |
      let too_many = [];
      too_many.pad(4097, 0);
      try { return [pipeline(too_many, |n| n)]; } catch { return "caught"; }
    replies: [{ text: ok }]
    expect: { result: caught }

  - name: the item cap leaves null in its parallel slot
    clauses: [C2, P2]
    basis: doc
    body: |
      const tooMany = Array(4097).fill(0)
      return parallel([() => agent('sound'), () => pipeline(tooMany, n => n)])
    rhai: |
      let too_many = [];
      too_many.pad(4097, 0);
      parallel([|| agent("sound"), || pipeline(too_many, |n| n)])
    replies: [{ text: ok }]
    expect: { result: [ok, null] }

  - name: the item cap in the first stage ends its item
    clauses: [C2, L3]
    basis: doc
    body: |
      const tooMany = Array(4097).fill(0)
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? pipeline(tooMany, n => n) : agent(item)),
        value => `saw ${value}`,
      )
    rhai: |
      let too_many = [];
      too_many.pad(4097, 0);
      pipeline(["sound", "doomed"], |item| if item == "doomed" { pipeline(too_many, |n| n) } else { agent(item) }, |value| `saw ${value}`)
    replies: [{ text: ok }]
    expect: { result: [saw ok, null] }

  - name: the item cap in a later stage ends its item
    clauses: [C2, L3]
    basis: doc
    body: |
      const tooMany = Array(4097).fill(0)
      return pipeline(
        ['sound', 'doomed'],
        item => agent(`draft ${item}`),
        (draft, item) => (item === 'doomed' ? pipeline(tooMany, n => n) : draft),
        value => `saw ${value}`,
      )
    rhai: |
      let too_many = [];
      too_many.pad(4097, 0);
      pipeline(
          ["sound", "doomed"],
          |item| agent(`draft ${item}`),
          |draft, item| if item == "doomed" { pipeline(too_many, |n| n) } else { draft },
          |value| `saw ${value}`,
      )
    replies: [{ text: ok }]
    expect: { result: [saw ok, null] }

  - name: the item cap in nested fan-outs costs only the innermost slot
    clauses: [C2, P2]
    basis: doc
    body: |
      const tooMany = Array(4097).fill(0)
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => pipeline(tooMany, n => n)]), slots => ({ slots }))
    rhai: |
      let too_many = [];
      too_many.pad(4097, 0);
      pipeline(["outer"], |item| parallel([|| agent("sound"), || pipeline(too_many, |n| n)]), |slots| #{ slots: slots })
    replies: [{ text: ok }]
    expect: { result: [{ slots: [ok, null] }] }

  - name: the item cap in a child rejects the parent's call
    clauses: [C2, W4]
    basis: doc
    body: |
      try { return await workflow('child') } catch { return 'rejected' }
    rhai: |
      try { return workflow("child"); } catch { return "rejected"; }
    children:
      child: |
        const tooMany = Array(4097).fill(0)
        await agent('inside')
        return [await pipeline(tooMany, n => n)]
    replies: [{ text: ok }]
    expect: { result: rejected, ran: [inside] }

  - name: the item cap is got past on resume with fewer items
    clauses: [C2, R3]
    basis: doc
    body: |
      return [await agent('before'), (await pipeline(Array(args).fill(0), n => n)).length]
    args: 4097
    replies: [{ text: old }]
    expect: { status: failed }
    resume:
      args: 4096
      replies: [{ text: new }]
      expect: { result: [old, 4096], ran: [] }

  # The user stops the run: the script gets no say.

  - name: a stop ends the run at a direct await
    clauses: [V5]
    basis: doc
    body: |
      const value = await agent('doomed')
      log('went on')
      return [value]
    rhai: |
      let value = agent("doomed");
      log("went on");
      [value]
    replies: [{ prompt: doomed, fail: stop, delayMs: 500 }, { text: ok }]
    expect: { status: stopped, logs: [] }

  - name: a stop runs neither catch nor finally
    clauses: [V5]
    basis: doc
    body: |
      let value
      try { value = await agent('doomed') } catch { log('caught') } finally { log('finally') }
      return value === null
    replies: [{ prompt: doomed, fail: stop, delayMs: 500 }, { text: ok }]
    expect: { status: stopped, logs: [] }

  - name: a stop in a parallel slot ends the run
    clauses: [V5, P1]
    basis: doc
    body: |
      return parallel([() => agent('sound'), () => agent('doomed')])
    rhai: |
      parallel([|| agent("sound"), || agent("doomed")])
    replies: [{ prompt: doomed, fail: stop, delayMs: 500 }, { text: ok }]
    expect: { status: stopped }

  - name: a stop in the first stage ends the run
    clauses: [V5, L1]
    basis: doc
    body: |
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? agent('doomed') : agent(item)),
        value => `saw ${value}`,
      )
    rhai: |
      pipeline(["sound", "doomed"], |item| if item == "doomed" { agent("doomed") } else { agent(item) }, |value| `saw ${value}`)
    replies: [{ prompt: doomed, fail: stop, delayMs: 500 }, { text: ok }]
    expect: { status: stopped }

  - name: a stop in a later stage ends the run
    clauses: [V5, L1]
    basis: doc
    body: |
      return pipeline(
        ['sound', 'doomed'],
        item => agent(`draft ${item}`),
        (draft, item) => (item === 'doomed' ? agent('doomed') : draft),
        value => `saw ${value}`,
      )
    rhai: |
      pipeline(
          ["sound", "doomed"],
          |item| agent(`draft ${item}`),
          |draft, item| if item == "doomed" { agent("doomed") } else { draft },
          |value| `saw ${value}`,
      )
    replies: [{ prompt: doomed, fail: stop, delayMs: 500 }, { text: ok }]
    expect: { status: stopped }

  - name: a stop in nested fan-outs ends the run
    clauses: [V5, P1]
    basis: doc
    body: |
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => agent('doomed')]), slots => ({ slots }))
    rhai: |
      pipeline(["outer"], |item| parallel([|| agent("sound"), || agent("doomed")]), |slots| #{ slots: slots })
    replies: [{ prompt: doomed, fail: stop, delayMs: 500 }, { text: ok }]
    expect: { status: stopped }

  - name: a stop in a child ends the parent too
    clauses: [V5, W2]
    basis: doc
    body: |
      try { return await workflow('child') } catch { return 'rejected' }
    rhai: |
      try { return workflow("child"); } catch { return "rejected"; }
    children:
      child: |
        return [await agent('doomed')]
    replies: [{ prompt: doomed, fail: stop, delayMs: 500 }, { text: ok }]
    expect: { status: stopped, ran: [doomed] }

  - name: a stop is made up for on resume, with what follows it
    clauses: [V5, R4]
    basis: doc
    body: |
      return [await agent('before'), await agent('doomed'), await agent('after')]
    rhai: |
      [agent("before"), agent("doomed"), agent("after")]
    replies: [{ prompt: doomed, fail: stop, delayMs: 500 }, { text: old }]
    expect: { status: stopped }
    resume:
      replies: [{ text: new }]
      expect: { result: [old, new, new], ran: [doomed, after] }

  # A child workflow throws: the call rejects.

  - name: a failed child fails the run at a direct await
    clauses: [W4]
    basis: doc
    body: |
      const value = await workflow('broken')
      log('went on')
      return [value]
    rhai: |
      let value = workflow("broken");
      log("went on");
      [value]
    children:
      broken: |
        await agent('inside')
        throw new RangeError('too far')
    replies: [{ text: ok }]
    expect: { status: failed, error: { contains: too far }, logs: [], ran: [inside] }

  - name: a failed child can be caught
    clauses: [W4]
    basis: doc
    body: |
      try { return [await workflow('broken')] } catch { return 'caught' }
    rhai: |
      try { return [workflow("broken")]; } catch { return "caught"; }
    children:
      broken: |
        await agent('inside')
        throw new RangeError('too far')
    replies: [{ text: ok }]
    expect: { result: caught, ran: [inside] }

  - name: a failed child leaves null in its parallel slot
    clauses: [W4, P2]
    basis: doc
    body: |
      return parallel([() => agent('sound'), () => workflow('broken')])
    rhai: |
      parallel([|| agent("sound"), || workflow("broken")])
    children:
      broken: |
        await agent('inside')
        throw new RangeError('too far')
    replies: [{ text: ok }]
    expect: { result: [ok, null], ran: [sound, inside] }

  - name: a failed child in the first stage ends its item
    clauses: [W4, L3]
    basis: doc
    body: |
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? workflow('broken') : agent(item)),
        value => `saw ${value}`,
      )
    rhai: |
      pipeline(["sound", "doomed"], |item| if item == "doomed" { workflow("broken") } else { agent(item) }, |value| `saw ${value}`)
    children:
      broken: |
        await agent('inside')
        throw new RangeError('too far')
    replies: [{ text: ok }]
    expect: { result: [saw ok, null], ran: [sound, inside] }

  - name: a failed child in a later stage ends its item
    clauses: [W4, L3]
    basis: doc
    body: |
      return pipeline(
        ['sound', 'doomed'],
        item => agent(`draft ${item}`),
        (draft, item) => (item === 'doomed' ? workflow('broken') : draft),
        value => `saw ${value}`,
      )
    rhai: |
      pipeline(
          ["sound", "doomed"],
          |item| agent(`draft ${item}`),
          |draft, item| if item == "doomed" { workflow("broken") } else { draft },
          |value| `saw ${value}`,
      )
    children:
      broken: |
        await agent('inside')
        throw new RangeError('too far')
    replies: [{ text: ok }]
    expect: { result: [saw ok, null], ran: [draft sound, draft doomed, inside] }

  - name: a failed child in nested fan-outs costs only the innermost slot
    clauses: [W4, P2]
    basis: doc
    body: |
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => workflow('broken')]), slots => ({ slots }))
    rhai: |
      pipeline(["outer"], |item| parallel([|| agent("sound"), || workflow("broken")]), |slots| #{ slots: slots })
    children:
      broken: |
        await agent('inside')
        throw new RangeError('too far')
    replies: [{ text: ok }]
    expect: { result: [{ slots: [ok, null] }], ran: [sound, inside] }

  - name: a failed child leaves a sibling child running
    clauses: [W4, P2]
    basis: doc
    body: |
      return parallel([() => workflow('broken'), () => workflow('child')])
    rhai: |
      parallel([|| workflow("broken"), || workflow("child")])
    children:
      broken: |
        await agent('inside')
        throw new RangeError('too far')
      child: |
        return agent('sound')
    replies: [{ prompt: sound, text: ok, delayMs: 1000 }, { text: ok }]
    expect: { result: [null, ok] }

  - name: a failed child is mended on resume, and its finished agents are kept
    clauses: [W4, R3, W2]
    basis: doc
    body: |
      return [await agent('before'), await workflow({ scriptPath: '.claude/workflows/broken.js' }), await agent('after')]
    children:
      broken: |
        await agent('inside')
        throw new RangeError('too far')
    replies: [{ text: old }]
    expect: { status: failed }
    resume:
      children:
        broken: |
          return agent('inside')
      replies: [{ text: new }]
      expect: { result: [old, old, new], ran: [after] }
