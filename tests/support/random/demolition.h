// What random traces hold of demolition.
#pragma once

#define DEMOLITION_PREAMBLE ""
#define DEMOLITION_STATEMENTS "MARK m"
