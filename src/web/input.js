// Turns the browser's mouse, key and touch events into the interface's input events.
import {element} from "./engine.js";

/**
 * The pointer, in CSS pixels, and the keys after a change. `flags` has the bits below.
 * @typedef {{time: number, x: number, y: number, flags: number, wheel: number, key: number,
 *            released: number}} Input
 */

// view.c has the same bits. The first three are those of PointerEvent.buttons.
const LEFT = 1, RIGHT = 2, BUTTONS = 7, WITH_SHIFT = 8, WITH_CONTROL = 16, BY_TOUCH = 32;
const KEY_WAS_USED = 1, WANTS_FULLSCREEN = 2;

// In the order of sp_key. The browser keeps Tab, F5, F11 and F12.
const NAMED_KEYS = ["", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "PageUp", "PageDown",
    "Home", "End", "", "Delete", "Backspace", "Enter", "Escape", "F1", "F3"];

const ZOOM_A_NOTCH = 0.82; // as in viewport.c, so that the site stays under a pinch's fingers
const AWAY = {x: -1, y: -1};

const surface = element("interface");
const pointer = {...AWAY, flags: 0};
/** @type {Map<number, {x: number, y: number}>} */
const fingers = new Map();
/** @type {Map<string, number>} The keys that are down, by their places on the keyboard. */
const heldKeys = new Map();
/** @type {(input: Input) => number} */
let deliver = () => 0;

/**
 * @param {Event} event
 * @param {Partial<typeof pointer>} change
 * @param {Partial<Input>} [once] what holds for this event alone
 * @returns {boolean} whether the interface has a use for the key
 */
function send(event, change, once) {
    Object.assign(pointer, change);
    const answer =
        deliver({time: event.timeStamp, ...pointer, wheel: 0, key: 0, released: 0, ...once});
    if (answer & WANTS_FULLSCREEN && document.fullscreenElement)
        document.exitFullscreen();
    else if (answer & WANTS_FULLSCREEN)
        document.documentElement.requestFullscreen();
    return (answer & KEY_WAS_USED) > 0;
}

/**
 * Windows reports AltGr, which types [ and ] on many keyboards, as Ctrl and Alt.
 * @param {MouseEvent | KeyboardEvent} event
 * @returns {number}
 */
function modifiersOf({shiftKey, ctrlKey, metaKey, altKey}) {
    return (shiftKey ? WITH_SHIFT : 0) | ((ctrlKey || metaKey) && !altKey ? WITH_CONTROL : 0);
}

/**
 * @param {MouseEvent} event
 * @param {number} [wheel]
 */
function sendMouse(event, wheel = 0) {
    const flags = event.buttons & BUTTONS | modifiersOf(event);
    send(event, {x: event.clientX, y: event.clientY, flags}, {wheel});
}

/** @returns {{x: number, y: number, spread: number}} */
function pinch() {
    const [a, b] = fingers.values();
    const spread = Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));
    return {x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread};
}

/**
 * One finger is the left button. Two are the right button, with the wheel and Ctrl, and so pan and
 * zoom the picture, the timeline and the charts alike.
 * @param {PointerEvent} event
 */
function moveFinger(event) {
    const before = fingers.size === 2 ? pinch().spread : 0;
    const at = {x: event.clientX, y: event.clientY};
    fingers.set(event.pointerId, at);
    if (fingers.size === 1) {
        send(event, {...at, flags: BY_TOUCH | LEFT});
        return;
    }
    const {x, y, spread} = pinch();
    const wheel = before ? Math.log(before / spread) / Math.log(ZOOM_A_NOTCH) : 0;
    send(event, {x, y, flags: BY_TOUCH | RIGHT | WITH_CONTROL}, {wheel});
}

/**
 * The gesture ends with the first finger to lift. A finger that is left does nothing more.
 * @param {PointerEvent} event
 */
function liftFinger(event) {
    fingers.clear();
    if (event.type === "pointercancel") // a pinch's release is no click
        send(event, {flags: BY_TOUCH | RIGHT});
    send(event, {flags: BY_TOUCH});
    send(event, AWAY);
}

/** @param {PointerEvent} event */
function onPointer(event) {
    const begins = event.type === "pointerdown";
    const known = fingers.has(event.pointerId);
    if (begins) {
        surface.focus({preventScroll: true});
        surface.setPointerCapture(event.pointerId);
    }
    if (event.pointerType !== "touch")
        sendMouse(event);
    else if (begins ? fingers.size < 2 : known && event.type === "pointermove")
        moveFinger(event);
    else if (known)
        liftFinger(event);
}

/**
 * In a notebook, the wheel scrolls the notebook until the player has been clicked.
 * @param {WheelEvent} event
 */
function onWheel(event) {
    if (window.parent !== window && !document.hasFocus())
        return;
    event.preventDefault();
    const distance = event.deltaY || (event.shiftKey ? event.deltaX : 0);
    const isPinch = event.ctrlKey && Math.abs(distance) < 50; // as a touchpad reports one
    const notch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? (isPinch ? 20 : 100) : 3;
    sendMouse(event, -distance / notch);
}

/**
 * A layout with another script has no R or [ to type, so the key's place counts instead.
 * @param {KeyboardEvent} event
 * @returns {number} an sp_key, or 0
 */
function keyOf({key, code, altKey}) {
    if (key.length !== 1)
        return altKey ? 0 : Math.max(0, NAMED_KEYS.indexOf(key));
    if (key <= "~")
        return key.toLowerCase().charCodeAt(0);
    const byPlace = {BracketLeft: "[", BracketRight: "]", Comma: ",", Period: "."}[code] ??
        /^Key(\w)$/.exec(code)?.[1].toLowerCase();
    return key > "\u024F" && byPlace ? byPlace.charCodeAt(0) : 0;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    const {target, code} = event;
    const flags = pointer.flags & (BUTTONS | BY_TOUCH) | modifiersOf(event);
    const pressesButton = target instanceof HTMLButtonElement && [" ", "Enter"].includes(event.key);
    if (event.type === "keyup") {
        send(event, {flags}, {released: heldKeys.get(code) ?? 0});
        heldKeys.delete(code);
    } else if (!(target instanceof HTMLInputElement || pressesButton)) {
        heldKeys.set(code, keyOf(event));
        if (send(event, {flags}, {key: keyOf(event)}))
            event.preventDefault();
    }
}

/** @param {Event} event */
function releaseKeys(event) {
    heldKeys.forEach(released => send(event, {flags: 0}, {released}));
    heldKeys.clear();
}

/**
 * A screen reader or a key has pressed one of the unseen buttons.
 * @param {MouseEvent} event
 */
function onButton(event) {
    if (!(event.target instanceof HTMLButtonElement))
        return;
    const {x, y, width, height} = event.target.getBoundingClientRect();
    send(event, {x: x + Math.min(width / 2, 60), y: y + height / 2, flags: LEFT});
    send(event, {flags: 0});
    send(event, AWAY);
}

/** @param {(input: Input) => number} handler gives the bits that sp_web_event gives */
export function listen(handler) {
    deliver = handler;
    for (const type of /** @type {const} */ (["down", "move", "up", "cancel"]))
        surface.addEventListener(`pointer${type}`, onPointer);
    surface.addEventListener("pointerleave", event => fingers.size || send(event, AWAY));
    surface.addEventListener("wheel", onWheel, {passive: false});
    // The click that follows a tap would take the focus from a field that the tap has opened.
    for (const type of ["contextmenu", "touchend"])
        surface.addEventListener(type, event => event.cancelable && event.preventDefault());
    addEventListener("keydown", onKey);
    addEventListener("keyup", onKey);
    addEventListener("blur", releaseKeys);
    element("controls").addEventListener("click", onButton);
    // The interface itself moves the focus, and must end its pass before it hears of that.
    for (const type of ["input", "focusin", "focusout"])
        element("controls").addEventListener(type, event => queueMicrotask(() => send(event, {})));
}
