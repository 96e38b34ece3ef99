// What random traces hold of paste.
#pragma once

#define PASTE_PREAMBLE                                                                             \
    "FUZZYOBJECT Putty; PLACE Putty AT (0,0.3,0); PASTE Putty SET 0.3; SETSIZE Putty 0.1;"         \
    "SETLIFE Putty 60; ADDBOUNCE Putty PLANE (0,0,0) (0,1,0); BURST Putty 6;\n"
#define PASTE_STATEMENTS                                                                           \
    "BURST Putty 3", "PASTE Putty PRESET GRANULAR SET @s", "ADDBOUNCE Putty @F ON @j",             \
        "ADDSINK Putty INSIDE @V ON @j", "PASTE Putty Z 1@s ZS 1.5; SETLIFE Putty @d"
