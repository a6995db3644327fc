// The shapes of the API's answers, and of a page. Only the type checker reads this file.

/**
 * @typedef {0 | 1} Seat
 * @typedef {[number, number, number]} Score Wins, draws and losses.
 * @typedef {Node | string | number | null | undefined | false | Children} Child
 * @typedef {Child[]} Children
 */

/**
 * @typedef {object} Page
 * @property {() => string} title
 * @property {() => Promise<void>} load Fetches what it shows, at first and after each change.
 * @property {() => Child} draw
 * @property {number} [pace] The least time between loads, in milliseconds.
 * @property {() => boolean} [polls] Whether it shows something that the stream does not tell of.
 * @property {() => boolean} [tick] Called five times a second. Returns whether to draw again.
 * @property {(event: KeyboardEvent) => void} [key]
 * @property {boolean} [isBare] It fills the screen, without the menu.
 */

/**
 * @typedef {{entrant: number, place: number, name: string, wins: number, draws: number, losses: number,
 *   forfeits: number, points: number, byes: number, head_to_head: number, sonneborn_berger: number,
 *   buchholz: number, rating: Rating | null, presence?: string | null, is_yours?: boolean}} Place
 * @typedef {{id: number, name: string, game: string, title: string, seats: string[], counts_pairs: boolean}} EventHeading
 * @typedef {EventHeading & {state: string, headline: string, played: number, total: number | null,
 *   seconds_left: number | null, standings: Place[], format: string, notes: string[], bracket?: Tie[][],
 *   tie_breaks: ("head_to_head" | "sonneborn_berger" | "buchholz")[], match?: Match, sprt_path: number[][] | null,
 *   history: {name: string, points: number[][]}[] | null}} HallEvent
 * @typedef {{elo: number, error: number | null, bound: "above" | "below" | "loose" | null, group: number}} Rating
 * @typedef {{entrants: (number | null)[], players: (string | null)[], points: number[], winner: string | null,
 *   is_bye: boolean}} Tie
 * @typedef {{pairs: number[], elo: number | null, elo_error: number | null, nelo: number | null,
 *   nelo_error: number | null, los: number, elo_beyond?: number}} Lead
 * @typedef {{hypotheses: number[], model: string, counted: number, llr: number, bounds: number[],
 *   accepted: string | null}} Trial
 * @typedef {{players: string[], all: Lead, divergent: Lead, sprt: Trial | null}} Match
 * @typedef {{id: number, name: string, title: string, is_finished: boolean, started_ms: number, entrants: number}} EventRow
 * @typedef {{entrants: number[], names: string[], cells: Score[][],
 *   costs: {title: string, cells: string[][]}[]}} Crosstable
 * @typedef {Place & {event: EventHeading, opponents: {entrant: number, name: string, seats: Score[]}[],
 *   thinking_ms: number, turns: number, may_read_logs: boolean}} Entrant
 */

/**
 * @typedef {{board: string, size: number, nodes: string[], edges: [number, number][], start: number, end: number}} Scenery
 * @typedef {Scenery & {premiums: number[][], letters: Letter[], bingo: number}} Tiling A crossword's scenery.
 * @typedef {[string, string, number]} Letter A tile's face, that of a blank which stands for it, and its value.
 * @typedef {[number, string][]} Tiles Each with its square, counted row by row.
 * @typedef {{move: string, score: number, leave: string, equity: number | null, laid: Tiles}} BestMove
 * @typedef {{text?: string, label?: string | null, cells?: string, chain?: number[], has_changed_sides?: boolean,
 *   fen?: string, check?: string | null, at?: number, raised?: [number, string] | null,
 *   tiles?: Tiles, laid?: Tiles | null, racks?: string[][], scores?: number[], bag?: number}} Picture
 * @typedef {{turn: number, seat?: Seat, move?: string | null, kind?: string, ms?: number, book?: boolean,
 *   score?: {cp?: number, mate?: number}, clocks: number[], picture: Picture, best?: BestMove[]}} Frame
 * @typedef {{id: number, live: boolean, players: string[], winner: string | null, reason?: string, detail?: string,
 *   cost?: string, event_id: number, event_name: string, entrants: number[], title: string, seats: string[],
 *   is_hidden: boolean}} GameRow
 * @typedef {GameRow & {scenery?: Scenery, frames?: Frame[], is_cut?: boolean, counts_down?: boolean,
 *   to_move?: Seat | null, turn_ms?: number, book?: boolean, limit?: string, choices?: string[], void?: boolean, original?: string | null,
 *   corrections?: {void: boolean, reason: string}[], record?: {name: string, text: string},
 *   transcripts?: (string | null)[], stderr?: (string | null)[]}} Game
 * @typedef {{games: GameRow[], next: number | null}} GameList
 */

/**
 * @typedef {object} BoardState What a board keeps between drawings.
 * @property {string} [chosen] Chess: the square whose piece is to move.
 * @property {string} [promoting] Chess: a move that awaits its piece.
 * @property {import("./boards/draft.js").Draft} [draft] Crossword: the move in the making.
 * @property {{frame: number, move: string, laid: Tiles}} [preview] Crossword: a best move that is tried on the board.
 * @property {{x: number, y: number, zoom: number}} [lens] A graph: the part that is shown.
 */

/**
 * @typedef {object} Showing
 * @property {Scenery} scenery
 * @property {Frame[]} frames
 * @property {number} at The frame to draw.
 * @property {BoardState} state
 * @property {Seat | null} [seat] Whose side it is seen from.
 * @property {string[]} [choices]
 * @property {(move: string) => void} [play] Given while the viewer is to move.
 */

/**
 * @typedef {{id: number | null, name: string, game: string, title: string, state: string, awaits?: string, played: number,
 *   total: number, in_play: number, missing: string[],
 *   entrants: {name: string, alias?: string, presence: string, origin?: string, is_free: boolean}[]}} Hosted
 * @typedef {{name: string, title: string, seats: string[], has_size: boolean, has_swap: boolean,
 *   bots: {name: string, about: string, has_depth: boolean}[]}} Offer
 * @typedef {{hosting: Hosted[], is_organiser: boolean, can_steer: boolean, default_event: number | null,
 *   join: {hosts: string[], port: number, pin: string | null, needs_token: boolean} | null,
 *   play: {games: Offer[], limits: {size: number, depth: number, seconds: number}} | null}} Hall
 * @typedef {{title: string, seats: string[], names: (string | null)[], is_over: boolean, failure: string | null,
 *   you: Seat | null, game: Game | null}} Table
 */
