import { expect, test } from "vitest";
import { unlessRefused } from "../../../base/errors.ts";
import { SourceMap } from "../../../engine/symbols/source-map.ts";
import { NO_MIRRORS } from "../../../formats/symbols/location-index.ts";
import { followLine, lineToFollow } from "./follow-line.ts";

/** Lines are separated by "|", and the line with the breakpoint starts with ">". */
const markedLine = (text) => text.split("|").findIndex((line) => line.startsWith(">")) + 1 || undefined;

function sourceOf(marked) {
  const text = marked?.replace(">", "").replaceAll("|", "\n");
  const lines = [{ address: 0, source: 0, line: 1 }];
  return new SourceMap([{ labels: [], lines, sources: [{ name: "main.c", text }] }], NO_MIRRORS);
}

test.for([
  ["lines are added above", "a|>x++;|b", "new|new|a|>x++;|b"],
  ["lines are added on both sides of a repeated line", "a|x++;|b|>x++;|c", "a|x++;|b|p|>x++;|q|c"],
  ["the file is indented anew", "f() {|>x = 1;|}", "f()|{|>  x=1;|}"],
  ["its function moves", "f() {|>x++;|}|g() {|x++;|}", "g() {|x++;|}|f() {|>x++;|}"],
  ["its function is copied above it", "a|f() {|>x++;|}|z", "a|g() {|x++;|}|f() {|>x++;|}|z"],
  ["a number in it changes", "a|>hero.x += 1;|b", "new|a|>hero.x += 2;|b"],
  ["it gains a comment", "a|>x++;|b", "a|>x++; // This is a long comment.|b"],
  ["it is removed, and has a twin", "f() {|>x++;|}|g() {|x++;|}", "f() {|}|g() {|x++;|}"],
  ["its function is removed", "f() {|x++;|}|g() {|>x++;|}|h() {|x++;|}", "f() {|x++;|}|h() {|x++;|}"],
  ["it is removed before a similar line", "a|>hero.x++;|hero.y++;|b", "a|hero.y++;|b"],
  ["something else takes its place", "a|>x++;|b", "a|draw();|b"],
  ["the file is emptied", "a|>x++;|b", ""],
])("a line is followed or given up when %s", ([, before, after]) => {
  const followed = lineToFollow(sourceOf(before), "old", { file: "main.c", line: markedLine(before) });
  expect(unlessRefused(() => followLine(sourceOf(after), "new", followed).line)).toBe(markedLine(after));
});

test("without the file's text, a line holds only in its own build", () => {
  const source = sourceOf(undefined);
  const followed = lineToFollow(source, "old", { file: "main.c", line: 7 });
  expect(followLine(source, "old", followed).line).toBe(7);
  expect(() => followLine(source, "new", followed)).toThrow(/without the text of "main.c"/);
});
