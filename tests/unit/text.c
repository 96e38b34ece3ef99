// The text of a trace, and what is said about bad text.
#include "engine/language.h"
#include "support/replay.h"
#include "trace/characters.h"
#include "trace/parser.h"

#include <glib/gstdio.h>
#include <locale.h>

#define SETUP "CLASS C box; CREATE A C; CREATE B C; PATH P (0,0,0) (100,0,0); FUZZYOBJECT F;\n"

static const sp_trace_options usual = {0};

static replay *replay_bytewise(const char *text) {
    replay *run = replay_open(usual);
    for (; *text; text++)
        sp_trace_feed(run->trace, text, 1);
    sp_trace_finish(run->trace);
    return run;
}

TEST(every_way_of_writing_reads_alike) {
    static const char *const ways[] = {
        "PLACE A AT (1,2,3);",
        "place A at [ +1.0 , .2e1,\r\n 3. ] ;;",
        "\xEF\xBB\xBF/ a comment; \xFF\rPlace\t'A' At\"(1,2,3)\"; // more",
        "A.Place AT(1, # east\n2,3);",
        "\"A\".PLACE AT (1,2,3)\xEF\xBB\xBF;",
        "DEFINE PUT o y=2 { $o.place at (1,$y,${(y + 4) / 2}) } put A;",
        "PLACE\u00A0A\u2003AT\u3000(\u202F1,\u20092\u200B,\u20603)\xC2\x85\u2028\u1680\u205F;",
        "PLACE “A” AT „(1,\u00A020e−1,3)“;",
        "PLACE ‘A’ AT “(1,2,3)\";",
        "“A”.PLACE AT (1,2,300E−2);",
        "DEFINE PUT y=−2 { PLACE A AT (${−1\u00A0−\u00A0y},${−y},3) } PUT;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autofree char *text = g_strconcat(SETUP, ways[i], NULL);
        g_autoptr(replay) run = replay_bytewise(text);
        assert_int_equal(run->diagnostics.count, 0);
        assert_near3(object_at(run, 0, "A")->position, 1, 2, 3, 0);
    }
}

TEST(names_keep_every_character) {
    g_autoptr(replay) run = replay_of(
        "CLASS C dump-truck; CREATE truck.0 C; CREATE \"a;b \\\"c\\\" \\d\\\\\" C; CREATE 17 C;"
        "CREATE 'two\nlines' C; CREATE Grúa#1 C; truck.0:bed.VertOrient 5; '17':\"bed\".Hide;"
        "DEFINE MAKE n { CREATE $n.left C; LABEL $n.left \"$n costs $5\"; } MAKE 'x; y';");
    static const char *const names[] = {"truck.0:bed", "a;b \"c\" \\d\\", "17:bed", "two\nlines",
                                        "Grúa#1"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_true(exists_at(run, 0, names[i]));
    assert_string_equal(object_at(run, 0, "x; y.left")->label, "x; y costs $5");
}

TEST(typographic_characters_count_only_outside_quoted_text) {
    static const char *const labels[][2] = {{"\"“a”\u00A0−1 ‘b’\"", "“a”\u00A0−1 ‘b’"},
                                            {"O’Brien", "O’Brien"},
                                            {"‘O’Brien’", "O’Brien"},
                                            {"“it’s\u00A0−1”", "it’s\u00A0−1"},
                                            {"T−1\u200B", "T-1"},
                                            {"“a;\nb”\u00A0", "a;\nb"}};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        g_autofree char *text =
            g_strconcat(SETUP "LABEL A ", labels[i][0], ";PLACE A AT '(−5,0,0)';", NULL);
        g_autoptr(replay) run = replay_bytewise(text);
        assert_int_equal(run->diagnostics.count, 0);
        assert_string_equal(object_at(run, 0, "A")->label, labels[i][1]);
        assert_near3(object_at(run, 0, "A")->position, -5, 0, 0, 0);
    }
}

// Returns the text read byte by byte, whole or sorted.
static replay *replay_by_route(int route, const char *text) {
    if (route < 2)
        return route == 0 ? replay_bytewise(text) : replay_with(usual, text);
    replay *run = replay_open(usual);
    sp_trace_feed_sorted(run->trace, text, strlen(text));
    return run;
}

TEST(an_unclosed_quote_is_blamed_on_its_line_whatever_quote_comes_next) {
    static const char *const opens[] = {
        "LABEL A \"open;", "LABEL A \"open", "LABEL A “open;",
        "DEFINE D t { LABEL $t \"open; } D A;",
        "DEFINE D t d { AFTER $d LABEL $t \"open;\nSHOW $t; }\nD A 1;"};
    static const char *const nexts[] = {"",
                                        "MARK \"\";",
                                        "MARK \" x\";",
                                        "MARK \" x \";",
                                        "MARK \"(a)\";",
                                        "MARK \"{a}\";",
                                        "MARK \"x\";",
                                        "MARK \".5\";",
                                        "# a 6\" pipe",
                                        "# 6\"",
                                        "# 6\"\nMARK a;",
                                        "MARK \"\nb\";",
                                        "DEFINE E a=\" x\" { MARK \" $a\"; }"};
    for (size_t i = 0; i < 3 * G_N_ELEMENTS(opens) * G_N_ELEMENTS(nexts); i++) {
        g_autofree char *text =
            g_strdup_printf(SETUP "%s\nTIME 1; MOVE B P 10;\n%s\n",
                            opens[i / 3 % G_N_ELEMENTS(opens)], nexts[i / 3 / G_N_ELEMENTS(opens)]);
        g_autoptr(replay) run = replay_by_route((int)(i % 3), text);
        assert_one_diagnostic(run, SP_CODE_SYNTAX, 2, "never closed");
        assert_near(object_at(run, 6, "B")->position[0], 50, 1e-9);
    }
}

TEST(text_of_several_lines_may_hold_statements) {
#define LINES "\"a;\nTIME 9;\nHIDE A; # \""
    static const char *const ways[] = {"LABEL A " LINES ";",
                                       "Label A\n" LINES "\n;",
                                       "MARK " LINES "; AFTER 0 A.LABEL " LINES ";",
                                       "DEFINE D t=" LINES " u=" LINES " { LABEL A $t }\nD;",
                                       "DEFINE D t { LABEL A $t }\nD " LINES ";",
                                       "DEFINE D d k { AFTER $d $k A " LINES "; CAPTION " LINES
                                       " }\nD 0 LABEL;"};
    for (size_t i = 0; i < 3 * G_N_ELEMENTS(ways); i++) {
        g_autofree char *text = g_strconcat(SETUP "TIME 0;", ways[i / 3], "\nTIME 1;", NULL);
        g_autoptr(replay) run = replay_by_route((int)(i % 3), text);
        assert_int_equal(run->diagnostics.count, 0);
        assert_string_equal(object_at(run, 1, "A")->label, "a;\nTIME 9;\nHIDE A; # ");
    }
}

TEST(a_live_statement_runs_at_its_semicolon) {
    g_autoptr(replay) run = replay_open(usual);
    replay_feed(run, "TIME 0;");
    assert_true(sp_trace_progress(run->trace).started);
    replay_feed(run, SETUP "LABEL A “a;\nb”;");
    assert_string_equal(object_at(run, 0, "A")->label, "a;\nb");
    replay_feed(run, "\nDEFINE D { MARK \"open;\n}\nLABEL A \" x\";\n");
    assert_string_equal(object_at(run, 0, "A")->label, " x");
}

typedef struct named_files {
    char last[32];
} named_files;

static void note_file(void *context, const char *folder, sp_slice name) {
    named_files *files = context;
    g_snprintf(files->last, sizeof files->last, "%s|%.*s", folder, SP_QUOTE(name));
}

static void ignore_diagnostic(void *context, sp_diagnostic *diagnostic) {
    (void)context;
    (void)diagnostic;
}

TEST(a_file_name_is_reported_even_if_its_statement_fails) {
    named_files files = {0};
    const sp_statement_group *const groups[] = {&sp_text_statements, NULL};
    sp_parser *parser = sp_parser_create(&(sp_parser_setup){.groups = groups,
                                                            .file = "t",
                                                            .folder = "site",
                                                            .report = ignore_diagnostic,
                                                            .names_file = note_file,
                                                            .context = &files});
    sp_parser_feed(parser, sp_slice_of("INCLUDE a\\b.vtf extra;"));
    assert_string_equal(files.last, "site|a/b.vtf");
    sp_parser_feed(parser, sp_slice_of("INCLUDE \"c d\" extra;"));
    assert_string_equal(files.last, "site|c d");
    sp_parser_destroy(parser);
}

typedef struct mistake {
    const char *text;
    sp_code code;
    const char *words;
} mistake;

// clang-format off
static const mistake mistakes[] = {
    {"MOOVE A P 5;", SP_CODE_UNKNOWN_STATEMENT, "did you mean 'MOVE'"},
    {"F.SetRat 5;", SP_CODE_UNKNOWN_STATEMENT, "did you mean 'SETRATE'"},
    {"Truck 3 can't load (yet", SP_CODE_UNKNOWN_STATEMENT, "'Truck'"},
    {"MOVE a P 5;", SP_CODE_UNKNOWN_NAME, "MOVE: there is no object 'a'; did you mean 'A'"},
    {"MOVE A P;", SP_CODE_BAD_ARGUMENT, "expected a duration, but the statement ends"},
    {"MOVE A P 5 REVERS;", SP_CODE_BAD_ARGUMENT, "did you mean 'REVERSE'"},
    {"MOVE A P 5 REVERSE REVERSE;", SP_CODE_BAD_ARGUMENT, "not 'REVERSE'"},
    {"MOVE A P 5m;", SP_CODE_BAD_ARGUMENT, "a duration, not '5m'"},
    {"MOVE A P -5;", SP_CODE_OUT_OF_RANGE, "a duration of 0 or more, not '-5'"},
    {"MOVE A P 1,5;", SP_CODE_DECIMAL_COMMA, "'1,5' has a decimal comma"},
    {"MOVE A P 5 FROM 0.8 TO 0.2;", SP_CODE_OUT_OF_RANGE, "past TO"},
    {"MOVE A P 5", SP_CODE_MISSING_SEMICOLON, "';'"},
    {"MOVE A P", SP_CODE_BAD_ARGUMENT, "a duration"},
    {"MOVESPEED A P 0;", SP_CODE_OUT_OF_RANGE, "above 0"},
    {"PLACE A AT (1,5,2,0,3,0);", SP_CODE_DECIMAL_COMMA, "decimal comma"},
    {"PLACE A AT (1,2;", SP_CODE_BAD_ARGUMENT, "vector"},
    {"PLACE A AT (1,2,3];", SP_CODE_BAD_ARGUMENT, "vector"},
    {"PLACE A AT (inf,0,0);", SP_CODE_OUT_OF_RANGE, "not finite"},
    {"PLACE A AT (1e999,0,0);", SP_CODE_OUT_OF_RANGE, "not finite"},
    {"PLACE A AT (1e300,0,0);", SP_CODE_LIMIT, "limit"},
    {"PLACE A NEAR B;", SP_CODE_BAD_ARGUMENT, "expected AT or ON"},
    {"PLACE A:lid AT (0,0,0);", SP_CODE_WRONG_OBJECT, "whole object"},
    {"HIDE A:lid;", SP_CODE_UNKNOWN_NAME, "no part 'lid'"},
    {"COLOR A grene;", SP_CODE_BAD_ARGUMENT, "did you mean 'green'"},
    {"COLOR A #ff8000;", SP_CODE_BAD_ARGUMENT, "put the colour in quotes"},
    {"COLOR A (255,0,0);", SP_CODE_OUT_OF_RANGE, "from 0 to 1"},
    {"LABEL A \"open;", SP_CODE_SYNTAX, "never closed"},
    {"LABEL A \"Gr\xFA" "a\";", SP_CODE_ENCODING, "UTF-8"},
    {"OBJECTSTAT A load 1,5;", SP_CODE_DECIMAL_COMMA, "comma"},
    {"MOVE A P np.float64(1.5);", SP_CODE_BAD_ARGUMENT, "'np.float64' is how NumPy"},
    {"PLACE A AT (np.float64(1.5), 0, 0);", SP_CODE_BAD_ARGUMENT, "NumPy"},
    {"PLACE A AT [0, np.float64(1.5), np.int64(2)];", SP_CODE_BAD_ARGUMENT, "NumPy"},
    {"OBJECTSTAT A load np.float64(1.5);", SP_CODE_BAD_ARGUMENT, "NumPy"},
    {"DEFINE D x { } D np.float64(1.5);", SP_CODE_BAD_ARGUMENT, "NumPy"},
    {"PLACE A AT array([1., 2., 3.]);", SP_CODE_BAD_ARGUMENT, "tolist"},
    {"COLOR A array([1., 0., 0.]);", SP_CODE_BAD_ARGUMENT, "tolist"},
    {"PLACE A AT [1. 2. 3.];", SP_CODE_BAD_ARGUMENT, "no commas"},
    {"PATH Q (0,0,0) (1,0,0) [ 1. -2.  3.];", SP_CODE_BAD_ARGUMENT, "no commas"},
    {"STAT S 1.0D+02;", SP_CODE_BAD_ARGUMENT, "Fortran"},
    {"TIME 1.0d+02;", SP_CODE_BAD_ARGUMENT, "Fortran"},
    {"OBJECTSTAT A load 1.0D2;", SP_CODE_BAD_ARGUMENT, "Fortran"},
    {"PLACE A AT (0,1.0D+02,0);", SP_CODE_BAD_ARGUMENT, "Fortran"},
    {"PLACE A AT (0,–5,0);", SP_CODE_BAD_ARGUMENT, "en dash"},
    {"OBJECTSTAT A load –5;", SP_CODE_BAD_ARGUMENT, "en dash"},
    {"STAT S 1e–5;", SP_CODE_BAD_ARGUMENT, "en dash"},
    {"DEFINE D x { STAT S ${x – 1} } D 1;", SP_CODE_BAD_ARGUMENT, "en dash"},
    {"CREATE A C;", SP_CODE_NAME_IN_USE, "'A'"},
    {"CREATE %s%n D;", SP_CODE_UNKNOWN_NAME, "no class 'D'"},
    {"PATH Q (1,1,1) (1,1,1);", SP_CODE_BAD_ARGUMENT, "different points"},
    {"SEED 4;", SP_CODE_OUT_OF_ORDER, "before all other"},
    {"TIME 5; TIME 4;", SP_CODE_TIME_GOES_BACK, "'4' from 5"},
    {"ATTACH A B; ATTACH B A;", SP_CODE_ATTACHMENT_CYCLE, "cycle"},
    {"EPOCH \"2026-13-01\";", SP_CODE_BAD_ARGUMENT, "date"},
    {"SETRATE A 5;", SP_CODE_WRONG_OBJECT, "not a fluid object"},
    {"SETRATE F 1e30;", SP_CODE_LIMIT, "20000000"},
    {"SETRATE F 3e6; BURST F 6e6;", SP_CODE_LIMIT, "--max-particles"},
    {"SETLIFE F 3650d;", SP_CODE_LIMIT, "steps"},
    {"SETLIFE F 12d; SETRATE F 1;", SP_CODE_LIMIT, "that is slow"},
    {"REPEAT 10001 0 ADDSINK F INSIDE BOX (0,0,0) (1,1,1);", SP_CODE_LIMIT, "10000 sinks"},
    {"BURST F 2.5;", SP_CODE_BAD_ARGUMENT, "whole number"},
    {"SETSOURCE F SPHEER (0,0,0) 1;", SP_CODE_BAD_ARGUMENT, "did you mean 'SPHERE'"},
    {"SETSOURCE F DISC (0,0,0) (0,0,0) 1;", SP_CODE_OUT_OF_RANGE, "normal"},
    {"SETSOURCE F SPHERE (0,0,0) 1 2;", SP_CODE_OUT_OF_RANGE, "inner radius"},
    {"ADDBOUNCE F SPHERE (0,0,0) 1;", SP_CODE_BAD_ARGUMENT, "PLANE"},
    {"AFTER 1 TIME 5;", SP_CODE_OUT_OF_ORDER, "TIME cannot be run later"},
    {"AFTER 1 MOVE A P x;", SP_CODE_BAD_ARGUMENT, "MOVE: expected a duration"},
    {"AFTER 1 MOVE Z P 1;", SP_CODE_UNKNOWN_NAME, "'Z'"},
    {"REPEAT 1e9 1 HIDE A;", SP_CODE_LIMIT, "1,000,000"},
    {"DEFINE HOP { } DEFINE hop { }", SP_CODE_NAME_IN_USE, "'hop'"},
    {"DEFINE D x { HIDE $y; SHOW A; } D A;", SP_CODE_UNKNOWN_NAME, "'$y' (inside D)"},
    {"DEFINE D x { SLIDE A (${1/x},0,0) 1; } D 0;", SP_CODE_BAD_ARGUMENT, "divides by zero"},
    {"DEFINE D x y { } D 1;", SP_CODE_BAD_ARGUMENT, "an argument for y"},
    {"DEFINE D { AFTER 1 D; } D;", SP_CODE_LIMIT, "D uses itself"},
    {"INCLUDE nowhere.vtf;", SP_CODE_BAD_FILE, "nowhere.vtf"},
    {"CLASS M nowhere.obj; CREATE M1 M; HIDE M1:any;", SP_CODE_BAD_FILE, "nowhere.obj"},
    {"DIG A (5,0,0) B 9;", SP_CODE_WRONG_OBJECT, "excavator"},
};
// clang-format on

TEST(a_mistake_costs_one_message_and_the_rest_plays) {
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autofree char *text = g_strconcat(SETUP, mistakes[i].text, "\nLABEL B \"next\";", NULL);
        g_autoptr(replay) run = replay_with(usual, text);
        assert_one_diagnostic(run, mistakes[i].code, 2, mistakes[i].words);
        assert_string_equal(object_at(run, 9, "B")->label, "next");
    }
}

TEST(an_option_on_its_own_line_is_not_a_statement) {
    g_autoptr(replay) good = replay_of("CLASS C box\n  COLOR red\n  SCALE 2;");
    g_autoptr(replay) bad = replay_with(usual, "CLASS C box SIZE (1,2)\n  COLOR red;");
    assert_one_diagnostic(bad, SP_CODE_BAD_ARGUMENT, 1, "vector");
    g_autoptr(replay) open = replay_with(usual, SETUP "CLASS D box\nCOLOR A red;");
    assert_one_diagnostic(open, SP_CODE_MISSING_SEMICOLON, 2, "CLASS");
    assert_near(object_at(open, 0, "A")->paint[0], 1, 0);
}

TEST(statements_that_lack_a_semicolon_run_even_where_the_input_is_cut_short) {
    g_autoptr(replay) run = replay_with(usual, SETUP "MOVE A P 10\nMOVE B P 20\nMOVE A P");
    static const sp_code codes[] = {SP_CODE_MISSING_SEMICOLON, SP_CODE_MISSING_SEMICOLON,
                                    SP_CODE_CUT_SHORT};
    assert_int_equal(run->diagnostics.count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(run->diagnostics.items[i].code, codes[i]);
        assert_int_equal(run->diagnostics.items[i].line, 2 + i);
    }
    assert_near(object_at(run, 5, "A")->position[0], 50, 1e-9);
    assert_near(object_at(run, 5, "B")->position[0], 25, 1e-9);
}

TEST(places_count_lines_and_characters_however_the_text_is_cut) {
    g_autoptr(GString) text = g_string_new("\xEF\xBB\xBF# one\r# two\r\n\nCLASS C box;");
    for (int i = 0; i < 300; i++)
        g_string_append(text, "MARK é;");
    g_string_append(text, "HIDE nobody; MARK cut");
    for (size_t piece = 1; piece < 5000; piece *= 7) {
        g_autoptr(replay) run = replay_open(usual);
        for (size_t at = 0; at < text->len; at += piece)
            sp_trace_feed(run->trace, text->str + at, MIN(piece, text->len - at));
        sp_trace_finish(run->trace);
        assert_int_equal(run->diagnostics.count, 2);
        assert_int_equal(run->diagnostics.items[0].line, 4);
        assert_int_equal(run->diagnostics.items[0].column, 12 + 300 * 7 + 6);
        assert_int_equal(run->diagnostics.items[1].code, SP_CODE_CUT_SHORT);
    }
}

TEST(a_statement_past_16_mib_is_refused) {
    g_autofree char *word = g_strnfill(17 << 20, 'x');
    g_autofree char *text = g_strconcat("MARK ", word, ";\nCLASS C box; CREATE A C;", NULL);
    g_autoptr(replay) run = replay_with(usual, text);
    assert_one_diagnostic(run, SP_CODE_LIMIT, 1, "16 MiB");
    assert_true(exists_at(run, 0, "A"));
}

TEST(utf_16_is_named_once) {
    g_autoptr(replay) run = replay_open(usual);
    sp_trace_feed(run->trace, "\xFF\xFET\0I\0M\0E\0 \0001\0;\0\n\0E\0N\0D\0;\0", 26);
    sp_trace_finish(run->trace);
    assert_one_diagnostic(run, SP_CODE_ENCODING, 1, "UTF-8");
}

static replay *replay_of_nest(int levels, const char *first_body, const char *body) {
    g_autoptr(GString) text = g_string_new(SETUP);
    g_string_append_printf(text, "DEFINE D0 x { %s }", first_body);
    for (int i = 1; i < levels; i++) {
        g_autofree char *inner = g_strdup_printf("D%d", i - 1);
        g_string_append_printf(text, "DEFINE D%d x { %s }", i, body);
        g_string_replace(text, "INNER", inner, 0);
    }
    g_string_append_printf(text, "\nD%d A;", levels - 1);
    return replay_with(usual, text->str);
}

TEST(utf_8_is_validated_as_glib_does) {
    static const char tails[][2] = {"aa", {'\x80', 'a'}, {'\x80', '\x80'}, {'\xBF', '\xBF'}};
    for (int i = 0; i < 1 << 20; i++) {
        const char bytes[] = {(char)i, (char)(i >> 8), tails[i >> 16 & 3][0],
                              tails[i >> 16 & 3][1]};
        const size_t length = 1 + (size_t)(i >> 18);
        assert_int_equal(sp_is_utf8((sp_slice){bytes, length}),
                         g_utf8_validate_len(bytes, length, NULL));
    }
}

TEST(excerpts_are_safe_and_measured_in_cells) {
    sp_string out = {0};
    assert_int_equal(sp_append_printable(&out, sp_slice_of("\uFEFF工e\u0301\t\u3000\x1B\xFF")), 7);
    assert_string_equal(out.items, "工e\u0301  \uFFFD\uFFFD");
    sp_release(&out);
}

TEST(a_decimal_comma_locale_changes_nothing) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *make = g_strdup_printf("localedef -i de_DE -f ISO-8859-1 '%s/comma'", folder);
    g_autofree char *clean = g_strdup_printf("rm -r '%s'", folder);
    assert_true(g_spawn_command_line_sync(make, NULL, NULL, NULL, NULL));
    g_setenv("LOCPATH", folder, true);
    assert_non_null(setlocale(LC_ALL, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
    g_autoptr(replay) run = replay_bytewise(
        SETUP "DEFINE PUT x { PLACE A AT (${x/2},${x/3},0.25); } PUT 1; TIME 1.5; TIME 0.5;");
    setlocale(LC_ALL, "C");
    g_unsetenv("LOCPATH");
    g_spawn_command_line_sync(clean, NULL, NULL, NULL, NULL);
    assert_near3(object_at(run, 1.5, "A")->position, 0.5, 1.0 / 3, 0.25, 0);
    assert_one_diagnostic(run, SP_CODE_TIME_GOES_BACK, 2, "1.5");
}

TEST(definitions_stop_at_their_limits) {
    g_autoptr(replay) deepest = replay_of_nest(32, "LABEL $x in;", "INNER $x;");
    assert_string_equal(object_at(deepest, 0, "A")->label, "in");
    g_autoptr(replay) too_deep = replay_of_nest(33, "HIDE $x;", "INNER $x;");
    assert_one_diagnostic(too_deep, SP_CODE_LIMIT, 3, "32 levels");
    g_autoptr(replay) too_many = replay_of_nest(31, "", "INNER $x; INNER $x;");
    assert_one_diagnostic(too_many, SP_CODE_LIMIT, 3, "1,000,000");
    g_autoptr(replay) too_long = replay_of_nest(30, "MARK $x;", "INNER $x$x$x;");
    assert_one_diagnostic(too_long, SP_CODE_LIMIT, 3, "16 MiB");
    g_autoptr(replay) repeats = replay_with(usual, "REPEAT 1e6 1 REPEAT 1e6 1 LOADADDON x;");
    assert_one_diagnostic(repeats, SP_CODE_LIMIT, 1, "1,000,000");
}

TEST(included_files_are_found_beside_their_includer) {
    g_autofree char *folder = g_dir_make_tmp("siteplay-XXXXXX", NULL);
    g_autofree char *site = g_build_filename(folder, "site", NULL);
    g_autofree char *outer = g_build_filename(site, "outer.vtf", NULL);
    g_autofree char *inner = g_build_filename(site, "inner.vtf", NULL);
    g_mkdir(site, 0700);
    g_file_set_contents(outer, "UNITS TIME min; INCLUDE inner.vtf;", -1, NULL);
    g_file_set_contents(inner, "CLASS C box;\n\nINCLUDE ../site/outer.vtf;", -1, NULL);
    g_autoptr(replay) run = replay_with((sp_trace_options){.folder = folder},
                                        "INCLUDE site\\outer.vtf; TIME 2; CREATE A C;");
    assert_one_diagnostic(run, SP_CODE_LIMIT, 3, "includes itself");
    assert_true(exists_at(run, 120, "A"));
    assert_int_equal(g_remove(inner) | g_remove(outer) | g_remove(site) | g_remove(folder), 0);
}

TEST(sorting_is_stable_and_keeps_lines) {
    static const char text[] = "UNITS TIME min; CLASS C box;\n"
                               "TIME 1; LABEL A late; HIDE nobody;\n"
                               "TIME 30s; CREATE A C; LABEL A first;\n"
                               "TIME 0.5; LABEL A \"second; TIME 9;\"; END;";
    g_autoptr(replay) run = replay_open(usual);
    sp_trace_feed_sorted(run->trace, text, strlen(text));
    assert_one_diagnostic(run, SP_CODE_UNKNOWN_NAME, 2, "nobody");
    assert_string_equal(object_at(run, 30, "A")->label, "second; TIME 9;");
    assert_string_equal(object_at(run, 60, "A")->label, "late");
}

TEST(the_clock_starts_as_the_language_says) {
    g_autoptr(replay) later = replay_of(SETUP "PLACE A AT (1,0,0); TIME -7; TIME 2;");
    assert_false(exists_at(later, -7.001, "A"));
    assert_true(exists_at(later, -7, "A"));
    g_autoptr(replay) moving =
        replay_of(SETUP "MOVE A P 10; TIME 4; AFTER 3 SLIDE B (1,0,0) 8; END;");
    assert_near(object_at(moving, 5, "A")->position[0], 50, 1e-9);
    assert_near(sp_trace_progress(moving->trace).start, 0, 0);
    assert_near(sp_trace_progress(moving->trace).end, 15, 0);
    g_autoptr(replay) ended = replay_with(usual, SETUP "END;\nDESTROY A; DESTROY B;");
    assert_one_diagnostic(ended, SP_CODE_OUT_OF_ORDER, 3, "after END");
    assert_true(exists_at(ended, 0, "A"));
}

TEST(the_next_statement_is_no_optional_argument) {
    g_autoptr(replay) run =
        replay_with((sp_trace_options){0},
                    SETUP "DEFINE PUT n x=3 z=4 { PLACE $n AT ($x,0,$z); }\nPUT A\nPUT B\n1;");
    assert_one_diagnostic(run, SP_CODE_MISSING_SEMICOLON, 3, "expected ';'");
    assert_near3(object_at(run, 0, "A")->position, 3, 0, 4, 0);
    assert_near3(object_at(run, 0, "B")->position, 1, 0, 4, 0);
}

TEST(sorting_finds_a_time_after_a_log_line) {
    static const char text[] =
        SETUP "TIME 0; MOVE A P 5; TIME 10; HIDE A;\nnow truck B\nTIME 1; MOVE B P 10;";
    g_autoptr(replay) run = replay_open(usual);
    sp_trace_feed_sorted(run->trace, text, strlen(text));
    assert_one_diagnostic(run, SP_CODE_UNKNOWN_STATEMENT, 3, "now");
    assert_near(object_at(run, 2, "B")->position[0], 10, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_writing_reads_alike),
        cmocka_unit_test(names_keep_every_character),
        cmocka_unit_test(typographic_characters_count_only_outside_quoted_text),
        cmocka_unit_test(an_unclosed_quote_is_blamed_on_its_line_whatever_quote_comes_next),
        cmocka_unit_test(text_of_several_lines_may_hold_statements),
        cmocka_unit_test(a_live_statement_runs_at_its_semicolon),
        cmocka_unit_test(a_file_name_is_reported_even_if_its_statement_fails),
        cmocka_unit_test(a_mistake_costs_one_message_and_the_rest_plays),
        cmocka_unit_test(an_option_on_its_own_line_is_not_a_statement),
        cmocka_unit_test(statements_that_lack_a_semicolon_run_even_where_the_input_is_cut_short),
        cmocka_unit_test(places_count_lines_and_characters_however_the_text_is_cut),
        cmocka_unit_test(a_statement_past_16_mib_is_refused),
        cmocka_unit_test(utf_16_is_named_once),
        cmocka_unit_test(utf_8_is_validated_as_glib_does),
        cmocka_unit_test(excerpts_are_safe_and_measured_in_cells),
        cmocka_unit_test(a_decimal_comma_locale_changes_nothing),
        cmocka_unit_test(definitions_stop_at_their_limits),
        cmocka_unit_test(included_files_are_found_beside_their_includer),
        cmocka_unit_test(sorting_is_stable_and_keeps_lines),
        cmocka_unit_test(the_clock_starts_as_the_language_says),
        cmocka_unit_test(the_next_statement_is_no_optional_argument),
        cmocka_unit_test(sorting_finds_a_time_after_a_log_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
