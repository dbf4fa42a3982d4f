export const meta = { name: 'waits', description: 'A loop that waits, with a handler that waits' }

const drafts = []
for (const topic of args.topics) {
  try {
    drafts.push(await agent(`Draft ${topic.title}`))
  } catch (error) {
    await agent(`Explain: ${error.message}`)
  }
}
return drafts
