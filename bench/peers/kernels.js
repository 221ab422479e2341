// V8's side of the kernels. Prints the nanoseconds and the answer.
"use strict";
const fib = (n) => n < 2 ? n : fib(n - 1) + fib(n - 2);
const build = (depth) => depth === 0 ? null : {left: build(depth - 1), right: build(depth - 1)};
const count = (tree) => tree === null ? 0 : count(tree.left) + count(tree.right) + 1;

const kernels = {
  fib,
  integers(n) {
    let x = 0;
    for (let i = 0; i < n; ++i) x = (x * 31 + i) % 1000003;
    return x;
  },
  floats(n) {
    const step = 1 / n;
    let sum = 0;
    for (let i = 0; i < n; ++i) {
      const x = (i + 0.5) * step;
      sum += 4 / (x * x + 1);
    }
    return Math.trunc(sum * step * 1e9);
  },
  lists(n) {
    const items = new Array(1024).fill(0);
    for (let i = 0; i < n; ++i) items[i * 7 & 1023] = items[i * 7 & 1023] + i & 65535;
    return items[7];
  },
  trees(n) {
    let sum = 0;
    while (n-- > 0) sum += count(build(14));
    return sum;
  },
  maps(n) {
    const counts = new Map();
    for (let i = 0; i < n; ++i) {
      const key = (i % 1000 * 7919 % 1000) * 100003;
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    return counts.get(0) + counts.size;
  },
  strings(n) {
    let sum = 0;
    for (; n > 0; --n) {
      const text = JSON.stringify({id: n, tags: "alpha,beta,gamma,delta", scores: [1, 2, n]});
      sum += JSON.parse(text).tags.split(",").join(" | ").length + text.length;
    }
    return sum;
  },
};

const kernel = {...kernels, ...require("./shapes.js")}[process.argv[2]];
const size = Number(process.argv[3]);
kernel(size);
const start = process.hrtime.bigint();
const answer = kernel(size);
console.log(`${process.hrtime.bigint() - start} ${answer}`);
