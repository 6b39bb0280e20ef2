/** Post-edits and comments: texts that are typed in place. */

import { make } from "../dom.js";
import { changes } from "../text/diff.js";
import { editable, showIn, typedText } from "../text/editable.js";
import { markedDifferences, trackedChanges } from "../text/marks.js";

/**
 * @import {RatedText} from "./model.js"
 * @import {Step} from "./history.js"
 * @import {GridView} from "./view.js"
 */

class TextBox {
  /** @type {Step | null} */
  #step = null;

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
    const maxLength = model.data.limits.characters;
    // Spelling is among the things that raters judge, so the browser gives no hints.
    const parts = editable(
      { name: field, ariaLabel: model.labelOf(field), tabIndex: -1, spellcheck: false, maxLength },
      language,
    );
    this.area = parts.area;
    this.copy = parts.copy;
    this.box = parts.box;
    this.area.addEventListener("input", () => this.#saveTyped());
    this.area.addEventListener("blur", () => {
      this.#step = null;
    });
  }

  get text() {
    return String(this.view.sheet.get(this.field) ?? this.untouched);
  }

  #saveTyped() {
    const text = typedText(this.area);
    const value = text === this.untouched ? null : text;
    this.#step = this.view.history.change([[this.field, value]], this.#step);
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
    showIn(this.area, this.text);
    this.copy.textContent = this.text;
  }
}

export class PostEdit extends TextBox {
  marksDifferences = false;
  /** @type {HTMLElement | null} */
  #tracked = null;

  /**
   * @param {GridView} view
   * @param {string} field
   * @param {RatedText} ratedText
   * @param {() => HTMLElement} makeResetButton
   */
  constructor(view, field, ratedText, makeResetButton) {
    super(view, field, ratedText.text, view.model.data.target);
    this.ratedText = ratedText;
    this.makeResetButton = makeResetButton;
    this.element = make("div", {}, this.box);
    this.show();
  }

  show() {
    const { text } = this;
    showIn(this.area, text);
    this.#tracked?.remove();
    if (text !== this.ratedText.text) this.#showEdits();
    else if (this.marksDifferences) this.#showDifferences();
    else this.copy.textContent = text;
  }

  #showEdits() {
    const pieces = changes(this.ratedText.text, this.text);
    const present = pieces.filter((piece) => piece.kind !== "removed");
    const marked = present.map((piece) =>
      piece.kind === "added" ? make("ins", {}, piece.text) : piece.text,
    );
    this.copy.replaceChildren(...marked);
    const tracked = make("span", { className: "text" }, ...trackedChanges(pieces));
    const reset = this.makeResetButton();
    reset.lang = "en";
    this.#tracked = make("div", { className: "edits", ...this.view.model.data.target }, reset, tracked);
    this.element.append(this.#tracked);
  }

  #showDifferences() {
    const { segment, column } = this.ratedText;
    const otherColumns = segment?.texts.toSpliced(column, 1) ?? [];
    const otherTexts = otherColumns.filter((text) => text !== null);
    this.copy.replaceChildren(...markedDifferences(this.text, otherTexts));
  }
}
