export interface Options {
  /** `tictactoe`, `connect4`, `checkers`, `mnk:M,N,K` or `connect4:WxH`. With a `model`, it may be left out. */
  game?: string;
  /** `nodes=20000`, `depth=6`, `time=100ms` or `level=1` to `level=5`. Without one, the bot does not search. */
  search?: string;
  /** The bytes of a `model.safetensors`. Without one, the game's built-in model plays. */
  model?: Uint8Array | ArrayBuffer;
}

export interface Board {
  position: string;
  status: "open" | "won" | "drawn";
  /** A side is 0 for the one that begins, and 1 for the other. */
  turn: 0 | 1;
  winner: 0 | 1 | null;
  /** The legal moves. */
  moves: string[];
  /** Row by row from the top left: 2 is empty, 1 the first side and 0 the second. Their kings are 4 and 3. */
  cells: number[];
}

/** What `afterstate analyze --json` gives. */
export interface Analysis {
  position: string;
  /** `null` if the game is over. */
  best: string | null;
  nodes: number;
  /** About 1 for a win and -1 for a loss. With `at_most`, the move may be worse. */
  moves: { move: string; score: number | null; at_most?: boolean }[];
  /** Of a search: the plies that it reached, and the moves that it expects. */
  depth?: number;
  line?: string[];
}

/**
 * Each method takes a position, or `start`, and any moves that were played from it. Give the moves
 * in checkers, since they decide draws by repetition. Bad input throws an `Error` that says why.
 */
export interface Bot {
  readonly game: string;
  board(position?: string, moves?: string[]): Board;
  moves(position?: string, moves?: string[]): string[];
  /** The `best` of `analyze`. It blocks while it searches, so give a long search a worker. */
  choose(position?: string, moves?: string[]): string;
  analyze(position?: string, moves?: string[]): Analysis;
}

export function load(options?: Options): Promise<Bot>;
