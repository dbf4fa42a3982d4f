# An agent's own failures, each in each place. `doomed` is the call that fails, and `sound` its sibling.
cases:
  # The user skips the agent: the call gives null.

  - name: a skipped agent gives null to a direct await
    clauses: [A3]
    basis: doc
    body: |
      const value = await agent('doomed')
      log('went on')
      return [value]
    rhai: |
      let value = agent("doomed");
      log("went on");
      [value]
    replies: [{ prompt: doomed, fail: skip }, { text: ok }]
    expect: { result: [null], logs: [went on] }

  - name: a skipped agent does not reach catch
    clauses: [A3]
    basis: doc
    body: |
      try { return [await agent('doomed')] } catch { return 'caught' }
    rhai: |
      try { return [agent("doomed")]; } catch { return "caught"; }
    replies: [{ prompt: doomed, fail: skip }, { text: ok }]
    expect: { result: [null] }

  - name: a skipped agent leaves null in its parallel slot
    clauses: [A3, P1]
    basis: doc
    body: |
      return parallel([() => agent('sound'), () => agent('doomed')])
    rhai: |
      parallel([|| agent("sound"), || agent("doomed")])
    replies: [{ prompt: doomed, fail: skip }, { text: ok }]
    expect: { result: [ok, null] }

  - name: a skipped agent in the first stage ends its item
    clauses: [A3, L4]
    basis: ref
    body: |
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? agent('doomed') : agent(item)),
        value => `saw ${value}`,
      )
    rhai: |
      pipeline(["sound", "doomed"], |item| if item == "doomed" { agent("doomed") } else { agent(item) }, |value| `saw ${value}`)
    replies: [{ prompt: doomed, fail: skip }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: a skipped agent in a later stage ends its item
    clauses: [A3, L4]
    basis: ref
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
    replies: [{ prompt: doomed, fail: skip }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: a skipped agent in nested fan-outs costs only the innermost slot
    clauses: [A3, P1]
    basis: doc
    body: |
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => agent('doomed')]), slots => ({ slots }))
    rhai: |
      pipeline(["outer"], |item| parallel([|| agent("sound"), || agent("doomed")]), |slots| #{ slots: slots })
    replies: [{ prompt: doomed, fail: skip }, { text: ok }]
    expect: { result: [{ slots: [ok, null] }] }

  - name: a skipped agent in a child gives the child null
    clauses: [A3, W1]
    basis: doc
    body: |
      try { return await workflow('child') } catch { return 'rejected' }
    rhai: |
      try { return workflow("child"); } catch { return "rejected"; }
    children:
      child: |
        return [await agent('doomed')]
    replies: [{ prompt: doomed, fail: skip }, { text: ok }]
    expect: { result: [null], ran: [doomed] }

  - name: a skipped agent is made up for on resume, with what follows it
    clauses: [A3, R4]
    basis: doc
    body: |
      return [await agent('before'), await agent('doomed'), await agent('after')]
    rhai: |
      [agent("before"), agent("doomed"), agent("after")]
    replies: [{ prompt: doomed, fail: skip }, { text: old }]
    expect: { result: [old, null, old] }
    resume:
      replies: [{ text: new }]
      expect: { result: [old, new, new], ran: [doomed, after] }

  # The API fails for good: the call gives null.

  - name: an API error gives null to a direct await
    clauses: [A3]
    basis: doc
    body: |
      const value = await agent('doomed')
      log('went on')
      return [value]
    rhai: |
      let value = agent("doomed");
      log("went on");
      [value]
    replies: [{ prompt: doomed, fail: api }, { text: ok }]
    expect: { result: [null], logs: [went on] }

  - name: an API error does not reach catch
    clauses: [A3]
    basis: doc
    body: |
      try { return [await agent('doomed')] } catch { return 'caught' }
    rhai: |
      try { return [agent("doomed")]; } catch { return "caught"; }
    replies: [{ prompt: doomed, fail: api }, { text: ok }]
    expect: { result: [null] }

  - name: an API error leaves null in its parallel slot
    clauses: [A3, P1]
    basis: doc
    body: |
      return parallel([() => agent('sound'), () => agent('doomed')])
    rhai: |
      parallel([|| agent("sound"), || agent("doomed")])
    replies: [{ prompt: doomed, fail: api }, { text: ok }]
    expect: { result: [ok, null] }

  - name: an API error in the first stage ends its item
    clauses: [A3, L4]
    basis: ref
    body: |
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? agent('doomed') : agent(item)),
        value => `saw ${value}`,
      )
    rhai: |
      pipeline(["sound", "doomed"], |item| if item == "doomed" { agent("doomed") } else { agent(item) }, |value| `saw ${value}`)
    replies: [{ prompt: doomed, fail: api }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: an API error in a later stage ends its item
    clauses: [A3, L4]
    basis: ref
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
    replies: [{ prompt: doomed, fail: api }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: an API error in nested fan-outs costs only the innermost slot
    clauses: [A3, P1]
    basis: doc
    body: |
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => agent('doomed')]), slots => ({ slots }))
    rhai: |
      pipeline(["outer"], |item| parallel([|| agent("sound"), || agent("doomed")]), |slots| #{ slots: slots })
    replies: [{ prompt: doomed, fail: api }, { text: ok }]
    expect: { result: [{ slots: [ok, null] }] }

  - name: an API error in a child gives the child null
    clauses: [A3, W1]
    basis: doc
    body: |
      try { return await workflow('child') } catch { return 'rejected' }
    rhai: |
      try { return workflow("child"); } catch { return "rejected"; }
    children:
      child: |
        return [await agent('doomed')]
    replies: [{ prompt: doomed, fail: api }, { text: ok }]
    expect: { result: [null], ran: [doomed] }

  - name: an API error is made up for on resume, with what follows it
    clauses: [A3, R4]
    basis: doc
    body: |
      return [await agent('before'), await agent('doomed'), await agent('after')]
    rhai: |
      [agent("before"), agent("doomed"), agent("after")]
    replies: [{ prompt: doomed, fail: api }, { text: old }]
    expect: { result: [old, null, old] }
    resume:
      replies: [{ text: new }]
      expect: { result: [old, new, new], ran: [doomed, after] }

  # Every submission breaks the schema: the call rejects.

  - name: invalid output fails the run at a direct await
    clauses: [O2]
    basis: doc
    body: |
      const schema = { type: 'object', required: ['count'] }
      const value = await agent('doomed', { schema })
      log('went on')
      return [value]
    rhai: |
      let schema = #{ type: "object", required: ["count"] };
      let value = agent("doomed", #{ schema: schema });
      log("went on");
      [value]
    replies: [{ prompt: doomed, value: {} }, { text: ok }]
    expect: { status: failed, logs: [] }

  - name: invalid output can be caught
    clauses: [O2]
    basis: doc
    body: |
      const schema = { type: 'object', required: ['count'] }
      try { return [await agent('doomed', { schema })] } catch { return 'caught' }
    rhai: |
      let schema = #{ type: "object", required: ["count"] };
      try { return [agent("doomed", #{ schema: schema })]; } catch { return "caught"; }
    replies: [{ prompt: doomed, value: {} }, { text: ok }]
    expect: { result: caught }

  - name: invalid output leaves null in its parallel slot
    clauses: [O2, P2]
    basis: doc
    body: |
      const schema = { type: 'object', required: ['count'] }
      return parallel([() => agent('sound'), () => agent('doomed', { schema })])
    rhai: |
      let schema = #{ type: "object", required: ["count"] };
      parallel([|| agent("sound"), || agent("doomed", #{ schema: schema })])
    replies: [{ prompt: doomed, value: {} }, { text: ok }]
    expect: { result: [ok, null] }

  - name: invalid output in the first stage ends its item
    clauses: [O2, L3]
    basis: doc
    body: |
      const schema = { type: 'object', required: ['count'] }
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? agent('doomed', { schema }) : agent(item)),
        value => `saw ${value}`,
      )
    rhai: |
      let schema = #{ type: "object", required: ["count"] };
      pipeline(["sound", "doomed"], |item| if item == "doomed" { agent("doomed", #{ schema: schema }) } else { agent(item) }, |value| `saw ${value}`)
    replies: [{ prompt: doomed, value: {} }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: invalid output in a later stage ends its item
    clauses: [O2, L3]
    basis: doc
    body: |
      const schema = { type: 'object', required: ['count'] }
      return pipeline(
        ['sound', 'doomed'],
        item => agent(`draft ${item}`),
        (draft, item) => (item === 'doomed' ? agent('doomed', { schema }) : draft),
        value => `saw ${value}`,
      )
    rhai: |
      let schema = #{ type: "object", required: ["count"] };
      pipeline(
          ["sound", "doomed"],
          |item| agent(`draft ${item}`),
          |draft, item| if item == "doomed" { agent("doomed", #{ schema: schema }) } else { draft },
          |value| `saw ${value}`,
      )
    replies: [{ prompt: doomed, value: {} }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: invalid output in nested fan-outs costs only the innermost slot
    clauses: [O2, P2]
    basis: doc
    body: |
      const schema = { type: 'object', required: ['count'] }
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => agent('doomed', { schema })]), slots => ({ slots }))
    rhai: |
      let schema = #{ type: "object", required: ["count"] };
      pipeline(["outer"], |item| parallel([|| agent("sound"), || agent("doomed", #{ schema: schema })]), |slots| #{ slots: slots })
    replies: [{ prompt: doomed, value: {} }, { text: ok }]
    expect: { result: [{ slots: [ok, null] }] }

  - name: invalid output in a child rejects the parent's call
    clauses: [O2, W4]
    basis: doc
    body: |
      try { return await workflow('child') } catch { return 'rejected' }
    rhai: |
      try { return workflow("child"); } catch { return "rejected"; }
    children:
      child: |
        const schema = { type: 'object', required: ['count'] }
        return [await agent('doomed', { schema })]
    replies: [{ prompt: doomed, value: {} }, { text: ok }]
    expect: { result: rejected, ran: [doomed] }

  - name: invalid output is made up for on resume, with what follows it
    clauses: [O2, R4]
    basis: doc
    body: |
      const schema = { type: 'object', required: ['count'] }
      return [await agent('before'), await agent('doomed', { schema }), await agent('after')]
    rhai: |
      let schema = #{ type: "object", required: ["count"] };
      [agent("before"), agent("doomed", #{ schema: schema }), agent("after")]
    replies: [{ prompt: doomed, value: {} }, { text: old }]
    expect: { status: failed }
    resume:
      replies: [{ prompt: doomed, value: { count: 1 } }, { text: new }]
      expect: { result: [old, { count: 1 }, new], ran: [doomed, after] }

  # The agent never submits: the call rejects.

  - name: missing output fails the run at a direct await
    clauses: [O3]
    basis: doc
    body: |
      const schema = { type: 'object' }
      const value = await agent('doomed', { schema })
      log('went on')
      return [value]
    rhai: |
      let schema = #{ type: "object" };
      let value = agent("doomed", #{ schema: schema });
      log("went on");
      [value]
    replies: [{ prompt: doomed, fail: no-output }, { text: ok }]
    expect: { status: failed, logs: [] }

  - name: missing output can be caught
    clauses: [O3]
    basis: doc
    body: |
      const schema = { type: 'object' }
      try { return [await agent('doomed', { schema })] } catch { return 'caught' }
    rhai: |
      let schema = #{ type: "object" };
      try { return [agent("doomed", #{ schema: schema })]; } catch { return "caught"; }
    replies: [{ prompt: doomed, fail: no-output }, { text: ok }]
    expect: { result: caught }

  - name: missing output leaves null in its parallel slot
    clauses: [O3, P2]
    basis: doc
    body: |
      const schema = { type: 'object' }
      return parallel([() => agent('sound'), () => agent('doomed', { schema })])
    rhai: |
      let schema = #{ type: "object" };
      parallel([|| agent("sound"), || agent("doomed", #{ schema: schema })])
    replies: [{ prompt: doomed, fail: no-output }, { text: ok }]
    expect: { result: [ok, null] }

  - name: missing output in the first stage ends its item
    clauses: [O3, L3]
    basis: doc
    body: |
      const schema = { type: 'object' }
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? agent('doomed', { schema }) : agent(item)),
        value => `saw ${value}`,
      )
    rhai: |
      let schema = #{ type: "object" };
      pipeline(["sound", "doomed"], |item| if item == "doomed" { agent("doomed", #{ schema: schema }) } else { agent(item) }, |value| `saw ${value}`)
    replies: [{ prompt: doomed, fail: no-output }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: missing output in a later stage ends its item
    clauses: [O3, L3]
    basis: doc
    body: |
      const schema = { type: 'object' }
      return pipeline(
        ['sound', 'doomed'],
        item => agent(`draft ${item}`),
        (draft, item) => (item === 'doomed' ? agent('doomed', { schema }) : draft),
        value => `saw ${value}`,
      )
    rhai: |
      let schema = #{ type: "object" };
      pipeline(
          ["sound", "doomed"],
          |item| agent(`draft ${item}`),
          |draft, item| if item == "doomed" { agent("doomed", #{ schema: schema }) } else { draft },
          |value| `saw ${value}`,
      )
    replies: [{ prompt: doomed, fail: no-output }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: missing output in nested fan-outs costs only the innermost slot
    clauses: [O3, P2]
    basis: doc
    body: |
      const schema = { type: 'object' }
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => agent('doomed', { schema })]), slots => ({ slots }))
    rhai: |
      let schema = #{ type: "object" };
      pipeline(["outer"], |item| parallel([|| agent("sound"), || agent("doomed", #{ schema: schema })]), |slots| #{ slots: slots })
    replies: [{ prompt: doomed, fail: no-output }, { text: ok }]
    expect: { result: [{ slots: [ok, null] }] }

  - name: missing output in a child rejects the parent's call
    clauses: [O3, W4]
    basis: doc
    body: |
      try { return await workflow('child') } catch { return 'rejected' }
    rhai: |
      try { return workflow("child"); } catch { return "rejected"; }
    children:
      child: |
        const schema = { type: 'object' }
        return [await agent('doomed', { schema })]
    replies: [{ prompt: doomed, fail: no-output }, { text: ok }]
    expect: { result: rejected, ran: [doomed] }

  - name: missing output is made up for on resume, with what follows it
    clauses: [O3, R4]
    basis: doc
    body: |
      const schema = { type: 'object' }
      return [await agent('before'), await agent('doomed', { schema }), await agent('after')]
    rhai: |
      let schema = #{ type: "object" };
      [agent("before"), agent("doomed", #{ schema: schema }), agent("after")]
    replies: [{ prompt: doomed, fail: no-output }, { text: old }]
    expect: { status: failed }
    resume:
      replies: [{ prompt: doomed, value: { count: 1 } }, { text: new }]
      expect: { result: [old, { count: 1 }, new], ran: [doomed, after] }

  # Every attempt falls silent: the call rejects.

  - name: a stall fails the run at a direct await
    clauses: [A5]
    basis: ref
    body: |
      const value = await agent('doomed', { stallMs: 500 })
      log('went on')
      return [value]
    rhai: |
      let value = agent("doomed", #{ stallMs: 500 });
      log("went on");
      [value]
    replies: [{ prompt: doomed, fail: hang }, { text: ok }]
    expect: { status: failed, logs: [], calls: [{ attempts: 6 }] }

  - name: a stall can be caught
    clauses: [A5]
    basis: ref
    body: |
      try { return [await agent('doomed', { stallMs: 500 })] } catch { return 'caught' }
    rhai: |
      try { return [agent("doomed", #{ stallMs: 500 })]; } catch { return "caught"; }
    replies: [{ prompt: doomed, fail: hang }, { text: ok }]
    expect: { result: caught }

  - name: a stall leaves null in its parallel slot
    clauses: [A5, P2]
    basis: ref
    body: |
      return parallel([() => agent('sound'), () => agent('doomed', { stallMs: 500 })])
    rhai: |
      parallel([|| agent("sound"), || agent("doomed", #{ stallMs: 500 })])
    replies: [{ prompt: doomed, fail: hang }, { text: ok }]
    expect: { result: [ok, null] }

  - name: a stall in the first stage ends its item
    clauses: [A5, L3]
    basis: ref
    body: |
      return pipeline(
        ['sound', 'doomed'],
        item => (item === 'doomed' ? agent('doomed', { stallMs: 500 }) : agent(item)),
        value => `saw ${value}`,
      )
    rhai: |
      pipeline(["sound", "doomed"], |item| if item == "doomed" { agent("doomed", #{ stallMs: 500 }) } else { agent(item) }, |value| `saw ${value}`)
    replies: [{ prompt: doomed, fail: hang }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: a stall in a later stage ends its item
    clauses: [A5, L3]
    basis: ref
    body: |
      return pipeline(
        ['sound', 'doomed'],
        item => agent(`draft ${item}`),
        (draft, item) => (item === 'doomed' ? agent('doomed', { stallMs: 500 }) : draft),
        value => `saw ${value}`,
      )
    rhai: |
      pipeline(
          ["sound", "doomed"],
          |item| agent(`draft ${item}`),
          |draft, item| if item == "doomed" { agent("doomed", #{ stallMs: 500 }) } else { draft },
          |value| `saw ${value}`,
      )
    replies: [{ prompt: doomed, fail: hang }, { text: ok }]
    expect: { result: [saw ok, null] }

  - name: a stall in nested fan-outs costs only the innermost slot
    clauses: [A5, P2]
    basis: ref
    body: |
      return pipeline(['outer'], () => parallel([() => agent('sound'), () => agent('doomed', { stallMs: 500 })]), slots => ({ slots }))
    rhai: |
      pipeline(["outer"], |item| parallel([|| agent("sound"), || agent("doomed", #{ stallMs: 500 })]), |slots| #{ slots: slots })
    replies: [{ prompt: doomed, fail: hang }, { text: ok }]
    expect: { result: [{ slots: [ok, null] }] }

  - name: a stall in a child rejects the parent's call
    clauses: [A5, W4]
    basis: ref
    body: |
      try { return await workflow('child') } catch { return 'rejected' }
    rhai: |
      try { return workflow("child"); } catch { return "rejected"; }
    children:
      child: |
        return [await agent('doomed', { stallMs: 500 })]
    replies: [{ prompt: doomed, fail: hang }, { text: ok }]
    expect: { result: rejected, ran: [doomed] }

  - name: a stall is made up for on resume, with what follows it
    clauses: [A5, R4]
    basis: ref
    body: |
      return [await agent('before'), await agent('doomed', { stallMs: args }), await agent('after')]
    args: 500
    replies: [{ prompt: doomed, fail: hang }, { text: old }]
    expect: { status: failed }
    resume:
      args: 60000
      replies: [{ text: new }]
      expect: { result: [old, new, new], ran: [doomed, after] }
