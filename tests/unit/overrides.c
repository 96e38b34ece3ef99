#include "support/check.h"
#include "ui/interface/panels.h"

#include <glib.h>
#include <math.h>

TEST(only_the_settings_tried_are_written) {
    char *text = sp_overrides_statements(&(sp_overrides){0, 3800, NAN, 0.35, 0.0042}, "Dirt");
    assert_string_equal(text, "TIMESTEP 0.0042;\nSETRATE Dirt 3800;\nSETFRICTION Dirt 0.35;\n");
    g_free(text);
}

TEST(a_name_is_quoted_where_it_must_be) {
    char *text = sp_overrides_statements(&(sp_overrides){0, NAN, 1, NAN, NAN}, "6\" hose\\");
    assert_string_equal(text, "SETRESTITUTION \"6\\\" hose\\\\\" 1;\n");
    g_free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_settings_tried_are_written),
        cmocka_unit_test(a_name_is_quoted_where_it_must_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
