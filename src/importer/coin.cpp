#include "importer/coin.h"

#include <Inventor/SoDB.h>
#include <Inventor/SoInput.h>
#include <Inventor/SoInteraction.h>
#include <Inventor/SoPrimitiveVertex.h>
#include <Inventor/VRMLnodes/SoVRMLElevationGrid.h>
#include <Inventor/VRMLnodes/SoVRMLImageTexture.h>
#include <Inventor/VRMLnodes/SoVRMLIndexedFaceSet.h>
#include <Inventor/VRMLnodes/SoVRMLInline.h>
#include <Inventor/VRMLnodes/SoVRMLLOD.h>
#include <Inventor/VRMLnodes/SoVRMLMaterial.h>
#include <Inventor/VRMLnodes/SoVRMLPixelTexture.h>
#include <Inventor/VRMLnodes/SoVRMLShape.h>
#include <Inventor/VRMLnodes/SoVRMLTransform.h>
#include <Inventor/actions/SoCallbackAction.h>
#include <Inventor/elements/SoShapeHintsElement.h>
#include <Inventor/errors/SoReadError.h>
#include <Inventor/lists/SoFieldList.h>
#include <Inventor/misc/SoProtoInstance.h>
#include <Inventor/nodes/SoFile.h>
#include <Inventor/nodes/SoInfo.h>
#include <Inventor/nodes/SoSeparator.h>
#include <Inventor/nodes/SoShape.h>
#include <cfloat>
#include <map>
#include <vector>

namespace {

// A node's own copy of its name has underscores for all but ASCII letters.
std::map<const SoBase *, SbName> written_names;

// Coin calls pushFile for the file of an EXTERNPROTO.
struct Input : SoInput {
    sp_coin_listener *listener = nullptr;
    const char *path = nullptr;

    void addReference(const SbName &name, SoBase *node, SbBool everywhere) override {
        node->ref(); // so that no other node takes its address
        written_names[node] = name;
        SoInput::addReference(name, node, everywhere);
    }

    SbBool pushFile(const char *url) override {
        const char *from = getCurFileName();
        const char *found = sp_coin_find(listener, from && *from ? from : path, url);
        return found && SoInput::pushFile(found);
    }
};

SoSeparator *parse(sp_coin_listener *listener, const char *path) {
    Input input;
    input.listener = listener;
    input.path = path;
    size_t length = 0;
    if (const char *text = sp_coin_read(listener, path, &length))
        input.setBuffer(text, length);
    return length > 0 ? SoDB::readAll(&input) : nullptr;
}

template <typename Node> Node *as(const SoNode *node) {
    return node->isOfType(Node::getClassTypeId()) ? static_cast<Node *>(const_cast<SoNode *>(node))
                                                  : nullptr;
}

std::vector<const char *> list(const SoMFString &urls) {
    std::vector<const char *> texts(urls.getNum() + 1);
    for (int i = 0; i < urls.getNum(); i++)
        texts[i] = urls[i].getString();
    return texts;
}

SbName name_of(const SoNode *node) {
    const SoProtoInstance *use = SoProtoInstance::findProtoInstance(node);
    const SoNode *named = use && use->getName().getLength() > 0 ? use : node;
    const auto written = written_names.find(named);
    return written == written_names.end() ? named->getName() : written->second;
}

bool is_part(const SoNode *node) {
    return name_of(node).getLength() > 0 &&
           (as<SoGroup>(node) || as<SoVRMLShape>(node) || as<SoVRMLInline>(node));
}

void begin_part(sp_coin_listener *listener, const SbMatrix &parent, const SoNode *node) {
    SbVec3f pivot(0, 0, 0);
    if (const auto *transform = as<SoVRMLTransform>(node))
        pivot = transform->translation.getValue() + transform->center.getValue();
    parent.multVecMatrix(SbVec3f(pivot), pivot);
    sp_coin_begin_part(listener, name_of(node).getString(), pivot.getValue());
}

void walk_inline(sp_coin_listener *listener, SoCallbackAction *action, SoVRMLInline *node) {
    const char *path = sp_coin_begin_inline(listener, list(node->url).data());
    if (path && !node->getChildData())
        node->setChildData(parse(listener, path));
    if (path)
        node->doAction(action);
    sp_coin_end_inline(listener, path && !node->getChildData());
}

void use_pixels(sp_coin_listener *listener, const SoSFImage &image) {
    SbVec2s size;
    int channels = 0;
    const uint8_t *pixels = image.getValue(size, channels);
    sp_coin_use_pixels(listener, pixels, size[0], size[1], channels);
}

// A node of points, colours, normals or texture coordinates has one field of many values.
int length_of(const SoSFNode &holder) {
    SoFieldList fields;
    if (holder.getValue())
        holder.getValue()->getFields(fields);
    for (int i = 0; i < fields.getLength(); i++)
        if (fields[i]->isOfType(SoMField::getClassTypeId()))
            return static_cast<SoMField *>(fields[i])->getNum();
    return 0;
}

sp_coin_list indexed(const SoSFNode &holder, SbBool per_vertex, const SoMFInt32 &indices) {
    return {length_of(holder), per_vertex != 0, indices.getValues(0), indices.getNum()};
}

bool prepare_faces(sp_coin_listener *listener, SoState *state, const SoVRMLIndexedFaceSet *faces) {
    using Hints = SoShapeHintsElement;
    Hints::set(state, Hints::ORDERING_AS_IS, Hints::SHAPE_TYPE_AS_IS,
               faces->convex.getValue() ? Hints::CONVEX : Hints::UNKNOWN_FACE_TYPE);
    const sp_coin_list lists[] = {
        indexed(faces->coord, true, faces->coordIndex),
        indexed(faces->color, faces->colorPerVertex.getValue(), faces->colorIndex),
        indexed(faces->normal, faces->normalPerVertex.getValue(), faces->normalIndex),
        indexed(faces->texCoord, true, faces->texCoordIndex)};
    return sp_coin_check_faces(listener, lists);
}

bool prepare_grid(sp_coin_listener *listener, const SoVRMLElevationGrid *grid) {
    const SoMFInt32 none;
    const sp_coin_list lists[] = {{grid->height.getNum(), true, nullptr, 0},
                                  indexed(grid->color, grid->colorPerVertex.getValue(), none),
                                  indexed(grid->normal, grid->normalPerVertex.getValue(), none),
                                  indexed(grid->texCoord, true, none)};
    return sp_coin_check_grid(listener, lists, grid->xDimension.getValue(),
                              grid->zDimension.getValue());
}

SoCallbackAction::Response before(void *data, SoCallbackAction *action, const SoNode *node) {
    auto *listener = static_cast<sp_coin_listener *>(data);
    if (is_part(node))
        begin_part(listener, action->getModelMatrix(), node);
    if (as<SoVRMLShape>(node))
        sp_coin_begin_shape(listener);
    if (as<SoVRMLMaterial>(node))
        sp_coin_name_material(listener, node->getName().getString());
    if (const auto *texture = as<SoVRMLImageTexture>(node))
        sp_coin_use_image(listener, list(texture->url).data());
    if (const auto *texture = as<SoVRMLPixelTexture>(node))
        use_pixels(listener, texture->image);
    bool go_in = !as<SoVRMLInline>(node);
    if (const auto *faces = as<SoVRMLIndexedFaceSet>(node))
        go_in = prepare_faces(listener, action->getState(), faces);
    if (const auto *grid = as<SoVRMLElevationGrid>(node))
        go_in = prepare_grid(listener, grid);
    if (auto *levels = as<SoVRMLLOD>(node))
        levels->range.setValue(FLT_MAX); // the finest, at any distance
    if (auto *file = as<SoVRMLInline>(node))
        walk_inline(listener, action, file);
    return go_in ? SoCallbackAction::CONTINUE : SoCallbackAction::PRUNE;
}

SoCallbackAction::Response after(void *listener, SoCallbackAction *, const SoNode *node) {
    if (is_part(node))
        sp_coin_end_part(static_cast<sp_coin_listener *>(listener));
    return SoCallbackAction::CONTINUE;
}

sp_coin_vertex vertex_of(const SoCallbackAction *action, const SoPrimitiveVertex *vertex) {
    SbColor unused, color;
    float shininess = 0, transparency = 0;
    action->getMaterial(unused, color, unused, unused, shininess, transparency,
                        vertex->getMaterialIndex());
    SbVec4f uv;
    action->getTextureMatrix().multVecMatrix(vertex->getTextureCoords(), uv);
    const SbVec3f &at = vertex->getPoint(), &normal = vertex->getNormal();
    return {{at[0], at[1], at[2]},
            {normal[0], normal[1], normal[2]},
            {uv[0], uv[1]},
            {color[0], color[1], color[2], 1 - transparency},
            shininess};
}

void on_triangle(void *listener, SoCallbackAction *action, const SoPrimitiveVertex *a,
                 const SoPrimitiveVertex *b, const SoPrimitiveVertex *c) {
    const sp_coin_vertex corners[] = {vertex_of(action, a), vertex_of(action, b),
                                      vertex_of(action, c)};
    sp_coin_add_triangle(static_cast<sp_coin_listener *>(listener),
                         action->getModelMatrix().getValue(), corners);
}

void on_error(const SoError *error, void *listener) {
    sp_coin_report_error(static_cast<sp_coin_listener *>(listener),
                         error->getDebugString().getString());
}

// Left alone, Coin loads any file that a node names.
void start(sp_coin_listener *listener) {
    SoInteraction::init();
    SoVRMLInline::setReadAsSoFile(false);
    SoType::overrideType(SoFile::getClassTypeId(), [] { return static_cast<void *>(new SoInfo); });
    SoReadError::setHandlerCallback(on_error, listener);
}

} // namespace

// Coin would load a library named for an unknown node, so this program can load no library.
// Coin's own switch for that, COIN_NO_SOTYPE_DYNLOAD, makes release 4.0.3 abort at each PROTO.
extern "C" void *dlopen(const char *, int) {
    return nullptr;
}

bool sp_coin_walk(sp_coin_listener *listener, const char *path) {
    start(listener);
    SoSeparator *root = parse(listener, path);
    if (!root)
        return false;
    root->ref();
    SoCallbackAction action;
    action.addPreCallback(SoNode::getClassTypeId(), before, listener);
    action.addPostCallback(SoNode::getClassTypeId(), after, listener);
    action.addTriangleCallback(SoShape::getClassTypeId(), on_triangle, listener);
    action.apply(root);
    return true;
}
