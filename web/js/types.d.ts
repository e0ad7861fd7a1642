// The JSON of the routes, as docs/web.md describes it.

type Side = 0 | 1;
type Outcome = "win" | "draw" | "loss";
type Style = "marks" | "discs" | "checkers" | "labels";
type Piece = { side: Side; king: boolean };
type Cell = { name: string | null; piece: Piece | null; label?: string };
type Picture = { style: Style; columns: number; rows: number; cells: Cell[] };
type Move = { move: string; path: number[] };

type Board = {
  position: string;
  status: "open" | "won" | "drawn";
  turn: Side;
  winner: Side | null;
  picture: Picture | null;
  text?: string;
  moves: Move[];
  last: number[];
  line: number[];
  rule: "capture" | "repetition" | "no_progress" | null;
};
type DrawnBoard = Board & { picture: Picture };

type Player = { name?: string; run?: string; moment?: number; level?: number };
type Question = {
  game: string;
  position?: string;
  moves?: string[];
  player?: Player;
  seed?: number;
  tags?: [string, string][];
};
type GameFacts = {
  game: string;
  players: string[];
  small: boolean;
  recipes: Record<string, Record<string, string>>;
};
type MoveScore = { move: string; score: number | null; at_most?: boolean; probability?: number };
type Analysis = {
  best: string | null;
  nodes: number;
  moves: MoveScore[];
  depth?: number;
  line?: string[];
};
type Truth = { moves: { move: string; outcome: Outcome | null }[] };

type Milestone = {
  games: number;
  seconds: number;
  results: [number, number, number];
  mistakes: number | null;
  positions: number | null;
  unbeatable: boolean | null;
  score: number | null;
};
type Odds = Record<Outcome, number>;
type Seat = "first" | "second";
type Match = { opponent: string; games: number; score: number; interval: [number, number] };

type Grade = {
  positions: number | null;
  mistakes: number | null;
  unbeatable: boolean | null;
  losing_line: string[] | null;
  losing_seat: Seat | null;
  against: Record<"easy" | "hard", Record<Seat, Odds>> | null;
  matches: Match[];
  hunt?: { games: number; positions: number };
};

type ListedRun = {
  name: string;
  game: string;
  state: "training" | "stopped" | "failed" | "finished" | "imported";
  games: number;
  seconds: number;
  share: number | null;
  grade: Grade | null;
  warning: string | null;
  error: string | null;
  preparing: number | null;
  diverged: boolean;
  by_seat: boolean;
  settings: Record<string, string>;
  files: string[];
  moments: number[];
};
type Run = ListedRun & { curve: Milestone[] };

type GameRecord = { tags: [string, string][]; position?: string; moves?: string[]; error?: string };
type Note = {
  move: string;
  score: number;
  better: string;
  better_score: number;
  blunder: boolean;
  index: number;
  line?: string[];
};

// The page's own.

/** What is written on a move. `value` is from -1 to 1, and gives the tint. */
type Label = {
  text: string;
  value: number;
  rank?: number;
  isBound?: boolean;
  chosen?: boolean;
  truth?: Outcome | null;
};
type Send = (
  method: string,
  path: string[],
  body: string | Blob | undefined,
  signal: AbortSignal,
) => Promise<Response>;
type Child = Node | string | null | undefined | false;
/** A view fills `root`, and must stop all that it does once `signal` is aborted. */
type View = (root: HTMLElement, query: URLSearchParams, signal: AbortSignal) => Promise<void>;
