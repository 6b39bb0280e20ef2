/** Generated raters mean some values and type them in their own ways. They get those values, or see a refusal. */

import assert from "node:assert/strict";
import { mock, test } from "node:test";

import { startBrowser } from "../support/browser.js";
import { makeGrid } from "../support/grid.js";

const RATERS = 600;
const SCALES = [
  [0, 6],
  [1, 5],
  [0, 1],
  [0, 9],
  [1, 10],
  [0, 20],
  [10, 50],
  [0, 100],
];
const LINES = [
  "Pokud ano, tak to sedí.",
  "1. wrong tense",
  "to se nedá číst + 2 překlepy",
  "so 5,5 = too strict? see line 3",
  "Šťastný žluťoučký kůň * 10",
  "",
];

/** Seeded, so that a failure names the rater that shows it. */
class Dice {
  constructor(seed) {
    this.state = seed * 7919 + 1;
  }

  between(low, high) {
    this.state = (this.state * 48271) % 2147483647;
    return low + (this.state % (high - low + 1));
  }

  pick(choices) {
    return choices[this.between(0, choices.length - 1)];
  }

  oneIn(times) {
    return this.between(1, times) === 1;
  }
}

/** Knows the rules of docs/rating.md, and keeps its own account of what it means and where it is. */
class Rater {
  meant = {};
  /** The index of the cell that the next score is meant for. */
  place = 0;
  justScored = null;
  isChosen = false;

  constructor(seed) {
    this.dice = new Dice(seed);
    [this.lowest, this.highest] = seed % 3 ? this.dice.pick(SCALES) : [0, this.dice.between(1, 100)];
    this.needsSeparator = this.highest > 9;
    const categories = [..."abcdefg"].slice(0, this.dice.between(1, 7)).map((key) => ({ key, label: key }));
    const texts = [1, 2, 3].map((row) => [`A${row}.`, this.dice.oneIn(4) ? null : `B${row}.`, `C${row}.`]);
    this.grid = makeGrid({ texts, categories, lowest: this.lowest, highest: this.highest });
    this.cells = this.grid.model.cells;
  }

  press(...keys) {
    for (const key of keys) {
      mock.timers.tick(this.dice.pick([0, 80, 1400, 1800, 600_000]));
      this.grid.press(key);
    }
  }

  mean(cells, score) {
    for (const cell of cells) this.meant[cell.field] = score;
    this.justScored = cells[0].ratedText;
    this.place = cells.at(-1).index + 1;
    this.isChosen = false;
  }

  isEmpty(cell) {
    return !(cell.field in this.meant);
  }

  score() {
    const { dice } = this;
    const whole = dice.between(this.lowest, this.highest);
    const decimals = whole === this.highest ? "" : dice.pick(["", "", "5", "7", "25", "09"]);
    const point = decimals ? dice.pick([".", ","]) : "";
    const keys = [...`${whole}${point}${decimals}`];
    const isBesideScores = this.cells.slice(this.place, this.place + 2).some((cell) => !this.isEmpty(cell));
    const pressesM = !this.needsSeparator && (!isBesideScores || dice.oneIn(2));
    if (decimals.length === 2 && pressesM) keys.splice(dice.pick([3, 4]), 0, "m");
    this.press(...keys);
    if (this.needsSeparator) this.press(dice.pick(["Tab", " "]));
    else if (dice.oneIn(3) || (isBesideScores && decimals.length === 1)) this.press("Tab");
    const score = Number(`${whole}.${decimals}`);
    this.mean([this.cells[this.place]], score);
    if (dice.oneIn(5) && this.place < this.cells.length) this.fill(" ", score);
  }

  fill(key = "t", score = this.highest) {
    const { ratedText, place } = this.cells[this.place];
    this.press(key);
    this.mean(ratedText.cells.slice(place), score);
  }

  click() {
    this.place = this.dice.between(0, this.cells.length - 1);
    this.justScored = null;
    this.isChosen = true;
    this.grid.click(this.place);
  }

  prose() {
    const lines = Array.from({ length: this.dice.between(1, 3) }, () => this.dice.pick(LINES));
    return `${lines.join("\n")}!`;
  }

  write() {
    const { dice, grid } = this;
    const byKey = dice.oneIn(2);
    const nearest = this.justScored ?? this.cells[this.place].ratedText;
    const ratedText = byKey ? nearest : dice.pick(this.cells).ratedText;
    if (!ratedText.segment) return;
    const isEdit = dice.oneIn(2);
    const field = isEdit ? ratedText.editField : `comment/${ratedText.segment.position}`;
    if (byKey) this.press(isEdit ? "e" : "c");
    else grid.send({ action: "openText", field });
    const prose = this.prose();
    this.press(...prose, dice.pick(["Escape", "Tab", "Control+Enter"]));
    this.meant[field] = (this.meant[field] ?? (isEdit ? ratedText.text : "")) + prose;
    this.goOnAfter(isEdit ? ratedText.cells : grid.model.cellsOfRow(ratedText.row), isEdit);
  }

  goOnAfter(ownCells, isEdit) {
    const cell = this.cells[this.place];
    const gap = isEdit && ownCells.find((own) => this.isEmpty(own));
    if (gap) {
      if (ownCells.includes(cell) && this.isEmpty(cell)) return;
      this.place = gap.index;
      this.justScored = null;
      this.isChosen = true;
    } else if (!this.isEmpty(cell) && !(this.isChosen && ownCells.includes(cell))) {
      const onward = [...this.cells.slice(this.place), ...this.cells];
      this.place = onward.find((next) => this.isEmpty(next))?.index ?? this.cells.length;
      this.isChosen = false;
    }
  }

  /** Types what cannot be a score, goes on without looking, and only then sees the refusal. */
  slip() {
    const { dice, grid } = this;
    const tooHigh = this.highest === 9 ? "X" : `${this.highest + 1}`;
    this.press(...dice.pick([tooHigh, `${this.highest}.5`, "Pokud ano", "Wrong tense"]));
    for (let left = dice.between(0, 4); left > 0; left--) {
      this.press(dice.pick(["3", "Tab", " ", "t", "Enter"]));
    }
    assert.notEqual(grid.refusal(), "");
    assert.equal(grid.entry.cursor.index, this.place);
    assert.deepEqual(grid.sheet.entered(), this.meant);
    this.press(dice.pick(["Escape", "Delete"]));
    this.justScored = null;
    this.isChosen = true;
  }

  act() {
    const deeds = ["score", "score", "score", "score", "fill", "click", "write", "slip"];
    const deed = this.place < this.cells.length ? this.dice.pick(deeds) : "click";
    this[deed]();
  }
}

test("raters get exactly what they mean, or a refusal at the cell", () => {
  startBrowser();
  for (let seed = 1; seed <= RATERS; seed++) {
    const rater = new Rater(seed);
    for (let deed = 1; deed <= 30; deed++) {
      assert.doesNotThrow(() => {
        rater.act();
        assert.deepEqual(rater.grid.sheet.entered(), rater.meant);
        assert.deepEqual([rater.grid.refusal(), rater.grid.requests.includes("submit")], ["", false]);
      }, `Rater ${seed}, deed ${deed}`);
    }
  }
});

test("whatever keys are hit, every score is on the scale and Undo leads back to the start", () => {
  startBrowser();
  const keys = [..."0123456789.,  tasmoecnx\t\n", "Escape", "Escape", "Backspace", "Delete", "F2", "ArrowUp"];
  for (let seed = 1; seed <= RATERS; seed++) {
    const { grid, dice, lowest, highest } = new Rater(seed);
    for (let hit = 0; hit < 80; hit++) grid.press(dice.pick(keys));
    const scores = grid.scores().filter((score) => score !== null);
    const isValid = (score) => score >= lowest && score <= highest && Number(score.toFixed(2)) === score;
    assert.ok(scores.every(isValid), `Rater ${seed}`);
    grid.history.undoTo(0);
    assert.deepEqual(grid.sheet.entered(), {}, `Rater ${seed}`);
  }
});
