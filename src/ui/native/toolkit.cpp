#include "ui/native/glyphs.h"

#include <backends/imgui_impl_opengl3.h>
#include <glad/gl.h>
#include <imgui.h>
#include <imgui_internal.h>

// Dear ImGui 1.86 reads input from fields that later releases replace with events.
#define TAKES_EVENTS (IMGUI_VERSION_NUM >= 18900)
// From 1.92 a font has no fixed size, and the backend uploads each glyph when text first uses it.
#define LOADS_GLYPHS_ON_USE (IMGUI_VERSION_NUM >= 19200)

struct sp_toolkit {
    ImGuiContext *context;
    GLuint nearest_sampler;
};

static const struct {
    decltype(ImGuiKey_A) theirs;
    int ours;
} keys[] = {{ImGuiKey_LeftArrow, SP_KEY_LEFT},
            {ImGuiKey_RightArrow, SP_KEY_RIGHT},
            {ImGuiKey_Home, SP_KEY_HOME},
            {ImGuiKey_End, SP_KEY_END},
            {ImGuiKey_Delete, SP_KEY_DELETE},
            {ImGuiKey_Backspace, SP_KEY_BACKSPACE},
            {ImGuiKey_Enter, SP_KEY_ENTER},
            {ImGuiKey_Escape, SP_KEY_ESCAPE},
            {ImGuiKey_Space, ' '},
            {ImGuiKey_A, 'a'},
            {ImGuiKey_C, 'c'},
            {ImGuiKey_V, 'v'},
            {ImGuiKey_X, 'x'},
            {ImGuiKey_Y, 'y'},
            {ImGuiKey_Z, 'z'}};

static ImVec2 vector(sp_point point) {
    return {point.x, point.y};
}

static ImVec2 low(sp_rect rect) {
    return {rect.x, rect.y};
}

static ImVec2 high(sp_rect rect) {
    return {rect.x + rect.width, rect.y + rect.height};
}

static const ImVec2 *vectors(const sp_point *points) {
    static_assert(sizeof(sp_point) == sizeof(ImVec2));
    return reinterpret_cast<const ImVec2 *>(points);
}

static ImFont *theirs(sp_font *font) {
    return reinterpret_cast<ImFont *>(font);
}

static sp_font *ours(ImFont *font) {
    return reinterpret_cast<sp_font *>(font);
}

static float size_of(sp_font *font) {
#if LOADS_GLYPHS_ON_USE
    return theirs(font)->LegacySize;
#else
    return theirs(font)->FontSize;
#endif
}

sp_toolkit *sp_toolkit_create() {
    sp_toolkit *toolkit = new sp_toolkit{ImGui::CreateContext(), 0};
    sp_toolkit_select(toolkit);
    ImGuiIO &io = ImGui::GetIO();
    io.UserData = toolkit;
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;
    io.MouseDoubleClickTime = 0.5F;
    io.Fonts->Flags = ImFontAtlasFlags_NoBakedLines | ImFontAtlasFlags_NoMouseCursors;
    ImGui_ImplOpenGL3_Init("#version 330 core");
    ImGui_ImplOpenGL3_CreateDeviceObjects();
    glGenSamplers(1, &toolkit->nearest_sampler);
    glSamplerParameteri(toolkit->nearest_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(toolkit->nearest_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return toolkit;
}

void sp_toolkit_destroy(sp_toolkit *toolkit) {
    sp_toolkit_select(toolkit);
    glDeleteSamplers(1, &toolkit->nearest_sampler);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext(toolkit->context);
    delete toolkit;
}

void sp_toolkit_select(sp_toolkit *toolkit) {
    ImGui::SetCurrentContext(toolkit->context);
}

void sp_toolkit_set_clipboard(const sp_clipboard *clipboard) {
    ImGuiIO &io = ImGui::GetIO();
    io.GetClipboardTextFn = clipboard->get;
    io.SetClipboardTextFn = clipboard->set;
    io.ClipboardUserData = clipboard->context;
}

void sp_toolkit_set_style(float scale, sp_color text, sp_color faint, sp_color selection) {
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = style.FramePadding = {0, 0};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.ScrollbarSize = style.ScrollbarRounding = 10 * scale;
    style.GrabMinSize = 24 * scale;
    style.Colors[ImGuiCol_Text] = ImColor(text);
    style.Colors[ImGuiCol_TextDisabled] = style.Colors[ImGuiCol_ScrollbarGrab] = ImColor(faint);
    style.Colors[ImGuiCol_ScrollbarGrabHovered] = ImColor(text);
    style.Colors[ImGuiCol_ScrollbarGrabActive] = ImColor(text);
    style.Colors[ImGuiCol_TextSelectedBg] = ImColor(selection);
    style.Colors[ImGuiCol_FrameBg] = style.Colors[ImGuiCol_ScrollbarBg] = {0, 0, 0, 0};
    style.Colors[ImGuiCol_NavHighlight] = {0, 0, 0, 0};
}

void sp_toolkit_clear_fonts() {
#if LOADS_GLYPHS_ON_USE
    ImGui::GetIO().Fonts->ClearFonts();
#else
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui::GetIO().Fonts->Clear();
#endif
}

sp_font *sp_toolkit_add_font(const sp_font_file *file, float size, const uint16_t *ranges,
                             bool merge) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.FontNo = file->index;
    config.OversampleH = 1;
    config.PixelSnapH = true;
    config.RasterizerMultiply = 1.15F;
    config.MergeMode = merge;
    config.GlyphRanges = LOADS_GLYPHS_ON_USE ? nullptr : ranges;
    return ours(ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
        const_cast<char *>(file->bytes), static_cast<int>(file->length), size, &config));
}

sp_font *sp_toolkit_add_builtin_font() {
    return ours(ImGui::GetIO().Fonts->AddFontDefault());
}

void sp_toolkit_upload_fonts() {
#if !LOADS_GLYPHS_ON_USE
    ImGui_ImplOpenGL3_CreateFontsTexture();
    ImGui::GetIO().Fonts->ClearInputData();
#endif
}

static void set_controls(ImGuiIO &io, const sp_controls *controls) {
#if TAKES_EVENTS
    io.ConfigInputTrickleEventQueue = false; // one pass takes all of its controls
    io.AddMousePosEvent(controls->pointer.x, controls->pointer.y);
    for (int button = 0; button < SP_BUTTON_COUNT; button++)
        io.AddMouseButtonEvent(button, controls->buttons[button]);
    io.AddMouseWheelEvent(0, controls->wheel);
    io.AddKeyEvent(ImGuiMod_Shift, controls->shift);
    io.AddKeyEvent(ImGuiMod_Ctrl, controls->control);
    for (const auto &key : keys)
        io.AddKeyEvent(key.theirs, key.ours == controls->key);
#else
    io.MousePos = vector(controls->pointer);
    memcpy(io.MouseDown, controls->buttons, sizeof controls->buttons);
    io.MouseWheel = controls->wheel;
    io.KeyShift = controls->shift;
    io.KeyCtrl = controls->control;
    for (const auto &key : keys) {
        io.KeyMap[key.theirs] = key.ours;
        io.KeysDown[key.ours] = key.ours == controls->key;
    }
#endif
    io.AddInputCharacter(controls->character);
}

// Glyphs sit on whole pixels. Without filtering, a glyph's position in the atlas cannot show.
static void bind_nearest_sampler(const ImDrawList *, const ImDrawCmd *command) {
    glBindSampler(0, static_cast<const sp_toolkit *>(command->UserCallbackData)->nearest_sampler);
}

void sp_toolkit_begin(sp_point size, const sp_controls *controls, float elapsed) {
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = vector(size);
    io.DeltaTime = elapsed;
    set_controls(io, controls);
    ImGui::NewFrame();
    ImGui::GetBackgroundDrawList()->AddCallback(bind_nearest_sampler, io.UserData);
}

void sp_toolkit_end() {
    ImGui::Render();
}

void sp_toolkit_render() {
    glDisable(GL_FRAMEBUFFER_SRGB);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void sp_toolkit_begin_layer(sp_layer layer) {
    static const char *const names[] = {"base", "menu", "tip"};
    static const ImGuiWindowFlags flags[] = {ImGuiWindowFlags_NoBringToFrontOnFocus, 0,
                                             ImGuiWindowFlags_NoInputs |
                                                 ImGuiWindowFlags_NoFocusOnAppearing};
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin(names[layer], nullptr,
                 flags[layer] | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoNav);
}

void sp_toolkit_end_layer() {
    ImGui::End();
}

float sp_toolkit_begin_scroll(const char *name, sp_rect rect, float height, bool bar, bool wheel) {
    static const ImGuiWindowFlags bars[] = {ImGuiWindowFlags_NoScrollbar,
                                            ImGuiWindowFlags_AlwaysVerticalScrollbar};
    static const ImGuiWindowFlags wheels[] = {ImGuiWindowFlags_NoScrollWithMouse, 0};
    ImGui::SetCursorScreenPos(low(rect));
    ImGui::SetNextWindowContentSize({0, height});
    ImGui::BeginChild(name, {rect.width, rect.height}, false,
                      bars[bar] | wheels[wheel] | ImGuiWindowFlags_NoNav);
    return ImGui::GetScrollY();
}

void sp_toolkit_scroll_to(float offset) {
    ImGui::SetScrollY(offset);
}

void sp_toolkit_end_scroll() {
    ImGui::EndChild();
}

sp_mouse sp_toolkit_mouse(const char *name, int index, sp_rect rect) {
    ImGui::SetCursorScreenPos(low(rect));
    ImGui::PushID(index);
    const bool clicked =
        ImGui::InvisibleButton(name, {rect.width, rect.height}, ImGuiButtonFlags_MouseButtonMask_);
    const bool hovered = ImGui::GetHoveredID() == ImGui::GetID(name);
    ImGui::PopID();
    return {hovered, ImGui::IsItemActivated(), ImGui::IsItemActive(),

            clicked, hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)};
}

// Dear ImGui has nothing to tell a screen reader.
void sp_toolkit_label(const char *, bool) {}

sp_edit sp_toolkit_edit(const char *name, sp_rect rect, sp_font *font, const char *hint, char *text,
                        size_t capacity, bool focus) {
    if (focus)
        ImGui::SetKeyboardFocusHere();
    ImGui::SetCursorScreenPos(low(rect));
    ImGui::PushID(name);
    ImGui::PushFont(theirs(font));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, (rect.height - size_of(font)) / 2});
    ImGui::SetNextItemWidth(rect.width);
    const bool entered = ImGui::InputTextWithHint("##", hint, text, capacity,
                                                  ImGuiInputTextFlags_EnterReturnsTrue |
                                                      ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    ImGui::PopFont();
    ImGui::PopID();
    return {ImGui::IsItemActive(), entered};
}

void sp_toolkit_fill(sp_rect rect, float rounding, sp_color color) {
    ImGui::GetWindowDrawList()->AddRectFilled(low(rect), high(rect), color, rounding);
}

void sp_toolkit_outline(sp_rect rect, float rounding, float width, sp_color color) {
    ImGui::GetWindowDrawList()->AddRect(low(rect), high(rect), color, rounding, 0, width);
}

void sp_toolkit_disc(sp_point centre, float radius, sp_color color) {
    ImGui::GetWindowDrawList()->AddCircleFilled(vector(centre), radius, color);
}

void sp_toolkit_ring(sp_point centre, float radius, float width, sp_color color) {
    ImGui::GetWindowDrawList()->AddCircle(vector(centre), radius, color, 0, width);
}

void sp_toolkit_line(const sp_point *points, int count, bool closed, float width, sp_color color) {
    ImGui::GetWindowDrawList()->AddPolyline(vectors(points), count, color,
                                            closed * ImDrawFlags_Closed, width);
}

void sp_toolkit_polygon(const sp_point *points, int count, sp_color color) {
    ImGui::GetWindowDrawList()->AddConvexPolyFilled(vectors(points), count, color);
}

void sp_toolkit_text(sp_font *font, sp_point at, sp_color color, const char *text,
                     const char *end) {
    ImGui::GetWindowDrawList()->AddText(theirs(font), size_of(font), vector(at), color, text, end);
}

float sp_toolkit_measure(sp_font *font, float limit, const char *text, const char *end,
                         const char **rest) {
    return theirs(font)->CalcTextSizeA(size_of(font), limit, 0, text, end, rest).x;
}
