#include "engine/language.h"

#include "engine/trace_state.h"
#include "fluid/fluids.h"
#include "ground/ground.h"
#include "scene/crs.h"
#include "scene/safety.h"
#include "scene/statements.h"
#include "trace/parser.h"

sp_statement_table sp_all_statements(void) {
    sp_statement_table table = {
        {&sp_text_statements, &sp_clock_statements, &sp_class_statements, &sp_object_statements,
         &sp_placing_statements, &sp_path_statements, &sp_motion_statements, &sp_line_statements,
         &sp_activity_statements, &sp_story_statements, &sp_camera_statements,
         &sp_ground_statements, &sp_crs_statements, &sp_birth_statements, &sp_force_statements,
         &sp_material_statements, &sp_safety_statements}};
    size_t count = 0;
    while (table.groups[count])
        count++;
    assert(count + SP_EFFECT_COUNT < SP_COUNT_OF(table.groups));
    for (size_t i = 0; i < SP_EFFECT_COUNT; i++)
        if (SP_ALL_EFFECTS[i]->statements)
            table.groups[count++] = SP_ALL_EFFECTS[i]->statements;
    return table;
}
