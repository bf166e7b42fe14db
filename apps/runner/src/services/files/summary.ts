import type { FileProblem, StatusSummary } from '@wireroom/protocol'

const labels: Record<FileProblem['type'], string> = {
  missing: 'Missing',
  folder: 'A folder',
  special: 'Not a file',
  unreadable: 'Unreadable',
  too_large: 'Too large',
  binary: 'Binary',
  not_utf8: 'Not UTF-8',
}

export function summaryOf({ type, message }: FileProblem): StatusSummary {
  return { state: type, label: labels[type], tone: 'failed', detail: message }
}
