# W: workflow(nameOrRef, args).
cases:
  - name: a saved workflow runs by name, with its args
    clauses: [W1]
    basis: doc
    body: |
      return workflow('greet', { who: 'Ada' })
    rhai: |
      workflow("greet", #{ who: "Ada" })
    children:
      greet: |
        return agent(`Greet ${args.who}`)
    replies: [{ prompt: Greet Ada, text: Hello }]
    expect: { result: Hello }

  - name: a workflow runs by path
    clauses: [W1]
    basis: doc
    body: |
      return workflow({ scriptPath: 'tools/double.js' }, 21)
    rhai: |
      workflow(#{ scriptPath: "tools/double.js" }, 21)
    files:
      tools/double.js: |
        export const meta = { name: 'double', description: 'Doubles a number' }
        return args * 2
    expect: { result: 42 }

  - name: a child does not inherit args
    clauses: [W1]
    basis: doc
    body: |
      return workflow('child')
    children:
      child: |
        return typeof args
    args: { secret: 1 }
    expect: { result: undefined }

  - name: a child gets a copy of its args
    clauses: [W1, V2]
    basis: ref
    body: |
      const mine = { tags: ['parent'] }
      return [await workflow('child', mine), mine.tags]
    children:
      child: |
        args.tags.push('child')
        return args.tags
    expect: { result: [[parent, child], [parent]] }

  - name: a child has its own globals
    clauses: [W1]
    basis: ref
    body: |
      globalThis.fromParent = 1
      return [await workflow('child'), typeof fromChild]
    children:
      child: |
        globalThis.fromChild = 1
        return typeof fromParent
    expect: { result: [undefined, undefined] }

  - name: children share the parent's concurrency limit
    clauses: [W2, C1]
    basis: ref
    body: |
      return parallel([() => workflow('pair'), () => workflow('pair'), () => agent('parent')])
    rhai: |
      parallel([|| workflow("pair"), || workflow("pair"), || agent("parent")])
    children:
      pair: |
        return parallel([() => agent('a'), () => agent('b')])
    options: { concurrency: 2 }
    replies: [{ text: ok, delayMs: 700 }]
    expect: { result: [[ok, ok], [ok, ok], ok], peakConcurrency: 2 }

  - name: a child sees what its parent has spent, and adds to it
    clauses: [W2, B1]
    basis: doc
    body: |
      await agent('parent')
      return [await workflow('child'), budget.spent()]
    children:
      child: |
        const before = budget.spent()
        await agent('child')
        return [budget.total, before]
    options: { budget: 100 }
    replies: [{ text: ok, tokens: 30 }]
    expect: { result: [[100, 30], 60] }

  - name: a child's agents and log lines carry its name
    clauses: [W2]
    basis: ref
    body: |
      phase('Parent')
      await workflow('child')
      await agent('after')
    children:
      child: |
        log('hello')
        phase('Inner')
        await agent('inside')
    replies: [{ text: ok }]
    expect:
      logs: ['[child] hello']
      calls: [{ prompt: inside, phase: ▸ child }, { prompt: after, phase: Parent }]

  - name: a second run of a child has a group of its own
    clauses: [W2]
    basis: ref
    body: |
      await workflow('child')
      await workflow('child')
    children:
      child: |
        await agent('inside', { phase: 'Inner' })
    replies: [{ text: ok }]
    expect: { calls: [{ phase: ▸ child }, { phase: '▸ child #2' }] }

  - name: a child cannot start a workflow
    clauses: [W3]
    basis: doc
    body: |
      return workflow('child')
    children:
      child: |
        try { return await workflow('grandchild') } catch { return 'rejected' }
      grandchild: |
        return 'ran'
    expect: { result: rejected }

  - name: an unknown name rejects
    clauses: [W4]
    basis: doc
    body: |
      return workflow('missing').catch(() => 'rejected')
    rhai: |
      try { workflow("missing"); } catch { return "rejected"; }
    expect: { result: rejected }

  - name: an unreadable path rejects
    clauses: [W4]
    basis: doc
    body: |
      return workflow({ scriptPath: 'missing.js' }).catch(() => 'rejected')
    expect: { result: rejected }

  - name: a refused child rejects, and none of it runs
    clauses: [W4]
    basis: doc
    body: |
      return workflow({ scriptPath: 'broken.js' }).catch(() => 'rejected')
    files:
      broken.js: |
        export const meta = { name: 'broken', description: 'Does not parse' }
        await agent('a')
        const = 1
    replies: [{ text: ok }]
    expect: { result: rejected, ran: [] }

  - name: a child's error keeps its name and message
    clauses: [W4]
    basis: ref
    body: |
      return workflow('child').catch(error => [error.name, error.message])
    rhai: |
      try { workflow("child"); } catch (error) { return [error.name, error.message]; }
    children:
      child: |
        throw new RangeError('too far')
    expect: { result: [RangeError, too far] }

  - name: anything but a name or a path is a TypeError
    clauses: [W4]
    basis: ref
    body: |
      return Promise.all([7, undefined, { name: 'child' }].map(ref => workflow(ref).catch(error => error.name)))
    children:
      child: |
        return 'ran'
    expect: { result: [TypeError, TypeError, TypeError] }

  - name: the name is that in meta, not that of the file
    clauses: [W5]
    basis: ref
    body: |
      return [await workflow('inner-name'), await workflow('file-name').catch(() => 'rejected')]
    files:
      .claude/workflows/file-name.js: |
        export const meta = { name: 'inner-name', description: 'A saved workflow' }
        return 'ran'
    expect: { result: [ran, rejected] }

  - name: names are case-sensitive
    clauses: [W5]
    basis: ref
    body: |
      return workflow('Child').catch(() => 'rejected')
    children:
      child: |
        return 'ran'
    expect: { result: rejected }

  - name: the project's workflow hides the user's, and the user's others are found
    clauses: [W5]
    basis: ref
    body: |
      return [await workflow('both'), await workflow('personal')]
    children:
      both: |
        return 'project'
    files:
      ~/.claude/workflows/both.js: |
        export const meta = { name: 'both', description: 'A saved workflow' }
        return 'user'
      ~/.claude/workflows/personal.js: |
        export const meta = { name: 'personal', description: 'A saved workflow' }
        return 'user'
    expect: { result: [project, user] }

  - name: the folder nearest to the working directory wins
    clauses: [W5]
    basis: ref
    body: |
      return workflow('both')
    children:
      both: |
        return 'root'
    files:
      app/.claude/workflows/both.js: |
        export const meta = { name: 'both', description: 'A saved workflow' }
        return 'app'
    options: { repository: true, directory: app/src }
    expect: { result: app }

  - name: a name that the nearest folder lacks is found further up
    clauses: [W5]
    basis: ref
    body: |
      return workflow('outer')
    children:
      outer: return 'root'
    files:
      app/.claude/workflows/inner.js: |
        export const meta = { name: 'inner', description: 'A saved workflow' }
        return 'app'
    options: { repository: true, directory: app }
    expect: { result: root }

  - name: subfolders and other extensions are not searched
    clauses: [W5]
    basis: ref
    body: |
      return Promise.all(['deep', 'module'].map(name => workflow(name).catch(() => 'rejected')))
    files:
      .claude/workflows/more/deep.js: |
        export const meta = { name: 'deep', description: 'A saved workflow' }
        return 'ran'
      .claude/workflows/module.mjs: |
        export const meta = { name: 'module', description: 'A saved workflow' }
        return 'ran'
    expect: { result: [rejected, rejected] }

  - name: a saved workflow may be written in Rhai
    clauses: [W5]
    basis: ours
    body: |
      return workflow('double', 21)
    files:
      .claude/workflows/double.rhai: |
        let meta = #{ name: "double", description: "Doubles a number" };
        args * 2
    expect: { result: 42 }
