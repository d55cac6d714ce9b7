// boardgame.io, through its own server and its own socket.io client.
const { fork } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');
const { Client } = require('boardgame.io/client');
const { SocketIO } = require('boardgame.io/multiplayer');
const game = require('./peer_game');
const { Watched } = require('./watched');

/** With a folder, the store is FlatFile. With none, it is in memory. */
module.exports = async function peerSide(folder) {
  const stdio = ['ignore', 'ignore', 'inherit', 'ipc'];
  const server = fork(path.join(__dirname, 'peer_server.js'), folder ? [0, folder] : [0], { stdio });
  process.on('exit', () => server.kill('SIGKILL'));
  const [{ port }] = await once(server, 'message', { signal: AbortSignal.timeout(30_000) });
  let made = 0;

  async function connect(matchID, playerID) {
    const socketOpts = { transports: ['websocket'], forceNew: true, reconnection: false };
    const multiplayer = SocketIO({ server: `127.0.0.1:${port}`, socketOpts });
    const client = Client({ game, matchID, playerID, multiplayer, debug: false });
    const seen = new Watched();
    client.subscribe((state) => seen.set(state));
    client.start();
    await seen.until(Boolean);
    return {
      client,
      board: () => seen.state.G,
      reached: (moves) => seen.until((state) => state.G.moves === moves),
      roll: () => client.moves.roll(),
      close: () => client.stop(),
    };
  }

  return {
    async openMatch() {
      const id = `match${made++}`;
      return { id, players: [await connect(id, '0'), await connect(id, '1')], moves: 0 };
    },

    /** The state, log and initial state that a sync delivers, as JSON. */
    async reconnectBytes(match) {
      const { client } = await connect(match.id);
      const { log, ...state } = client.getState();
      client.stop();
      return JSON.stringify([state, log, client.getInitialState()]).length;
    },
  };
};
