// What random traces hold of paste.
#pragma once

#define PASTE_PREAMBLE ""
#define PASTE_STATEMENTS "MARK m"
