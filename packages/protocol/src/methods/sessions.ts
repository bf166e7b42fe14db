// The process behind a Terminal or a Coding Agent.
import { method } from '../wire/method.ts'
import { onNode } from './canvas.ts'

export const startSession = method('session.start', 'editor', onNode).returns()
export const stopSession = method('session.stop', 'editor', onNode).returns()
export const restartSession = method('session.restart', 'editor', onNode).returns()
