// Runs SQLite statements for the runner, which kills this process to cancel one.
import { constants, getPriority, setPriority } from 'node:os'
import { Worker } from 'node:worker_threads'
import type { SqliteRequest } from '../kinds/database/engines/sqlite.ts'
import { runOnFile } from '../kinds/database/engines/sqlite-file.ts'

setPriority(Math.min(getPriority() + 5, constants.priority.PRIORITY_LOW))
process.on('message', (request: SqliteRequest) => process.send?.(runOnFile(request)))

// An endless query never returns to the event loop, so another thread has to notice that the runner was killed.
const watchdog = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, 'SIGKILL'), 500)`
new Worker(watchdog, { eval: true }).unref()
