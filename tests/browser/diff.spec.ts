import { expect, test } from "@playwright/test";
import { diffLines, sideBySide } from "../../site/lib/diff.js";

function longestCommon(a: string[], b: string[]) {
  let row = new Array(b.length + 1).fill(0);
  for (const line of a) {
    const next = [0];
    for (const [j, other] of b.entries()) next.push(line === other ? row[j] + 1 : Math.max(row[j + 1], next[j]));
    row = next;
  }
  return row[b.length];
}

test("a diff keeps every line of both texts in order, and matches as many as can be", () => {
  // Counting in base 4 and dropping the zeros lists every short text of three kinds of line.
  const texts = [...new Set(Array.from({ length: 256 }, (_, n) => n.toString(4).replaceAll("0", "")))].map((text) => [...text]);
  const wrong = texts.flatMap((before) =>
    texts.filter((after) => {
      const diff = diffLines(before, after);
      const side = (rows, index, text) => rows.map((row) => text[row[index]] ?? "").join("");
      const whole = (rows) => side(rows, 0, before) === before.join("") && side(rows, 1, after) === after.join("");
      const equal = diff.filter(([x, y]) => x >= 0 && y >= 0 && before[x] === after[y]).length;
      return !whole(diff) || !whole(sideBySide(diff)) || equal !== longestCommon(before, after);
    }),
  );
  expect(wrong).toEqual([]);
});
