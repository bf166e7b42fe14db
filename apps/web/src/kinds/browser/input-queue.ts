import { inputsPerCall, type PageInput } from '@wireroom/protocol'

/** Sends a person's input in order, one call at a time. What gathers meanwhile is merged, so it never lags. */
export function inputQueue(send: (inputs: PageInput[]) => Promise<unknown>): (input: PageInput) => void {
  const waiting: PageInput[] = []
  let isSending = false

  async function drain(): Promise<void> {
    isSending = true
    while (waiting.length > 0) await send(waiting.splice(0, inputsPerCall))
    isSending = false
  }

  return (input) => {
    const last = waiting.at(-1)
    if (input.type === 'move' && last?.type === 'move') Object.assign(last, input)
    else if (input.type === 'wheel' && last?.type === 'wheel')
      Object.assign(last, input, { deltaX: last.deltaX + input.deltaX, deltaY: last.deltaY + input.deltaY })
    else waiting.push(input)
    if (!isSending) void drain()
  }
}
