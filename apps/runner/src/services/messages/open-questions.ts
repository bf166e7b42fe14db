import type { NodeId } from '@wireroom/graph'
import type { Store } from '../../platform/store/store.ts'

export interface Question {
  /** Also its inbox item's. */
  id: string
  at: string
  agent: NodeId
  question: string
  choices: string[]
}

/** The questions that no person has answered yet, on disk. */
export class OpenQuestions {
  readonly #sql

  constructor(private readonly store: Store) {
    store.migrate('questions', [
      'CREATE TABLE questions (id TEXT PRIMARY KEY, question TEXT NOT NULL) STRICT',
    ])
    // They may have been answered since the backup.
    if (store.isRestored) store.db.exec('DELETE FROM questions')
    this.#sql = {
      all: store.db.prepare<[], string>('SELECT question FROM questions ORDER BY rowid').pluck(),
      add: store.db.prepare('INSERT INTO questions VALUES (?, ?)'),
      remove: store.db.prepare('DELETE FROM questions WHERE id = ?'),
    }
  }

  all(): Question[] {
    return this.#sql.all.all().map((json) => JSON.parse(json) as Question)
  }

  add(question: Question): void {
    this.store.eventually(() => this.#sql.add.run(question.id, JSON.stringify(question)))
  }

  remove({ id }: Question): void {
    this.store.eventually(() => this.#sql.remove.run(id))
  }
}
