// An IFC file that is open in web-ifc, and the reading of its entities.
'use strict';
const fs = require('node:fs');
const zlib = require('node:zlib');

/** @type {string[]} What web-ifc has logged to the console, which it looks up as it loads. */
const log = [];
console.log = console.warn = console.error = (...words) => void log.push(words.join(' '));
const WebIfc = require('web-ifc');

/** A circle of 1 m radius is then drawn within 5 mm. */
const CIRCLE_SEGMENTS = 33;

class UnreadableFile extends Error {}

/**
 * The first IFC file in a ZIP archive.
 * @param {Buffer} zip
 * @returns {Buffer}
 */
function unzip(zip) {
    const end = zip.lastIndexOf('PK\x05\x06', undefined, 'latin1');
    let at = end >= 0 ? zip.readUInt32LE(end + 16) : zip.length;
    while (zip.toString('latin1', at, at + 4) === 'PK\x01\x02') {
        const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
        if (/^(?!__MACOSX).*\.ifc$/i.test(zip.toString('latin1', at + 46, nameEnd))) {
            const local = zip.readUInt32LE(at + 42);
            const start = local + 30 + zip.readUInt16LE(local + 26) + zip.readUInt16LE(local + 28);
            const packed = zip.subarray(start, start + zip.readUInt32LE(at + 20));
            return zip.readUInt16LE(at + 10) === 0 ? packed : zlib.inflateRawSync(packed);
        }
        at = nameEnd + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
    }
    throw new UnreadableFile('it is a ZIP archive that is cut short, or holds no .ifc file');
}

/**
 * The file's text, as bytes with no byte-order mark.
 * @param {string} path
 * @returns {Buffer}
 */
function readText(path) {
    const stored = fs.readFileSync(path);
    const bytes = stored.toString('latin1', 0, 2) === 'PK' ? unzip(stored) : stored;
    const mark = bytes.toString('hex', 0, 3);
    const wide = {fffe: 'utf-16le', feff: 'utf-16be'}[mark.slice(0, 4)];
    if (wide)
        return Buffer.from(new TextDecoder(wide).decode(bytes));
    return mark === 'efbbbf' ? bytes.subarray(3) : bytes;
}

/**
 * Throws unless the text is IFC of a schema that web-ifc knows.
 * @param {Buffer} text
 */
function checkHeader(text) {
    const start = text.toString('latin1', 0, 1 << 16);
    const schema = /FILE_SCHEMA\s*\(\s*\(\s*'([^']{0,60})/i.exec(start)?.[1];
    if (/^\s*[<{]/.test(start))
        throw new UnreadableFile('it is XML or JSON, and IFC is read only as STEP text (.ifc)');
    if (!schema)
        throw new UnreadableFile('it is damaged, or is not IFC (it names no schema)');
    if (!/^IFC(2X|4)/i.test(schema))
        throw new UnreadableFile(`its schema is ${schema}, and only IFC 2x3, 4 and 4.3 are read`);
}

/**
 * Takes web-ifc's wrappers off an attribute. A reference becomes its number.
 * @param {any} token
 * @returns {any}
 */
function plain(token) {
    if (Array.isArray(token))
        return token.map(plain);
    if (token === null || typeof token !== 'object')
        return token;
    return token.type === WebIfc.REAL || token.type === WebIfc.INTEGER ? Number(token.value)
                                                                       : plain(token.value);
}

/** An attribute for IfcModel.write, which takes a plain number to be a real. */
const reference = (/** @type {number | null} */ value) => value ? {type: WebIfc.REF, value} : null;

class IfcModel {
    /**
     * @param {string} path
     * @returns {Promise<IfcModel>}
     */
    static async open(path) {
        const text = readText(path);
        checkHeader(text);
        const api = new WebIfc.IfcAPI();
        await api.Init();
        const handle = api.OpenModel(text, {CIRCLE_SEGMENTS});
        if (handle < 0)
            throw new UnreadableFile(`the IFC engine cannot open it (${log.pop()})`);
        return new IfcModel(api, handle, text.includes('END-ISO-10303-21'));
    }

    /**
     * @param {import('web-ifc').IfcAPI} api
     * @param {number} handle
     * @param {boolean} isWhole Whether the file has its last line.
     */
    constructor(api, handle, isWhole) {
        this.api = api;
        this.handle = handle;
        this.isWhole = isWhole;
    }

    /**
     * The entities of a type and of its subtypes, in the order of their numbers.
     * @param {string} type
     * @returns {number[]}
     */
    all(type) {
        const code = this.api.GetTypeCodeFromName(type.toUpperCase());
        return [...this.api.GetLineIDsWithType(this.handle, code, true)].sort((a, b) => a - b);
    }

    /**
     * An entity's type, as in IfcWall; or '' if there is no such entity.
     * @param {number | undefined} id
     * @returns {string}
     */
    type(id) {
        const code = id ? this.api.GetLineType(this.handle, id) : 0;
        return code ? this.api.GetNameFromTypeCode(code) : '';
    }

    /**
     * An entity's attributes in the schema's order; none if there is no such entity.
     * @param {number | undefined} id
     * @returns {any[]}
     */
    attributes(id) {
        return id && this.type(id) ? plain(this.api.GetRawLineData(this.handle, id).arguments) : [];
    }

    /**
     * Replaces an entity, or adds one, in memory. Gives its number.
     * @param {string} type
     * @param {unknown[]} attributes
     * @param {number} [id]
     * @returns {number}
     */
    write(type, attributes, id = this.api.GetMaxExpressID(this.handle) + 1) {
        const code = this.api.GetTypeCodeFromName(type.toUpperCase());
        if (this.type(id))
            this.api.DeleteLine(this.handle, id); // or it would keep its type
        this.api.WriteRawLineData(this.handle, {ID: id, type: code, arguments: attributes});
        return id;
    }

    /**
     * Gives what web-ifc has logged since the last call.
     * @returns {string[]}
     */
    takeLog() {
        return log.splice(0);
    }
}

module.exports = {IfcModel, UnreadableFile, reference};
