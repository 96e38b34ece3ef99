#include "support/random_trace.h"

#include <string.h>

// In these, a letter after @ stands for something random; see fill_in.
static const char preamble[] =
    "LOADADDON all; UNITS TIME s; UP Y; TIMESTEP @h; SEED @n; EPOCH 2026-03-02;\n"
    "CLASS Box box; CLASS Truck dump-truck; CLASS Digger excavator; CLASS Crane tower-crane;\n"
    "SET CLASS Truck AFTCLEARANCE 3; SET CLASS Box FORECLEARANCE 1;\n"
    "PATH P0 @v @v @v; PATH P1 @v @v @v @v SMOOTH; QUEUE Q0 @v @v; QUEUE Q1 @v @v ABREAST 2 3;\n"
    "VIEWPOINT Side @v (50,0,0);\n"
    "DEFINE SWING who d=1 { ROTATE $who HOR 40 ${d/2}; AFTER ${d/2} $who.Rotate HOR -40 $d; }\n"
    "CREATE O0 Truck; CREATE O1 Truck; CREATE O2 Box; CREATE O3 Box; PLACE O3 AT (0,0,0);\n"
    "CREATE E Digger; PLACE E AT (0,0,0); CREATE K Crane; PLACE K AT (0,0,20);\n"
    "CLASS Crawler crawler-crane; CREATE Cr Crawler; PLACE Cr AT (-14,0,0);\n"
    "CLASS Pump concrete-pump; CREATE Pu Pump; PLACE Pu AT (9,0,-3);\n"
    "CREATE Waiting Truck; PLACE Waiting AT (0,0,-6);\n"
    "CLASS Man worker; CREATE Walker Man; PLACE Walker AT (3,0,3); HOSE H Walker:head E:boom;\n"
    "CLASS Loader loader; CREATE L Loader; PLACE L AT (0,0,-17);\n"
    "FUZZYOBJECT F0; PLACE F0 AT (0,2,0); SETVELOCITY F0 SPHERE (0,0,0) 2; SETRATE F0 300;\n"
    "ADDBOUNCE F0 PLANE (0,0,0) (0,1,0); SETFRICTION F0 0.9;\n"
    "FUZZYOBJECT F1; ATTACH F1 O0:bed (0,3,0); SETRATE F1 40; FUZZYOBJECT F2; ATTACH F2 O3 @v;\n"
    "DUST D0 O0 AMOUNT 0.5; DUST D1 O1 MODEL STAGES AMOUNT 0.5; SETLIFE D1 4;\n"
    "CONTAINER C0 BOX (-1,0,-1) (1,0.5,1); CONTAINER C1 CYLINDER (0,0,0) (0,1,0) 1.5 ON O0:bed "
    "MATERIAL WATER; SETFLOW F0 0.3;\n"
    "CONTAINER W0 POND (2,0,2); CONTAINER W1 POND (7,0,0); SOIL PERMEABILITY 0.00000001;\n"
    "FUZZYOBJECT Putty; PLACE Putty AT (0,0.3,0); PASTE Putty SET 0.3; SETSIZE Putty 0.1;"
    "SETLIFE Putty 60; ADDBOUNCE Putty PLANE (0,0,0) (0,1,0); BURST Putty 6;\n"
    "NODE N0; NODE N1 (40,0,30); NODE N2; ROAD N0 N1 LENGTH 90; ROAD N1 N2 VIA (70,0,@y);\n"
    "STATION N0 LOAD; STATION N1 TIP HEAP SERVERS 2; STATION N2; CREATE Hauler Truck;\n"
    "CUT Pit BOX (4,-2,-4) (9,0,3) LIFT 0.8; EMBANK Bank PATH P0 2 SLOPE 60 VOLUME 30;\n"
    "CREATE Ruin Box; PLACE Ruin AT (9,0,9); CREATE Muck Box; SCALE Ruin (2,5,3) 0;\n";

// clang-format off
static const char *const statements[] = {
    "DESTROY O2; CREATE O2 Box", "DESTROY F2; FUZZYOBJECT F2; PLACE F2 AT @v; BURST F2 @n",
    "PLACE @o AT @v", "PLACE @o ON @p", "ATTACH O2 @j @v", "ATTACH @f @j KEEP", "DETACH @o",
    "SET OBJECT O3 CLASS Truck", "SET OBJECT @o RGP @x", "SET OBJECT @o AFTCLEARANCE @x",
    "SET CLASS Truck RGP @x", "SET CLASS Box MINPIXELS @n", "SET PATH @p OFFSET @x",
    "SET PATH @p WIDTH @x", "COLOR @j red", "OPACITY @j @s @d", "HIDE @o", "SHOW @o",
    "DESTROY H; HOSE H @j @j LENGTH 1@x TO @v", "DESTROY H; HOSE H @v @o DIAMETER 0.2 COLOR red",
    "MOVE Walker @p @d", "SLIDE Walker @v @d", "SLIDE E (@s,0,0) @d",
    "HIDE E:b*; AFTER @d SHOW E:*", "COLOR O0:* blue; OPACITY O0:wheel* @s @d",
    "MOVE @o @p @d", "MOVE @o @p @d", "MOVE @o P0 @d", "MOVESPEED @o @p 9 REVERSE",
    "MOVE @o @p @d FROM HERE", "MOVE @o @p @d BACKWARD BLEND @d TO @s", "MOVETO @o @v @d",
    "SLIDE @j @v @d", "TGTSLIDE @j @v @d", "ROTATE @j HOR @a @d", "TGTROTATE @j VERT @a @d",
    "ROTATE @j ROLL @a @d", "HORIZORIENT @j @a", "VERTORIENT @j @a", "AIM @j @v @d",
    "SCALE @j (1.1,0.9,1) @d", "TGTSCALE @j (@x,1,@x) @d", "JOIN @o @q", "JOIN @o @q @d FRONT",
    "PAUSE @o; AFTER @d RESUME @o", "PAUSE E; AFTER @d RESUME E", "RESUME @o", "STOP @j",
    "AFTER @d MOVE @o @p @d", "REPEAT 3 @d BURST @f 20", "REPEAT 2 @d SWING @o @d",
    "DIG L (12,@s,-2@x) Waiting @d", "PAUSE L; AFTER @d RESUME L",
    "DIG E (7,0,@x) Waiting 3", "TIP O1 @d", "HOOKTO K (9,@x,@x) @d",
    "LIFT K @o @v @d", "LIFT Cr @o @v @d HEADING @a; AFTER @d PAUSE Cr; AFTER 6 RESUME Cr",
    "ERECT Cr O0:bed FROM @v @d", "ERECT K E:stick FROM @v @d; AFTER @d STOP K", "HOOKTO Pu @v @d",
    "CLEARANCE Truck Box @x", "KEEPOUT Truck UNDER K @x",
    "GO @o @N @d", "GO Hauler @N @d; AFTER @d SERVE Hauler @N @d VOLUME @x", "SERVE @o @N @d",
    "LABEL @o \"a;\\\"b\"", "OBJECTSTAT @o n @a", "STAT s @a UNIT t", "STATE @o s@s",
    "STATECOLOR s1 \"#204060\"", "MARK m", "CAPTION 'Grúa @n' # ;\r\n", "CAMERA @v (40,0,0) @d",
    "FOLLOW @o", "VIEWRATIO 2", "SETRATE @f @n", "SETRATE @f 0", "SETRATE F0 2500; AFTER 1 SETRATE F0 9",
    "BURST @f @n", "SETSOURCE @f @D", "SETVELOCITY @f @D", "SETINHERIT @f @s",
    "SETCOLOR @f BLOB (@s,@s,@s) 0.2 @s", "SETSIZE @f 0.1 0.2", "SETMASS @f 0.@n1", "SETLIFE @f @d",
    "SETLIFE @f 9", "SETAGING @f SIZE @x COLOR blue ALPHA @s", "SETGRAVITY @f @v", "SETDRAG @f @x",
    "WIND @v", "SETSINK @f -@x", "SETSINK @f GROUND", "SETSINK @f NONE", "ADDSINK @f INSIDE @V",
    "ADDSINK @f INSIDE @F ON @j", "ADDSINK @f OUTSIDE SPHERE @v 30 ON @o", "ADDBOUNCE @f @F",
    "ADDBOUNCE @f @F ON @j", "ADDBOUNCE @f PLANE (0,-1,0) (0,1,0) ON @j", "CLEARSINKS @f",
    "CLEARBOUNCES @f", "SETRESTITUTION @f @s", "SETFRICTION @f @s", "SETLOOK @f SMOKE", "WATER @f",
    "CONCRETE @f", "SHOTCRETE @f", "DIRT @f", "SAND @f", "SLURRY @f", "RAIN 0.2", "SNOW 0.05",
    "TERRAIN FROMPATHS CELL 1 BENCH 2",
    "TERRAIN cone SIZE (20,3,20) AT @v CELL 1; SET PATH @p DRAPE",
    "DESTROY O2; CREATE O2 Box; DUST D2 O2; MOVE O2 @p @d", "SETDUST @u MODEL FORCES WEIGHT 1@n",
    "SETDUST @u MODEL STAGES AMOUNT @x", "SETLIFE @u @d", "ATTACH @u @j", "ADDBOUNCE @u @F ON @j",
    "ADDSINK @u INSIDE @V",
    "SETLOOK @f SURFACE", "SETLOOK @f SURFACE VOXEL 0.1 QUALITY HIGH",
    "TERRAIN NONE", "SET PATH @p DRAPE", "SET PATH @p DRAPE OFF", "SET CLASS Truck DRAPE",
    "SET CLASS Box DRAPE UPRIGHT", "SOIL MOISTURE @s HUMIDITY @s", "SOIL DENSITY 1@n GRAIN 0.00@n1",
    "DEPOSIT @f INTO C0", "DEPOSIT @f INTO C1; SETFLOW @f @s", "DEPOSIT @f HEAP REPOSE 3@x",
    "DEPOSIT @f WATER", "POUR @f @x @d INTO C0 FROM C1", "POUR @f @x @d", "FILL C1 @x @d",
    "DRAIN C0 @s", "SET CLASS Truck CAPACITY 1.@n; DIG E (7,0,@x) Waiting @d", "TIP Waiting @d HEAP",
    "EXCAVATE DISC (@x,-1,@x) @x CELL 1; FILL W0 @x @d", "DRAIN W0 @s", "FLOAT @o DENSITY 1@n",
    "ABSORB @o @s @d; OBSTACLE @o", "DEPOSIT F0 WATER; LIQUID F0 OIL FILM 1@x; EVAPORATION @n",
    "TRANSFER @x @d FROM Pit INTO Bank", "TRANSFER @x @d FROM Pit INTO C0", "TRANSFER @x @d FROM C1",
    "TRANSFER @x @d INTO W0; TRANSFER @x @d FROM W0 INTO W1", "TRANSFER @x @d FROM W1",
    "FILL C1 @x; TRANSFER @x @d FROM C1 INTO W1",
    "DIG E Pit Waiting @d VOLUME @x", "DIG L Pit Waiting @d", "TIP @o @d INTO Bank VOLUME @x",
    "POUR @f @x @d FROM Pit INTO Bank", "WORK L Bank @d", "WORK @o Pit @d",
    "EXCAVATE POLYGON (0,-1,0) (@x,-1,-3) (-2,-@x,-4) SLOPE 70",
    "SEA @x; FLOAT O0; FLOAT O3 DENSITY 3@n; AFTER @d FLOAT @o OFF",
    "SEA @y", "SEA @s COLOR teal; FLOAT @o; AFTER @d SEA NONE",
    "BURST Putty 3", "PASTE Putty PRESET GRANULAR SET @s", "ADDBOUNCE Putty @F ON @j",
    "ADDSINK Putty INSIDE @V ON @j", "PASTE Putty Z 1@s ZS 1.5; SETLIFE Putty @d",
    ("DEMOLISH Ruin @d PIECES 9 DUST 0.1; AFTER 5 DESTROY Ruin; AFTER 5 CREATE Ruin Box; "
     "AFTER 5 ATTACH Ruin @j @v"),
    "DEMOLISH O2 @d TOPPLE @a PIECES 5 DUST 0.1",
    "DESTROY Muck; BLAST Muck AT @v VOLUME @x PIECES 7 DUST 0.1",
};

// clang-format on

// What each of these letters may stand for.
static const char *choices_for(char letter) {
    switch (letter) {
    case 'h': return "0.008333333333333333|0.01|0.05|0.13";
    case 'o': return "O0|O1|O2|O3";
    case 'j': return "O0|O1|O3|O0:bed|E:boom|E:bucket|L:bucket|K:hook";
    case 'f': return "F0|F0|F1|F2";
    case 'u': return "D0|D1";
    case 'p': return "P0|P1";
    case 'N': return "N0|N1|N2";
    case 'q': return "Q0|Q1";
    case 's': return "0|0.25|0.5|0.9|1";
    case 'd': return "0|0.1|0.5|1|2.37|4|6";
    case 'v': return "(@y,@x,@y)";
    case 'y': return "@x|-@x";
    case 'F': return "PLANE @v @v|DISC @v @v 6 1|RECTANGLE @v @v @v|TRIANGLE @v @v @v";
    case 'V': return "BOX @v @v|SPHERE @v 2 1|CYLINDER @v @v 2|CONE @v @v 2 1|BLOB @v 1";
    case 'D': return "@v|LINE @v @v|@F|@V|@V";
    default: return NULL;
    }
}

static void fill_in(GString *out, GRand *dice, const char *pattern);

static void fill_in_letter(GString *out, GRand *dice, char letter) {
    if (letter == 'x') {
        g_string_append_printf(out, "%d.%02d", g_rand_int_range(dice, 0, 6),
                               g_rand_int_range(dice, 0, 100));
    } else if (letter == 'n' || letter == 'a') {
        g_string_append_printf(out, "%d", g_rand_int_range(dice, letter == 'a' ? -200 : 0, 200));
    } else {
        char **choices = g_strsplit(choices_for(letter), "|", 0);
        fill_in(out, dice, choices[g_rand_int_range(dice, 0, (gint32)g_strv_length(choices))]);
        g_strfreev(choices);
    }
}

static void fill_in(GString *out, GRand *dice, const char *pattern) {
    for (; *pattern; pattern++) {
        if (*pattern == '@')
            fill_in_letter(out, dice, *++pattern);
        else
            g_string_append_c(out, *pattern);
    }
}

// A change every moment hides what goes wrong in skipping a steady spell, so some traces have a
// busy start and little after it.
static int statements_at(int hundredths, guint32 seed, GRand *dice) {
    if (seed % 4 != 0)
        return g_rand_int_range(dice, 0, 5);
    return hundredths == 0 ? 40 : g_rand_int_range(dice, 0, 20) == 0;
}

char *random_trace(guint32 seed) {
    GRand *dice = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    fill_in(text, dice, preamble);
    // Some times fall on whole steps, some between, and some are repeated.
    for (int hundredths = 0; hundredths < 100 * RANDOM_TRACE_LENGTH;
         hundredths +=
         g_rand_boolean(dice) ? g_rand_int_range(dice, 0, 70) : 50 - hundredths % 50) {
        g_string_append_printf(text, "TIME %d.%02d;", hundredths / 100, hundredths % 100);
        for (int left = statements_at(hundredths, seed, dice); left > 0; left--) {
            fill_in(text, dice, statements[g_rand_int_range(dice, 0, G_N_ELEMENTS(statements))]);
            g_string_append(text, ";\n");
        }
    }
    g_rand_free(dice);
    return g_string_free(text, FALSE);
}

gboolean random_traces_use(const char *keyword) {
    g_autofree char *word = g_strdup_printf("\\b%s\\b", keyword);
    gboolean found = g_regex_match_simple(word, preamble, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++)
        found |= g_regex_match_simple(word, statements[i], 0, 0);
    return found;
}
