// What random traces hold of containers and heaps.
#pragma once

#define DEPOSIT_PREAMBLE                                                                           \
    "CONTAINER C0 BOX (-1,0,-1) (1,0.5,1); CONTAINER C1 CYLINDER (0,0,0) (0,1,0) 1.5 ON O0:bed "   \
    "MATERIAL WATER; SETFLOW F0 0.3;\n"

#define DEPOSIT_STATEMENTS                                                                         \
    "DEPOSIT @f INTO C0", "DEPOSIT @f INTO C1; SETFLOW @f @s", "DEPOSIT @f HEAP REPOSE 3@x",       \
        "DEPOSIT @f WATER", "POUR @f @x @d INTO C0 FROM C1", "POUR @f @x @d", "FILL C1 @x @d",     \
        "DRAIN C0 @s"
