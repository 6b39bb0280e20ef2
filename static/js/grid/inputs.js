/** The inputs that the entry takes, and the groups of them that it treats alike. */

/**
 * @import {MarkCommand} from "../spans/marker.js"
 * @import {Cell} from "./model.js"
 * @import {MOVES} from "./moves.js"
 *
 * @typedef {"submit" | "leaveGrid" | "differences" | "layout" | "read" | "guidelines" | "keys"} Request What only the page can do.
 * @typedef {"digit" | "point" | "stray" | "almostTop" | "secondDecimal" | "editScore" | "setScore"} ScoreAction
 * @typedef {"repeat" | "top" | "same" | "paste" | "clear" | "backspace" | "undo" | "redo" | "undoOverwrite"} Shortcut
 * @typedef {"edit" | "comment" | "reset" | "openText" | "leaveText"} TextAction
 * @typedef {keyof typeof MOVES | "goTo" | "next" | "enter" | "enterUp" | "escape"} MoveAction
 * @typedef {"mark" | "noErrors" | "keepMarks"} MarkAction
 * @typedef {Request | ScoreAction | MarkAction | Shortcut | TextAction | MoveAction} Action
 *
 * @typedef {object} Input
 * @property {Action} action
 * @property {string} [character] What was typed, if the input is a character.
 * @property {Cell} [cell] What was pointed at.
 * @property {MarkCommand} [command]
 * @property {string} [field] The text to open.
 * @property {string} [text] What is pasted, or the whole score that a control such as a slider sets.
 */

/** @type {Action[]} */
export const PAGE_ACTIONS = ["differences", "layout", "read", "guidelines", "keys"];
/** @type {Action[]} Those that leave a score that is being typed as it is. */
export const ASIDE = [...PAGE_ACTIONS, "leaveText"];
/** @type {Action[]} What follows them is text, and must reach its box even while a score is refused. */
export const OPENING = ["edit", "comment", "openText"];
/** @type {Action[]} Those that leave a text open. */
export const WITHIN_TEXT = [...PAGE_ACTIONS, "reset", "undoOverwrite"];
/** @type {Action[]} Those that a closed sheet still takes, besides the moves. */
export const READING = [...ASIDE, ...OPENING, "goTo", "next", "enter", "enterUp", "escape"];
/** @type {Action[]} Those that can be typed again one cell earlier, when a digit turns out to be a decimal. */
export const REPLAYABLE = ["digit", "repeat", "top", "next", "enter"];
