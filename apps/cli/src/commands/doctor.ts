import type { Finding } from '@wireroom/protocol'
import { examineInstallation } from '../services/doctor/installation.ts'
import { examineData, examineRemote, examineServer, examineStores } from '../services/doctor/server.ts'

interface DoctorOptions {
  data: string
  database?: string
  port?: number
  host?: string
  sync?: string
  fingerprint?: string
  json?: boolean
}

/** Says what this machine has and lacks. Exits with 1 if Wireroom cannot run as asked. */
export async function doctor(options: DoctorOptions): Promise<void> {
  // Takes the arguments, with any password in them, out of the list of processes.
  if (options.database) process.title = 'wireroom doctor'
  const programs: { findings: Finding[] } = await import(
    new URL('../../runner/dist/doctor.js', import.meta.url).href
  )
  const findings = [
    ...examineInstallation(),
    examineData(options.data),
    await examineStores(options),
    await (options.sync
      ? examineRemote({ url: options.sync, fingerprint: options.fingerprint })
      : examineServer(options)),
    ...programs.findings,
  ]
  const ok = findings.every(({ status }) => status !== 'fail')
  console.log(options.json ? JSON.stringify({ ok, findings }) : findings.map(describe).join('\n'))
  process.exitCode = ok ? 0 : 1
}

function describe({ status, check, found, fix }: Finding): string {
  const head = `${status.padEnd(6)}${check.padEnd(16)}`
  return head + found + (fix ? `\n${' '.repeat(head.length)}${fix}` : '')
}
