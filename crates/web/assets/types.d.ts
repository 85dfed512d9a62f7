// The JSON that the page is given. The Rust types of the same names say what each key means.

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>;
type Query = Record<string, string | number | null | undefined>;

/** One screen. `refresh` is called when the store has changed, and `shown` once it is on the page. */
interface View {
  title: string;
  node: HTMLElement;
  shown?: () => void;
  refresh?: () => Promise<void>;
  key?: (key: string) => boolean;
}

type Content =
  { mode: "live"; project: string } | { mode: "review"; runs: Replayed[] } | { mode: "debate"; decision: Decision };

interface FindingKind {
  name: string;
  title: string;
  held_calls: string | null;
}

interface Term {
  plain: string;
  sanskrit: string;
  chinese: string;
  meaning: string;
  troubles: boolean;
  antidote: string | null;
}
type Levels = [string, number][];

interface Voice {
  name: string;
  kind: "component" | "belief";
  archetype: string;
  valence: number;
  strength: number;
  criterion?: string;
  veto?: number;
}
interface Decision {
  goal: string | null;
  chosen: string | null;
  runner_up: string | null;
  margin: number | null;
  actions: { name: string; score: number; bonus: number; vetoed_by: string[] }[];
  dissenters: { voice: string; prefers: string | null; by: number }[];
  flip: { voice: string; from: number; to: number; chosen: string | null } | null;
  voices: Voice[];
  stances: number[][];
}
interface Footing {
  base?: number;
  stirred?: Levels;
  memory?: string;
}
/** A vote as the page counts it. Voices and actions are known by their places. */
interface Count {
  tallies: { score: number; volume: number; weights: number[]; vetoes: number[] }[];
  chosen: number | null;
  runnerUp: number | null;
  margin: number | null;
}
/** What a debate is drawn from. `ofLoop` says that its names are those of the policy. */
interface Sitting {
  decision: Decision;
  footings?: Footing[];
  ofLoop: boolean;
  project?: string;
}

interface Mute {
  kind: string;
  command: string | null;
  exact: boolean;
  only?: { key: string; place: string };
  project?: string | null;
}
interface Remark {
  action: "proceed" | "advise" | "deny" | "block" | "ask";
  message: string | null;
  findings: { kind: string; detail: string; since: number }[];
  silence: string | null;
  repeated: boolean;
  debated: boolean;
  mute: Mute | null;
  recalled: string[];
  ask: string | null;
  halt: boolean;
}
interface Moment {
  id: number;
  step: number;
  kind: "start" | "compact" | "prompt" | "stop" | "call" | "result" | "report";
  text: string;
  tool?: string;
  status?: string;
  outcome?: "pass" | "fail" | "missing" | "unknown";
  error?: string;
  agent?: string;
  feeling?: number;
  mind?: { grip: number; leading: Levels };
  remark?: Remark;
}
/** A line of a timeline: the latest moment of a step, and all of them that had a remark. */
interface Entry {
  id: number;
  moment: Moment;
  remarked: Moment[];
}
interface Detail {
  event: { text?: string; input?: string; output?: string; old?: string; new?: string; exit_code?: number };
  appraisal: { surprise: number; feeling: { id: string }; stirred: Levels } | null;
  reasons: { mind: Levels; debate: Decision | null; footings?: Footing[]; affliction: string | null } | null;
}
interface WordedCheck {
  command: string;
  result: string;
  tone: string;
  failing: string[];
}
interface ReceiptSection {
  title: string;
  files?: string[];
  checks?: WordedCheck[];
  warnings?: string[];
  commit?: string;
  nothing?: string;
}
interface Receipt {
  outcome: string;
  shown: boolean;
  sections: ReceiptSection[];
}
interface Head {
  run: string | null;
  agent: string | null;
  project?: string;
  file?: string;
  host: string | null;
  goal: string | null;
  steps: number;
  failures: number;
  messages: number;
  stuck_at: number | null;
  started: string | null;
  updated: string | null;
  member?: string;
}
interface Replayed extends Head {
  notices: number;
  receipt: Receipt | null;
  moments: Moment[];
  details: (Detail | null)[];
  omitted: number;
}
type Standing = "asking" | "halted" | "stuck" | "working" | "resting";
interface RunNews {
  has_snapshots?: boolean;
  head: Head;
  moments: Moment[];
  receipt: Receipt | null;
  standing?: Standing;
  family?: Head[];
  mutes?: Mute[];
  more?: boolean;
  omitted?: number;
}
interface Opened {
  head: Head;
  moment: Moment;
  detail: Detail | null;
  mutes?: Mute[];
}
/** The run that a remark belongs to, and the query that names it. */
interface Setting {
  head: Head;
  place: Query;
}
interface Now {
  runs: { head: Head; standing: Standing; recent: Moment[] }[];
  asks: Ask[];
  more: boolean;
  team?: { runs: { head: Head; standing: Standing }[]; members: number; fetched: string } | null;
}

interface Checkout {
  worktree: string;
  branch: string | null;
  commit?: string;
}
interface Ask {
  id: string;
  state: "open" | "deferred" | "answered" | "withdrawn" | "handled";
  question: string;
  options: string[];
  recommended: number;
  context: string;
  project: string;
  matter: "permission" | "stuck" | "own";
  command: string | null;
  folder: string;
  checkouts: Checkout[];
  source: string;
  stakes: number;
  ask_confidence: number;
  asked: string;
  askers: { run: string; agent: string | null; told: boolean }[];
  log: { reason: string; bar: number | null }[];
  answer: { text: string; by?: string; option: number | null; allows: boolean | null } | null;
  team?: { asker: string | null; queued: boolean; fallback: boolean };
  rule?: { text: string; memory: string | null; agents: boolean };
  settlement: string | null;
  closed: string | null;
  debate?: Decision;
}
interface Grant {
  id: string;
  effect: "always" | "never" | "once" | "refused" | "answer";
  project: string;
  command: string | null;
  folder: string;
  checkouts: Checkout[];
  question: string;
  answer: string;
  until: string | null;
}
interface Budget {
  renews: string;
  quiet_until: string | null;
  high_stakes: number;
  hard_cap: number | null;
  scopes: {
    level: "root" | "project" | "run" | "subagent";
    name: string;
    spent: number;
    ceiling: number;
    bar: number;
  }[];
  exclusions: { source: string; until: string | null }[];
  team?: Budget;
  fetched?: string;
}
interface Inbox {
  waiting: Ask[];
  closed: Ask[];
  budget: Budget | null;
  grants: Grant[];
  mutes: Mute[];
}

interface BriefMemory {
  id: string;
  plain: string;
  type: string;
  at: string;
  author: "person" | "agent" | "imported" | "learned" | "teammate";
  confirmed: boolean;
  global?: boolean;
  superseded_by?: string | null;
}
interface Memory extends BriefMemory {
  text: string;
  seen: number;
  tags: string[];
  heading?: string;
  teammate?: { name: string };
  audience: "private" | "project" | "team";
  bans: { targets: string[]; firm: boolean };
  enforces: string[];
  advises: string[];
  history?: { text: string; until: string; rival?: boolean }[];
  graph: Graph;
}
interface Graph {
  nodes: { name: string; layer: number; memory: BriefMemory | null; run: string | null }[];
  links: { from: number; to: number; supersedes: boolean }[];
  more: boolean;
}
interface Memories {
  projects: string[];
  memories: BriefMemory[];
  more: boolean;
}
interface FileDiff {
  path: string;
  change: string;
  old_mode: string | null;
  new_mode: string | null;
  added: number;
  removed: number;
  hunks: string;
  hidden: string | null;
}
interface RunDiff {
  files: FileDiff[];
  unknown: string[];
  lost: string[];
  more: number;
}
interface Snapshot {
  id: string;
  step: number;
  at: string;
  reason: string;
  passing: boolean;
}
interface SnapshotList {
  snapshots: Snapshot[];
  more: number;
  skipped: string[];
}
interface Obstacle {
  path: string;
  why: string;
}
interface Undone {
  files: { path: string; action: string }[];
  conflicts: Obstacle[];
  left: Obstacle[];
  snapshot_before: string | null;
}
