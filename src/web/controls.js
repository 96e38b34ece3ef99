// The HTML elements that lie over the painted interface: an unseen button on each control, for
// screen readers and the Tab key, and a real text field wherever the interface has a field.
import {element} from "./engine.js";

/**
 * A rectangle is x, y, width and height in CSS pixels.
 * @typedef {{id: number, label: string, on: boolean, rect: number[]}} Control
 * @typedef {{input: HTMLInputElement, entered: boolean, wanted: boolean}} Field
 */

/** @type {Map<number, HTMLButtonElement>} */
const buttons = new Map();
/** @type {Map<string, Field>} */
const fields = new Map();
let lastControls = "";

/**
 * @param {HTMLElement} target
 * @param {number[]} rect
 */
function place(target, rect) {
    const [left, top, width, height] = rect.map(length => `${length}px`);
    Object.assign(target.style, {left, top, width, height});
}

/** @param {Control[]} controls */
export function showControls(controls) {
    const described = JSON.stringify(controls);
    if (described === lastControls)
        return;
    lastControls = described;
    const gone = new Map(buttons);
    for (const {id, label, on, rect} of controls) {
        const button = buttons.get(id) ??
            element("controls").appendChild(document.createElement("button"));
        buttons.set(id, button);
        gone.delete(id);
        button.setAttribute("aria-label", label);
        if (on || button.hasAttribute("aria-pressed"))
            button.setAttribute("aria-pressed", String(on));
        place(button, rect);
    }
    for (const [id, button] of gone) {
        buttons.delete(id);
        button.remove();
    }
}

/**
 * @param {string} text
 * @param {string} hint
 * @returns {Field}
 */
function createField(text, hint) {
    const input = element("controls").appendChild(document.createElement("input"));
    const field = {input, entered: false, wanted: true};
    Object.assign(input, {value: text, placeholder: hint, spellcheck: false});
    input.autocapitalize = "off";
    input.setAttribute("aria-label", hint);
    input.addEventListener("keydown", ({key, isComposing}) => {
        field.entered = key === "Enter" && !isComposing;
        if (field.entered || key === "Escape")
            element("interface").focus();
    });
    return field;
}

/**
 * Keeps a field in place for this pass over the interface.
 * @param {{name: string, rect: number[], hint: string, text: string, focus: boolean}} wanted
 * @returns {{text: string, editing: boolean, entered: boolean}}
 */
export function editField({name, rect, hint, text, focus}) {
    const field = fields.get(name) ?? createField(text, hint);
    const {input, entered} = field;
    fields.set(name, field);
    Object.assign(field, {entered: false, wanted: true});
    place(input, rect);
    if (focus) {
        input.focus();
        input.select();
    }
    return {text: input.value, editing: document.activeElement === input, entered};
}

/**
 * Removes the fields that the pass did not ask for.
 * @param {boolean} covered whether a menu lies over the fields
 */
export function endFields(covered) {
    for (const [name, field] of fields) {
        field.input.hidden = covered;
        if (!field.wanted) {
            fields.delete(name);
            field.input.remove();
        }
        field.wanted = false;
    }
}

/**
 * Unlike navigator.clipboard, this needs no permission in a notebook's frame.
 * @param {string} text
 */
export function copyText(text) {
    document.addEventListener("copy", event => {
        event.clipboardData?.setData("text/plain", text);
        event.preventDefault();
    }, {once: true});
    document.execCommand("copy");
}
