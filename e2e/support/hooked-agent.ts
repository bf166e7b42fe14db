const program = `
const hook = (hook_event_name, fields) => fetch(process.env.WIREROOM_HOOK_URL, {
  method: 'POST',
  headers: { authorization: 'Bearer ' + process.env.WIREROOM_MCP_TOKEN },
  body: JSON.stringify({ hook_event_name, ...fields }),
})
hook('SessionStart')
require('readline').createInterface(process.stdin).on('line', async (prompt) => {
  await hook('UserPromptSubmit', { prompt })
  if (!prompt.includes('for ever')) hook('Stop', { last_assistant_message: 'All done.' })
})`

/** A custom agent that reports its turns. It finishes each at once, unless the prompt says "for ever". */
export const hookedAgent = { kind: 'agent', provider: 'custom', command: 'node', args: ['-e', program] }
