// What random traces hold of demolition.
#pragma once

#define DEMOLITION_PREAMBLE                                                                        \
    "CREATE Ruin Box; PLACE Ruin AT (9,0,9); CREATE Muck Box; SCALE Ruin (2,5,3) 0;\n"
#define DEMOLITION_STATEMENTS                                                                      \
    "DEMOLISH Ruin @d PIECES 9 DUST 0.1; AFTER 5 DESTROY Ruin; AFTER 5 CREATE Ruin Box; "          \
    "AFTER 5 ATTACH Ruin @j @v",                                                                   \
        "DEMOLISH O2 @d TOPPLE @a PIECES 5 DUST 0.1",                                              \
        "DESTROY Muck; BLAST Muck AT @v VOLUME @x PIECES 7 DUST 0.1"
