// When the ranking settles, as in chapter 5: visits are n * limit + head start, once the start has faded.

const WORK = 3e7; // the multiplications that one solve may take
const TIE = 1e-11; // limits closer than this are equal

/** Step a game until it stops changing. Gives null if that takes too long, or never happens. */
function solve(game) {
  let x = game.point(game.start);
  const visits = [new Array(SQUARES).fill(0)]; // [roll][square]
  while (visits.length * (game.chance.length + 20 * SQUARES) < WORK) {
    const before = x;
    x = game.step(x);
    const limit = game.bySquare(x), rolls = visits.length;
    visits.push(limit.map((share, i) => share + visits[rolls - 1][i]));
    if (distance(x, before) < 5e-16) {
      return { shares: x, limit, visits, head: visits[rolls].map((v, i) => v - rolls * limit[i]) };
    }
  }
  return null;
}

/** The expected visits to a square in n rolls. */
const visitsAt = ({ visits, limit, head }, n, i) => visits[n]?.[i] ?? n * limit[i] + head[i];

/** The squares in their final order, and each square's tier. Squares with one limit share a tier. */
function finalOrder({ limit, head }) {
  const order = [...limit.keys()].sort((a, b) => limit[b] - limit[a]), tier = [];
  order.forEach((i, k) => { tier[i] = k && limit[order[k - 1]] - limit[i] < TIE ? tier[order[k - 1]] : k; });
  return { order: order.sort((a, b) => tier[a] - tier[b] || head[b] - head[a]), tier };
}

/** The roll from which the `top` squares stay in order, and the race that sets it, if one does. */
function settling(solution, top) {
  const { visits, limit, head } = solution, { order, tier } = finalOrder(solution);
  const leaders = order.slice(0, top);
  const isWrong = (v) => {
    const now = [...order].sort((a, b) => (Math.abs(v[a] - v[b]) < 1e-13 ? tier[b] - tier[a] : v[b] - v[a]));
    return leaders.some((i, k) => tier[now[k]] !== tier[i]); // a dead heat counts as wrong
  };
  let race = { crossing: 0 };
  for (const winner of leaders) {
    for (const loser of order.filter((i) => tier[i] > tier[winner])) {
      const start = head[loser] - head[winner], gap = limit[winner] - limit[loser];
      if (start / gap > race.crossing) race = { winner, loser, start, gap, crossing: start / gap };
    }
  }
  const byLines = Math.floor(race.crossing) + 1;
  const roll = byLines >= visits.length ? byLines : Math.max(visits.findLastIndex(isWrong), 0) + 1;
  return { roll, race: roll === byLines && roll > 1 ? race : null };
}
