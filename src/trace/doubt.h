// Tells text of several lines from a quote that was never closed, by its statement's form.
#pragma once

#include "trace/parser_state.h"

// The parser's sp_quote_judge.
bool sp_quote_fits(sp_parser *parser, const sp_doubt *doubt);
