// Has web-ifc triangulate a product, and says what it could not do.
'use strict';
const {REPRESENTATION} = require('./outline.js');

/** @typedef {import('./model.js').IfcModel} IfcModel */
/** @typedef {import('./outline.js').Product} Product */

/**
 * Triangles of one colour.
 * @typedef {object} Piece
 * @property {Float32Array} points
 * @property {Uint32Array} indices
 * @property {number[]} color sRGB and opacity, from 0 to 1.
 * @property {number[]} matrix Into the model's frame, column by column.
 */

/**
 * @typedef {object} Shape
 * @property {Piece[]} pieces
 * @property {string[]} faults
 */

const PLAIN = [0.8, 0.8, 0.8, 1];
const GLASS = [0.6, 0.75, 0.8, 0.35];

/** Glass that the file makes fully clear is still drawn. */
const LEAST_OPACITY = 0.15;

/** Lines of web-ifc's log that mean no loss: absent attributes, styles, faces with no area,
 * and outlines that touch themselves, which it still fills. */
const HARMLESS = /GetRefArgument|GetColor|ExpressID 0\b|TriangulateBounds|Self intersecting/;

/**
 * Turns a closed surface right side out, if its volume is negative.
 * @param {Float32Array} points
 * @param {Uint32Array} indices
 */
function orient(points, indices) {
    const sum = [0, 0, 0];
    let [volume, area] = [0, 0];
    for (let i = 0; i < indices.length; i += 3) {
        const [a, b, c] = [3 * indices[i], 3 * indices[i + 1], 3 * indices[i + 2]];
        for (let x = 0, y = 1, z = 2; x < 3; x++, y = z, z = x - 1) {
            const normal = (points[b + y] - points[a + y]) * (points[c + z] - points[a + z]) -
                           (points[b + z] - points[a + z]) * (points[c + y] - points[a + y]);
            sum[x] += normal;
            area += Math.abs(normal);
            volume += normal * points[a + x];
        }
    }
    if (volume < 0 && Math.hypot(...sum) < 1e-3 * area)
        for (let i = 0; i < indices.length; i += 3)
            [indices[i + 1], indices[i + 2]] = [indices[i + 2], indices[i + 1]];
}

/**
 * @param {any[]} representation
 * @returns {boolean}
 */
function isBody([, identifier]) {
    return /^(Body|Facetation)/i.test(identifier ?? 'Body');
}

class ShapeReader {
    /** @param {IfcModel} model */
    constructor(model) {
        this.model = model;
        /** The IfcIndexedColourMap of each face set that has one. */
        this.colorMaps = new Map(
            model.all('IfcIndexedColourMap').map(id => [model.attributes(id)[0], id]));
        /** The products that have openings, which may cut away a whole item or join several. */
        this.voided = new Set(model.all('IfcRelVoidsElement').map(id => model.attributes(id)[4]));
        this.textured =
            new Set(model.all('IfcIndexedTextureMap').map(id => model.attributes(id)[1]));
    }

    /**
     * @param {Product} product
     * @returns {Shape}
     */
    read(product) {
        const {model} = this;
        const bodies = this.representationsOf(product);
        /** @type {Shape} */
        const shape = {pieces: [], faults: []};
        if (bodies.length === 0)
            return shape;
        const drawn = new Set();
        model.takeLog();
        model.api.StreamMeshes(model.handle, [product.id], ({geometries}) => {
            for (let i = 0; i < geometries.size(); i++)
                drawn.add(this.addGeometry(shape, product, geometries.get(i)));
        });
        const complaint = model.takeLog().find(line => !HARMLESS.test(line));
        const lost = this.voided.has(product.id) ? undefined : this.findLost(bodies, drawn);
        const reason = complaint ? this.explain(complaint)
                                 : lost && `the IFC engine makes no surface of an ${lost}`;
        if (shape.pieces.length > 0 && reason)
            shape.faults.push(`perhaps drawn wrongly or in part, as ${reason}`);
        else if (shape.pieces.length === 0)
            shape.faults.push(...this.explainAbsence(product, bodies, reason));
        return {...shape, faults: [...new Set(shape.faults)]};
    }

    /**
     * The attributes of each of a solid product's representations.
     * @param {Product} product
     * @returns {any[][]}
     */
    representationsOf(product) {
        const {model} = this;
        const [, , all] = model.attributes(model.attributes(product.id)[REPRESENTATION]);
        /** @type {number[]} */
        const solid = product.isSolid && all || [];
        return solid.map(id => model.attributes(id));
    }

    /**
     * @param {Shape} shape
     * @param {Product} product
     * @param {import('web-ifc').PlacedGeometry} placed
     * @returns {number} The item that was drawn, or 0.
     */
    addGeometry(shape, product, placed) {
        const {api, handle} = this.model;
        const id = placed.geometryExpressID;
        const found = api.GetGeometry(handle, id);
        const vertices = api.GetVertexArray(found.GetVertexData(), found.GetVertexDataSize());
        const indices = api.GetIndexArray(found.GetIndexData(), found.GetIndexDataSize());
        found.delete();
        const points = vertices.filter((_, i) => i % 6 < 3);
        const {x, y, z, w} = placed.color;
        const plain = product.name.startsWith('IfcWindow') ? GLASS : PLAIN;
        const color = placed.hasColor ? [x, y, z, Math.max(w, LEAST_OPACITY)] : plain;
        if (this.textured.has(id))
            shape.faults.push('drawn without textures, which are not read from IFC');
        if (indices.length === 0)
            return 0;
        if (this.followsAlignment(id))
            shape.faults.push('swept along an alignment, which the IFC engine may end 2 m too far');
        orient(points, indices);
        const whole = {points, indices, color, matrix: placed.flatTransformation};
        shape.pieces.push(...this.colorMaps.has(id) ? this.colorFaces(whole, id, shape) : [whole]);
        return id;
    }

    /**
     * @param {number} id
     * @returns {boolean}
     */
    followsAlignment(id) {
        const {model} = this;
        const kind = /(SectionedSolid)|ReferenceSwept/.exec(model.type(id));
        const directrix = kind ? model.type(model.attributes(id)[kind[1] ? 0 : 2]) : '';
        return /GradientCurve|SegmentedReferenceCurve/.test(directrix);
    }

    /**
     * The type of a solid in the bodies that web-ifc has passed over in silence, if there is one.
     * @param {any[][]} representations
     * @param {Set<number>} drawn
     * @returns {string | undefined}
     */
    findLost(representations, drawn) {
        const items = representations.filter(isBody).flatMap(body => body[3] ?? []);
        const {model} = this;
        // A CSG solid is drawn under the number of its tree's root.
        const lost = items
            .map(id => model.type(id) === 'IfcCsgSolid' ? model.attributes(id)[0] : id)
            .filter(id => !drawn.has(id)).map(id => model.type(id));
        return lost.find(type => /Solid|Brep|FaceSet|Boolean|Sectioned|Network/.test(type));
    }

    /**
     * Splits a face set by the colours that its colour map gives to its faces.
     * @param {Piece} whole
     * @param {number} id
     * @param {Shape} shape
     * @returns {Piece[]}
     */
    colorFaces(whole, id, shape) {
        const [, opacity, list, choices] = this.model.attributes(this.colorMaps.get(id));
        const [colors] = this.model.attributes(list);
        /** @type {number[]} */
        const used = [...new Set(choices)];
        const paired = 3 * choices.length === whole.indices.length;
        if (!paired && used.length > 1)
            shape.faults.push('drawn in one colour, as the IFC engine does not keep faces apart');
        const alpha = Math.max(opacity ?? 1, LEAST_OPACITY);
        const choiceAt = (/** @type {number} */ corner) => choices[Math.floor(corner / 3)];
        return used.slice(0, paired ? undefined : 1).map(choice => ({
            ...whole,
            indices: whole.indices.filter((_, i) => !paired || choiceAt(i) === choice),
            color: [...colors[choice - 1] ?? PLAIN.slice(0, 3), alpha],
        }));
    }

    /**
     * Names the entity in one of web-ifc's complaints by its type, which is alike for many.
     * @param {string} line
     * @returns {string}
     */
    explain(line) {
        const [, words, id] = /([^\]]*?) *(\d*)$/.exec(line) ?? [];
        const type = this.model.type(Number(id));
        if (type && /unexpected .* type/.test(words))
            return `the IFC engine does not read an ${type}`;
        if (id && !type)
            return 'the file lacks an entity that the shape refers to';
        return `the IFC engine reports "${words.trim()}"`;
    }

    /**
     * A whole, such as a stair, may have only an axis or a box, and be drawn by its parts.
     * @param {Product} product
     * @param {any[][]} representations
     * @param {string | undefined} reason
     * @returns {string[]}
     */
    explainAbsence(product, representations, reason) {
        const body = representations.find(isBody);
        const item = this.model.type((body ?? representations[0])[3]?.[0]) || 'shape';
        if (body)
            return [`left out, as ${reason ?? `the IFC engine makes no surface of an ${item}`}`];
        return product.hasParts ? [] : [`left out, as the shape is only an ${item}, and no solid`];
    }
}

module.exports = {ShapeReader};
