// Reads where an IFC model lies on a map grid.
'use strict';

/** @typedef {import('./model.js').IfcModel} IfcModel */

/**
 * The same as sp_map_conversion.
 * @typedef {object} MapConversion
 * @property {string} crs
 * @property {number[]} origin Easting, northing and height, in the grid's unit.
 * @property {number[]} xAxis How far east and north one metre along the model's X goes, likewise.
 * @property {number} rise How far one metre goes up, likewise.
 */

/** @type {Record<string, number>} */
const PREFIXES = {MILLI: 1e-3, CENTI: 1e-2, DECI: 0.1, KILO: 1e3};

/** No grid's coordinates are larger, in metres. */
const FARTHEST = 7e7;

/**
 * @param {IfcModel} model
 * @param {number | undefined} unit
 * @returns {number} NaN unless the unit is a length.
 */
function metresIn(model, unit) {
    const attributes = model.attributes(unit);
    const kind = attributes.indexOf('LENGTHUNIT'); // web-ifc may drop the attribute before it
    if (kind < 0)
        return NaN;
    if (model.type(unit) === 'IfcSIUnit')
        return PREFIXES[attributes[kind + 1]] ?? 1;
    const [value, base] = model.attributes(attributes[kind + 2]);
    return base === unit ? NaN : Number(value) * metresIn(model, base);
}

/**
 * The metres in the unit of the file's lengths.
 * @param {IfcModel} model
 * @returns {number}
 */
function projectUnit(model) {
    const [units] = model.attributes(model.attributes(model.all('IfcProject')[0])[8]);
    return (units ?? []).map((/** @type {number} */ id) => metresIn(model, id)).find(Boolean) ?? 1;
}

/**
 * Exporters disagree on whether the scale converts the unit, and which way. So the units are taken
 * from the file, and the scale counts only as the grid's own, which is near 1.
 * @param {number} scale
 * @param {number} ratio The file's unit over the map's.
 * @returns {number}
 */
function gridScale(scale, ratio) {
    return [scale / ratio, scale, scale * ratio].find(each => Math.abs(each - 1) < 0.02) ?? 1;
}

/**
 * IFC 2x3 has no map conversion, and by convention keeps one in two property sets.
 * @param {IfcModel} model
 * @param {string} name
 * @returns {Record<string, any>}
 */
function propertySet(model, name) {
    const found = model.all('IfcPropertySet').map(id => model.attributes(id))
                      .find(set => String(set[2]).toLowerCase() === name);
    const properties = (found?.[4] ?? []).map((/** @type {number} */ id) => model.attributes(id));
    return Object.fromEntries(properties.map((/** @type {any[]} */ each) => [each[0], each[2]]));
}

/**
 * The grid's name; the metres in its unit, NaN if unstated or Infinity for degrees; and then the
 * attributes of an IfcMapConversion from Eastings on.
 * @param {IfcModel} model
 * @returns {any[] | undefined}
 */
function statedConversion(model) {
    if (model.api.GetModelSchema(model.handle).toUpperCase().startsWith('IFC2X')) {
        const set = propertySet(model, 'epset_mapconversion');
        const name = propertySet(model, 'epset_projectedcrs').Name;
        return 'Eastings' in set
                   ? [name, NaN, set.Eastings, set.Northings, set.OrthogonalHeight,
                      set.XAxisAbscissa, set.XAxisOrdinate, set.Scale]
                   : undefined;
    }
    const [, target, ...numbers] = model.attributes(model.all('IfcCoordinateOperation')[0]);
    const grid = model.attributes(target);
    if (model.type(target) === 'IfcGeographicCRS')
        return [grid[0], Infinity, ...numbers];
    return target ? [grid[0], metresIn(model, grid[6]), ...numbers] : undefined;
}

/**
 * A grid is in feet if the map's unit is; otherwise it is in metres. Where the file gives the map
 * no unit, the standard has the project's, but many exporters write metres.
 * @param {IfcModel} model
 * @returns {MapConversion | undefined}
 */
function mapConversionOf(model) {
    const stated = statedConversion(model);
    if (!stated)
        return undefined;
    const crs = String(stated[0] ?? '');
    const [statedUnit, east, north, height, along, across, scale] =
        stated.slice(1).map(each => Number(each ?? NaN));
    const own = projectUnit(model);
    const isFeet = (/** @type {number} */ metres) => Math.abs(metres - 0.3048) < 1e-5;
    if (statedUnit === Infinity)
        return {crs, origin: [east, north, (height || 0) * own], xAxis: [0, 0], rise: 1};
    const unit = statedUnit || (isFeet(own) || Math.hypot(east, north) > FARTHEST ? own : 1);
    const gridUnit = isFeet(unit) ? unit : 1;
    const angle = Math.atan2(across || 0, along || 0);
    const length = gridScale(scale, own / unit) / gridUnit;
    return {
        crs,
        origin: [east, north, height || 0].map(each => each * unit / gridUnit),
        xAxis: [length * Math.cos(angle), length * Math.sin(angle)],
        rise: 1 / gridUnit,
    };
}

module.exports = {mapConversionOf, projectUnit};
