// Usage: node drive.js <throughput|latency|growth> <ADDRESS of a Turnstream | memory | FOLDER for FlatFile> [LATE_MOVE]
// The same work for both engines, with two connected clients a match. Prints one line of JSON.
const assert = require('node:assert/strict');

const [mode, target, lateMove] = process.argv.slice(2);

const MATCHES = 32;
const MOVES_A_MATCH = 100;
const WARM_UP_MOVES = 40; // The peer starts anew each time, and Node compiles as it runs.
const EARLY_MOVE = 100;
const UNDOS = 500;
const MOVES_AN_INTERVAL = 50; // A move is 4 events, and Turnstream takes a snapshot every 200.

const sorted = (xs) => [...xs].sort((a, b) => a - b);
const percentile = (xs, share) => sorted(xs)[Math.floor(xs.length * share)];
const mean = (xs) => xs.reduce((a, b) => a + b) / xs.length;
const times = (n, task) => Promise.all(Array.from({ length: n }, (_, i) => task(i)));
const close = (match) => match.players.forEach((player) => player.close());

async function timed(task) {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

/** The milliseconds from sending a move until its roll has reached the mover. */
async function move(match) {
  const mover = match.players[match.moves % 2];
  await mover.reached(match.moves);
  match.versionBeforeLastMove = mover.version?.();
  match.moves += 1;
  return timed(() => Promise.all([mover.roll(), mover.reached(match.moves)]));
}

/** Two moves on and one back, so that rewinds fall all over a snapshot interval. */
async function rewind(match) {
  await move(match);
  await move(match);
  match.moves -= 1;
  const mover = match.players[match.moves % 2];
  const ms = await timed(() => Promise.all([mover.rewind(match.versionBeforeLastMove), mover.reached(match.moves)]));
  await Promise.all(match.players.map((player) => player.reached(match.moves)));
  return ms;
}

async function play(match, count) {
  const ms = [];
  while (ms.length < count) ms.push(await move(match));
  return ms;
}

/** Both sides must have done the same: every move made, and the whole board brought to both players. */
async function checkBoards(match) {
  await Promise.all(match.players.map((player) => player.reached(match.moves)));
  const [mine, theirs] = match.players.map((player) => player.board());
  assert.deepEqual(mine, theirs);
  assert.deepEqual([mine.cells.length, mine.cells.reduce((sum, cell) => sum + cell.visits, 0)], [100, match.moves]);
}

async function matchAt(side, moves) {
  const match = await side.openMatch();
  await play(match, moves);
  return match;
}

/** The two matches take turns, so that a slow spell of the machine falls on both. */
async function earlyAndLate(side, late, measure, intervals) {
  const means = { early: [], late: [] };
  for (let interval = 0; interval < intervals; interval++) {
    const matches = { early: await matchAt(side, EARLY_MOVE), late };
    const samples = { early: [], late: [] };
    for (let step = 0; step < MOVES_AN_INTERVAL; step++) {
      for (const age in matches) samples[age].push(await measure(matches[age]));
    }
    for (const age in matches) means[age].push(mean(samples[age]));
    close(matches.early);
  }
  return { early: percentile(means.early, 0.5), late: percentile(means.late, 0.5) };
}

const modes = {
  async throughput(side) {
    const matches = await times(MATCHES, () => side.openMatch());
    let ms;
    const whole = await timed(async () => (ms = (await times(MATCHES, (i) => play(matches[i], MOVES_A_MATCH))).flat()));
    await Promise.all(matches.map(checkBoards));
    return { moves_a_second: (ms.length * 1000) / whole, p50_ms: percentile(ms, 0.5), p99_ms: percentile(ms, 0.99) };
  },

  async latency(side) {
    const ms = await play(await side.openMatch(), 300);
    return { p50_ms: percentile(ms, 0.5), p99_ms: percentile(ms, 0.99) };
  },

  async growth(side) {
    const late = await matchAt(side, Number(lateMove));
    const reconnect = (match) => move(match).then(() => side.reconnectBytes(match));
    const canUndo = Boolean(late.players[0].rewind);
    const measure = async () => ({
      move_ms: await earlyAndLate(side, late, move, 5),
      reconnect_bytes: await earlyAndLate(side, late, reconnect, 1),
      rewind_ms: canUndo ? await earlyAndLate(side, late, rewind, 5) : null,
    });
    const figures = await measure();
    if (canUndo) {
      for (let undos = 0; undos < UNDOS; undos++) await rewind(late);
      figures.after_undos = await measure();
    }
    await checkBoards(late);
    return figures;
  },
};

async function main() {
  const side = target.startsWith('http://')
    ? await require('./turnstream_side')(target)
    : await require('./peer_side')(target === 'memory' ? null : target);
  await times(MATCHES, () => matchAt(side, WARM_UP_MOVES).then(close));
  console.log(JSON.stringify(await modes[mode](side)));
  process.exit(0);
}

main();
