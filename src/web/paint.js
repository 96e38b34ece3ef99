// Paints the interface's shapes and text, as draw_list.c lists them, on a 2D canvas.
import {element} from "./engine.js";

/** @typedef {import("./controls.js").Control} Control */

const [FILL, OUTLINE, DISC, RING, LINE, POLYGON, TEXT, CLIP, UNCLIP, CONTROL] = Array(10).keys();

// The shares of a line's height that are the font's size, and that lie over its baseline.
const FONT_SIZE = 0.86, ASCENT = 0.79;
const FAMILY = 'Roboto, "Segoe UI", system-ui, sans-serif';

const canvas = /** @type {HTMLCanvasElement} */ (element("interface"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const ruler = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d"));
let rulerFont = "";

/**
 * @param {number} height
 * @param {number} strong
 * @returns {string}
 */
function fontOf(height, strong) {
    return `${strong ? 500 : 400} ${height * FONT_SIZE}px ${FAMILY}`;
}

/**
 * @param {number} height
 * @param {number} strong
 * @param {string} text
 * @returns {number}
 */
export function textWidth(height, strong, text) {
    const font = fontOf(height, strong);
    if (font !== rulerFont)
        ruler.font = rulerFont = font;
    return ruler.measureText(text).width;
}

/**
 * @param {number} color red in the low byte, alpha in the high
 * @returns {string}
 */
function styleOf(color) {
    const alpha = (color >>> 24) / 255;
    return `rgba(${color & 255},${color >>> 8 & 255},${color >>> 16 & 255},${alpha})`;
}

/**
 * @param {Float64Array} numbers x, y, width, height and the corners' radius
 * @param {number} inset
 */
function traceBox([x, y, width, height, rounding], inset) {
    const radius = Math.max(0, Math.min(rounding, width / 2, height / 2) - inset);
    const [left, right] = [x + inset, x + width - inset];
    const [top, bottom] = [y + inset, y + height - inset];
    if (radius === 0) {
        pen.rect(left, top, right - left, bottom - top);
        return;
    }
    pen.moveTo(left + radius, top);
    pen.arcTo(right, top, right, bottom, radius);
    pen.arcTo(right, bottom, left, bottom, radius);
    pen.arcTo(left, bottom, left, top, radius);
    pen.arcTo(left, top, right, top, radius);
    pen.closePath();
}

/** @param {Float64Array} points */
function tracePoints(points) {
    for (let i = 0; i < points.length; i += 2)
        pen.lineTo(points[i], points[i + 1]);
}

/** @param {number} color */
function fill(color) {
    pen.fillStyle = styleOf(color);
    pen.fill();
}

/**
 * @param {number} color
 * @param {number} width
 */
function stroke(color, width) {
    pen.strokeStyle = styleOf(color);
    pen.lineWidth = width;
    pen.stroke();
}

/** @type {Record<number, (numbers: Float64Array, textAt: (offset: number) => string) => void>} */
const painters = {
    [FILL](numbers) {
        traceBox(numbers.subarray(1), 0);
        fill(numbers[0]);
    },
    [OUTLINE](numbers) {
        traceBox(numbers.subarray(1), numbers[6] / 2);
        stroke(numbers[0], numbers[6]);
    },
    [DISC]([color, radius, x, y]) {
        pen.arc(x, y, Math.abs(radius), 0, 2 * Math.PI);
        fill(color);
    },
    [RING]([color, radius, width, x, y]) {
        pen.arc(x, y, Math.abs(radius), 0, 2 * Math.PI);
        stroke(color, width);
    },
    [LINE](numbers) {
        tracePoints(numbers.subarray(3));
        if (numbers[1])
            pen.closePath();
        stroke(numbers[0], numbers[2]);
    },
    [POLYGON](numbers) {
        tracePoints(numbers.subarray(1));
        fill(numbers[0]);
    },
    [TEXT]([color, height, strong, text, x, y], textAt) {
        pen.font = fontOf(height, strong);
        pen.fillStyle = styleOf(color);
        pen.fillText(textAt(text), x, y + Math.round(height * ASCENT));
    },
    [CLIP]([x, y, width, height]) {
        pen.save();
        pen.rect(x, y, width, height);
        pen.clip();
    },
    [UNCLIP]() {
        pen.restore();
    },
};

/**
 * The canvas has all the screen's pixels, though the picture under it may have fewer.
 * @param {number} scale the commands' pixels in a CSS pixel
 */
function clear(scale) {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(
        length => Math.max(1, Math.round(length * devicePixelRatio)));
    if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, {width, height});
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.scale(devicePixelRatio / scale, devicePixelRatio / scale);
    pen.lineJoin = "round";
}

/**
 * @param {Float64Array} commands
 * @param {(offset: number) => string} textAt
 * @param {number} scale the commands' pixels in a CSS pixel
 * @returns {Control[]} the controls that were drawn
 */
export function paint(commands, textAt, scale) {
    /** @type {Control[]} */
    const controls = [];
    clear(scale);
    for (let at = 0; at < commands.length; at += 2 + commands[at + 1]) {
        const numbers = commands.subarray(at + 2, at + 2 + commands[at + 1]);
        if (commands[at] === CONTROL) {
            const [id, label, on, ...rect] = numbers;
            controls.push({id, label: textAt(label), on: on > 0, rect: rect.map(n => n / scale)});
        } else {
            pen.beginPath();
            painters[commands[at]](numbers, textAt);
        }
    }
    return controls;
}
