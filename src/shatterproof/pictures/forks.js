"use strict";
// The trajectory trees of shatterproof.play.adversaries, whose moves are too many to list.
// A node is {state, children(), words()}. words() spells the witness.

const zeros = (n) => Array(n).fill(0n);

// A `Part` of shatterproof.words.members, with these terms in place of its own.
const spell = ([text, , [before, between, after]], terms) =>
  terms.length ? before + terms.join(between) + after : text;

function treeRoot(game) {
  const at = (node, step) => ({
    state: readLabel(node.states[step]),
    children: () =>
      step + 1 < node.states.length
        ? [at(node, step + 1)]
        : (node.children ?? []).map((child) => at(child, 0)),
    words: () => node.member.map((number) => game.pool[number]),
  });
  return at(game.root, 0);
}

// sum + a b in the class's ring. Over a prime power, digits are a polynomial's coefficients.
function arithmetic(game) {
  const p = BigInt(game.prime ?? game.values[0] ?? 0);
  const reduce = (number) => (p ? ((number % p) + p) % p : number);
  if (!game.polynomial) return (sum, a, b) => reduce(sum + a * b);
  const low = game.polynomial.slice(0, -1).map(BigInt);
  const digits = (number) => low.map((_, i) => (number / p ** BigInt(i)) % p);
  return (sum, a, b) => {
    const total = [...digits(sum), ...zeros(low.length)];
    digits(a).forEach((x, i) => digits(b).forEach((y, j) => (total[i + j] += x * y)));
    while (total.length > low.length) {
      const top = total.pop();
      low.forEach((c, i) => (total[total.length - low.length + i] -= top * c));
    }
    return total.reduceRight((number, c) => number * p + reduce(c), 0n);
  };
}

function chainRoot(game) {
  const sparse = (vector) => vector.map(([i, entry]) => [i, BigInt(entry)]);
  const basis = game.proof.basis.map(sparse);
  const scale = BigInt(game.proof.scale);
  const plusProduct = arithmetic(game);

  function unscaled(path, t) {
    const bit = path[t - 1] === "1";
    if (t === basis.length) return bit ? unscaled(path, t - 1) : [];
    return bit ? [...basis[t], ...basis[0]] : basis[t];
  }

  function words(path) {
    const rows = game.parts.map(() => ({}));
    const minusFirst = unscaled(path, 1).map(([i, entry]) => [i, -entry]);
    game.proof.duals.map(sparse).forEach((dual, t) => {
      const image = [...unscaled(path, t + 1), ...(path[t - 1] === "1" ? minusFirst : [])];
      for (const [i, entry] of image) {
        for (const [j, weight] of dual) rows[i][j] = plusProduct(rows[i][j] ?? 0n, entry, weight);
      }
    });
    const times = (entry) => (entry === 1n ? "" : entry < 0n ? `(${entry})·` : `${entry}·`);
    const term = ([j, entry]) => (entry ? [times(entry) + game.parts[j][1][j]] : []);
    return rows.map((row, i) => spell(game.parts[i], Object.entries(row).flatMap(term)));
  }

  function at(path) {
    const state = zeros(game.n);
    for (const [i, entry] of unscaled(path, path.length)) {
      state[i] = plusProduct(state[i], scale, entry);
    }
    const children = () => (path.length < basis.length ? [at(path + "0"), at(path + "1")] : []);
    return { state, children, words: () => words(path) };
  }
  return at("");
}

function templateRoot(game) {
  const free = new Map(game.proof.free.map(([round, ...entry]) => [round, entry]));

  // Each column lists its [row, weight] pairs. Entries not yet shown count as absent.
  function withEntries(columns, entries) {
    const copied = [...columns];
    for (const [i, j, weight] of entries) {
      copied[j] = [...copied[j], [i, BigInt(weight)]];
      if (game.symmetric && i !== j) copied[i] = [...copied[i], [j, BigInt(weight)]];
    }
    return copied;
  }

  function step(columns, state) {
    const inputs = zeros(game.n);
    state.forEach((on, j) => {
      if (on) for (const [i, weight] of columns[j]) inputs[i] += weight;
    });
    return inputs.map((total) => (total > 0n ? 1n : 0n));
  }

  function words(columns) {
    const terms = game.parts.map(() => []);
    columns.forEach((column, j) => column.forEach(([i]) => terms[i].push(game.parts[i][1][j])));
    return game.parts.map((line, i) => spell(line, terms[i]));
  }

  function at(state, columns, round, forks) {
    function children() {
      if (forks === free.size) return [];
      const entry = free.get(round + 1);
      const choices = entry ? [columns, withEntries(columns, [entry])] : [columns];
      return choices.map((next) => at(step(next, state), next, round + 1, forks + (entry ? 1 : 0)));
    }
    return { state, children, words: () => words(columns) };
  }
  const fixed = withEntries(Array(game.n).fill([]), game.proof.fixed);
  return at(game.proof.start.map(BigInt), fixed, 0, 0);
}

const ROOTS = { tree: treeRoot, chain: chainRoot, template: templateRoot };

function whereWrong(game, cells) {
  if (!game.n) return "Wrong.";
  const named = cells.slice(0, 12).map(nodeName).join(", ") + (cells.length > 12 ? ", …" : "");
  const nouns = game.nodes ? ["", ""] : game.bits ? ["node ", "nodes "] : ["entry ", "entries "];
  return `Wrong at ${nouns[Number(cells.length > 1)]}${named}.`;
}

// It shows the costlier child. A wrong cell costs 1, up to the round's stake.
function forkScene(game, node) {
  const [children, given] = [node.children(), [["the state", node.state]]];
  if (!children.length) return { given, member: node.words };

  function meet(move) {
    const cells = ({ state }) => (game.n ? wrongCells(move, state) : move === state ? [] : [0]);
    const cost = (child) => Math.min(cells(child).length, game.stake);
    const [child, other] = [...children].sort((a, b) => cost(b) - cost(a));
    const loss = cost(child);
    const why = other
      ? "This was a fork: both answers below fit, so any prediction would have been wrong."
      : "This was no fork: the adversary's plan had only one answer.";
    const mark = game.stake > 1 ? `loss ${loss}` : loss ? "mistake" : "right";
    const rows = [[game.request.heading, move, child.state], ["answer shown", child.state]];
    const round = {
      verdict: loss ? `${whereWrong(game, cells(child))} ${why}` : "Right.",
      mark: mark + (other ? " at a fork" : ""),
      rows: other ? [...rows, ["other answer", other.state]] : rows,
      costs: [loss, other ? 1 : 0],
    };
    return [round, forkScene(game, child)];
  }
  const suggestion = () => children[Math.floor(Math.random() * children.length)].state;
  return { given, request: game.request, meet, suggestion };
}
