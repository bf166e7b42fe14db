#!/usr/bin/env node
import { program } from './command-line.ts'
import { reportToParent } from './commands/detach.ts'
import { Failure, tell } from './platform/failure.ts'

try {
  await program.parseAsync()
} catch (error) {
  if (!(error instanceof Failure)) throw error
  tell(error.message)
  await reportToParent({ failed: error.message })
  process.exit(error.exitCode)
}
