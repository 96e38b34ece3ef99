#include "engine/language.h"

#include "engine/trace_state.h"
#include "fluid/fluids.h"
#include "ground/ground.h"
#include "scene/statements.h"
#include "trace/help.h"
#include "trace/parser.h"
#include "trace/sort.h"

sp_statement_table sp_all_statements(void) {
    sp_statement_table table = {{&sp_text_statements, &sp_clock_statements, &sp_class_statements,
                                 &sp_object_statements, &sp_placing_statements, &sp_path_statements,
                                 &sp_motion_statements, &sp_line_statements,
                                 &sp_activity_statements, &sp_story_statements,
                                 &sp_camera_statements, &sp_ground_statements, &sp_birth_statements,
                                 &sp_force_statements, &sp_material_statements}};
    size_t count = 0;
    while (table.groups[count])
        count++;
    assert(count == SP_CORE_GROUP_COUNT);
    for (size_t i = 0; i < SP_EFFECT_COUNT; i++)
        if (SP_ALL_EFFECTS[i]->statements)
            table.groups[count++] = SP_ALL_EFFECTS[i]->statements;
    return table;
}

void sp_language_list(sp_string *out) {
    sp_help_list(sp_all_statements().groups, out);
}

bool sp_language_explain(const char *keyword, sp_string *out) {
    return sp_help_explain(sp_all_statements().groups, keyword, out);
}

void sp_language_reference(sp_string *out) {
    sp_help_reference(sp_all_statements().groups, out);
}

static void feed_block(sp_trace *trace, const sp_time_block *block) {
    sp_scene *scene = trace->scene;
    sp_parser_jump(scene->parser, block->line, block->column);
    sp_trace_read(trace, block->text);
    sp_lock_acquire(&scene->lock);
    sp_parser_flush(scene->parser);
    sp_lock_release(&scene->lock);
}

void sp_trace_feed_sorted(sp_trace *trace, const char *bytes, size_t length) {
    sp_time_blocks blocks = sp_find_time_blocks(trace->scene->parser, (sp_slice){bytes, length});
    feed_block(trace, &blocks.items[0]);
    sp_sort_time_blocks(&blocks, sp_parser_units(trace->scene->parser).time);
    for (uint32_t i = 1; i < blocks.count; i++)
        feed_block(trace, &blocks.items[i]);
    sp_release(&blocks);
    sp_trace_finish(trace);
}
