import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../bench/oracle/random.ts";
import { largestSets } from "../../src/analysis/next/largest-set.ts";

function graphOf(worths, edges, needs = []) {
  const all = worths.map((worth, index) => ({ name: `b${index}`, worth, excludes: new Set(), needs: [] }));
  const at = (index) => all[index % all.length];
  for (const [a, b] of edges.map((edge) => edge.map(at)).filter(([a, b]) => a !== b)) {
    a.excludes.add(b);
    b.excludes.add(a);
  }
  for (const [later, group] of needs) at(later).needs.push(group.map(at));
  return all;
}

function solve(contenders) {
  const sets = [...largestSets(contenders).values()];
  return { members: sets.flatMap(({ members }) => members), proven: sets.every(({ proven }) => proven) };
}

function landsInOrder(members) {
  return members.every((member, index) => {
    const before = members.slice(0, index);
    return (
      !before.some((other) => member.excludes.has(other)) &&
      member.needs.every((group) => group.some((other) => before.includes(other)))
    );
  });
}

/** Puts each contender after what it needs, as far as that can be done. */
function ordered(subset) {
  const order = [];
  for (const _ of subset)
    for (const one of subset)
      if (!order.includes(one) && one.needs.every((group) => group.some((other) => order.includes(other))))
        order.push(one);
  return order;
}

const worthOf = (members) => members.reduce((sum, { worth }) => sum + worth, 0);

test("a set is worth as much as the best that brute force finds", () => {
  const index = fc.nat(9);
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(0, 100, 100, 101, 103), { minLength: 1, maxLength: 10 }),
      fc.array(fc.tuple(index, index), { maxLength: 25 }),
      fc.array(fc.tuple(index, fc.array(index, { maxLength: 2 })), { maxLength: 3 }),
      (worths, edges, needs) => {
        const all = graphOf(worths, edges, needs);
        const subsets = Array.from({ length: 2 ** all.length }, (_, bits) =>
          ordered(all.filter((_, place) => (bits >> place) & 1)),
        );
        const { members, proven } = solve(all);
        expect({ lands: landsInOrder(members), worth: worthOf(members), proven }).toEqual({
          lands: true,
          worth: Math.max(...subsets.filter(landsInOrder).map(worthOf)),
          proven: true,
        });
      },
    ),
    { numRuns: 500 },
  );
});

test("a long chain, and a crowd that all conflict, are solved exactly", () => {
  const ones = Array(400).fill(1);
  const chain = solve(
    graphOf(
      ones,
      ones.slice(1).map((_, index) => [index, index + 1]),
    ),
  );
  expect([chain.members.length, chain.proven]).toEqual([200, true]);
  const crowd = solve(
    graphOf(
      ones,
      ones.flatMap((_, a) => ones.map((_, b) => [a, b])),
    ),
  );
  expect([crowd.members.length, crowd.proven]).toEqual([1, true]);
});

test("a graph that is too hard gets a set to which nothing can be added, and is not called proven", () => {
  const random = new Random(1);
  const all = graphOf(
    Array(400).fill(1),
    Array.from({ length: 2000 }, () => [random.below(400), random.below(400)]),
  );
  const { members, proven } = solve(all);
  expect([landsInOrder(members), proven]).toEqual([true, false]);
  expect(all.filter((one) => !members.includes(one) && landsInOrder([...members, one]))).toEqual([]);
});
