// The rulings that this page has already. The service leaves them out of its answers, and they are put back here.

/** Of the match that was last heard of: its `id`, and its `rulings` by entry, oldest first. */
let known = { id: null, rulings: new Map() };

/** For one request: the `headers` to send, and how to make its reply `whole`. */
export function abridging(path) {
  const [kind, id] = path.split(/[/?]/);
  if (kind !== "matches" || !id) return { headers: {}, whole: (reply) => reply };
  // Another answer may replace `known` before this one comes.
  const rulings = id === known.id ? known.rulings : new Map();
  const whole = (reply) => {
    const entries = (reply?.match ?? reply)?.rounds?.flatMap((round) => round.timeline ?? []);
    if (!entries) return reply;
    for (const entry of entries) entry.ruling ??= rulings.get(entry.id);
    known = { id, rulings: new Map(entries.map((entry) => [entry.id, entry.ruling])) };
    return reply;
  };
  return { headers: rulings.size ? { "Known-Entry": [...rulings.keys()].at(-1) } : {}, whole };
}
