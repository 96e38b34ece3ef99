// Writes parts and their pieces as binary glTF. Equal pieces share one mesh.
'use strict';
const {createHash} = require('node:crypto');

/** @typedef {import('./outline.js').Product} Product */
/** @typedef {import('./shapes.js').Piece} Piece */
/** @typedef {{pivot: number[], children: number[]}} Parent */

const [UNSIGNED_INT, FLOAT] = [5125, 5126];

/**
 * @param {number} srgb
 * @returns {number}
 */
function linear(srgb) {
    return srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4;
}

/**
 * @param {string} kind
 * @param {number[]} numbers Each is written in four bytes.
 * @returns {Buffer[]}
 */
function header(kind, ...numbers) {
    const bytes = Buffer.alloc(4 * numbers.length);
    numbers.forEach((number, i) => bytes.writeUInt32LE(number, 4 * i));
    return kind === 'glTF' ? [Buffer.from(kind), bytes] : [bytes, Buffer.from(kind)];
}

class GlbWriter {
    constructor() {
        /** @type {Record<string, object[]>} */
        this.lists = {nodes: [], meshes: [], materials: [], accessors: [], bufferViews: []};
        /** @type {Map<string, number>} */
        this.known = new Map();
        /** @type {Map<number, Parent>} By the product's id, with 0 for the scene. */
        this.parents = new Map([[0, {pivot: [0, 0, 0], children: []}]]);
        /** @type {Buffer[]} */
        this.data = [];
        this.length = 0;
    }

    isEmpty() {
        return this.length === 0;
    }

    /**
     * Gives an entry's index in a list, which holds equal entries once.
     * @param {string} list
     * @param {object} entry
     * @returns {number}
     */
    indexOf(list, entry) {
        const key = list + JSON.stringify(entry);
        const index = this.known.get(key) ?? this.lists[list].push(entry) - 1;
        this.known.set(key, index);
        return index;
    }

    /**
     * @param {Float32Array | Uint32Array} numbers Points, or indices.
     * @returns {number}
     */
    accessor(numbers) {
        const bytes = Buffer.from(numbers.buffer, numbers.byteOffset, numbers.byteLength);
        const digest = createHash('sha256').update(bytes).digest('hex');
        const byteOffset = this.known.get(digest) ?? this.length;
        if (byteOffset === this.length) {
            this.known.set(digest, byteOffset);
            this.data.push(bytes);
            this.length += bytes.length;
        }
        const bufferView =
            this.indexOf('bufferViews', {buffer: 0, byteOffset, byteLength: bytes.length});
        const layout = numbers instanceof Float32Array
                           ? {componentType: FLOAT, type: 'VEC3', count: numbers.length / 3}
                           : {componentType: UNSIGNED_INT, type: 'SCALAR', count: numbers.length};
        return this.indexOf('accessors', {bufferView, ...layout});
    }

    /**
     * @param {Piece} piece
     * @returns {number}
     */
    mesh({points, indices, color}) {
        const isGlass = color[3] < 1;
        const material = this.indexOf('materials', {
            alphaMode: isGlass ? 'BLEND' : 'OPAQUE',
            pbrMetallicRoughness: {
                baseColorFactor: [...color.slice(0, 3).map(linear), color[3]],
                roughnessFactor: isGlass ? 0.15 : 0.7,
                metallicFactor: 0,
            },
        });
        const attributes = {POSITION: this.accessor(points)};
        const primitive = {attributes, indices: this.accessor(indices), material};
        return this.indexOf('meshes', {primitives: [primitive]});
    }

    /**
     * A part is a named node at its pivot, with an unnamed node for each piece.
     * @param {Product} product
     * @param {Piece[]} pieces
     */
    addPart({id, name, parent, pivot}, pieces) {
        const {nodes} = this.lists;
        const children = pieces.map(piece => nodes.push({
            mesh: this.mesh(piece),
            matrix: piece.matrix.map((number, i) => number - (pivot[i - 12] ?? 0)),
        }) - 1);
        const above = /** @type {Parent} */ (this.parents.get(parent));
        const translation = pivot.map((number, i) => number - above.pivot[i]);
        above.children.push(nodes.push({name, translation, children}) - 1);
        this.parents.set(id, {pivot, children});
    }

    /**
     * @param {object} extras
     * @returns {Buffer[]} The file's bytes.
     */
    finish(extras) {
        const json = Buffer.from(JSON.stringify({
            asset: {version: '2.0'},
            scenes: [{nodes: this.parents.get(0)?.children}],
            buffers: [{byteLength: this.length}],
            ...this.lists,
            extras,
        }));
        const text = Buffer.concat([json, Buffer.alloc(-json.length & 3, ' ')]);
        return [
            ...header('glTF', 2, 28 + text.length + this.length),
            ...header('JSON', text.length), text,
            ...header('BIN\0', this.length), Buffer.concat(this.data),
        ];
    }
}

module.exports = {GlbWriter};
