// Rulings and results in the players' names.

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const seatOf = (round, player) => (player === "first" ? round.starter : 1 - round.starter);

export const nameOf = (match, round, player) => match.players[seatOf(round, player)];

export const curveWords = (move) =>
  move.from === move.to ? `a loop at ${move.from}` : `${move.from} to ${move.to}`;

export const dayOf = (time) =>
  new Date(time).toLocaleString(undefined, {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });

export const messagesOf = (findings) => [...new Set(findings.map((finding) => finding.message))].join(" ");

/** What the players can say about a spot: [yes, no]. */
export const ANSWERS = {
  dot: ["That is a dot", "That is not a dot"],
  line: ["That is a line", "That is not a line"],
  join: ["The line carries on", "The line stops there"],
  touch: ["These lines touch", "These lines do not touch"],
};

export const enteredWinner = ({ edits }) => edits.at(-1)?.winner;

export const tookBack = ({ edits }) => edits.some(({ action }) => action === "take_back");

const isAccepted = ({ verdict }) => !["illegal", "unresolved"].includes(verdict);

/** Whether the players are to confirm this, now that `last` is the last photo. A foul or a doubt comes first. */
export const isAsking = (round, last, what) => round.to_confirm === what && isAccepted(last.ruling);

const progressOf = ({ starting_dots, moves_played }) =>
  counted(starting_dots, "dot") + (moves_played ? `, ${counted(moves_played, "move")} played` : "");

/** One photo does not show who drew which of several moves, but a camera may have. */
function movesWords({ moves, in_order }, nameOfPlayer) {
  const drew = (move) => `${nameOfPlayer(move.player)} drew ${curveWords(move)}, new dot ${move.new}.`;
  if (moves.length === 1 || in_order) return moves.map(drew).join(" ");
  return `In some order: ${moves.map((one) => `${curveWords(one)}, new dot ${one.new}`).join("; ")}.`;
}

/** Who is to blame, as far as the photo shows it. */
function blameWords(round, { violations, position }, mover) {
  const said = (code) => violations.some((foul) => foul.code === code);
  const accepted = round.timeline.find(({ id }) => id === round.accepted);
  if (!accepted || said("ink_removed")) return "";
  const before = accepted.stands ?? accepted.ruling.position;
  const ends = position.edges.slice(before.edges.length).flat();
  const isOneCurve = ends.filter((label) => before.dots.some((dot) => dot.label === label)).length <= 2;
  return isOneCurve || said("through_dot") ? ` It is still ${mover}’s turn.` : " The photo does not show who drew it.";
}

/** The card for one photo. `now` adds whose turn it is. */
export function rulingCard(match, round, entry, now) {
  const { verdict, moves, violations, doubts, position } = entry.ruling;
  const mover = now && match.players[round.to_move];
  const turn = mover ? ` ${mover} to move.` : "";
  const played = () => movesWords(entry.ruling, (player) => nameOf(match, round, player));
  if (now && isAsking(round, entry, "starter")) {
    const text = `${progressOf(position)}${position.open_pairs.length ? "" : ", and no move is left"}. It counts once you say who moved first.`;
    return { tone: "unsure", title: "Who began?", text };
  }
  const cards = {
    start: () => ({
      tone: "good",
      title: "Ready to play",
      text: `${progressOf(position)}.${now && isAsking(round, entry, "dots") ? " Is that right?" : ""}${turn}`,
    }),
    legal: () => ({
      tone: "good",
      title: moves.length > 1 ? `${moves.length} legal moves` : "Legal move",
      text: played() + turn,
    }),
    no_change: () => ({
      tone: "plain",
      symbol: "good",
      title: tookBack(entry.ruling) ? "Taken back" : "Nothing new",
      text: `The sheet is as it was${tookBack(entry.ruling) ? " before that move" : ""}.${turn}`,
    }),
    illegal: () => ({
      tone: "bad",
      title: moves.length ? "A move, then a foul" : "Not allowed",
      text: moves.length
        ? `${played()} Then ${match.players[1 - seatOf(round, moves[0].player)]} fouled. ${messagesOf(violations)}`
        : messagesOf(violations) + (mover ? blameWords(round, entry.ruling, mover) : ""),
    }),
    unresolved: () => ({ tone: "unsure", title: "Cannot tell", text: messagesOf(doubts) }),
  };
  return { ...cards[verdict](), note: recordNote(entry) };
}

/** What the rules make of a reading that is being edited. The remedies are for paper, so they are left out. */
export function editorCard({ ruling, result }, name) {
  const { verdict, moves, violations, doubts, position } = ruling;
  const fault = ([finding]) => finding.message.split(/(?<=\.) /)[0];
  if (enteredWinner(ruling)) return { tone: "win", title: `${name(result.winner)} won`, text: "Entered by hand." };
  if (!position?.dots.length) return { tone: "plain", symbol: "search", title: "Which game?", text: "No dots are marked yet." };
  if (verdict === "illegal") return { tone: "bad", title: "Not legal as shown", text: fault(violations) };
  if (verdict === "unresolved") return { tone: "unsure", title: "Cannot tell yet", text: fault(doubts) };
  const ending = result.winner ? " No move is left." : "";
  const news = verdict === "no_change" ? "Nothing new." : moves?.length ? movesWords(ruling, name) : `${progressOf(position)}.`;
  return { tone: "good", title: "Legal as shown", text: news + ending };
}

function recordNote({ fate, ruling }) {
  if (fate === "taken_back") return "This photo was taken back.";
  if (fate === "overruled") return "The players overruled this reading.";
  if (ruling.overruled) return "Accepted on the players’ word.";
  const said = ruling.answers.map(({ question, yes }) => `“${ANSWERS[question][yes ? 0 : 1]}”`);
  return said.length > 0 && `The players said: ${said.join(", ")}.`;
}

export function outcomeCard(match, round) {
  if (round.outcome === "unresolved") {
    const text = "Nobody scores. Take a new sheet for the next round.";
    return { tone: "unsure", title: `Round ${round.number} is unresolved`, text };
  }
  const loser = match.players[1 - round.winner];
  const last = round.timeline.findLast(({ fate }) => fate === "stands");
  const ending = round.misere
    ? `${loser} made the last move, which loses in misère.`
    : `${loser} has no move left.`;
  const won = last && enteredWinner(last.ruling) ? "The players entered this result by hand." : ending;
  const text = round.outcome === "resigned" ? `${loser} resigned.` : won;
  return { tone: "win", title: `${match.players[round.winner]} wins round ${round.number}!`, text };
}

export function reopeningCard(round, { outcome, time }) {
  const text = `It had ended as ${outcome}, so its review could be read. It was reopened on ${dayOf(time)}.`;
  return { tone: "unsure", symbol: "undo", title: `Round ${round.number} was reopened`, text };
}

export function openingCard(match, round) {
  const text =
    `Draw ${match.starting_dots ? counted(match.starting_dots, "bold dot") : "a few bold dots"}, well apart, and take a photo of the sheet. ` +
    `${match.players[round.starter]} will move first.`;
  return { tone: "plain", symbol: "pencil", title: `Round ${round.number}`, text };
}
