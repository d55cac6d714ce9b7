// Turnstream, through its public HTTP API. Each client's stream carries every event and the whole board.
const http = require('node:http');
const { Watched } = require('./watched');

module.exports = async function turnstreamSide(address) {
  const { hostname: host, port } = new URL(address);
  const agent = new http.Agent({ keepAlive: true });
  const bearer = (token) => (token ? { Authorization: `Bearer ${token}` } : {});

  function post(path, token, body) {
    const options = { host, port, agent, method: 'POST', path: `/api/v1${path}`, headers: bearer(token) };
    return new Promise((resolve, reject) => {
      const request = http.request(options, (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (chunk) => (text += chunk));
        response.on('end', () => (response.statusCode < 300 ? resolve(JSON.parse(text)) : reject(new Error(text))));
      });
      request.on('error', reject).end(JSON.stringify(body));
    });
  }

  async function connect(id, seat, token, lastEventId) {
    const seen = new Watched();
    const headers = { ...bearer(token), ...(lastEventId ? { 'Last-Event-ID': lastEventId } : {}) };
    const path = `/api/v1/matches/${id}/stream?seat=${seat}&view=true`;
    let lastSeq = lastEventId ?? 0;
    const stream = http.get({ host, port, path, headers, agent: false }, (response) => {
      let unread = '';
      response.setEncoding('utf8').on('error', () => {});
      response.on('end', () => console.error(`The server ended seat ${seat}'s stream of ${id}, at event ${lastSeq}.`));
      response.on('data', (chunk) => {
        const messages = (unread + chunk).split('\n\n');
        unread = messages.pop();
        for (const message of messages.filter((each) => each.includes('\ndata: '))) {
          const data = JSON.parse(message.slice(message.indexOf('\ndata: ') + 7));
          if (message.startsWith('event: view')) seen.set(data);
          else if (data.seq !== ++lastSeq) throw new Error(`Event ${lastSeq} of ${id} did not come`);
        }
      });
    });
    await seen.until(Boolean);
    const send = (route, body) => post(`/matches/${id}/${route}`, token, { seat, ...body });
    return {
      token,
      version: () => seen.state.version,
      board: () => seen.state.board,
      bytesRead: () => stream.socket.bytesRead,
      reached: (moves) => seen.until((view) => view.board.moves === moves && view.waiting.on === 'seats').catch((error) => {
        const { version, waiting } = seen.state;
        throw new Error(`Seat ${seat} of ${id} has event ${version}, waits on ${waiting.on}, and lacks move ${moves}.`, { cause: error });
      }),
      roll: () => send('actions', { prompt: seen.state.prompt.id, action: seen.state.prompt.actions[0].action }),
      rewind: (to) => send('rewinds', { to }),
      close: () => stream.destroy(),
    };
  }

  return {
    async openMatch() {
      const [host, guest] = [await post('/players', null, { name: 'One' }), await post('/players', null, { name: 'Two' })];
      const { id, invite } = await post('/matches', host.token, { game: 'race', seats: ['me', 'open'], undo: 'free' });
      await post(`/matches/${id}/join`, guest.token, { invite });
      return { id, players: [await connect(id, 0, host.token), await connect(id, 1, guest.token)], moves: 0 };
    },

    /** All that is read, headers too, until a client that missed the last move has it and the board. */
    async reconnectBytes(match) {
      const client = await connect(match.id, 0, match.players[0].token, match.versionBeforeLastMove);
      const bytes = client.bytesRead();
      client.close();
      return bytes;
    },
  };
};
