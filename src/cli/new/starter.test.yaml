cases:
  - name: a file whose agent fails is counted, and the others are kept
    workflow: starter.js
    args: { files: [a.md, b.md] }
    replies:
      - { label: a.md, fail: api }
      - { value: { problems: [a broken link] } }
    expect:
      result: { reviewed: [{ file: b.md, problems: [a broken link] }], failed: 1 }
