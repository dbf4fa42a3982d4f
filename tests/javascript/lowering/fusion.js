export const meta = { name: 'fusion', description: 'Paths, templates, literals and calls as single operations' }

const schema = { type: 'object', properties: { ok: { type: 'boolean' } } }
const describe = row => `${row.file}:${row.place?.line} ${row.title.trim()}`
return pipeline(args.rows.filter(Boolean), row => agent(describe(row), { label: row.file, schema }))
