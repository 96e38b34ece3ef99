// Restates the entities that web-ifc misreads, in forms that it reads right.
'use strict';
const {reference} = require('./model.js');

/** @typedef {import('./model.js').IfcModel} IfcModel */

/**
 * A second or third scale that is left out equals the first, and web-ifc takes it to be 1.
 * @param {IfcModel} model
 */
function stateScales(model) {
    const type = 'IfcCartesianTransformationOperator3DnonUniform';
    for (const id of model.all(type)) {
        const [x, y, origin, scale, z, second, third] = model.attributes(id);
        if (scale !== null && (second === null || third === null))
            model.write(type, [
                reference(x), reference(y), reference(origin), scale, reference(z),
                second ?? scale, third ?? scale,
            ], id);
    }
}

/**
 * A straight grid axis, moved sideways by `offset`, as a point and a unit direction.
 * @param {IfcModel} model
 * @param {number} axis
 * @param {number} offset
 * @returns {number[] | undefined}
 */
function straightAxis(model, axis, offset) {
    const [, curve, sameSense] = model.attributes(axis);
    const [listed] = model.attributes(curve);
    const points = model.type(curve) === 'IfcIndexedPolyCurve' ? model.attributes(listed)[0]
                   : model.type(curve) === 'IfcPolyline'
                       ? listed.map((/** @type {number} */ id) => model.attributes(id)[0])
                       : [];
    if (points.length !== 2)
        return undefined;
    const [[x, y], [toX, toY]] = points;
    const length = Math.hypot(toX - x, toY - y) * (sameSense === false ? -1 : 1);
    const [alongX, alongY] = [(toX - x) / length, (toY - y) / length];
    return [x - offset * alongY, y + offset * alongX, alongX, alongY];
}

/**
 * Where two straight axes of a grid cross, and the direction of the first.
 * @param {IfcModel} model
 * @param {number} intersection
 * @returns {{point: number[], along: number[]} | undefined}
 */
function crossing(model, intersection) {
    const [axes, offsets] = model.attributes(intersection);
    const [a, b] = [0, 1].map(i => straightAxis(model, axes?.[i], offsets?.[i] ?? 0));
    if (!a || !b)
        return undefined;
    const t = ((b[0] - a[0]) * b[3] - (b[1] - a[1]) * b[2]) / (a[2] * b[3] - a[3] * b[2]);
    const point = [a[0] + t * a[2], a[1] + t * a[3], offsets?.[2] ?? 0];
    return Number.isFinite(t) ? {point, along: [a[2], a[3]]} : undefined;
}

/**
 * @param {IfcModel} model
 * @param {number} toward A direction, or another crossing of the grid.
 * @param {number[]} from
 * @returns {number[] | undefined}
 */
function directionTo(model, toward, from) {
    return model.type(toward) === 'IfcDirection'
               ? model.attributes(toward)[0]
               : crossing(model, toward)?.point.map((x, i) => x - from[i]);
}

/**
 * web-ifc puts all that is placed on a grid at the origin. A placement on a curved axis stays as it
 * is, and so gets a warning.
 * @param {IfcModel} model
 */
function resolveGridPlacements(model) {
    const grids = model.all('IfcGrid').map(id => model.attributes(id));
    for (const id of model.all('IfcGridPlacement')) {
        const [location, toward] = model.attributes(id).slice(-2);
        const found = crossing(model, location);
        const along = found && (toward ? directionTo(model, toward, found.point) : found.along);
        const axis = model.attributes(location)[0]?.[0];
        const grid = grids.find(each => each.slice(7, 10).flat().includes(axis));
        if (!found || !along || !grid)
            continue;
        const frame = model.write('IfcAxis2Placement3D', [
            reference(model.write('IfcCartesianPoint', [found.point])),
            reference(model.write('IfcDirection', [[0, 0, 1]])),
            reference(model.write('IfcDirection', [[along[0], along[1], 0]])),
        ]);
        model.write('IfcLocalPlacement', [reference(grid[5]), reference(frame)], id);
    }
}

/**
 * @param {IfcModel} model
 */
function repair(model) {
    stateScales(model);
    resolveGridPlacements(model);
}

module.exports = {repair};
