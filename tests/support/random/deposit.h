// What random traces hold of deposit.
#pragma once

#define DEPOSIT_PREAMBLE ""
#define DEPOSIT_STATEMENTS "MARK m"
