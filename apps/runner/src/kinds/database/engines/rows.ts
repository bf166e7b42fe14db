import type { QueryResult, SqlValue } from '@wireroom/protocol'

export interface RowLimit {
  rows: number
  characters: number
}

/** Gathers a result up to its limit. */
export class Rows {
  result: QueryResult = { columns: [], rows: [] }
  #characters = 0

  constructor(private readonly limit: RowLimit) {}

  /** Drops the rows of an earlier statement. */
  begin(columns: string[]): void {
    this.result = { ...this.result, columns, rows: [], limited: undefined }
    this.#characters = 0
  }

  /** False once the limit is passed. */
  add<Raw>(row: Raw[], exact: (raw: Raw, column: number) => SqlValue): boolean {
    const { result, limit } = this
    for (const raw of row) this.#characters += sizeOf(raw)
    if (result.rows.length === limit.rows || this.#characters > limit.characters) result.limited = true
    else result.rows.push(row.map(exact))
    return !result.limited
  }

  countChanged(count: number): void {
    this.result.changed = (this.result.changed ?? 0) + count
  }
}

const sizeOf = (raw: unknown) => (typeof raw === 'string' || raw instanceof Uint8Array ? raw.length + 4 : 8)

export function exactInteger(digits: string | bigint): SqlValue {
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : String(digits)
}

export function exactFloat(value: string | number): SqlValue {
  return Number.isFinite(Number(value)) ? Number(value) : String(value)
}

export const exactBytes = (bytes: Buffer): string => `\\x${bytes.toString('hex')}`
