// How this person is looking at the Canvas. None of it is stored.
import { Cell } from '../state/cell.ts'

/** The presence client whose view the camera keeps to. */
export const followedPage = new Cell<number | undefined>(undefined)

export const minimapShown = new Cell(false)

export const sheetShown = new Cell(false)
