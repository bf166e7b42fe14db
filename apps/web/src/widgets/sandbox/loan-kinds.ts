import type { Loan } from '@wireroom/protocol'

/** What the form offers. Those with an `example` take a name. */
export const loanKinds = {
  host: { label: 'A host or port', example: 'localhost:5432' },
  variable: { label: 'A variable', example: 'NPM_TOKEN' },
  read: { label: 'A path to read', example: '~/.aws' },
  write: { label: 'A path to write', example: '~/datasets' },
  ssh: { label: 'ssh agent or keys' },
  signing: { label: 'Commit signing' },
  credentials: { label: "git's stored logins" },
} satisfies Record<string, { label: string; example?: string }>

export type LoanKind = keyof typeof loanKinds

/** A port alone is one of the runner's machine, and a variable may be typed with its `$`. */
export function loanOf(kind: LoanKind, typed: string): Loan {
  const name = typed.trim()
  if (kind === 'host') return { kind, name: name.replace(/^:?(?=\d+$)/, 'localhost:') }
  if (kind === 'variable') return { kind, name: name.replace(/^\$/, '') }
  return kind === 'read' || kind === 'write' ? { kind, name } : { kind: 'git', name: kind }
}

export function describeLoan(loan: Loan): string {
  if (loan.kind === 'git') return loanKinds[loan.name].label
  if (loan.kind === 'variable') return `$${loan.name}`
  return loan.kind === 'write' ? `${loan.name} (writable)` : loan.name
}
