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

/** The card for one photo. `now` adds whose turn it is. */
export function rulingCard(match, round, entry, now) {
  const { verdict, moves, violations, doubts, position } = entry.ruling;
  const mover = now && match.players[round.to_move];
  const turn = mover ? ` ${mover} to move.` : "";
  const played = (move) =>
    `${nameOf(match, round, move.player)} drew ${curveWords(move)}, new dot ${move.new}.`;
  const cards = {
    start: () => {
      const progress = position.moves_played ? `, ${counted(position.moves_played, "move")} played` : "";
      return {
        tone: "good",
        title: "Ready to play",
        text: `${counted(position.starting_dots, "dot")}${progress}.${turn}`,
      };
    },
    legal: () => ({
      tone: "good",
      title: moves.length > 1 ? `${moves.length} legal moves` : "Legal move",
      text: moves.map(played).join(" ") + turn,
    }),
    no_change: () => ({
      tone: "plain",
      symbol: "good",
      title: "Nothing new",
      text: `The sheet is as it was.${turn}`,
    }),
    illegal: () => ({
      tone: "bad",
      title: "Not allowed",
      text: messagesOf(violations) + (mover ? ` It is still ${mover}’s turn.` : ""),
    }),
    unresolved: () => ({ tone: "unsure", title: "Cannot tell", text: messagesOf(doubts) }),
  };
  return { ...cards[verdict](), note: recordNote(entry) };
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
  const ending = match.misere
    ? `${loser} made the last move, which loses in misère.`
    : `${loser} has no move left.`;
  const text = round.outcome === "resigned" ? `${loser} resigned.` : ending;
  return { tone: "win", title: `${match.players[round.winner]} wins round ${round.number}!`, text };
}

export function reopeningCard(round, { outcome, time }) {
  const text = `It had ended as ${outcome}, so its review could be read. It was reopened on ${dayOf(time)}.`;
  return { tone: "unsure", symbol: "undo", title: `Round ${round.number} was reopened`, text };
}

export function openingCard(match, round) {
  const text =
    `Draw ${counted(match.starting_dots, "bold dot")}, well apart, and take a photo of the sheet. ` +
    `${match.players[round.starter]} will move first.`;
  return { tone: "plain", symbol: "pencil", title: `Round ${round.number}`, text };
}
