- id: rhaiflow-check
  name: rhaiflow check
  description: Find the mistakes in workflow scripts that would waste a paid run
  entry: rhaiflow check
  language: rust
  files: (^|/)\.claude/(.+/)?workflows/[^/]+\.(js|mjs|rhai)$
  require_serial: true
