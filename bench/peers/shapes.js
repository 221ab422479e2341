// V8's side of ../guests/shapes.sst.
"use strict";
const random = (seed) => (seed * 75 + 74) % 65537;
const digest = (items) => items.reduce((sum, item) => (sum * 31 + item) % 1000003, 0);

function shuffled(n) {
  const items = new Int32Array(n);
  for (let i = 0, seed = 0; i < n; ++i) items[i] = seed = random(seed);
  return items;
}

function sort(items, low, high) {
  if (low >= high) return;
  const pivot = items[high];
  let edge = low;
  for (let i = low; i <= high; ++i) {
    const item = items[i];
    if (item > pivot) continue;
    items[i] = items[edge];
    items[edge++] = item;
  }
  sort(items, low, edge - 2);
  sort(items, edge, high);
}

module.exports = {
  nbody(n) {
    const bodies = [[0, 0, 0, 0, 40], [4, 0, 0, 3, 0.04], [0, 8, -2.2, 0, 0.01],
                    [-13, 0, 0, -1.7, 0.002], [0, -15, 1.6, 0, 0.002]]
        .map(([x, y, vx, vy, mass]) => ({x, y, vx, vy, mass}));
    while (n-- > 0) {
      for (let i = 0; i < bodies.length; ++i) {
        const body = bodies[i];
        let {x, y, vx, vy} = body;
        for (let j = 0; j < bodies.length; ++j) {
          const other = bodies[j], dx = other.x - x, dy = other.y - y;
          const square = dx * dx + dy * dy + 0.5;
          const pull = other.mass * 0.01 / (square * Math.sqrt(square));
          vx += dx * pull;
          vy += dy * pull;
        }
        body.vx = vx;
        body.vy = vy;
      }
      for (const body of bodies) {
        body.x += body.vx * 0.01;
        body.y += body.vy * 0.01;
      }
    }
    return Math.trunc(bodies[1].x * 1e6);
  },
  sieve(n) {
    const isStruck = new Uint8Array(n);
    let count = 0;
    for (let i = 2; i < n; ++i) {
      if (isStruck[i]) continue;
      ++count;
      for (let multiple = i * i; multiple < n; multiple += i) isStruck[multiple] = 1;
    }
    return count;
  },
  words(n) {
    const text = Array.from(shuffled(2000), (seed) => `/usr/share/dictionary/${seed % 500}`).join(" ");
    const counts = new Map();
    while (n-- > 0) {
      for (const word of text.split(" ")) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    return counts.get("/usr/share/dictionary/74") + counts.size;
  },
  search(n) {
    const seen = new Uint8Array(n);
    seen[0] = 1;
    let sum = 0;
    for (let frontier = [0], depth = 0; frontier.length > 0; ++depth) {
      const found = [];
      while (frontier.length > 0) {
        const node = frontier.pop();
        sum += depth;
        for (let edge = 1; edge <= 3; ++edge) {
          const to = (node * 3 + edge) % n;
          if (seen[to]) continue;
          seen[to] = 1;
          found.push(to);
        }
      }
      frontier = found;
    }
    return sum;
  },
  records(n) {
    const accounts =
        Array.from({length: 100}, () => ({name: "somebody", balance: 0, visits: 0, isActive: true}));
    for (let seed = 0; n > 0; --n) {
      seed = random(seed);
      const account = accounts[seed % 100];
      account.balance = (account.balance + seed) % 1000003;
      ++account.visits;
    }
    return accounts[7].balance + accounts[7].visits;
  },
  parser(n) {
    const text = Buffer.from("12 + 345 * 6 + 78 * 9 * 10 + 1+".repeat(100));
    let sum = 0, product = 1, number = 0;
    while (n-- > 0) {
      for (let i = 0; i < text.length; ++i) {
        const byte = text[i];
        if (byte >= 48) {
          number = number * 10 + byte - 48;
        } else if (byte !== 32) {
          product *= number;
          number = 0;
          if (byte !== 43) continue;
          sum = (sum + product) % 1000003;
          product = 1;
        }
      }
    }
    return sum;
  },
  indirect(n) {
    const table = [(x, y) => x + y, (x, y) => x * 3, (x, y) => 65536 - x, (x, y) => x + y * 7];
    let x = 0;
    for (let i = 0; i < n; ++i) x = table[i & 3](x, i) & 65535;
    return x;
  },
  sorting: (n) => digest(shuffled(n).sort()),
  quicksort(n) {
    const items = shuffled(n);
    sort(items, 0, n - 1);
    return digest(items);
  },
};
