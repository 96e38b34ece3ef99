// CUT, EMBANK and TRANSFER.
#pragma once

#include "trace/statement.h"

extern const sp_statement_group sp_earthwork_statements;
