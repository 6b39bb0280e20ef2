/** Words what the entry has to say: at the cell what must be seen there, and the rest at the foot of the page. */

import { button, byId, make, setText } from "../dom.js";
import { isPreferred, prefer } from "./preferences.js";

/**
 * @import {Cursor} from "./cursor.js"
 * @import {DecimalOffer} from "./entry.js"
 * @import {Input} from "./inputs.js"
 */

const GAP = 6;

/**
 * A button that names its key only where there is a keyboard.
 * @param {string} label
 * @param {string} key
 * @param {() => void} action
 */
function buttonWithKey(label, key, action) {
  const element = button("", action);
  element.append(make("span", {}, label, make("span", { className: "with-keys" }, ` (${key})`)));
  return element;
}

/** @param {DecimalOffer} offer */
function offerLabel({ typed, later }) {
  return later.length ? `Make it ${typed.text}${later[0].character}` : "Add a second decimal";
}

export class Messages {
  #callout = byId("callout");
  #remark = byId("remark");
  #advice = byId("advice");
  #outcome = byId("outcome");
  #knowsDecimals = isPreferred("knows-decimals");
  /** @type {HTMLElement | null} */
  #anchor = null;

  /**
   * @param {Cursor} cursor
   * @param {(input: Input) => void} act
   */
  constructor(cursor, act) {
    this.cursor = cursor;
    this.entry = cursor.entry;
    this.act = act;
    cursor.view.element.addEventListener("scroll", () => this.#placeCallout(), { passive: true });
  }

  draw() {
    const { typed, message, decimalOffer, overwrite } = this.entry;
    const offer = decimalOffer
      ? [buttonWithKey(offerLabel(decimalOffer), "M", () => this.act({ action: "secondDecimal" }))]
      : [];
    const explainsDecimals = decimalOffer && !this.#knowsDecimals;
    // With one translation at a time, a callout would cover the text that is being rated.
    const explainsAtFoot = explainsDecimals && this.cursor.layout.isSingle;
    if (typed?.refusal) {
      const clear = buttonWithKey("Clear it", "Esc", () => this.act({ action: "escape" }));
      const choices = decimalOffer?.later.length === typed.text.length ? [...offer, clear] : [clear];
      this.#callOut(this.cursor.view.input(typed.cell), "error", typed.refusal, [
        "The cursor waits here.",
        ...choices,
      ]);
    } else if (message?.kind === "refusal") {
      this.#callOut(this.cursor.element, "error", message.text, []);
    } else if (explainsDecimals && !explainsAtFoot) {
      this.#explainDecimals(decimalOffer, offer);
    } else {
      this.#hideCallout();
    }

    if (message?.kind === "note") {
      this.say(message.text);
    } else if (!this.#anchor && explainsAtFoot && decimalOffer.later.length <= 1) {
      this.say("One decimal ends a score.", ...offer);
    } else if (!this.#anchor && decimalOffer?.later.length === 1) {
      this.say(...offer);
    } else if (overwrite) {
      // Said once, or a screen reader would repeat it with every key.
      if (this.#outcome.firstChild?.textContent === overwrite.summary) return;
      this.say(
        overwrite.summary,
        button("Undo", () => this.act({ action: "undoOverwrite" })),
      );
    } else if (this.#outcome.firstChild) {
      this.say();
    }
  }

  /**
   * Shows it in place of the category's meaning, until the next input.
   * @param {...(Node | string)} content
   */
  say(...content) {
    this.#outcome.replaceChildren(
      ...content.map((part) => (part instanceof Node ? part : make("span", {}, part))),
    );
  }

  /**
   * @param {DecimalOffer} decimalOffer
   * @param {HTMLElement[]} offer
   */
  #explainDecimals({ typed }, offer) {
    const understand = () => {
      this.#knowsDecimals = true;
      prefer("knows-decimals");
      this.draw();
    };
    const rule = `This score is ${typed.text}. After one decimal the cursor moves on, so the next digit is the next score.`;
    this.#callOut(this.cursor.view.input(typed.cell), "", rule, [...offer, button("Got it", understand)]);
  }

  /**
   * @param {HTMLElement} anchor
   * @param {string} tone
   * @param {string} remark
   * @param {(Node | string)[]} advice
   */
  #callOut(anchor, tone, remark, advice) {
    this.#anchor = anchor;
    this.#callout.className = `callout notice ${tone}`;
    setText(this.#remark, remark);
    this.#advice.replaceChildren(...advice);
    this.#placeCallout();
  }

  #hideCallout() {
    if (!this.#anchor) return;
    this.#anchor = null;
    this.#callout.className = "callout";
    setText(this.#remark, "");
    this.#advice.replaceChildren();
  }

  /** Below its cell if there is room, else above. If the cell is out of sight, at the nearest edge. */
  #placeCallout() {
    if (!this.#anchor) return;
    const room = this.cursor.view.element.getBoundingClientRect();
    const isShown = this.#anchor.offsetParent !== null;
    const cell = (isShown ? this.#anchor : this.cursor.element).getBoundingClientRect();
    const { width, height } = this.#callout.getBoundingClientRect();
    const fitsBelow = cell.bottom + GAP + height <= room.bottom;
    const top = fitsBelow ? cell.bottom + GAP : Math.min(cell.top, room.bottom) - GAP - height;
    const left = Math.min(cell.left, room.right - width - GAP);
    this.#callout.style.translate = `${Math.max(GAP, left)}px ${Math.max(room.top, top)}px`;
  }
}
