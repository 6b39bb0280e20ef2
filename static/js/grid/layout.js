/** Arranges the grid for the room there is, and keeps what is being scored in view. */

import { byId } from "../dom.js";

/**
 * @import {Cell, GridData, Segment} from "./model.js"
 * @import {GridView} from "./view.js"
 * @typedef {{name: "beside" | "above" | "wrapped" | "single", across: number}} Arrangement
 */

const SETTLING_FRAMES = 5;
// Pixels for one score with the source beside the translations, for one at the least, and for a column's margins.
const ROOMY_SCORE = 32;
const NARROWEST_SCORE = 28;
const MARGINS = 18;
const SOURCE_WIDTH_IN_COLUMNS = 0.9;
// What a slider, or the buttons of marking, need.
const TOOLS_WIDTH_IN_SCORES = 7;
// Pixels, roughly: laying out every row to measure it would take seconds.
const LETTER_WIDTH = 7.6;
const LINE_HEIGHT = 22.5;
const SCORES_HEIGHT = 65;
const FRAME_HEIGHT = 200;
const PHONE_WIDTH = 600;
const PHONE_HEIGHT = 450;
// With more rows than this too tall for the window, one translation at a time is the better way to read.
const TALL_SHARE = 0.2;
const WIDE_LETTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

/**
 * The source beside the translations if there is room, else above them, else with the translations wrapped too.
 * @param {GridData} data
 * @returns {Arrangement}
 */
function sideBySide({ columns, rubric, protocol }) {
  const hasWideTools = protocol.spans !== null || protocol.landmarks.length > 0;
  const scoresWide = Math.max(rubric.categories.length, hasWideTools ? TOOLS_WIDTH_IN_SCORES : 0);
  const narrowColumnsThatFit = innerWidth / (scoresWide * NARROWEST_SCORE + MARGINS);
  const roomyColumnsThatFit = innerWidth / (scoresWide * ROOMY_SCORE + MARGINS);
  const lines = Math.ceil(columns.length / Math.max(1, Math.floor(narrowColumnsThatFit)));
  const across = Math.ceil(columns.length / lines);
  if (lines > 1) return { name: "wrapped", across };
  const sourceFitsBeside = roomyColumnsThatFit >= columns.length + SOURCE_WIDTH_IN_COLUMNS;
  return { name: sourceFitsBeside ? "beside" : "above", across };
}

/**
 * @param {string} text
 * @param {number} width
 */
function textHeight(text, width) {
  const letters = text.length + (text.match(WIDE_LETTER)?.length ?? 0);
  const lineBreaks = text.split("\n").length - 1;
  return (Math.ceil((letters * LETTER_WIDTH) / (width - 2 * MARGINS)) + lineBreaks) * LINE_HEIGHT;
}

/**
 * @param {Segment} segment
 * @param {Arrangement} arrangement
 */
function rowHeight(segment, { name, across }) {
  const { texts } = segment;
  const source = [segment.source, segment.reference].filter((text) => text !== null).join("\n\n");
  const width = innerWidth / (name === "beside" ? across + SOURCE_WIDTH_IN_COLUMNS : across);
  const tallest = Math.max(...texts.map((text) => textHeight(text ?? "", width))) + SCORES_HEIGHT;
  if (name === "beside") {
    return Math.max(tallest, textHeight(source, width * SOURCE_WIDTH_IN_COLUMNS) + SCORES_HEIGHT);
  }
  return textHeight(source, innerWidth) + SCORES_HEIGHT + tallest * Math.ceil(texts.length / across);
}

export class Layout {
  /** Whether the cursor may have been scrolled out of sight. */
  hasScrolled = false;
  /** @type {Arrangement} */
  #arrangement = { name: "beside", across: 1 };
  /** @type {boolean | null} The rater's own choice. */
  #wantsSingle = null;
  #settlingFrame = 0;

  /** @param {GridView} view */
  constructor(view) {
    this.view = view;
    this.arrange();
    const noteScrolling = () => {
      this.hasScrolled = true;
    };
    view.element.addEventListener("scroll", noteScrolling, { passive: true });
  }

  /** Whether only the source and one translation are shown. */
  get isSingle() {
    return this.#arrangement.name === "single";
  }

  toggle() {
    this.#wantsSingle = !this.isSingle;
    this.arrange();
  }

  arrange() {
    const { element, columnHeads, model, rows, sheet } = this.view;
    const together = sideBySide(model.data);
    const areTall = model.data.segments.map(
      (segment) => rowHeight(segment, together) > innerHeight - FRAME_HEIGHT,
    );
    areTall.forEach((isTall, row) => rows[row].classList.toggle("tall", isTall && !sheet.closed));
    const isPhone = innerWidth < PHONE_WIDTH || innerHeight < PHONE_HEIGHT;
    const isCrowded = areTall.filter(Boolean).length > TALL_SHARE * areTall.length;
    // Finished work and its feedback are read by scrolling.
    const isSingle = this.#wantsSingle ?? ((isPhone || isCrowded) && !sheet.closed);
    this.#arrangement = isSingle ? { name: "single", across: 1 } : together;

    const { name, across } = this.#arrangement;
    element.dataset.layout = name;
    element.style.setProperty("--across", `${across}`);
    element.style.setProperty("--lines", `${Math.ceil(columnHeads.length / across)}`);
    element.style.setProperty("--categories", `${model.data.rubric.categories.length}`);
    columnHeads.forEach((head, column) => head.classList.toggle("spare", column >= across));
    document.querySelector("[data-action=layout]")?.setAttribute("aria-pressed", `${isSingle}`);
    this.hasScrolled = true;
  }

  /**
   * The head that stands over the cell.
   * @param {Cell} cell
   * @returns {HTMLElement | undefined}
   */
  head(cell) {
    return this.view.heads[cell.ratedText.column % this.#arrangement.across][cell.place];
  }

  /**
   * Brings the cell's whole row into view, since a score needs its texts.
   * @param {Cell} cell
   */
  reveal(cell) {
    if (this.isSingle) return;
    cancelAnimationFrame(this.#settlingFrame);
    if (this.#scrollTo(cell)) this.#keepInView(cell, this.view.element.scrollHeight, SETTLING_FRAMES);
  }

  /**
   * Rows get their true height only as they come near, which can push the cell out of sight again.
   * @param {Cell} cell
   * @param {number} lastHeight
   * @param {number} framesLeft
   */
  #keepInView(cell, lastHeight, framesLeft) {
    if (!framesLeft) return;
    this.#settlingFrame = requestAnimationFrame(() => {
      const { scrollHeight } = this.view.element;
      if (scrollHeight !== lastHeight) this.#scrollTo(cell);
      this.#keepInView(cell, scrollHeight, framesLeft - 1);
    });
  }

  /**
   * @param {Cell} cell
   * @returns {boolean} Whether its row was out of view.
   */
  #scrollTo(cell) {
    const { element, rows } = this.view;
    const { top, bottom, height } = rows[cell.ratedText.row].getBoundingClientRect();
    const ceiling = byId("column-heads").getBoundingClientRect().bottom;
    const floor = element.getBoundingClientRect().bottom;
    const spare = floor - ceiling - height;
    this.hasScrolled = false;
    if (top >= ceiling - 1 && bottom <= floor + 1) return false;
    // Near the top, with the scores before it in sight, the next rows need no scrolling of their own.
    if (spare >= 0) element.scrollTop += top - ceiling - Math.min(spare / 2, SCORES_HEIGHT);
    else this.view.input(cell).scrollIntoView({ block: "nearest" });
    return true;
  }
}
