/** Post-edits and comments: texts that are typed in place. */

import { make } from "../dom.js";
import { changes } from "../text/diff.js";
import { editable, showIn, typedText } from "../text/editable.js";
import { markedDifferences, trackedChanges } from "../text/marks.js";

/**
 * @import {Version} from "./model.js"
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
    this.area.addEventListener("input", () => this.#typed());
    this.area.addEventListener("blur", () => (this.#step = null));
  }

  get text() {
    return String(this.view.values.get(this.field) ?? this.untouched);
  }

  #typed() {
    const text = typedText(this.area);
    this.#step = this.view.history.change([[this.field, text === this.untouched ? null : text]], this.#step);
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
   * @param {Version} version
   * @param {() => HTMLElement} makeResetButton
   */
  constructor(view, version, makeResetButton) {
    super(view, version.editField, version.text, view.model.data.target);
    this.version = version;
    this.makeResetButton = makeResetButton;
    this.element = make("div", {}, this.box);
    this.show();
  }

  show() {
    const { text, version } = this;
    showIn(this.area, this.text);
    this.#tracked?.remove();
    if (text !== version.text) {
      const pieces = changes(version.text, text);
      const present = pieces.filter((piece) => piece.kind !== "removed");
      this.copy.replaceChildren(
        ...present.map((piece) => (piece.kind === "added" ? make("ins", {}, piece.text) : piece.text)),
      );
      const tracked = make("span", { className: "text" }, ...trackedChanges(pieces));
      const reset = Object.assign(this.makeResetButton(), { lang: "en" });
      this.#tracked = make("div", { className: "edits", ...this.view.model.data.target }, reset, tracked);
      this.element.append(this.#tracked);
    } else if (this.marksDifferences) {
      const others = version.segment?.texts.filter((_, column) => column !== version.column) ?? [];
      this.copy.replaceChildren(
        ...markedDifferences(
          text,
          others.filter((other) => other !== null),
        ),
      );
    } else {
      this.copy.textContent = text;
    }
  }
}
