const deadlineSeconds = 10

/** Text that a chat shows as it is: no link, markup or mention can be made of it. */
export function asChatText(text: string): string {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  // Chats show nothing inside a code span as markup, but some still act on a mention there.
  return `\`${escaped.replaceAll('`', "'").replaceAll('@', '@\u200b').replace(/\s+/g, ' ')}\``
}

/** Resolves with why it failed, if it did. That never holds the address, nor what the receiver said. */
export async function post(url: string, text: string): Promise<string | undefined> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ text }),
      redirect: 'manual',
      signal: AbortSignal.timeout(deadlineSeconds * 1000),
    })
    await response.body?.cancel()
    return response.ok ? undefined : `The webhook answered with status ${response.status}.`
  } catch (error) {
    return (error as Error).name === 'TimeoutError'
      ? `The webhook did not answer in ${deadlineSeconds} seconds.`
      : 'The webhook could not be reached.'
  }
}
