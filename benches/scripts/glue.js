export const meta = { name: 'glue', description: 'Clean, merge, sort and tabulate 4000 tickets between two agents' }

const URGENCY = ['someday', 'soon', 'today', 'now']
const ANYTHING = { schema: { type: 'object' } }

await agent('Export the tickets.', ANYTHING)
const tickets = Array.from({ length: 4000 }, (_, id) => ({
  id,
  queue: `Support/Team${id % 89}/Inbox${id % 293}`,
  urgency: URGENCY[(id * 5) % 4],
  subject: ` Cannot   open  invoice ${id % 1700} `,
}))

const known = new Set()
const distinct = tickets.filter(ticket => {
  const fingerprint = `${ticket.queue.toLowerCase()}|${ticket.subject.trim().replace(/\s+/g, ' ')}`
  return !known.has(fingerprint) && known.add(fingerprint)
})

const teams = new Map()
for (const ticket of distinct) {
  const team = ticket.queue.split('/')[1]
  if (!teams.has(team)) teams.set(team, [])
  teams.get(team).push({ ...ticket, weight: URGENCY.indexOf(ticket.urgency) })
}

let table = ''
for (const [team, list] of teams) {
  list.sort((a, b) => b.weight - a.weight || (a.id * 31) % 499 - (b.id * 31) % 499)
  table += `# ${team}\n${list.map(ticket => `| ${ticket.id} | ${ticket.queue} | ${ticket.urgency} |`).join('\n')}\n`
}

await agent(`Plan the week:\n${table}\n${JSON.stringify(distinct.slice(0, 500), null, 2)}`, ANYTHING)
return { tickets: distinct.length, teams: teams.size, length: table.length }
