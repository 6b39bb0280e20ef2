/** Post-edits and comments: texts that are typed in place. */

import { make } from "../dom.js";
import { changes } from "../text/diff.js";
import { editable, limitLength, showIn, typedText } from "../text/editable.js";
import { markedDifferences, trackedChanges } from "../text/marks.js";
import { actionButton } from "./action-button.js";

/**
 * @import {RatedText} from "./model.js"
 * @import {GridView} from "./view.js"
 */

/**
 * Where the caret belongs when one text has replaced another: after what differs.
 * @param {string} before
 * @param {string} after
 */
function endOfChange(before, after) {
  const shorterLength = Math.min(before.length, after.length);
  let prefix = 0;
  while (prefix < shorterLength && before[prefix] === after[prefix]) prefix++;
  let suffix = 0;
  while (prefix + suffix < shorterLength && before.at(-1 - suffix) === after.at(-1 - suffix)) suffix++;
  return after.length - suffix;
}

class TextBox {
  #isTyping = false;

  /**
   * @param {GridView} view
   * @param {string} field
   * @param {string} untouched What the box reads when the field has no value.
   * @param {{lang?: string, dir: string}} language
   */
  constructor(view, field, untouched, language) {
    this.view = view;
    this.field = field;
    this.untouched = untouched;
    const { model } = view;
    // Spelling is among the things that raters judge, so the browser gives no hints.
    const parts = editable(
      { name: field, ariaLabel: model.labelOf(field), tabIndex: -1, spellcheck: false },
      language,
    );
    this.area = parts.area;
    this.copy = parts.copy;
    this.box = parts.box;
    limitLength(this.area, model.data.limits.characters, (reason) => view.onRefusedText(reason));
    this.area.addEventListener("blur", () => {
      if (document.hasFocus() && this.area.value !== this.text) this.show();
    });
  }

  /** While someone types it is what they see, which may differ from the field by white space at its ends. */
  get text() {
    return this.#isTyping ? typedText(this.area) : String(this.view.sheet.get(this.field) ?? this.untouched);
  }

  /** @param {(text: string) => void} write */
  takeTyped(write) {
    this.#isTyping = true;
    const before = this.view.sheet.get(this.field);
    write(this.text);
    if (this.view.sheet.get(this.field) === before) this.show();
    this.#isTyping = false;
  }

  show() {
    const { area, text } = this;
    const before = area.value;
    showIn(area, text);
    if (before === text || document.activeElement !== area) return;
    const caret = endOfChange(before, text);
    area.setSelectionRange(caret, caret);
  }
}

export class CommentBox extends TextBox {
  /**
   * @param {GridView} view
   * @param {string} field
   */
  constructor(view, field) {
    super(view, field, "", { dir: "auto" });
    this.area.placeholder = "Comment";
    this.box.classList.add("comment");
    this.element = this.box;
    this.show();
  }

  show() {
    super.show();
    this.copy.textContent = this.text;
  }
}

export class PostEdit extends TextBox {
  /** @type {string[]} The other translations, while differences are marked. */
  comparedTexts = [];
  /** @type {HTMLElement | null} */
  #tracked = null;

  /**
   * @param {GridView} view
   * @param {string} field
   * @param {RatedText} ratedText
   */
  constructor(view, field, ratedText) {
    super(view, field, ratedText.text, view.model.data.target);
    this.ratedText = ratedText;
  }

  show() {
    const { text } = this;
    super.show();
    this.#tracked?.remove();
    if (text.trim() !== this.ratedText.text.trim()) this.#showEdits();
    else if (this.comparedTexts.length) {
      this.copy.replaceChildren(...markedDifferences(text, this.comparedTexts));
    } else this.copy.textContent = text;
  }

  #showEdits() {
    const pieces = changes(this.ratedText.text, this.text);
    const present = pieces.filter((piece) => piece.kind !== "removed");
    const marked = present.map((piece) =>
      piece.kind === "added" ? make("ins", {}, piece.text) : piece.text,
    );
    this.copy.replaceChildren(...marked);
    const tracked = make("span", { className: "text" }, ...trackedChanges(pieces));
    const reset = actionButton(this.ratedText, "reset", "Reset", "small when-open");
    reset.lang = "en";
    this.#tracked = make("div", { className: "edits", ...this.view.model.data.target }, reset, tracked);
    this.box.after(this.#tracked);
  }
}
