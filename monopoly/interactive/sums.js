// Sampling and summing the routes that Python made. Nothing here knows a rule of the game.

const DATA = JSON.parse(document.getElementById("data").textContent);
const SQUARES = DATA.labels.length;

/** Uniform numbers from a 32-bit seed: a counter, scrambled. */
function generator(seed) {
  let counter = seed >>> 0;
  return () => {
    let z = (counter = (counter + 0x9e3779b9) >>> 0);
    z = Math.imul(z ^ (z >>> 16), 0x85ebca6b);
    z = Math.imul(z ^ (z >>> 13), 0xc2b2ae35);
    return ((z ^ (z >>> 16)) >>> 0) / 2 ** 32;
  };
}

const sum = (values) => values.reduce((a, b) => a + b, 0);
const distance = (a, b) => sum(a.map((value, i) => Math.abs(value - b[i]))) / 2;

/** [deck][kind]: the copies of each kind of card, as printed. */
const PRINTED = DATA.decks.map((deck) => deck.kinds.map((kind) => kind.copies));

/** What other numbers of copies do to a landing's chance: a [top, bottom] for each card drawn. */
const factors = (landing, copies) => landing.draws.map(([deck, kind]) =>
  [copies[deck][kind] * sum(PRINTED[deck]), PRINTED[deck][kind] * sum(copies[deck])]);

/** The exact chance of some routes together, as text. */
function fraction(routes, copies) {
  let [top, bottom] = [0n, 1n];
  for (const { dice, landing } of routes) {
    const ratios = [dice.ratio, landing.ratio, ...factors(landing, copies)];
    const [p, q] = [0, 1].map((k) => ratios.reduce((product, ratio) => product * BigInt(ratio[k]), 1n));
    [top, bottom] = [top * q + p * bottom, bottom * q];
  }
  let [a, b] = [top, bottom];
  while (b) [a, b] = [b, a % b];
  return bottom === a ? `${top / a}` : `${top / a}/${bottom / a}`;
}

/** The routes of one jail policy, with so many `copies` of the cards, from the state called `start`. */
class Game {
  constructor(policy, copies = PRINTED, start = null) {
    Object.assign(this, DATA.policies[policy], { copies });
    const usualStart = this.start;
    if (start !== null) this.start = this.states.findIndex((state) => state.label === start);
    this.changed = this.start !== usualStart || `${copies}` !== `${PRINTED}`;
    const cards = DATA.landings.map((landing) =>
      factors(landing, copies).reduce((chance, [top, bottom]) => (chance * top) / bottom, landing.chance));
    this.chance = Float64Array.from(this.throw, (t, r) => DATA.throws[t].chance * cards[this.landing[r]]);
    this.saved = [{ x: this.point(this.start), total: new Float64Array(this.states.length) }];
    this.solution = solve(this);
    if (this.solution && this.changed) {
      this.shares = this.solution.shares;
      this.settled = { top: settling(this.solution, 3).roll, all: settling(this.solution, SQUARES).roll };
    }
    this.steady = this.bySquare(this.shares);
  }

  /** In the long run: how often in a roll the piece is put on each square, even if it leaves at once. */
  arrivals() {
    const squares = new Array(SQUARES).fill(0);
    this.shares.forEach((share, s) => {
      for (let r = this.first[s]; r < this.first[s + 1]; r++) {
        for (const square of DATA.landings[this.landing[r]].path) squares[square] += share * this.chance[r];
      }
    });
    return squares;
  }

  point(state) {
    const x = new Float64Array(this.states.length);
    x[state] = 1;
    return x;
  }

  route(r) {
    return {
      dice: DATA.throws[this.throw[r]], landing: DATA.landings[this.landing[r]],
      end: this.states[this.target[r]].square, chance: this.chance[r],
      jailed: this.states[this.target[r]].attempts !== null, number: r,
    };
  }

  routes(state) {
    const first = this.first[state];
    return Array.from({ length: this.first[state + 1] - first }, (_, k) => this.route(first + k))
      .filter((route) => route.chance > 0);
  }

  /** Whether the piece pays the fine, if it takes this route from this state. */
  pays(state, r) {
    return this.fined[state]?.[this.throw[r]] ?? false;
  }

  sample(state, uniform) {
    let r = this.first[state];
    while (r < this.first[state + 1] - 1 && (uniform -= this.chance[r]) >= 0) r++;
    while (!this.chance[r]) r--; // rounding may have run on to a card that is not in the deck
    return r;
  }

  step(x) {
    const next = new Float64Array(x.length);
    for (let s = 0; s < x.length; s++) {
      if (!x[s]) continue;
      for (let r = this.first[s]; r < this.first[s + 1]; r++) next[this.target[r]] += x[s] * this.chance[r];
    }
    return next;
  }

  bySquare(x) {
    const squares = new Array(SQUARES).fill(0);
    x.forEach((value, s) => { squares[this.states[s].square] += value; });
    return squares;
  }

  /** Where step n ends, and where each of its rolls stops. */
  ahead(state, n, perTurn) {
    let ends = this.point(state), stops;
    for (let k = 0; k < n; k++) {
      let rolling = ends;
      [ends, stops] = [ends.map(() => 0), ends.map(() => 0)];
      while (rolling.some(Boolean)) {
        rolling = this.step(rolling).map((value, s) => {
          const done = !perTurn || this.states[s].endsTurn;
          stops[s] += value;
          if (done) ends[s] += value;
          return done ? 0 : value;
        });
      }
    }
    return { ends: this.bySquare(ends), stops: this.bySquare(stops) };
  }

  /** Roll n of a new game, and the visits so far. Every 64th roll is saved for the slider. */
  soFar(n) {
    const forward = ({ x, total }, rolls) => {
      total = total.slice();
      for (let k = 0; k < rolls; k++) (x = this.step(x)).forEach((value, s) => { total[s] += value; });
      return { x, total };
    };
    while (!this.arrived && this.saved.length <= n / 64) {
      const { x, total } = forward(this.saved.at(-1), 64);
      this.saved.push({ x, total });
      this.arrived = distance(x, this.step(x)) < 1e-15;
    }
    const k = Math.min(Math.floor(n / 64), this.saved.length - 1), left = n - 64 * k;
    let { x, total } = this.saved[k];
    if (left < 64) ({ x, total } = forward(this.saved[k], left));
    else total = total.map((value, s) => value + left * x[s]);
    return { after: this.bySquare(x), visits: this.bySquare(total) };
  }

  /** The furthest roll that the slider offers: beyond the settling time, if sums can get there. */
  horizon() {
    const wanted = Math.ceil((1.25 * Math.max(this.settled.all ?? 0, this.settled.top ?? 0, 80)) / 100) * 100;
    const affordable = Math.max(128, Math.floor(3e8 / this.chance.length));
    this.soFar(Math.min(wanted, affordable));
    return Math.min(wanted, this.arrived ? 1e15 : affordable);
  }
}
