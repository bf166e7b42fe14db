// What a database says about itself, the same for every engine.
import { queryLimits, type SqlValue, type TableDescription, type TableEntry } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { Catalog, Outcome, TableName } from './engines/engine.ts'

export interface Table extends TableEntry, TableName {
  /** The name as a query must write it. */
  sql: string
}

export const catalogLimit = { rows: queryLimits.rows, characters: 1_000_000 }

export class Schema {
  constructor(
    readonly catalog: Catalog,
    private readonly read: (sql: string) => Promise<Outcome>,
  ) {}

  async server(): Promise<{ server: string; superuser: boolean } | Refusal> {
    const result = await this.read(this.catalog.server)
    if (isRefusal(result)) return result
    const [server, superuser] = result.rows[0] ?? []
    return { server: String(server), superuser: Boolean(superuser) }
  }

  /** Undefined if the database does not say in time. */
  async revision(): Promise<string | undefined> {
    const result = await this.read(this.catalog.revision)
    return isRefusal(result) ? undefined : String(result.rows[0]?.[0])
  }

  async tables(): Promise<Table[] | Refusal> {
    const result = await this.read(this.catalog.tables)
    if (isRefusal(result)) return result
    return result.rows.map(([inSchema, named, isView, isDefault]) => {
      const [schema, table] = [String(inSchema), String(named)]
      const parts = isDefault ? [table] : [schema, table]
      const sql = parts.map(this.catalog.quote).join('.')
      return { name: parts.join('.'), type: isView ? 'view' : 'table', schema, table, sql }
    })
  }

  /** Only a name that the database itself listed is ever put into SQL. */
  async find(name: string): Promise<Table | Refusal> {
    const tables = await this.tables()
    if (isRefusal(tables)) return tables
    const namesOf = (each: Table) => [each.name, each.sql, each.table, `${each.schema}.${each.table}`]
    const exact = tables.find((each) => each.name === name)
    const alike = tables.filter((each) =>
      namesOf(each).some((known) => known.toLowerCase() === name.trim().toLowerCase()),
    )
    if (!exact && alike.length > 1) {
      return refuse(
        'invalid',
        `That could be ${alike.map((each) => each.name).join(' or ')}. Name one exactly.`,
      )
    }
    return exact ?? alike[0] ?? refuse('not_found', `There is no table or view "${name.slice(0, 100)}".`)
  }

  async describe(name: string): Promise<TableDescription | Refusal> {
    const table = await this.find(name)
    if (isRefusal(table)) return table
    const answers: SqlValue[][][] = []
    for (const part of ['columns', 'indexes', 'foreignKeys'] as const) {
      const result = await this.read(this.catalog[part](table))
      if (isRefusal(result)) return result
      answers.push(result.rows)
    }
    const [columns = [], indexRows = [], keyRows = []] = answers
    return {
      columns: columns.map(([name, type, nullable, fallback = null, generated]) => ({
        name: String(name),
        type: String(type),
        nullable: Boolean(nullable),
        default: fallback,
        ...(generated && { generated: String(generated) }),
      })),
      primaryKey: column(
        indexRows.filter(([, , , primary]) => primary),
        1,
      ),
      foreignKeys: groups(keyRows).map((rows) => ({
        columns: column(rows, 1),
        table: String(rows[0]?.[2]),
        references: column(rows, 3),
      })),
      indexes: groups(indexRows.filter(([, , , primary]) => !primary)).map((rows) => ({
        name: String(rows[0]?.[0]),
        unique: Boolean(rows[0]?.[2]),
        columns: column(rows, 1),
        ...(rows[0]?.[4] && { where: String(rows[0][4]) }),
      })),
    }
  }
}

const column = (rows: SqlValue[][], index: number) => rows.map((row) => String(row[index]))

/** Rows that share their first value. */
function groups(rows: SqlValue[][]): SqlValue[][][] {
  return [...new Set(rows.map(([key]) => key))].map((key) => rows.filter((row) => row[0] === key))
}
